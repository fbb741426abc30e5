package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
)

// A labelling is where one judge's labels stand, in trials, and what it spent.
type labelling struct {
	Judge        string `json:"judge"`
	Taxonomy     string `json:"taxonomy"`
	Scored       int    `json:"scored"`
	Labelled     int    `json:"labelled"`
	Undetermined int    `json:"undetermined"`
	Unlabelled   int    `json:"unlabelled"`
	// Reasons counts the unlabelled trials by their cause.
	Reasons map[string]int `json:"reasons,omitempty"`
	Spend   *llm.Spend     `json:"spend,omitempty"`
	// readable counts the scored trials that have a transcript.
	readable int
}

// tally counts verdicts that are sorted, or at least have each trial's labels together.
func tally(study *data.Study, verdicts taxonomy.Verdicts, client *llm.Client) *labelling {
	done := &labelling{Judge: study.Settings.Judge, Taxonomy: study.Taxonomy.ID(), Reasons: map[string]int{}}
	if client != nil {
		done.Spend = new(client.Spend())
	}
	for i := range study.Trials {
		if study.Trials[i].Scored() {
			done.Scored++
			done.readable += min(int(study.Trials[i].Steps), 1)
		}
	}
	for i := range verdicts.Labels {
		l := &verdicts.Labels[i]
		if i > 0 && verdicts.Labels[i-1].TrialID == l.TrialID {
			continue
		}
		switch t := study.Trial(l.TrialID); {
		case t == nil || !t.Scored():
		case l.Mode == data.Unlabelled:
			done.Unlabelled++
			done.Reasons[l.Explanation]++
		case l.Mode == data.Undetermined:
			done.Undetermined++
		default:
			done.Labelled++
		}
	}
	return done
}

func (l *labelling) text() string {
	var lines []string
	if l.Spend != nil {
		lines = append(lines, l.Spend.String())
	}
	seen := l.Labelled + l.Undetermined + l.Unlabelled
	if l.Spend != nil && (seen == 0 || l.Spend.DryRun && l.Labelled == 0) {
		return strings.Join(append(lines, l.scope()...), "\n")
	}
	line := fmt.Sprintf("%s (%s): %s of %s labelled", l.Judge, l.Taxonomy, textio.Thousands(l.Labelled), textio.Count(l.Scored, "scored trial"))
	for _, part := range []struct {
		n    int
		what string
	}{{l.Undetermined, "undetermined"}, {l.Unlabelled, "unlabelled"}, {l.Scored - seen, "not read"}} {
		if part.n > 0 {
			line += ", " + textio.Thousands(part.n) + " " + part.what
		}
	}
	lines = append(lines, line+".")
	reasons := slices.SortedFunc(maps.Keys(l.Reasons), func(a, b string) int { return cmp.Or(l.Reasons[b]-l.Reasons[a], strings.Compare(a, b)) })
	for _, reason := range reasons[:min(3, len(reasons))] {
		lines = append(lines, fmt.Sprintf("  %s unlabelled: %s", textio.Thousands(l.Reasons[reason]), textio.Clip(reason, 200)))
	}
	return strings.Join(lines, "\n")
}

// scope says which trials a dry run has priced.
func (l *labelling) scope() []string {
	if !l.Spend.DryRun {
		return nil
	}
	return []string{fmt.Sprintf("Transcripts: %s of %s. Without --all-attempts, the model reads the first attempt of each arm, task and setting.",
		textio.Thousands(l.readable), textio.Count(l.Scored, "scored trial"))}
}
