package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A Grid is a table of estimates, laid out for people.
type Grid struct {
	Title   string   `json:"title"`
	Note    string   `json:"note,omitempty"`
	Columns []string `json:"columns"`
	Rows    [][]cell `json:"rows"`
}

type cell struct {
	Text string `json:"text"`
	// Aside is what qualifies Text, such as its interval.
	Aside string `json:"aside,omitempty"`
	// Number is what a numeric cell sorts by.
	Number *float64 `json:"number,omitempty"`
	// Strong marks a difference whose adjusted p is significant.
	Strong bool `json:"significant,omitempty"`
	// Bar is a share to draw behind the text.
	Bar float64 `json:"-"`
	// Pick selects the trials behind the cell.
	Pick pick `json:"-"`
}

// A pick selects trials; its empty fields match any.
type pick struct{ Mode, Arm, Task, Skill, Trial string }

func (c cell) String() string { return c.Text + aside(c.Aside) }

func text(s string) cell { return cell{Text: s} }

func number(x float64, write func(float64) string) cell { return cell{Text: write(x), Number: &x} }

// valueCell shows an estimate alone, or nothing if there is none.
func valueCell(e *data.Estimate, write func(float64) string) cell {
	if e == nil {
		return cell{}
	}
	c := number(e.Value, write)
	c.Strong = verdictOf(e) != CannotTell
	return c
}

// intervalCell shows an estimate with its interval.
func intervalCell(e *data.Estimate, write func(float64) string) cell {
	c := valueCell(e, write)
	c.Aside = interval(e, write)
	return c
}

// numeric reports whether a column holds numbers.
func (g *Grid) numeric(column int) bool {
	return slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[column].Number != nil })
}

// withoutEmptyColumns drops the columns in which no row has anything.
func (g Grid) withoutEmptyColumns() Grid {
	for column := len(g.Columns) - 1; column > 0; column-- {
		if !slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[column].Text != "" }) {
			g.Columns = slices.Delete(g.Columns, column, column+1)
			for i := range g.Rows {
				g.Rows[i] = slices.Delete(g.Rows[i], column, column+1)
			}
		}
	}
	return g
}

// gridOf lays out a table. Cells that name a task, skill, trial or mode select its trials.
func gridOf(t *data.Table) Grid {
	g := Grid{Title: t.Title, Note: t.Note, Columns: t.Columns}
	for _, row := range t.Rows {
		cells := make([]cell, len(t.Columns))
		for i, c := range row[:min(len(row), len(cells))] {
			cells[i].Text = c.Text
			if x, err := strconv.ParseFloat(c.Text, 64); c.Numeric && err == nil {
				cells[i].Number = &x
			}
			switch p := &cells[i].Pick; t.Columns[i] {
			case "task":
				p.Task = c.Text
			case "skill":
				if !c.Numeric { // else it is the arm of that name
					p.Skill = c.Text
				}
			case "trial", "trial_id":
				p.Trial = c.Text
			case "mode":
				p.Mode = c.Text
			}
		}
		g.Rows = append(g.Rows, cells)
	}
	return g
}

// askedSlices returns a table for each --by.
func (r *Report) askedSlices() []Grid {
	var grids []Grid
	for _, by := range r.study.Settings.By {
		factors := strings.Split(strings.ReplaceAll(by, " ", ""), ",")
		slices.Sort(factors)
		for _, g := range []Grid{r.successBy(factors), r.retrievalBy(factors)} {
			if len(g.Rows) > 0 {
				grids = append(grids, g)
			}
		}
	}
	return grids
}

// slicedBy returns a metric's estimates in the slices of just these sorted factors.
func (r *Report) slicedBy(metric data.Metric, factors []string) []*data.Estimate {
	found := r.find.where(metric, func(e *data.Estimate) bool {
		return slices.EqualFunc(e.Slice.Factors(), factors, func(f data.Factor, name string) bool { return f.Name == name })
	})
	slices.SortStableFunc(found, func(a, b *data.Estimate) int { return data.CompareNatural(string(a.Slice), string(b.Slice)) })
	return found
}

func sliceCell(s data.Slice) cell {
	var values []string
	for _, f := range s.Factors() {
		values = append(values, f.Value)
	}
	return text(strings.Join(values, ", "))
}

// successBy has a row for each slice: every arm's rate, then its difference from the baseline.
func (r *Report) successBy(factors []string) Grid {
	arms, by := r.study.Intake.Arms, strings.Join(factors, ", ")
	g := Grid{Title: "Success by " + by, Columns: append([]string{by}, arms...)}
	treated := arms[min(1, len(arms)):]
	for _, arm := range treated {
		g.Columns = append(g.Columns, arm+" − "+arms[0])
	}
	rate := valueCell
	if len(arms) == 1 {
		rate = intervalCell
	}
	for _, slice := range distinct(r.slicedBy(data.SuccessRate, factors), func(e *data.Estimate) data.Slice { return e.Slice }) {
		row := []cell{sliceCell(slice)}
		for _, arm := range arms {
			row = append(row, rate(r.find.byKey[key{metric: data.SuccessRate, arm: arm, slice: slice}], percent))
		}
		for _, arm := range treated {
			row = append(row, intervalCell(r.find.byKey[key{metric: data.SuccessDiff, arm: arm, baseline: arms[0], slice: slice}], points))
		}
		g.Rows = append(g.Rows, row)
	}
	return g.withoutEmptyColumns()
}

// retrievalBy has a row for each measure in each slice; no factors means the whole study.
func (r *Report) retrievalBy(factors []string) Grid {
	by := strings.Join(factors, ", ")
	g := Grid{Title: "Retrieval" + prefixed(" by ", by), Columns: []string{"measure", by, "precision", "recall", "F1"}}
	found := r.slicedBy(data.Precision, factors)
	slices.SortStableFunc(found, func(a, b *data.Estimate) int { return data.CompareNatural(a.Level, b.Level) })
	for _, e := range found {
		g.Rows = append(g.Rows, []cell{
			text(join(" ", e.Arm, e.Level)), sliceCell(e.Slice), intervalCell(e, percent),
			intervalCell(r.find.beside(e, data.Recall), percent), valueCell(r.find.beside(e, data.F1), percent),
		})
	}
	return g.withoutEmptyColumns()
}
