package harness

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// wrappers are the texts between which agents put the task in their first prompt.
var wrappers = []struct{ before, after string }{
	{"\nTask Description:\n", "\nCurrent terminal state:"},           // Terminus
	{"Please solve this issue: ", "\nYou can execute bash commands"}, // mini-swe-agent
}

var (
	memoryStart = regexp.MustCompile(`(?i)^(?:<!--.*(?:workflow|procedure).*(?:begin|start).*-->|<workflow[_ -]?(?:memory|context)>|#{1,4} *workflow[ _-](?:memory|memories|context)\b[^a-z]*$)`)
	memoryEnd   = regexp.MustCompile(`(?im)^(?:<!--.*(?:workflow|procedure).*end.*-->|</workflow[_ -]?(?:memory|context)>)`)
)

// Instruction attaches the task as stated, and apart from it any workflow
// memory. If stated is empty, the task is taken from the first request, so the
// logs must have been read.
func Instruction(rec *source.Recorder, stated string) {
	task, memory := splitMemory(cmp.Or(stated, unwrap(rec.Request())))
	if memory == "" && stated != "" {
		// A harness may add the memory to the prompt and not to the task.
		_, memory = splitMemory(unwrap(rec.Request()))
	}
	rec.Document(data.DocInstruction, "", strings.TrimSpace(task))
	rec.Document(data.DocWorkflow, "", strings.TrimSpace(memory))
}

// injected opens the text that Claude Code and Codex send in the user's name.
var injected = []string{
	"<system-reminder>", "Base directory for this skill:", "<task-notification>",
	"# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<skill>",
}

// UserKind tells a request from context, in a record that calls both the user's.
func UserKind(text string) data.StepKind {
	text = strings.TrimSpace(text)
	for _, opening := range injected {
		// A converter may have joined a reminder to the request that follows it.
		if strings.HasPrefix(text, opening) && (opening[0] != '<' || strings.HasSuffix(text, ">")) {
			return data.StepContext
		}
	}
	return data.StepUser
}

func unwrap(prompt string) string {
	for _, w := range wrappers {
		if _, rest, ok := strings.Cut(prompt, w.before); ok {
			if end := strings.LastIndex(rest, w.after); end >= 0 {
				return rest[:end]
			}
		}
	}
	return prompt
}

// splitMemory takes workflow memory out of an instruction. It runs from its
// opening line to its closing line, or else to the end.
func splitMemory(text string) (task, memory string) {
	start := 0
	for line := range strings.Lines(text) {
		if (line[0] == '<' || line[0] == '#') && memoryStart.MatchString(line) {
			end := len(text)
			if at := memoryEnd.FindStringIndex(text[start:]); at != nil {
				end = start + at[1]
			}
			return text[:start] + text[end:], text[start:end]
		}
		start += len(line)
	}
	return text, ""
}
