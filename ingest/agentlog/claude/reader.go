package claude

import (
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// syntheticModel stands in for the model on a message that Claude Code wrote itself.
const syntheticModel = "<synthetic>"

// A reader records the records of one session.
type reader struct {
	rec     *source.Recorder
	session string
	seen    source.Seen
	// streamed says that replies were written before their output was counted.
	streamed bool
	threads  map[string]*thread
	spawns   spawns
	// settle completes the threads of a call, just before its result is recorded.
	settle func(s *spawn, o *outcome)
}

// A thread adds what the reader must remember between records.
type thread struct {
	*source.Thread
	// compacted says that a compaction's boundary awaits its summary.
	compacted bool
	// launched is the Skill call whose result was the last step.
	launched string
	// context is the size of the last call's input.
	context int64
	// early holds the results that were written to the log before their calls.
	early []earlyResult
}

type earlyResult struct {
	block
	outcome outcome
}

// maxEarly bounds the results that wait for their calls.
const maxEarly = 32

func newReader(rec *source.Recorder, session string) *reader {
	return &reader{rec: rec, session: session, seen: source.Seen{}, threads: map[string]*thread{}, spawns: newSpawns()}
}

func (r *reader) thread(id string) *thread {
	t := r.threads[id]
	if t == nil {
		t = &thread{Thread: r.rec.Thread(id)}
		r.threads[id] = t
	}
	return t
}

// record adds one record to a thread, and passes over the types that it does not know.
func (r *reader) record(t *thread, rec *record, line []byte) {
	if rec.Timestamp != "" {
		t.Now = source.TimeOf(rec.Timestamp)
	}
	if rec.Cwd != "" {
		t.Dir = rec.Cwd
	}
	switch rec.Type {
	case "assistant":
		t.endCompaction()
		r.reply(t, rec, rec.blocks(line))
	case "user":
		r.user(t, rec, rec.blocks(line))
	case "attachment":
		if rec.Attachment != nil {
			r.attach(t, rec.Attachment)
		}
	case "system":
		t.system(rec)
	}
}

func (r *reader) reply(t *thread, rec *record, blocks []block) {
	m := &rec.Message
	if m.Model == syntheticModel || rec.IsAPIErrorMessage {
		kind := data.StepContext
		if rec.IsAPIErrorMessage || len(rec.Error) > 0 && rec.Error[0] == '"' || strings.HasPrefix(textOf(blocks), "API Error") {
			kind = data.StepError
		}
		t.Say(kind, textOf(blocks))
		return
	}
	call := m.Usage.call(m.Model)
	if r.streamed {
		call.OutputTokens = nil
	}
	if call.InputTokens != nil {
		t.context = *call.InputTokens
	}
	t.ModelCall(source.CallKey(r.session, m.ID), call)
	r.replyBlocks(t, blocks)
}

func (r *reader) replyBlocks(t *thread, blocks []block) {
	for i := range blocks {
		switch b := &blocks[i]; {
		case b.Type == "text":
			t.Say(data.StepAgent, b.Text)
		case b.Type == "thinking":
			t.Say(data.StepReasoning, b.Thinking)
		case strings.HasSuffix(b.Type, "tool_use"):
			r.spawns.note(t, t.ToolCall(b.ID, b.Name, b.Input), b)
			if at := slices.IndexFunc(t.early, func(e earlyResult) bool { return e.ToolUseID == b.ID }); at >= 0 {
				e := t.early[at]
				t.early = slices.Delete(t.early, at, at+1)
				r.result(t, &e.block, &e.outcome)
			}
		case strings.HasSuffix(b.Type, "tool_result"): // of a tool that the API runs
			t.ToolResult(b.ToolUseID, source.TextOf(b.Content), b.IsError)
		}
	}
}

func (r *reader) user(t *thread, rec *record, blocks []block) {
	launched := t.launched
	t.launched = ""
	for i := range blocks {
		switch b := &blocks[i]; {
		case b.Type != "tool_result":
		case t.CallStep(b.ToolUseID) == 0 && len(t.early) < maxEarly:
			t.early = append(t.early, earlyResult{*b, *rec.outcome()})
		default:
			r.result(t, b, rec.outcome())
		}
	}
	switch text := textOf(blocks); {
	case text == "":
	case rec.IsCompactSummary || t.compacted && rec.IsSynthetic:
		t.compacted = false
		t.Say(data.StepCompaction, text)
	case rec.SourceToolUseID != "":
		t.SkillBody(rec.SourceToolUseID, text)
	case rec.IsSynthetic && launched != "" && !strings.HasPrefix(text, "<"):
		t.SkillBody(launched, text)
	case rec.IsMeta || rec.IsSynthetic:
		t.Say(data.StepContext, text)
	default:
		r.prompt(t, text)
	}
}

// notHuman open the user messages that no person or parent agent wrote.
var notHuman = []string{
	"<task-notification>", "<local-command-", "<bash-stdout>", "<bash-stderr>", "<system-reminder>",
	"[Request interrupted", "Caveat: The messages below",
}

// prompt adds a message that nothing but its text says the origin of.
func (r *reader) prompt(t *thread, text string) {
	kind := data.StepUser
	for _, prefix := range notHuman {
		// Reminders can also be put in front of a person's request.
		if strings.HasPrefix(text, prefix) && (prefix != "<system-reminder>" || strings.HasSuffix(strings.TrimSpace(text), "</system-reminder>")) {
			kind = data.StepContext
		}
	}
	r.spawns.linkByBrief(t, text)
	r.flush(t)
	step := t.Say(kind, text)
	if kind == data.StepContext {
		r.spawns.answered(source.Tagged(text, "task-id"), step)
	}
}

func (r *reader) result(t *thread, b *block, o *outcome) {
	text := source.TextOf(b.Content)
	s := r.spawns.byCall[b.ToolUseID]
	if s != nil {
		r.settle(s, o)
	}
	step := t.ToolResult(b.ToolUseID, text, b.IsError)
	if s != nil {
		r.spawns.returned(s, o, step)
	}
	switch {
	case strings.HasPrefix(text, "Launching skill"):
		t.launched = b.ToolUseID
	case strings.HasPrefix(text, "<retrieval_status>success"): // TaskOutput fetched a background task's answer
		r.spawns.answered(source.Tagged(text, "task_id"), step)
	}
}

func (r *reader) attach(t *thread, a *attachment) {
	switch a.Type {
	case "skill_listing":
		t.Say(data.StepContext, source.ClaudeListing+contentText(a.Content))
	case "invoked_skills": // bodies that are put back after a compaction
		t.endCompaction()
		for _, skill := range a.Skills {
			t.InjectSkill(skill.Name, skill.Content)
		}
	case "queued_command":
		r.prompt(t, source.TextOf(a.Prompt))
	case "file", "nested_memory", "hook_additional_context", "selected_lines_in_ide":
		t.Say(data.StepContext, contentText(a.Content))
	case "edited_text_file":
		t.Say(data.StepContext, a.Snippet)
	case "agent_listing_delta", "deferred_tools_delta", "mcp_instructions_delta":
		t.Say(data.StepContext, strings.Join(append(a.AddedLines, a.AddedBlocks...), "\n"))
	}
}

func (t *thread) system(rec *record) {
	switch rec.Subtype {
	case "compact_boundary":
		t.endCompaction()
		t.compacted = true
	case "api_error", "api_retry":
		t.Say(data.StepError, "API Error: "+apiError(rec.Error))
	case "local_command":
		t.Say(data.StepContext, rec.Content)
	}
}

// flush records what a thread still waits for the rest of.
func (r *reader) flush(t *thread) {
	early := t.early
	t.early = nil
	for i := range early {
		r.result(t, &early[i].block, &early[i].outcome)
	}
	t.endCompaction()
}

// finish flushes all threads.
func (r *reader) finish() {
	for _, id := range slices.Sorted(maps.Keys(r.threads)) {
		r.flush(r.threads[id])
	}
}

// endCompaction records a compaction whose summary the log lacks.
func (t *thread) endCompaction() {
	if t.compacted {
		t.compacted = false
		t.Say(data.StepCompaction, "")
	}
}

// textOf joins the text of a message's blocks, apart from its tool results.
func textOf(blocks []block) string {
	var parts []string
	for i := range blocks {
		if b := &blocks[i]; b.Type == "image" {
			parts = append(parts, "[image]")
		} else if b.Text != "" {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}
