package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// An Agreement is how a judge stands against a reference.
type Agreement struct {
	Answer []Conclusion `json:"answer"`
	// Estimates are all the rows of the estimates table on the matter.
	Estimates []*data.Estimate `json:"estimates"`

	grids []Grid
}

// Agreement returns nil if no trial has both a judge's label and a reference's.
func (r *Report) Agreement() *Agreement {
	overall := r.find.of(data.Agreement, "", "")
	if overall == nil {
		return nil
	}
	a := &Agreement{grids: []Grid{r.agreementGrid(), r.correctedGrid()}}
	for _, metric := range []data.Metric{data.Agreement, data.Kappa, data.JudgeCoverage, data.ModePrecision, data.ModeRecall, data.Confusion, data.ModeShareCorrected} {
		a.Estimates = append(a.Estimates, r.find.byMetric[metric]...)
	}
	say := func(e *data.Estimate, write func(float64) string, format string) {
		if e != nil {
			a.Answer = append(a.Answer, Conclusion{
				Text: fmt.Sprintf(format, write(e.Value)), Estimate: e,
				Detail: join(", ", totals(e), prefixed("95% interval ", interval(e, write))),
			})
		}
	}
	say(overall, percent, "they agree on %s of trials")
	a.Answer[0].Text = overall.Source + ": " + a.Answer[0].Text
	say(r.find.of(data.Kappa, "", ""), twoPlaces, "kappa is %s, with undetermined counted wrong")
	if named := r.find.of(data.JudgeCoverage, "", ""); named.Value < 1 {
		say(named, percent, "the judge names a mode for %s")
		say(r.find.of(data.Agreement, "", data.LevelNamed), percent, "where it names one, they agree on %s")
	}
	return a
}

func (r *Report) agreementGrid() Grid {
	g := Grid{
		Name: "agreement", Title: "Agreement by mode", Columns: []string{"mode", "judge", "precision", "reference", "recall"},
		Note: "Judge and reference count the trials that each gave the mode.",
	}
	for _, mode := range r.study.Taxonomy.Modes {
		row := []cell{r.termCell(mode.ID)}
		for _, metric := range []data.Metric{data.ModePrecision, data.ModeRecall} {
			if e := r.find.of(metric, "", mode.ID); e != nil {
				row = append(row, number(float64(*e.Denominator), amount), intervalCell(e, percent))
			} else {
				row = append(row, number(0, amount), cell{})
			}
		}
		if row[2].Text+row[4].Text != "" {
			g.Rows = append(g.Rows, row)
		}
	}
	return g
}

func (r *Report) agreementSection() section {
	s := section{ID: topicAgreement, Title: "Agreement"}
	if a := r.Agreement(); a != nil {
		s.Grids = a.grids
		for _, c := range a.Answer {
			s.Lead = append(s.Lead, upperFirst(c.String()))
		}
	}
	return s
}

// Text lays the agreement out for a terminal, as [Summary.Text] does.
func (a *Agreement) Text(dir string, width int) string {
	out := screen{width: width}
	for _, c := range a.Answer {
		out.conclusion("", c)
	}
	for _, g := range slices.DeleteFunc(slices.Clone(a.grids), func(g Grid) bool { return len(g.Rows) == 0 }) {
		out.gap()
		out.line("", g.Title+":")
		out.grid(g, len(g.Rows), "mode")
		out.line("", g.Note)
	}
	out.gap()
	out.line("", fmt.Sprintf("Report: %s#%s", filepath.Join(dir, htmlFile), topicAgreement))
	return strings.Join(out.lines, "\n")
}
