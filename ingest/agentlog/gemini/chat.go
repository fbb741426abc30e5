package gemini

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

type message struct {
	ID, Type, Timestamp, Model string
	Content                    any
	Thoughts                   []struct{ Subject, Description string }
	ToolCalls                  []toolCall
	// Tokens.Input includes cached input; thoughts are not part of Output.
	Tokens *struct{ Input, Cached, Output, Thoughts int64 }
}

type toolCall struct {
	ID, Name, Status, AgentID string
	Args                      jsonio.Raw
	Result                    []struct {
		Text             string
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

// A chat is one session's messages. A message is written again under its ID
// whenever it gains tokens or tool calls, so each of its parts is taken once.
type chat struct {
	*source.Thread
	*reader
	session string
	seen    source.Seen
	begun   bool
	// reply is the last message of the model, which began at replyStep.
	reply     string
	replyStep int32
}

// isNew reports whether a part of a message comes for the first time.
func (c *chat) isNew(m *message, part string) bool {
	return m.ID == "" || !c.seen.Again(m.ID+"/"+part)
}

func kindOf(text string) data.StepKind {
	switch {
	case strings.Contains(text, "<state_snapshot>") && strings.HasPrefix(strings.TrimSpace(text), "<"):
		return data.StepCompaction
	case strings.HasPrefix(text, "<session_context>"), strings.HasPrefix(text, "System: "):
		return data.StepContext
	}
	return data.StepUser
}

func (c *chat) message(m *message) {
	if m.Type == "" {
		return
	}
	c.Now, c.begun = source.TimeOf(m.Timestamp), true
	// Tool results also come as the parts of a user message, which have no text.
	switch text := source.TextOf(m.Content); {
	case m.Type == "gemini":
		c.answer(m, text)
	case !c.isNew(m, "text"):
	case m.Type == "user":
		c.Say(kindOf(text), text)
	case m.Type == "error":
		c.Say(data.StepError, text)
	}
}

func (c *chat) answer(m *message, text string) {
	if m.ID != c.reply || m.ID == "" {
		c.reply, c.replyStep = m.ID, c.rec.Steps()+1
	}
	if t := m.Tokens; t != nil {
		call := data.Call{Step: c.replyStep, Model: m.Model, InputTokens: &t.Input, CachedTokens: &t.Cached, OutputTokens: new(t.Output + t.Thoughts)}
		c.ModelCall(source.CallKey(c.session, m.ID), call)
	}
	if len(m.Thoughts) > 0 && c.isNew(m, "thoughts") {
		var thoughts []string
		for _, thought := range m.Thoughts {
			thoughts = append(thoughts, strings.TrimSpace(thought.Subject+"\n"+thought.Description))
		}
		c.Say(data.StepReasoning, strings.Join(thoughts, "\n\n"))
	}
	if text != "" && c.isNew(m, "text") {
		c.Say(data.StepAgent, text)
	}
	for i := range m.ToolCalls {
		call := &m.ToolCalls[i]
		id := cmp.Or(call.ID, strconv.Itoa(i))
		if c.isNew(m, "call/"+id) {
			c.ToolCall(id, call.Name, call.Args)
		}
		if (len(call.Result) > 0 || call.Status == "error") && c.isNew(m, "result/"+id) {
			c.result(id, call)
		}
	}
}

func (c *chat) result(id string, call *toolCall) {
	var parts []string
	failed := call.Status == "error" || call.Status == "cancelled"
	for _, part := range call.Result {
		response := part.FunctionResponse.Response
		failed = failed || response.Error != ""
		parts = append(parts, cmp.Or(response.Output, response.Error, part.Text))
	}
	var child *source.Thread
	if call.AgentID != "" && call.AgentID != c.session {
		var args struct {
			Name string `json:"agent_name"`
		}
		_ = jsonio.Lenient(call.Args, &args)
		child = c.rec.Thread(call.AgentID)
		child.Name, child.SpawnStep = cmp.Or(args.Name, call.Name), c.CallStep(id)
		c.readSession(call.AgentID, child)
	}
	step := c.ToolResult(id, strings.Join(parts, "\n"), failed)
	if child != nil && child.ID != data.MainThread {
		child.Parent, child.ReturnStep = c.ID, step
	}
}
