package openhands

import (
	"cmp"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// olderFields are those of the events that OpenHands wrote before its SDK.
type olderFields struct {
	Content string
	Args    struct {
		Content, Thought, Summary string
		Version                   string `json:"openhands_version"`
	}
	Extras struct {
		Metadata struct {
			ExitCode int `json:"exit_code"`
		}
		Knowledge []struct{ Name, Content string } `json:"microagent_knowledge"`
	}
	Origin struct {
		CallID   string   `json:"tool_call_id"`
		Response response `json:"model_response"`
	} `json:"tool_call_metadata"`
	Metrics struct {
		Total usage `json:"accumulated_token_usage"`
	} `json:"llm_metrics"`
}

// A response is a chat completion, which each of its tool calls repeats.
type response struct {
	ID, Model string
	Choices   []struct {
		Message struct {
			ToolCalls []struct {
				ID       string
				Function struct {
					Name      string
					Arguments jsonio.Raw
				}
			} `json:"tool_calls"`
		}
	}
	Usage *struct {
		usage
		Details struct {
			Cached int64 `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

func (c *conversation) older(e *event) {
	action, _ := jsonio.String(e.Action)
	observation, _ := jsonio.String(e.Observation)
	switch {
	case action == "system":
		c.rec.SetAgent("", e.Args.Version)
		c.Say(data.StepSystem, e.Args.Content)
	case action == "message":
		c.countMessage(e)
		c.Say(kindOf(e.Source), e.Args.Content)
	case action == "condensation":
		c.Say(data.StepCompaction, e.Args.Summary)
	case action != "" && e.Origin.CallID != "":
		c.olderCall(e)
	case e.Origin.CallID != "":
		c.ToolResult(e.Origin.CallID, e.Content, observation == "error" || e.Extras.Metadata.ExitCode > 0)
	case observation == "error":
		c.Say(data.StepError, e.Content)
	}
	for _, skill := range e.Extras.Knowledge {
		c.InjectSkill(skill.Name, skill.Content)
	}
	if e.Metrics.Total.Input > 0 {
		c.total = e.Metrics.Total
	}
}

// countMessage counts a reply with no tool call, which only the running total shows.
func (c *conversation) countMessage(e *event) {
	if now := e.Metrics.Total; now.Input > c.total.Input {
		spent := usage{Model: c.Model, Input: now.Input - c.total.Input, Cached: now.Cached - c.total.Cached, Output: now.Output - c.total.Output}
		c.ModelCall("", spent.call())
	}
}

func (c *conversation) olderCall(e *event) {
	r := &e.Origin.Response
	call := data.Call{Model: r.Model}
	if r.Usage != nil {
		r.Usage.Model, r.Usage.Cached = r.Model, r.Usage.Details.Cached
		call = r.Usage.call()
	}
	c.ModelCall(source.CallKey(c.session, cmp.Or(r.ID, e.Origin.CallID)), call)
	c.Say(data.StepAgent, e.Args.Thought)
	for _, choice := range r.Choices {
		for _, made := range choice.Message.ToolCalls {
			if made.ID == e.Origin.CallID {
				c.ToolCall(made.ID, made.Function.Name, made.Function.Arguments)
			}
		}
	}
}
