// Package digest condenses a trial to what a model judge needs: the task, the
// guidance, what the verifier objected to, and the steps that bear on it.
//
// A digest is made of excerpts and never paraphrases. Only its own headings
// start at the margin, so a transcript cannot pass its text off as one.
package digest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// DefaultBudget is the most characters in the digest of a trial that did not
// pass. It keeps a triple's prompt and schema under half of the paper's prompt.
const DefaultBudget = 7200

// omitted marks text or steps that were left out.
const omitted = "…"

// A Digest is the text that a judge is shown of one trial.
type Digest struct {
	Text string
	// Skill and Workflow say that the record shows such guidance to have been available.
	Skill, Workflow bool

	excerpts []data.Quote
}

// Of returns the text of a trial's digest.
func Of(t *data.Transcript, budget int) string { return New(t, budget).Text }

// New makes a digest of at most budget characters. A pass needs less
// explaining: it gets a quarter of that, or three eighths if it had guidance.
// The digest shares no memory with t.
func New(t *data.Transcript, budget int) *Digest {
	d := &Digest{Workflow: len(t.Docs(data.DocWorkflow)) > 0}
	d.Skill = len(t.Docs(data.DocSkill)) > 0 || slices.ContainsFunc(t.SkillEvents, func(e data.SkillEvent) bool {
		return !e.Builtin || e.Event == data.SkillLoaded
	})
	if t.Trial.Outcome == data.Pass && (d.Skill || d.Workflow) {
		budget = budget * 3 / 8
	} else if t.Trial.Outcome == data.Pass {
		budget /= 4
	}
	var text strings.Builder
	text.WriteString(summary(t))
	sources := sourcesOf(t)
	choose(weigh(sources), budget-length(text.String())-len("\n"+omitted))
	gap := false
	for _, s := range sources {
		if s.shown == 0 {
			gap = gap || s.place.Step > 0
			continue
		}
		if gap {
			text.WriteString("\n" + omitted)
		}
		gap = false
		d.write(&text, s)
	}
	if gap {
		text.WriteString("\n" + omitted)
	}
	d.Text = textio.Clip(text.String(), max(budget, 1))
	return d
}

// summary states the outcome, and what became of skills.
func summary(t *data.Transcript) string {
	text := "Outcome: " + string(t.Trial.Outcome)
	if t.Trial.Reward != nil {
		text += fmt.Sprintf(", reward %.3g", *t.Trial.Reward)
	}
	if passed, failed := len(t.Docs(data.DocPassedTest)), len(t.Docs(data.DocFailedTest)); failed > 0 {
		text += fmt.Sprintf(", %d of %d tests failed", failed, passed+failed)
	}
	if t.Trial.CutOff {
		text += ", cut off by a limit on time, turns or context"
	}
	if t.Trial.Unanswered {
		text += ", the model never answered"
	}
	text += ". " + textio.Count(len(t.Steps), "step") + "."
	for _, event := range []data.Event{data.SkillOffered, data.SkillLoaded, data.SkillLoadFailed, data.SkillScriptRun} {
		var names []string
		for _, e := range t.SkillEvents {
			if e.Event == event && (!e.Builtin || event != data.SkillOffered) {
				names = append(names, e.Skill)
			}
		}
		if slices.Sort(names); len(names) > 0 {
			text += fmt.Sprintf("\nSkills %s: %s", event, name(strings.Join(slices.Compact(names), ", "), 200))
		} else if event == data.SkillLoaded && strings.Contains(text, "\n") {
			text += "\nSkills loaded: none"
		}
	}
	return text
}

// write renders the chosen pieces of a source, and keeps them for [Digest.Verify].
func (d *Digest) write(text *strings.Builder, s *source) {
	text.WriteString("\n" + s.heading)
	if s.clippedStart || !s.pieces[0].chosen {
		text.WriteString(" " + omitted)
	}
	for i := 0; i < len(s.pieces); i++ {
		if !s.pieces[i].chosen {
			continue
		}
		first := i
		for i+1 < len(s.pieces) && s.pieces[i+1].chosen && !s.pieces[i].beforeGap {
			i++
		}
		excerpt := s.place
		excerpt.Text = strings.Clone(s.text[s.pieces[first].start:s.pieces[i].end])
		d.excerpts = append(d.excerpts, excerpt)
		text.WriteString(" " + display(excerpt.Text))
		if i+1 < len(s.pieces) || s.pieces[i].beforeGap {
			text.WriteString(" " + omitted)
		}
	}
}

// display drops blank lines and runs of spaces, and indents all lines but the first.
func display(text string) string {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, isLineBreak) {
		if line = textio.OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n ")
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

func length(text string) int { return utf8.RuneCountInString(text) }

// name makes a name from the transcript fit into a heading.
func name(text string, limit int) string {
	return textio.Clip(strings.NewReplacer("[", "(", "]", ")").Replace(textio.OneLine(text)), limit)
}

// Empty reports whether the digest holds nothing that could be quoted.
func (d *Digest) Empty() bool { return len(d.excerpts) == 0 }
