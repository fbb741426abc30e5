package benchflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// An exchange is a line of llm_trajectory.jsonl, in the protocol of any of the
// usual model APIs. Each repeats the whole conversation, so little of it is parsed.
type exchange struct {
	Request struct {
		Body request `json:"body"`
	} `json:"request"`
	Response struct {
		Body response `json:"body"`
	} `json:"response"`
}

type request struct {
	Model        string       `json:"model"`
	System       jsonio.Raw   `json:"system"`
	Instructions jsonio.Raw   `json:"instructions"`
	Messages     []jsonio.Raw `json:"messages"`
	Input        []jsonio.Raw `json:"input"`
	Tools        []struct{}   `json:"tools"`
}

type response struct {
	Choices []struct {
		Message struct {
			ToolCalls []toolUse `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`
	Content []toolUse `json:"content"`
	Output  []toolUse `json:"output"`
	Usage   struct {
		Prompt        *float64 `json:"prompt_tokens"`
		Input         *float64 `json:"input_tokens"`
		Completion    *float64 `json:"completion_tokens"`
		Output        *float64 `json:"output_tokens"`
		CacheRead     *float64 `json:"cache_read_input_tokens"`
		CacheWrite    *float64 `json:"cache_creation_input_tokens"`
		PromptDetails details  `json:"prompt_tokens_details"`
		InputDetails  details  `json:"input_tokens_details"`
	} `json:"usage"`
	Gemini struct {
		Prompt   *float64 `json:"promptTokenCount"`
		Cached   *float64 `json:"cachedContentTokenCount"`
		Output   *float64 `json:"candidatesTokenCount"`
		Thoughts *float64 `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
}

type details struct {
	Cached *float64 `json:"cached_tokens"`
}

// A toolUse is a tool call as the model made it, or another part of a reply.
type toolUse struct {
	ID        string     `json:"id"`
	CallID    string     `json:"call_id"`
	Name      string     `json:"name"`
	Input     jsonio.Raw `json:"input"`
	Arguments jsonio.Raw `json:"arguments"`
	Function  *toolUse   `json:"function"`
}

func (r *response) usage() data.Usage {
	u, g := &r.Usage, &r.Gemini
	// Only Anthropic's own protocol counts the cache apart from the input.
	input := cmp.Or(u.Prompt, g.Prompt, harness.Add(harness.Add(u.Input, u.CacheRead), u.CacheWrite))
	cached := cmp.Or(u.CacheRead, u.PromptDetails.Cached, u.InputDetails.Cached, g.Cached)
	return harness.Tokens(input, cached, cmp.Or(u.Completion, u.Output, harness.Add(g.Output, g.Thoughts)))
}

// A passage is text that a model was given.
type passage struct {
	kind data.StepKind
	text string
}

// A caller is one of the agents and helpers whose calls share the log. No
// field names it, so it is known by its model and the number of its tools.
type caller struct {
	model string
	tools int
}

// A modelCall is an exchange that was answered.
type modelCall struct {
	caller
	usage data.Usage
	// tool is the ID of the first tool that it called.
	tool string
}

// exchanges hold what the agent's events lack.
type exchanges struct {
	calls []modelCall
	// main is the first caller that has tools, and opening what it was given besides the task.
	main    caller
	opening []passage
	// tools and bodies are tool calls, and the skills that they loaded, by ID.
	tools  map[string]toolUse
	bodies map[string]string
}

func readExchanges(in *source.Input, path string) *exchanges {
	x := &exchanges{tools: map[string]toolUse{}, bodies: map[string]string{}}
	var skillCalls []string // whose bodies are still to come
	err := source.Records(in, path, func(e *exchange, _ source.Line) {
		req := &e.Request.Body
		if req.Messages == nil {
			req.Messages = req.Input
		}
		who := caller{req.Model, len(req.Tools)}
		if len(req.Messages) > 0 && x.main.tools == 0 && (who.tools > 0 || x.opening == nil) {
			x.main, x.opening = who, req.opening()
		}
		if len(skillCalls) > 0 && who == x.main {
			x.findBodies(req, skillCalls)
			skillCalls = nil
		}
		call := modelCall{caller: who, usage: e.Response.Body.usage()}
		for _, use := range e.Response.Body.toolUses() {
			x.tools[use.ID], call.tool = use, cmp.Or(call.tool, use.ID)
			if use.Name == "Skill" {
				skillCalls = append(skillCalls, use.ID)
			}
		}
		if call.usage != (data.Usage{}) {
			x.calls = append(x.calls, call)
		}
	}, nil)
	harness.Present(in, path, err)
	return x
}

// toolUses returns the reply's tool calls, with ID, Name and Arguments set.
func (r *response) toolUses() []toolUse {
	uses := slices.Concat(r.Content, r.Output)
	for _, choice := range r.Choices {
		uses = append(uses, choice.Message.ToolCalls...)
	}
	for i, use := range uses {
		f := cmp.Or(use.Function, &use)
		if f.Arguments == nil {
			f.Arguments = f.Input
		}
		uses[i] = toolUse{ID: cmp.Or(use.CallID, use.ID), Name: f.Name, Arguments: slices.Clone(f.Arguments)}
	}
	return slices.DeleteFunc(uses, func(use toolUse) bool { return use.ID == "" || use.Name == "" })
}

// opening returns the system prompt and injected context, where skills are listed.
func (r *request) opening() []passage {
	var found []passage
	for _, raw := range []jsonio.Raw{r.System, r.Instructions} {
		var content any
		if len(raw) > 0 && jsonio.Lenient(raw, &content) == nil {
			found = append(found, passage{data.StepSystem, source.TextOf(content)})
		}
	}
	for _, raw := range r.Messages {
		role, texts := partsOf(raw)
		for _, text := range texts {
			if role == "system" || role == "developer" {
				found = append(found, passage{data.StepSystem, text})
			} else if role == "user" && harness.UserKind(text) == data.StepContext {
				found = append(found, passage{data.StepContext, text})
			}
		}
	}
	return found
}

// findBodies looks for the text that Claude Code adds after its Skill tool has answered.
func (x *exchanges) findBodies(r *request, calls []string) {
	for _, raw := range slices.Backward(r.Messages) {
		role, texts := partsOf(raw)
		if role == "assistant" {
			return
		}
		for _, text := range slices.Backward(texts) {
			if last := len(calls) - 1; last >= 0 && strings.HasPrefix(text, "Base directory for this skill:") {
				x.bodies[calls[last]], calls = text, calls[:last]
			}
		}
	}
}

func partsOf(raw jsonio.Raw) (role string, texts []string) {
	var message struct {
		Role    string `json:"role"`
		Content any    `json:"content"`
	}
	if jsonio.Lenient(raw, &message) != nil {
		return "", nil
	}
	parts, isList := message.Content.([]any)
	if !isList {
		parts = []any{message.Content}
	}
	for _, part := range parts {
		texts = append(texts, source.TextOf(part))
	}
	return message.Role, texts
}
