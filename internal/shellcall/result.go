package shellcall

import (
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// resultReach is how many steps after its call a result is looked for.
const resultReach = 64

// Result returns the answer to the call at steps[i], or nil. A call that has
// none of its own shares the next one, as in a terminal that is read once for
// several commands.
func Result(steps []data.Step, i int) (result *data.Step) {
	call := &steps[i]
	for j := i + 1; j < min(len(steps), i+resultReach); j++ {
		s := &steps[j]
		switch {
		case s.Kind != data.StepToolResult || s.ThreadID != call.ThreadID:
		case s.CallStep == call.Step:
			return s
		case result == nil && (s.CallStep == 0 || s.Action == data.ActionShell):
			result = s
		}
	}
	return result
}

// edge is how much of each end of a result can state its exit status.
const edge = 400

var (
	exitStatus = regexp.MustCompile(`(?i)(?:<returncode>|"?(?:exit|return)[ _]?code"?[:=]? ?|exited with (?:code|status) )(-?\d+)`)
	// crash is for terminals that show no exit status.
	crash = regexp.MustCompile(`(?m)^(?:[\w.]+(?:Error|Exception): .*|.*: command not found|.*Segmentation fault.*|=+ .*\b[1-9]\d* (?:failed|errors?)\b.*|FAIL(?:ED)?\b.*|fatal: .*)$`)
)

// Failure reports whether a result shows that its call failed, and the line
// that shows it. An exit status decides where there is one.
func Failure(result *data.Step) (line string, failed bool) {
	if result == nil {
		return "", false
	}
	head, tail := result.Text[:min(len(result.Text), edge)], result.Text[max(0, len(result.Text)-edge):]
	status := exitStatus.FindStringSubmatch(head)
	if status == nil {
		status = exitStatus.FindStringSubmatch(tail)
	}
	if status != nil && status[1] == "0" && !result.Failed {
		return "", false
	}
	if line = crash.FindString(tail); line != "" {
		return strings.ToValidUTF8(strings.TrimSpace(line), ""), true
	}
	return lastWords(tail), status != nil || result.Failed
}

// lastWords returns the last line that a program wrote, as against the harness around it.
func lastWords(text string) (last string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if last == "" || strings.Contains(line, " ") && !exitStatus.MatchString(line) {
			last = line
		}
	}
	return strings.ToValidUTF8(last, "")
}
