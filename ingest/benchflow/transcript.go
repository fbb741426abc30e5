package benchflow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// An event is a line of acp_trajectory.jsonl. A tool call holds its result.
type event struct {
	Type    string     `json:"type"`
	Text    string     `json:"text"`
	ID      string     `json:"tool_call_id"`
	Kind    string     `json:"kind"`
	Title   string     `json:"title"`
	Status  string     `json:"status"`
	Input   jsonio.Raw `json:"raw_input"`
	Content any        `json:"content"`
	Output  any        `json:"raw_output"`
}

// toolKinds are the Agent Client Protocol's kinds of tool that say what it does.
var toolKinds = map[string]data.Action{
	"execute": data.ActionShell, "read": data.ActionRead, "edit": data.ActionEdit,
	"search": data.ActionSearch, "fetch": data.ActionWeb, "skill": data.ActionSkill,
}

// A transcript takes its steps from the events, and what those lack from the exchanges.
type transcript struct {
	*exchanges
	rec *source.Recorder
	// turns are the first steps of the model's replies, as far as events show
	// them, and turnOf gives each tool call's.
	turns  []int32
	turnOf map[string]int
	inTurn bool
}

func readTranscript(in *source.Input, rec *source.Recorder) {
	t := transcript{rec: rec, turnOf: map[string]int{}}
	t.exchanges = readExchanges(in, filepath.Join(in.Path, "trajectory", "llm_trajectory.jsonl"))
	for _, p := range t.opening {
		rec.Main().Say(p.kind, p.text)
	}
	// The second is a copy, made for the verifier.
	for _, dir := range []string{"trajectory", "agent"} {
		path := filepath.Join(in.Path, dir, "acp_trajectory.jsonl")
		if err := source.Records(in, path, t.add, nil); !errors.Is(err, fs.ErrNotExist) {
			harness.Present(in, path, err)
			break
		}
	}
	t.countCalls()
}

func (t *transcript) add(e *event, _ source.Line) {
	switch e.Type {
	case "user_message":
		t.rec.Main().Say(data.StepUser, e.Text)
		t.inTurn = false
	case "agent_thought":
		t.reply().Say(data.StepReasoning, e.Text)
	case "agent_message":
		t.reply().Say(data.StepAgent, e.Text)
	case "tool_call":
		t.useTool(t.reply(), e)
		t.turnOf[e.ID], t.inTurn = len(t.turns)-1, false
	}
}

// reply returns the main thread, having noted that a step of the model's comes next.
func (t *transcript) reply() *source.Thread {
	if !t.inTurn {
		t.turns, t.inTurn = append(t.turns, t.rec.Steps()+1), true
	}
	return t.rec.Main()
}

func (t *transcript) useTool(main *source.Thread, e *event) {
	action, known := toolKinds[e.Kind]
	switch use, seen := t.tools[e.ID]; {
	case seen:
		main.ToolCall(e.ID, use.Name, use.Arguments)
	case known && len(e.Input) > len("null"):
		main.ToolCall(e.ID, e.Kind, e.Input)
	case len(e.Input) > len("null"):
		main.ToolCall(e.ID, cmp.Or(e.Title, e.Kind), e.Input)
	default:
		main.Act(e.ID, e.Kind, cmp.Or(action, data.ActionOther), fileIn(e.Title, action), e.Title)
	}
	if output := cmp.Or(outputOf(e.Content), outputOf(e.Output)); output != "" || e.Status == "completed" || e.Status == "failed" {
		main.ToolResult(e.ID, output, e.Status == "failed")
	}
	if body := t.bodies[e.ID]; body != "" {
		main.SkillBody(e.ID, body)
	}
}

// fileIn finds the file in a title such as "Read /app/notes.txt".
func fileIn(title string, action data.Action) string {
	if action == data.ActionRead || action == data.ActionEdit {
		for word := range strings.FieldsSeq(title) {
			if strings.Contains(word, "/") {
				return strings.Trim(word, "`'\"")
			}
		}
	}
	return ""
}

// outputOf returns the text of a tool's content: wrapped parts, or a change to a file.
func outputOf(content any) string {
	switch v := content.(type) {
	case []any:
		parts := make([]string, len(v))
		for i := range v {
			parts[i] = outputOf(v[i])
		}
		return strings.TrimSpace(strings.Join(parts, "\n"))
	case map[string]any:
		for _, key := range []string{"content", "newText", "output", "aggregated_output", "stdout"} {
			if v[key] != nil {
				return outputOf(v[key])
			}
		}
	}
	return source.TextOf(content)
}

// countCalls places each model call at the turn of its tool call, or else at the next turn.
func (t *transcript) countCalls() {
	turn := -1
	for _, c := range t.calls {
		thread := t.rec.Main()
		if at, ok := t.turnOf[c.tool]; c.caller != t.main {
			thread = t.rec.Thread(fmt.Sprintf("%s with %d tools", c.model, c.tools))
			if c.tools <= 1 { // it summarises a page or a search, and is given no task
				thread.Kind = data.ThreadSummary
			}
		} else if ok && c.tool != "" {
			turn = at
		} else {
			turn++
		}
		call := data.Call{Model: c.model, InputTokens: c.usage.InputTokens, CachedTokens: c.usage.CachedTokens, OutputTokens: c.usage.OutputTokens}
		if turn >= 0 && turn < len(t.turns) {
			call.Step = t.turns[turn]
		}
		thread.ModelCall("", call)
	}
}
