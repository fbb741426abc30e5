package distill

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// A turn is what an agent meant to do, did and saw, in one reply.
type turn struct {
	aim     string
	actions []string
	seen    string
	// failed says that a tool reported an error, and changes that a file was written.
	failed, changes bool
	repeats         int
}

// A detail is how many characters of a turn's parts are kept.
type detail struct{ aim, action, seen int }

// details are tried in order until an attempt fits its budget.
var details = []detail{{240, 1200, 300}, {200, 500, 160}, {160, 240, 100}, {120, 140, 60}}

var (
	escapeCode = regexp.MustCompile(`\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\a\n]*\a)`)
	// chrome is a line that a terminal or harness adds: a banner, or a prompt with the echo of a command.
	chrome   = regexp.MustCompile(`^(?:(?:New|Current) Terminal (?:Output|Screen):|(?:\(\S+\) )?\S+@\S+:\S*[#$](?: .*)?|>(?: .*)?|</?(?:output|returncode)>.*)$`)
	planLine = regexp.MustCompile(`(?m)^(?:Plan|THOUGHT):\s*`)
	// writesFile is a shell command that leaves something behind.
	writesFile = regexp.MustCompile(`<<|\bsed -i|\btee |\bpatch |\binstall |[^2&>-]> *[^&/ ]|[^2&>-]> */[^d]`)
)

// idleActions organise the agent's work and are no part of the procedure.
var idleActions = []data.Action{data.ActionPlan, data.ActionFinish}

// clean turns steps into a numbered procedure of at most budget characters, or
// "" if nothing was done. It is given steps alone, and of those it keeps only
// the agent's actions with their aims and results, so it cannot tell a verdict,
// a harness's message or the agent's closing claim.
func clean(steps []data.Step, budget int) string {
	turns := turnsOf(steps)
	var lines []string
	for _, d := range details {
		lines = lines[:0]
		for i := range turns {
			lines = append(lines, turns[i].text(i+1, d))
		}
		if text := strings.Join(lines, ""); utf8.RuneCountInString(text) <= budget {
			return text
		}
	}
	return abridge(turns, lines, budget)
}

// turnsOf drops waits, whose output goes to the turn that was waited for, and folds repeats.
func turnsOf(steps []data.Step) []turn {
	var turns []turn
	turnOf := map[int32]int{} // by call
	aims, last, open := map[string]string{}, map[string]int{}, map[string]bool{}
	for i := range steps {
		switch s := &steps[i]; {
		case s.Kind == data.StepAgent || s.Kind == data.StepReasoning:
			aims[s.ThreadID], open[s.ThreadID] = s.Text, false
		case s.Kind == data.StepToolCall && !slices.Contains(idleActions, s.Action):
			action := describe(s)
			if action != "" && !open[s.ThreadID] {
				turns = append(turns, turn{aim: aimIn(aims[s.ThreadID])})
				last[s.ThreadID], open[s.ThreadID] = len(turns), true
			}
			if aims[s.ThreadID], turnOf[s.Step] = "", last[s.ThreadID]; action != "" {
				t := &turns[last[s.ThreadID]-1]
				t.actions = slices.Compact(append(t.actions, action))
				t.changes = t.changes || s.Action == data.ActionWrite || s.Action == data.ActionEdit || (s.Action == data.ActionShell && writesFile.MatchString(action))
			}
		case s.Kind == data.StepToolResult:
			if open[s.ThreadID] = false; turnOf[s.CallStep] > 0 && (s.Failed || !turns[turnOf[s.CallStep]-1].failed) {
				t := &turns[turnOf[s.CallStep]-1]
				t.seen, t.failed = cmp.Or(outputIn(s.Text), t.seen), s.Failed
			}
		}
	}
	return foldRepeats(turns)
}

func foldRepeats(turns []turn) []turn {
	var folded []turn
	for _, t := range turns {
		if n := len(folded) - 1; n >= 0 && slices.Equal(folded[n].actions, t.actions) {
			folded[n].seen, folded[n].failed = t.seen, t.failed
			folded[n].repeats++
		} else {
			folded = append(folded, t)
		}
	}
	return folded
}

// describe returns "" for a call that only waits.
func describe(call *data.Step) string {
	text := strings.TrimSpace(call.Text)
	switch call.Action {
	case data.ActionShell:
		if text == "" {
			return ""
		}
		return "$ " + text
	case data.ActionRead, data.ActionSkill:
		return string(call.Action) + " " + cmp.Or(call.Target, text)
	case data.ActionOther, "":
		return strings.TrimSpace(call.Tool + " " + text)
	}
	return strings.TrimSpace(string(call.Action)+" "+call.Target) + ": " + text
}

// aimIn prefers an agent's plan to its account of what came before.
func aimIn(text string) string {
	if at := planLine.FindStringIndex(text); at != nil {
		text = text[at[1]:]
	}
	text, _, _ = strings.Cut(text, "```")
	return textio.OneLine(textio.Clip(text, 2*details[0].aim))
}

// outputIn returns the end of a tool's output, where results and errors are, on one line.
func outputIn(text string) string {
	text = strings.ToValidUTF8(text[max(0, len(text)-8*details[0].seen):], "")
	var lines []string
	for line := range strings.Lines(escapeCode.ReplaceAllString(text, "")) {
		if line = textio.OneLine(line); line != "" && !chrome.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(slices.Compact(lines), " | ")
}

// text indents all but the turn's number, so that no transcript can pass a line off as a heading.
func (t *turn) text(number int, d detail) string {
	var lines []string
	if t.aim != "" {
		lines = append(lines, textio.Clip(t.aim, d.aim))
	}
	const mostActions = 6
	for _, action := range t.actions[:min(len(t.actions), mostActions)] {
		lines = append(lines, textio.Printable(textio.Clip(action, d.action)))
	}
	if more := len(t.actions) - mostActions; more > 0 {
		lines = append(lines, fmt.Sprintf("(and %d more)", more))
	}
	if t.repeats > 0 {
		lines = append(lines, fmt.Sprintf("(%d times over)", t.repeats+1))
	}
	if seen := []rune(t.seen); len(seen) > d.seen {
		lines = append(lines, t.arrow()+"…"+string(seen[len(seen)-d.seen:]))
	} else if len(seen) > 0 || t.failed {
		lines = append(lines, t.arrow()+t.seen)
	}
	return fmt.Sprintf("%d. %s\n", number, strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n   "))
}

func (t *turn) arrow() string {
	if t.failed {
		return "-> error: "
	}
	return "-> "
}

// abridge keeps the first and last turns, then those that changed files or met
// errors, then the rest; later ones first, since they supersede earlier ones.
func abridge(turns []turn, lines []string, budget int) string {
	const gap = "   …\n"
	rank := func(i int) int {
		switch {
		case i == 0 || i >= len(turns)-2:
			return 0
		case turns[i].changes || turns[i].failed:
			return 1
		}
		return 2
	}
	order := make([]int, len(turns))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(rank(a)-rank(b), b-a) })
	kept, left := make([]bool, len(turns)), budget-len(gap)
	for _, i := range order {
		if cost := utf8.RuneCountInString(lines[i]) + len(gap); cost <= left {
			kept[i], left = true, left-cost
		}
	}
	if !slices.Contains(kept, true) {
		return textio.Clip(lines[len(lines)-1], budget-1) + "\n"
	}
	var b strings.Builder
	for i, line := range lines {
		if kept[i] {
			b.WriteString(line)
		} else if i == 0 || kept[i-1] {
			b.WriteString(gap)
		}
	}
	return b.String()
}
