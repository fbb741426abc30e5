package atif

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// The tools that Terminus's replies stand for, under its own names.
const (
	shellTool     = "bash_command"
	finishTool    = "mark_task_complete"
	skillTool     = "load_skill"
	referenceTool = "load_reference"
)

// actions are what a reply of Terminus asks for, as a JSON object in its text.
type actions struct {
	Analysis string `json:"analysis"`
	Plan     string `json:"plan"`
	Commands []struct {
		Keystrokes string `json:"keystrokes"`
	} `json:"commands"`
	Complete  any    `json:"task_complete"`
	Skill     string `json:"load_skill"`
	Reference any    `json:"load_reference"`

	// prose is the text around the object.
	prose string
}

var opening = regexp.MustCompile(`\{\s*"(?:analysis|plan|commands|state_analysis|task_complete|load_skill|load_reference)"\s*:`)

// actionsIn finds the object in a reply, in a code fence or not. A reply that
// does not parse was refused by Terminus too, and stays a message.
func actionsIn(message string) (actions, bool) {
	var a actions
	at := opening.FindStringIndex(message)
	if at == nil {
		return a, false
	}
	// The standard decoder can stop at the end of a value and say where that is.
	decoder := json.NewDecoder(strings.NewReader(message[at[0]:]))
	if decoder.Decode(&a) != nil {
		return a, false
	}
	before := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(message[:at[0]]), "```json"), "```")
	after := strings.TrimPrefix(strings.TrimSpace(message[at[0]+int(decoder.InputOffset()):]), "```")
	a.prose = strings.TrimSpace(before + after)
	return a, a.Commands != nil || a.Skill != "" || a.Reference != nil
}

// record adds the reply to a thread, and returns the tool whose result comes next.
func (a *actions) record(t *source.Thread) (awaited string) {
	said := a.prose
	if a.Analysis != "" {
		said += "\nAnalysis: " + a.Analysis
	}
	if a.Plan != "" {
		said += "\nPlan: " + a.Plan
	}
	t.Say(data.StepAgent, strings.TrimSpace(said))
	switch {
	case a.Skill != "":
		t.Act("", skillTool, data.ActionSkill, a.Skill, a.Skill)
		return skillTool
	case a.Reference != nil:
		t.Act("", referenceTool, data.ActionRead, referenceFile(a.Reference), textOf(a.Reference))
		return referenceTool
	}
	for _, command := range a.Commands {
		t.Act("", shellTool, data.ActionShell, "", command.Keystrokes)
	}
	if a.Complete == true || a.Complete == "true" {
		t.Act("", finishTool, data.ActionFinish, "", "")
	} else if len(a.Commands) == 0 {
		// No command means waiting for more of the terminal's output.
		t.Act("", shellTool, data.ActionShell, "", "")
	}
	return shellTool
}

// referenceFile gives the path of a skill's file, as if it had been read.
func referenceFile(reference any) string {
	if object, ok := reference.(map[string]any); ok {
		return path.Join("skills", textOf(object["skill"]), "references", path.Base(textOf(object["file"])))
	}
	return textOf(reference)
}

// refused reports whether the answer to an action says that it was not carried out.
func refused(tool, answer string) bool {
	if tool == skillTool {
		return !strings.Contains(answer, "Loaded skill:") && !strings.Contains(answer, "already loaded")
	}
	return tool != "" && strings.HasPrefix(answer, "Previous response had parsing errors")
}
