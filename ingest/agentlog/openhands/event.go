package openhands

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// An event has a Kind if the SDK wrote it.
type event struct {
	Kind, Timestamp, Source string
	// Action and Observation are objects in the SDK's events and names in the others.
	Action, Observation jsonio.Raw

	SystemPrompt   any `json:"system_prompt"`
	DynamicContext any `json:"dynamic_context"`
	LLMMessage     struct {
		Content   any
		Reasoning string `json:"reasoning_content"`
	} `json:"llm_message"`
	Activated []string `json:"activated_skills"`
	Extended  []any    `json:"extended_content"`
	Thought   any
	Reasoning string                         `json:"reasoning_content"`
	Response  string                         `json:"llm_response_id"`
	Tool      string                         `json:"tool_name"`
	CallID    string                         `json:"tool_call_id"`
	ToolCall  struct{ Arguments jsonio.Raw } `json:"tool_call"`
	Rejection string                         `json:"rejection_reason"`

	Error, Code, Detail, Summary string

	olderFields
}

// state is base_state.json, where the SDK keeps the usage that events lack.
type state struct {
	Agent struct{ LLM struct{ Model string } }
	Stats struct {
		Metrics map[string]struct {
			Cost   float64 `json:"accumulated_cost"`
			Usages []usage `json:"token_usages"`
		} `json:"usage_to_metrics"`
	}
}

type usage struct {
	Model    string
	Response string `json:"response_id"`
	Input    int64  `json:"prompt_tokens"`
	Cached   int64  `json:"cache_read_tokens"`
	Output   int64  `json:"completion_tokens"`
}

type conversation struct {
	*source.Thread
	rec     *source.Recorder
	session string
	state   state
	// usages are those of the state that no event has claimed, by response.
	usages map[string]usage
	// total is the running total that the older events carry.
	total usage
}

func (c *conversation) indexUsage() {
	c.Model = cmp.Or(c.Model, source.Clean(c.state.Agent.LLM.Model))
	c.usages = map[string]usage{}
	var cost float64
	for _, name := range slices.Sorted(maps.Keys(c.state.Stats.Metrics)) {
		metrics := c.state.Stats.Metrics[name]
		cost += metrics.Cost
		for _, u := range metrics.Usages {
			c.usages[u.Response] = u
		}
	}
	if cost > 0 {
		c.rec.Trial.CostUSD = cmp.Or(c.rec.Trial.CostUSD, &cost)
	}
}

// count records the call behind a response, which several events can share.
func (c *conversation) count(response string) {
	if response == "" {
		return
	}
	call := data.Call{Model: c.Model}
	if u, ok := c.usages[response]; ok {
		call = u.call()
		delete(c.usages, response)
	}
	c.ModelCall(source.CallKey(c.session, response), call)
}

// countRest records the calls that left no event, such as that for a title.
func (c *conversation) countRest() {
	for _, response := range slices.Sorted(maps.Keys(c.usages)) {
		c.count(response)
	}
}

func (u usage) call() data.Call {
	return data.Call{Model: u.Model, InputTokens: &u.Input, CachedTokens: &u.Cached, OutputTokens: &u.Output}
}

func (c *conversation) event(e *event) {
	c.Now = source.TimeOf(e.Timestamp)
	c.count(e.Response)
	switch e.Kind {
	case "":
		c.older(e)
	case "SystemPromptEvent":
		c.Say(data.StepSystem, source.TextOf(e.SystemPrompt))
		c.Say(data.StepContext, source.TextOf(e.DynamicContext))
	case "MessageEvent":
		c.Say(data.StepReasoning, e.LLMMessage.Reasoning)
		c.Say(kindOf(e.Source), source.TextOf(e.LLMMessage.Content))
		c.inject(e.Activated, source.TextOf(e.Extended))
	case "ActionEvent":
		c.Say(data.StepReasoning, e.Reasoning)
		c.Say(data.StepAgent, source.TextOf(e.Thought))
		c.ToolCall(e.CallID, e.Tool, e.ToolCall.Arguments)
	case "ObservationEvent":
		var seen struct {
			Content  any
			IsError  bool `json:"is_error"`
			ExitCode int  `json:"exit_code"`
		}
		_ = jsonio.Lenient(e.Observation, &seen)
		c.ToolResult(e.CallID, source.TextOf(seen.Content), seen.IsError || seen.ExitCode > 0)
	case "AgentErrorEvent", "UserRejectObservation":
		c.ToolResult(e.CallID, cmp.Or(e.Error, e.Rejection), true)
	case "Condensation":
		c.Say(data.StepCompaction, e.Summary)
	case "ConversationErrorEvent":
		c.Say(data.StepError, e.Code+": "+e.Detail)
	}
}

func kindOf(from string) data.StepKind {
	return cmp.Or(map[string]data.StepKind{"user": data.StepUser, "agent": data.StepAgent}[from], data.StepContext)
}

// inject records the skills that a message's keywords brought in. Their bodies
// follow one another in text, each in an EXTRA_INFO element.
func (c *conversation) inject(names []string, text string) {
	for _, name := range names {
		end := len(text)
		if before, _, ok := strings.Cut(text, "</EXTRA_INFO>"); ok {
			end = len(before) + len("</EXTRA_INFO>")
		}
		c.InjectSkill(name, strings.TrimSpace(text[:end]))
		text = text[end:]
	}
	c.Say(data.StepContext, strings.TrimSpace(text))
}
