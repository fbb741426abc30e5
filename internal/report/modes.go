package report

import (
	"cmp"
	"slices"

	"github.com/trajstat/trajstat/data"
)

// termCell names a mode, category or mechanism, with its definition as a hint.
func (r *Report) termCell(id string) cell {
	c := text(r.Title(id))
	if mode, ok := r.study.Taxonomy.Mode(id); ok {
		c.Hint = mode.Definition
	}
	for _, term := range r.study.Taxonomy.Mechanisms {
		if term.ID == id {
			c.Hint = term.Definition
		}
	}
	return c
}

// seen lists the levels at which any of the metrics is above zero.
func (r *Report) seen(metrics ...data.Metric) []string {
	var found []*data.Estimate
	for _, metric := range metrics {
		found = append(found, r.find.where(metric, func(e *data.Estimate) bool { return e.Slice == "" && e.Value > 0 })...)
	}
	levels := distinct(found, levelOf)
	t := r.study.Taxonomy
	var order []string
	for _, mode := range t.Modes {
		order = append(order, mode.ID)
	}
	for _, term := range slices.Concat(t.Categories, t.Mechanisms) {
		order = append(order, term.ID)
	}
	// As an unsigned number, the place of an unknown level comes last.
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(uint(slices.Index(order, a)), uint(slices.Index(order, b))) })
	return levels
}

// sharesGrid shows each arm's share of the modes or categories that occur.
func (r *Report) sharesGrid(g Grid, tag TagKey, share, diff data.Metric) Grid {
	var measures []measure
	for _, level := range r.seen(share) {
		pick := Pick{{tag, level}}
		measures = append(measures, measure{
			name: r.termCell(level).picking(pick...), level: level, value: share, diff: diff, write: percent, writeDiff: points, pick: pick,
		})
	}
	g.Note = "Shares of each arm's scored trials, passes included; " + r.labelSource() + "."
	return r.byArm(g, string(tag), measures).scaled()
}

// scaled stretches the bars until the longest fills its cell.
func (g Grid) scaled() Grid {
	var longest float64
	for _, c := range slices.Concat(g.Rows...) {
		longest = max(longest, c.Bar)
	}
	for _, row := range g.Rows {
		for i := 0; i < len(row) && longest > 0; i++ {
			row[i].Bar /= longest
		}
	}
	return g
}

func (r *Report) correctedGrid() Grid {
	g := Grid{
		Name: "corrected", Title: "Modes, corrected by a labelled sample",
		Note: "The judge's shares after allowing for its errors on trials that were drawn at random and labelled again.", Columns: append([]string{"mode"}, r.study.Intake.Arms...),
	}
	for _, level := range r.seen(data.ModeShareCorrected) {
		row := []cell{r.termCell(level)}
		for _, arm := range r.study.Intake.Arms {
			row = append(row, intervalCell(r.find.of(data.ModeShareCorrected, arm, level), percent))
		}
		g.Rows = append(g.Rows, row)
	}
	return g.withoutEmptyColumns()
}

// A reading is one column per arm in a table of contrasts with the baseline.
type reading struct {
	metric data.Metric
	tag    TagKey
	// word follows the arm's name at the head of the column.
	word string
}

// contrastGrid counts groups in which a treated arm differs from the baseline in some way.
func (r *Report) contrastGrid(g Grid, corner string, readings ...reading) Grid {
	g.Columns, g.Note = []string{corner}, "Counts of pairs of trials, against "+r.baseline()+"; "+r.labelSource()+"."
	var metrics []data.Metric
	for _, read := range readings {
		metrics = append(metrics, read.metric)
	}
	for _, arm := range r.study.Intake.Arms {
		for _, read := range readings {
			g.Columns = append(g.Columns, join(" ", arm, read.word))
		}
	}
	for _, level := range r.seen(metrics...) {
		if mode, _ := r.study.Taxonomy.Mode(level); mode.Outcome == data.Pass {
			continue
		}
		row := []cell{r.termCell(level)}
		for _, arm := range r.study.Intake.Arms {
			for _, read := range readings {
				e := r.find.byKey[key{metric: read.metric, arm: arm, baseline: r.baseline(), level: level}]
				if read.metric == data.MechanismShare {
					e = r.find.of(read.metric, arm, level)
				}
				c := countCell(e)
				if e != nil && e.Value > 0 {
					c.Hint, c.Bar, c.Pick = join(", ", c.Hint, percent(e.Value)), e.Value, Pick{{read.tag, level}, {TagArm, arm}}
				}
				row = append(row, c)
			}
		}
		g.Rows = append(g.Rows, row)
	}
	return g.withoutEmptyColumns().scaled()
}

func (r *Report) modeGrids() []Grid {
	return []Grid{
		r.sharesGrid(Grid{Name: "modes", Title: "How trials ended"}, TagMode, data.ModeShare, data.ModeDiff),
		r.contrastGrid(Grid{Name: "fixed", Title: "Failures fixed and introduced"}, "mode",
			reading{data.ModeFixed, tagFixed, "fixed"}, reading{data.ModeIntroduced, tagIntroduced, "introduced"}),
		r.contrastGrid(Grid{Name: "mechanisms", Title: "How the guidance acted"}, "mechanism", reading{data.MechanismShare, tagMechanism, ""}),
		r.sharesGrid(Grid{Name: "categories", Title: "Modes by category"}, tagCategory, data.CategoryShare, data.CategoryDiff),
		r.contrastGrid(Grid{Name: "effects", Title: "Net effect on the outcome"}, "net effect", reading{data.NetEffectShare, tagEffect, ""}),
	}
}
