package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A transcript takes the main thread from a sample's messages, and model calls
// and subagents from its events.
type transcript struct {
	*sample
	rec     *source.Recorder
	strands strands
	// children are the subagents that await their parent's tool result, by its call.
	children map[string]*source.Thread
	// delegated are the IDs of subagents' messages, which a handoff copies to its parent.
	delegated map[string]bool
	offered   bool
}

// readTranscript reports whether a model was offered skills.
func readTranscript(rec *source.Recorder, s *sample) (offered bool) {
	events := s.Events
	if events == nil {
		events = s.Transcript.Events
	}
	t := transcript{sample: s, rec: rec, strands: sortEvents(events), children: map[string]*source.Thread{}, delegated: map[string]bool{}}
	if solver := t.strands.take(""); len(s.Messages) > 0 {
		t.converse(rec.Main(), solver.calls())
	} else if len(solver.events) > 0 {
		t.replay(rec.Main(), solver)
	}
	// Their calls are no longer among the messages, as after a compaction.
	for _, call := range slices.Sorted(maps.Keys(t.strands)) {
		t.delegate(rec.Main(), call)
	}
	return t.offered
}

// converse records the messages, each reply after the calls that led to it.
func (t *transcript) converse(main *source.Thread, calls []*event) {
	if len(calls) > 0 {
		main.Now = harness.Time(calls[0].Timestamp)
		t.offer(main, calls[0])
	}
	made := map[string]int{}
	for i, e := range calls {
		made[e.reply().ID] = i
	}
	_, inOrder := made[""] // early versions gave messages no IDs
	next := 0
	for i := range t.Messages {
		m := &t.Messages[i]
		if t.delegated[m.ID] {
			continue
		}
		if last, ok := made[m.ID]; m.Role == "assistant" && (ok || inOrder) {
			if inOrder {
				last = next
			}
			for ; next <= last && next < len(calls); next++ {
				t.count(main, calls[next])
			}
		}
		t.say(main, m)
	}
	for _, e := range calls[next:] {
		t.count(main, e)
	}
}

// replay records a thread whose messages are only in its events.
func (t *transcript) replay(thread *source.Thread, s *strand) {
	opened := false
	for _, e := range s.events {
		if e.Event == "model" && !opened {
			opened, thread.Now = true, harness.Time(e.Timestamp)
			t.offer(thread, e)
			t.open(thread, e)
		}
		problem, _ := e.Error.(map[string]any)
		switch reply := e.reply(); {
		case reply != nil:
			t.count(thread, e)
			t.say(thread, reply)
			if reply.ID != "" {
				t.delegated[reply.ID] = true
			}
		case e.Event == "tool":
			t.answer(thread, e.ID, cmp.Or(t.text(problem["message"]), t.text(e.Result)), problem != nil)
		default:
			thread.Say(data.StepError, t.text(e.Error))
		}
	}
}

// open records what a thread's first call was told. Replies among its input
// are the parent's, which makes it a fork.
func (t *transcript) open(thread *source.Thread, first *event) {
	var input []message
	_ = jsonio.Lenient(first.Input, &input) // it is empty if the messages are in the pool
	for _, ref := range first.InputRefs {
		for i := max(ref[0], 0); i < min(ref[1], len(t.Pool.Messages)); i++ {
			var m message
			_ = jsonio.Lenient(t.Pool.Messages[i], &m) // it has been parsed as part of the sample
			input = append(input, m)
		}
	}
	for i := range input {
		if m := &input[i]; m.Role == "system" || m.Role == "user" {
			t.say(thread, m)
		} else if thread.Kind == data.ThreadSubagent {
			thread.Kind = data.ThreadFork
		}
	}
}

// offer records the description of the skill tool, which is where Inspect lists skills.
func (t *transcript) offer(thread *source.Thread, call *event) {
	var tools []struct {
		Description string `json:"description"`
	}
	_ = jsonio.Lenient(call.Tools, &tools) // it has been parsed as part of the sample
	for _, tool := range tools {
		if text := t.resolve(tool.Description); strings.Contains(text, "<available_skills>") {
			thread.Say(data.StepSystem, text)
			t.offered = true
		}
	}
}

