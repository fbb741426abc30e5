package source

import (
	"cmp"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A Thread takes the steps and model calls of one context window, in order.
// Methods that add a step return its number.
type Thread struct {
	// Thread is for the reader to fill in. Usage that it sets stands.
	data.Thread
	// Now is the time given to the steps that follow.
	Now data.Time
	// Dir is the working folder, if known, against which paths are resolved.
	Dir string

	rec      *Recorder
	open     map[string]data.Step // tool calls by ID, without their text
	lastCall data.Step
	watch    skillWatch
}

// Say adds a step that is neither a tool call nor a result. Empty text adds
// nothing and returns zero, except for a compaction.
func (t *Thread) Say(kind data.StepKind, text string) int32 {
	if text == "" && kind != data.StepCompaction {
		return 0
	}
	step := t.record(data.Step{Kind: kind, Text: text})
	t.observeText(step)
	return step.Step
}

// ToolCall adds a call of a tool under the agent's own name for it. args is a
// JSON object, or a JSON string that holds one or holds free text.
func (t *Thread) ToolCall(id, tool string, args jsonio.Raw) int32 {
	return t.call(id, tool, describeCall(tool, args))
}

// Act adds a tool call that the log gives in other terms than JSON arguments.
func (t *Thread) Act(id, tool string, action data.Action, target, text string) int32 {
	return t.call(id, tool, toolUse{action: action, target: target, text: text})
}

func (t *Thread) call(id, tool string, use toolUse) int32 {
	call := t.record(data.Step{Kind: data.StepToolCall, Tool: tool, Action: use.action, Target: use.target, Text: use.text})
	t.observeCall(call, Clean(cmp.Or(use.dir, t.Dir)))
	call.Text = ""
	t.open[id], t.lastCall = call, call
	return call.Step
}

// ToolResult adds the result of the call with that ID, or of the last call if
// the ID is empty.
func (t *Thread) ToolResult(id, text string, failed bool) int32 {
	call := t.lastCall
	if id != "" {
		call = t.open[id]
	}
	result := t.record(data.Step{
		Kind: data.StepToolResult, Tool: call.Tool, Action: call.Action, Target: call.Target,
		CallStep: call.Step, Failed: failed, Text: text,
	})
	t.observeResult(result, id == "")
	return result.Step
}

// CallStep returns the step of the tool call with that ID, or zero.
func (t *Thread) CallStep(id string) int32 { return t.open[id].Step }

func (t *Thread) record(s data.Step) data.Step {
	s.ThreadID, s.Time = t.ID, t.Now
	return t.rec.addStep(s)
}

// ModelCall counts a request to a model. Call it before adding the reply's
// steps, or set call.Step to the first of them.
//
// key identifies the call in any file of any trial, or is empty if nothing
// does. A key seen before adds no call, but may raise its counts.
func (t *Thread) ModelCall(key string, call data.Call) {
	r := t.rec
	if key != "" {
		hash := xxh3.HashString(key)
		if i, seen := r.callAt[hash]; seen {
			first := &r.rows.Calls[i]
			raise(&first.InputTokens, call.InputTokens)
			raise(&first.CachedTokens, call.CachedTokens)
			raise(&first.OutputTokens, call.OutputTokens)
			return
		}
		r.callAt[hash] = len(r.rows.Calls)
		r.Keyed = append(r.Keyed, KeyedCall{hash, int32(len(r.rows.Calls))})
	}
	call.ThreadID, call.Step, call.Model = t.ID, cmp.Or(call.Step, r.Steps()+1), Clean(call.Model)
	t.Model = cmp.Or(t.Model, call.Model)
	r.rows.Calls = append(r.rows.Calls, call)
}

func raise(count **int64, to *int64) {
	if to != nil && (*count == nil || *to > **count) {
		*count = to
	}
}
