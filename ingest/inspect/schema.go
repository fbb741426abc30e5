package inspect

import (
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A header is what a log says of all its samples.
type header struct {
	Eval struct {
		Task     string         `json:"task"`
		TaskID   string         `json:"task_id"`
		Created  string         `json:"created"`
		Model    string         `json:"model"`
		Args     map[string]any `json:"task_args"`
		Metadata map[string]any `json:"metadata"`
		Tags     []string       `json:"tags"`
		Scorers  []named        `json:"scorers"`
	} `json:"eval"`
	Plan struct {
		Steps []struct {
			Solver string `json:"solver"`
		} `json:"steps"`
	} `json:"plan"`
	Results struct {
		Headline struct {
			Score string `json:"score"`
		} `json:"headline"`
		Scores []named `json:"scores"`
	} `json:"results"`
}

type named struct {
	Name string `json:"name"`
}

type sample struct {
	ID       any              `json:"id"`
	Epoch    int              `json:"epoch"`
	UUID     string           `json:"uuid"`
	Input    any              `json:"input"`
	Target   any              `json:"target"`
	Messages []message        `json:"messages"`
	Scores   map[string]score `json:"scores"`
	Metadata map[string]any   `json:"metadata"`
	Events   []event          `json:"events"`
	// Pool holds the messages that events refer to by position.
	Pool struct {
		Messages []jsonio.Raw `json:"messages"`
	} `json:"events_data"`
	Attachments map[string]string `json:"attachments"`
	// Transcript is where early versions kept events and attachments.
	Transcript struct {
		Events  []event           `json:"events"`
		Content map[string]string `json:"content"`
	} `json:"transcript"`
	Usage       map[string]usage `json:"model_usage"`
	StartedAt   string           `json:"started_at"`
	TotalTime   *float64         `json:"total_time"`
	WorkingTime *float64         `json:"working_time"`
	Error       failure          `json:"error"`
	Limit       struct {
		Type string `json:"type"`
	} `json:"limit"`
	Invalidation *struct {
		Reason string `json:"reason"`
	} `json:"invalidation"`
}

// resolve returns the text that a reference to an attachment stands for.
func (s *sample) resolve(text string) string {
	if key, ok := strings.CutPrefix(text, "attachment://"); ok && s.Attachments[key] != "" {
		return s.Attachments[key]
	}
	if key, ok := strings.CutPrefix(text, "tc://"); ok && s.Transcript.Content[key] != "" {
		return s.Transcript.Content[key]
	}
	return text
}

type score struct {
	Value       any    `json:"value"`
	Answer      string `json:"answer"`
	Explanation string `json:"explanation"`
}

type failure struct {
	Message string `json:"message"`
}

type message struct {
	ID        string `json:"id"`
	Role      string `json:"role"`
	Content   any    `json:"content"`
	ToolCalls []struct {
		ID        string     `json:"id"`
		Function  string     `json:"function"`
		Arguments jsonio.Raw `json:"arguments"`
	} `json:"tool_calls"`
	// CallID is a list in a user's message.
	CallID any      `json:"tool_call_id"`
	Error  *failure `json:"error"`
}

// An event has the fields of the kinds that are used: model, tool, span_begin and step.
type event struct {
	Event     string `json:"event"`
	Timestamp string `json:"timestamp"`
	SpanID    string `json:"span_id"`
	// ID is a span's or a tool call's.
	ID       string `json:"id"`
	ParentID string `json:"parent_id"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Action   string `json:"action"`

	Model string `json:"model"`
	Cache string `json:"cache"`
	// Input and Tools recur in every call, and are parsed only for a thread's first.
	Input     jsonio.Raw `json:"input"`
	InputRefs [][2]int   `json:"input_refs"`
	Tools     jsonio.Raw `json:"tools"`
	Output    struct {
		Choices []struct {
			Message message `json:"message"`
		} `json:"choices"`
		Usage usage `json:"usage"`
	} `json:"output"`

	Result any `json:"result"`
	// Error is an object for a tool, and text for a model.
	Error any `json:"error"`
	// Events are those inside a tool call, in versions that have no spans.
	Events []event `json:"events"`
}

// reply returns the message that a model call produced, or nil.
func (e *event) reply() *message {
	if e.Event != "model" || len(e.Output.Choices) == 0 || e.Error != nil {
		return nil
	}
	return &e.Output.Choices[0].Message
}

type usage struct {
	Input      float64  `json:"input_tokens"`
	Output     float64  `json:"output_tokens"`
	Total      float64  `json:"total_tokens"`
	CacheRead  *float64 `json:"input_tokens_cache_read"`
	CacheWrite *float64 `json:"input_tokens_cache_write"`
	Cost       *float64 `json:"total_cost"`
}

// tokens adds the cache to the input, unless the total shows that it is there
// already, as it was for OpenAI's models in earlier versions.
func (u *usage) tokens() data.Usage {
	input := harness.Add(harness.Add(&u.Input, u.CacheRead), u.CacheWrite)
	if u.Total > 0 && u.Total < *input+u.Output {
		input = &u.Input
	}
	return harness.Tokens(input, u.CacheRead, &u.Output)
}
