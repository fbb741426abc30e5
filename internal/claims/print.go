package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/textio"
)

// listed is how many claims are printed. Of a longer list, only those that do not hold are.
const listed = 30

// headline counts the verdicts.
func (o *Outcome) headline() string {
	counts := map[Verdict]int{}
	for _, r := range o.Results {
		counts[r.Verdict]++
	}
	switch {
	case o.AllHold && len(o.Results) == 1:
		return "The claim holds."
	case o.AllHold:
		return fmt.Sprintf("All %s hold.", textio.Count(len(o.Results), "claim"))
	}
	var others []string
	for _, v := range []struct {
		verdict Verdict
		word    string
	}{{Fails, "failed"}, {Inconclusive, string(Inconclusive)}, {NotInStudy, string(NotInStudy)}} {
		if n := counts[v.verdict]; n > 0 {
			others = append(others, textio.Thousands(n)+" "+v.word)
		}
	}
	return fmt.Sprintf("%s of %s held: %s.", textio.Thousands(counts[Holds]), textio.Count(len(o.Results), "claim"), strings.Join(others, ", "))
}

// shown returns the results to print, and the notes that follow them.
func (o *Outcome) shown() (results []Result, notes []string) {
	if results = o.Results; len(results) > listed {
		results = slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Verdict == Holds })
	}
	if len(results) > listed {
		notes = append(notes, fmt.Sprintf("… and %s that did not hold; --json lists them all.", textio.Count(len(results)-listed, "more claim")))
		results = results[:listed]
	}
	for _, warning := range o.Warnings {
		notes = append(notes, "Warning: "+textio.OneLine(warning))
	}
	if notes = append(notes, "Checked with "+o.Basis+"."); o.Synthetic {
		notes = append(notes, report.SyntheticNote)
	}
	return results, notes
}

func (r *Result) subject() string {
	if r.Name != "" {
		return r.Name + " (" + r.String() + ")"
	}
	return r.String()
}

func (r *Result) finding() string {
	if r.Found == nil {
		return r.Reason
	}
	return strings.TrimSuffix(write(*r.Found)+"; "+r.Reason, "; ")
}

// Text lays the outcome out for a terminal.
func (o *Outcome) Text() string {
	results, notes := o.shown()
	lines, width := []string{o.headline()}, 0
	for _, r := range results {
		width = max(width, len(r.Verdict))
	}
	for _, r := range results {
		found := r.finding()
		if r.Found != nil {
			found = "found " + found
		}
		lines = append(lines, fmt.Sprintf("  %-*s  %s", width, r.Verdict, textio.OneLine(r.subject()+": "+r.statement()+"; "+found)))
	}
	return strings.Join(append(lines, notes...), "\n")
}

var marks = map[Verdict]string{Holds: "✅", Fails: "❌", Inconclusive: "⚠️", NotInStudy: "❔"}

// Markdown lays the outcome out for a pull request.
func (o *Outcome) Markdown() string {
	results, notes := o.shown()
	escape := report.EscapeMarkdown
	blocks, table := []string{"**" + o.headline() + "**"}, "| Verdict | Claim | Claimed | Found |\n|---|---|---|---|"
	for _, r := range results {
		table += fmt.Sprintf("\n| %s %s | %s | `%s` | %s |", marks[r.Verdict], r.Verdict, escape(r.subject()), r.statement(), escape(r.finding()))
	}
	if len(results) > 0 {
		blocks = append(blocks, table)
	}
	for _, note := range notes {
		blocks = append(blocks, escape(note))
	}
	return strings.Join(blocks, "\n\n")
}