func (t *transcript) count(thread *source.Thread, e *event) {
	thread.Now = harness.Time(e.Timestamp)
	if e.Cache == "read" { // Inspect's own cache answered
		return
	}
	u := e.Output.Usage.tokens()
	thread.ModelCall("", data.Call{Model: e.Model, InputTokens: u.InputTokens, CachedTokens: u.CachedTokens, OutputTokens: u.OutputTokens})
	t.rec.Trial.CostUSD = harness.Add(t.rec.Trial.CostUSD, e.Output.Usage.Cost)
}

func (t *transcript) say(thread *source.Thread, m *message) {
	switch text := t.text(m.Content); {
	case m.Role == "system":
		thread.Say(data.StepSystem, text)
	case m.Role == "user":
		thread.Say(harness.UserKind(text), text)
	case m.Role == "assistant":
		t.reply(thread, m)
	case m.Error != nil:
		t.answer(thread, scalar(m.CallID), cmp.Or(t.resolve(m.Error.Message), text), true)
	default:
		t.answer(thread, scalar(m.CallID), text, false)
	}
}

func (t *transcript) reply(thread *source.Thread, m *message) {
	for _, part := range parts(m.Content) {
		object, _ := part.(map[string]any)
		field := func(key string) string { return t.resolve(scalar(object[key])) }
		switch field("type") {
		case "reasoning":
			if object["redacted"] == true { // what stands for it is ciphertext
				thread.Say(data.StepReasoning, field("summary"))
			} else {
				thread.Say(data.StepReasoning, field("reasoning"))
			}
		case "tool_use": // run by the model's provider
			thread.ToolCall(field("id"), cmp.Or(field("name"), field("tool_type")), jsonio.Raw(field("arguments")))
			thread.ToolResult(field("id"), cmp.Or(field("error"), field("result")), field("error") != "")
		default:
			thread.Say(data.StepAgent, t.text(part))
		}
	}
	for _, call := range m.ToolCalls {
		thread.ToolCall(call.ID, call.Function, t.arguments(call.Arguments))
		t.delegate(thread, call.ID)
	}
}

// arguments puts back the long values that events keep as attachments.
func (t *transcript) arguments(raw jsonio.Raw) jsonio.Raw {
	var values map[string]any
	if !strings.Contains(string(raw), "attachment://") || jsonio.Unmarshal(raw, &values) != nil {
		return raw
	}
	for key, value := range values {
		if text, ok := value.(string); ok {
			values[key] = t.resolve(text)
		}
	}
	raw, _ = jsonio.Marshal(values)
	return raw
}

// delegate records the agent that a tool call started, if it started one.
func (t *transcript) delegate(parent *source.Thread, call string) {
	s := t.strands.take(call)
	if len(s.events) == 0 {
		return
	}
	child := t.rec.Thread(call)
	child.Parent, child.Name, child.SpawnStep = parent.ID, s.name, parent.CallStep(call)
	t.children[call] = child
	t.replay(child, s)
}

func (t *transcript) answer(thread *source.Thread, call, text string, failed bool) {
	// A handoff copies the results of its agent's calls, which are that thread's.
	if call != "" && thread.CallStep(call) == 0 && len(t.delegated) > 0 {
		return
	}
	step := thread.ToolResult(call, text, failed)
	if child := t.children[call]; child != nil {
		child.ReturnStep = step
	}
}

func parts(content any) []any {
	if list, ok := content.([]any); ok {
		return list
	}
	return []any{content}
}

// text flattens content, with its attachments put back.
func (t *transcript) text(content any) string {
	var texts []string
	for _, part := range parts(content) {
		if text := cmp.Or(source.TextOf(part), scalar(part)); text != "" {
			texts = append(texts, t.resolve(text))
		}
	}
	return strings.Join(texts, "\n")
}
