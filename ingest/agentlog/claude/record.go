package claude

import (
	"cmp"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A record is a line of a session log or of stream-json. The two share their
// messages and differ in what surrounds them.
type record struct {
	Type, Subtype string
	UUID          string
	Timestamp     string
	Cwd           string
	Message       message

	// Session logs only.
	ParentUUID        string
	AgentID           string
	Version           string
	IsSidechain       bool
	IsMeta            bool
	IsCompactSummary  bool
	IsAPIErrorMessage bool
	SourceToolUseID   string
	ToolUseResult     outcome
	Attachment        *attachment
	Content           string
	Data              struct {
		Type, AgentID string
		Message       *record
	}
	ParentToolUseID string

	// Error is a name in stream-json and an object in session logs.
	Error jsonio.Raw

	streamFields
}

type message struct {
	ID, Model string
	// Content is nil where the log has a string; see [record.blocks].
	Content []block
	Usage   *usage
}

type block struct {
	Type, Text, Thinking string
	ID, Name             string
	Input                jsonio.Raw
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              any
}

// blocks returns a message's content. The few that are strings are parsed
// again from their line, which spares all others a second pass.
func (r *record) blocks(line []byte) []block {
	if r.Message.Content != nil {
		return r.Message.Content
	}
	var plain struct{ Message struct{ Content string } }
	_ = jsonio.Lenient(line, &plain)
	return []block{{Type: "text", Text: plain.Message.Content}}
}

// An outcome is what Claude Code notes, beside a tool's result, of an agent
// or workflow that the tool started.
type outcome struct {
	Status, AgentID, TaskID, RunID string
	ResolvedModel                  string
	// Usage is that of the agent's last call.
	Usage *usage
}

// usage is in the API's terms, where input leaves out what the cache read or wrote.
type usage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u *usage) context() int64 { return u.Input + u.CacheWrite + u.CacheRead }

// call describes a request. One that read nothing has unknown usage, as behind
// a proxy that reports none.
func (u *usage) call(model string) data.Call {
	if u == nil || u.context() == 0 {
		return data.Call{Model: model}
	}
	return data.Call{Model: model, InputTokens: new(u.context()), CachedTokens: new(u.CacheRead), OutputTokens: new(u.Output)}
}

// An attachment is something that Claude Code adds to the context, or only notes.
type attachment struct {
	Type                    string
	Content, Prompt         any
	Text, Snippet           string
	AddedLines, AddedBlocks []string
	Skills                  []struct{ Name, Content string }
}

// contentText returns the text of an attachment's content, which for a file is nested.
func contentText(content any) string {
	for {
		nested, ok := content.(map[string]any)
		if !ok {
			return source.TextOf(content)
		}
		if content = nested["file"]; content == nil {
			content = nested["content"]
		}
	}
}

// apiError returns the message of a request that failed and will be tried again.
func apiError(raw jsonio.Raw) string {
	if name, ok := jsonio.String(raw); ok {
		return name
	}
	// The API's own error lies deepest. The levels above it hold HTTP headers.
	type level struct {
		Message string
		Error   *level
	}
	var top level
	_ = jsonio.Lenient(raw, &top)
	text := "request failed"
	for l := &top; l != nil; l = l.Error {
		text = cmp.Or(l.Message, text)
	}
	return text
}
