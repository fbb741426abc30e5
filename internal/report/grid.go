package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A Grid is a table of estimates, laid out for people.
type Grid struct {
	// Name is the start of the names of the grid's files.
	Name    string   `json:"-"`
	Title   string   `json:"title"`
	Note    string   `json:"note,omitempty"`
	Columns []string `json:"columns"`
	Rows    [][]cell `json:"rows"`

	// stored marks the layout of a [data.Table].
	stored bool
}

type cell struct {
	Text string `json:"text"`
	// Aside is what qualifies Text, such as its interval.
	Aside string `json:"aside,omitempty"`
	// Number is what a numeric cell sorts by.
	Number *float64 `json:"number,omitempty"`
	// Strong marks a difference whose adjusted p is significant.
	Strong bool `json:"significant,omitempty"`
	// Bar is a fraction of the cell's width to fill.
	Bar float64 `json:"-"`
	// Hint is shown when the cell is pointed at.
	Hint string `json:"-"`
	// Pick selects the trials behind the cell.
	Pick Pick `json:"-"`
}

func (c cell) String() string { return c.Text + aside(c.Aside) }

func text(s string) cell { return cell{Text: s} }

// picking returns the cell as a link to the trials that have these tags.
func (c cell) picking(tags ...Tag) cell {
	c.Pick = tags
	return c
}

func number(x float64, write func(float64) string) cell { return cell{Text: write(x), Number: &x} }

// valueCell shows an estimate alone, or nothing if there is none.
func valueCell(e *data.Estimate, write func(float64) string) cell {
	if e == nil {
		return cell{}
	}
	c := number(e.Value, write)
	c.Strong, c.Hint = verdictOf(e) != CannotTell, join("; ", totals(e), prefixed("95% interval ", interval(e, write)), adjustedP(e))
	return c
}

// intervalCell shows an estimate with its interval.
func intervalCell(e *data.Estimate, write func(float64) string) cell {
	c := valueCell(e, write)
	c.Aside = interval(e, write)
	return c
}

// Numeric reports whether a column holds numbers.
func (g Grid) Numeric(column int) bool {
	return slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[column].Number != nil })
}

// withoutEmptyColumns drops the columns in which no row has anything.
func (g Grid) withoutEmptyColumns() Grid {
	g.Columns, g.Rows = slices.Clone(g.Columns), slices.Clone(g.Rows)
	for column := len(g.Columns) - 1; column > 0; column-- {
		if !slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[column].Text != "" }) {
			g.Columns = slices.Delete(g.Columns, column, column+1)
			for i := range g.Rows {
				g.Rows[i] = slices.Concat(g.Rows[i][:column], g.Rows[i][column+1:])
			}
		}
	}
	return g
}

// pickColumns are the columns whose cells select trials.
var pickColumns = map[string]TagKey{"task": TagTask, "skill": TagSkill, "mode": TagMode, "trial": TagTrial, "trial_id": TagTrial}

// gridOf lays out a table. Cells that name a task, skill, trial or mode select its trials.
func gridOf(t *data.Table) Grid {
	g := Grid{Name: t.Name, Title: t.Title, Note: t.Note, Columns: t.Columns, stored: true}
	for _, row := range t.Rows {
		cells := make([]cell, len(t.Columns))
		for i, c := range row[:min(len(row), len(cells))] {
			cells[i].Text = c.Text
			if x, err := strconv.ParseFloat(c.Text, 64); c.Numeric && err == nil {
				cells[i].Number = &x
			}
			// A column of numbers named skill is the arm of that name.
			if key, ok := pickColumns[t.Columns[i]]; ok && !c.Numeric && c.Text != "" {
				cells[i].Pick = Pick{{key, c.Text}}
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

// slicings lists the sets of factors by which a metric is sliced, single factors first.
func (r *Report) slicings(metric data.Metric) [][]string {
	var sets [][]string
	for _, slice := range distinct(r.find.byMetric[metric], sliceOf) {
		var names []string
		for _, f := range slice.Factors() {
			names = append(names, f.Name)
		}
		if names != nil && !slices.ContainsFunc(sets, func(set []string) bool { return slices.Equal(set, names) }) {
			sets = append(sets, names)
		}
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return len(a) - len(b) })
	return sets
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
	var measures []measure
	for _, slice := range distinct(r.slicedBy(data.SuccessRate, factors), sliceOf) {
		measures = append(measures, measure{
			name: sliceCell(slice).picking(sliceTags(slice)...), slice: slice,
			value: data.SuccessRate, diff: data.SuccessDiff, write: percent, writeDiff: points,
		})
	}
	by := strings.Join(factors, ", ")
	return r.byArm(Grid{Name: "success-by-" + by, Title: "Success by " + by}, by, measures)
}
