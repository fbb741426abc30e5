package atif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// A document is one trajectory while its steps are recorded.
type document struct {
	*reader
	*trajectory
	path       string
	cacheApart bool
	pooled     bool
	// awaited is the tool of a call that was made in a message's text, whose
	// result comes as the next user message.
	awaited string
}

func (d *document) record(thread *source.Thread) {
	thread.Model = cmp.Or(thread.Model, source.Clean(harness.Known(d.model())))
	if d.Agent.Name == "claude-code" && d.dropRepeatedMetrics() {
		d.repeats = true
	}
	// Actions are looked for in messages only where the file has no other kind.
	inText := !slices.ContainsFunc(d.Steps, func(s step) bool { return len(s.ToolCalls) > 0 })
	for i := range d.Steps {
		s, t := &d.Steps[i], thread
		if s.Copied {
			continue
		}
		if s.Extra.Sidechain == true && thread.ID == data.MainThread {
			t = d.rec.Thread(source.Clean(cmp.Or(textOf(s.Extra.AgentID), "sidechain")))
		}
		t.Now = harness.Time(s.Timestamp)
		spawn := d.say(t, s, inText)
		d.observe(t, s, spawn)
	}
	// An embedded subagent that no step refers to has still run.
	for i, child := range d.Subagents {
		if child != nil {
			d.Subagents[i] = nil
			d.subagent(thread, child, d.path, 0, data.ThreadSubagent)
		}
	}
}

// say records all of a step but its observation, and returns the last step added.
func (d *document) say(t *source.Thread, s *step, inText bool) int32 {
	message, awaited := textOf(s.Message), d.awaited
	d.awaited = ""
	switch {
	case s.byAgent():
		return d.reply(t, s, message, inText)
	case s.compacts():
		return t.Say(data.StepCompaction, message)
	case s.Source == "system":
		return t.Say(data.StepSystem, message)
	case awaited != "" || s.Source == "tool":
		return t.ToolResult("", message, refused(awaited, message))
	}
	return t.Say(harness.UserKind(message), message)
}

// compacts reports whether a step says that the context was summarised.
func (s *step) compacts() bool {
	message, _ := s.Message.(string)
	return s.Source == "system" && (s.Extra.ContextManagement != nil || strings.HasPrefix(message, "Performed context summarization"))
}

func (d *document) reply(t *source.Thread, s *step, message string, inText bool) int32 {
	// Claude Code writes errors of the API as messages of this made-up model.
	if s.ModelName == "<synthetic>" {
		return t.Say(data.StepError, message)
	}
	d.count(t, s)
	t.Say(data.StepReasoning, textOf(s.Reasoning))
	if inText {
		if a, ok := actionsIn(message); ok {
			d.awaited = a.record(t)
			return d.rec.Steps()
		}
	}
	t.Say(data.StepAgent, message)
	for _, call := range s.ToolCalls {
		t.ToolCall(call.ID, call.Function, call.Arguments)
	}
	return d.rec.Steps()
}

// observe records a step's results, each after the subagents that produced it.
func (d *document) observe(t *source.Thread, s *step, last int32) {
	results, kind := s.Observation.Results, data.ThreadSubagent
	if s.compacts() {
		kind = data.ThreadSummary
	}
	for i := range results {
		r := &results[i]
		if r.CallID == "" && len(results) == len(s.ToolCalls) {
			r.CallID = s.ToolCalls[i].ID
		}
		var children []*source.Thread
		for _, ref := range r.Subagents {
			if child, path := d.resolve(ref); child != nil {
				children = append(children, d.subagent(t, child, path, cmp.Or(t.CallStep(r.CallID), last), kind))
			}
		}
		var answer int32
		switch text := textOf(r.Content); {
		case r.Content == nil && r.CallID == "":
		case len(s.ToolCalls) == 0 && d.awaited == "" && t.CallStep(r.CallID) == 0:
			answer = t.Say(data.StepContext, text)
		default:
			failed := r.Extra.failed() || len(results) == 1 && s.Extra.failed() || refused(d.awaited, text)
			answer = t.ToolResult(r.CallID, text, failed)
		}
		for _, child := range children {
			child.ReturnStep = answer
		}
	}
	if len(results) > 0 {
		d.awaited = ""
	}
}

// resolve finds a subagent's trajectory, once: embedded, or in a file.
func (d *document) resolve(ref reference) (*trajectory, string) {
	for i, child := range d.Subagents {
		if child != nil && (ref.TrajectoryID != "" && child.TrajectoryID == ref.TrajectoryID ||
			ref.TrajectoryID == "" && ref.Path == "" && child.SessionID == ref.SessionID) {
			d.Subagents[i] = nil
			return child, d.path
		}
	}
	if ref.Path == "" {
		return nil, ""
	}
	return d.follow(d.path, ref.Path)
}

func (d *document) subagent(parent *source.Thread, child *trajectory, path string, spawn int32, kind data.ThreadKind) *source.Thread {
	id := source.Clean(cmp.Or(child.TrajectoryID, child.SessionID, "subagent"))
	// Subagents may share their parent's session ID. A thread in use has a name.
	t := d.rec.Thread(id)
	for n := 2; t.Name != "" || t.ID == data.MainThread; n++ {
		t = d.rec.Thread(id + "#" + strconv.Itoa(n))
	}
	t.Parent, t.Kind, t.SpawnStep = parent.ID, kind, spawn
	t.Name = source.Clean(cmp.Or(child.Agent.Name, string(kind)))
	if kind == data.ThreadSubagent && len(child.Steps) > 0 && child.Steps[0].Copied {
		t.Kind = data.ThreadFork
	}
	final := d.reader.record(child, path, t).Final
	if t.InputTokens == nil && len(child.Subagents) == 0 {
		stated := harness.Tokens(final.Prompt, final.Cached, final.Completion)
		t.Usage, d.usage = t.Or(stated), d.usage.Plus(stated)
	}
	return t
}
