package report

import (
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// retrievalBy has a row for each measure in each slice; no factors means the whole study.
func (r *Report) retrievalBy(factors []string) Grid {
	by := strings.Join(factors, ", ")
	g := Grid{Name: "retrieval" + prefixed("-by-", by), Title: "Retrieval" + prefixed(" by ", by), Columns: []string{"measure", by, "precision", "recall", "F1", "chance", "none chosen"}, Note: "With 95% intervals. Chance is the precision of a random choice."}
	found := r.slicedBy(data.Precision, factors)
	slices.SortStableFunc(found, func(a, b *data.Estimate) int { return data.CompareNatural(a.Level, b.Level) })
	for _, e := range found {
		g.Rows = append(g.Rows, []cell{
			text(join(" ", e.Arm, e.Level)), sliceCell(e.Slice), intervalCell(e, percent),
			intervalCell(r.find.beside(e, data.Recall), percent), valueCell(r.find.beside(e, data.F1), percent),
			valueCell(r.find.beside(e, data.ChancePrecision), percent), valueCell(r.find.beside(e, data.NothingChosen), percent),
		})
	}
	if g = g.withoutEmptyColumns(); !slices.Contains(g.Columns, "chance") {
		g.Note = "With 95% intervals."
	}
	return g
}

func (r *Report) goldGrid() Grid {
	g := Grid{
		Name: "gold", Title: "Success by whether a gold skill was loaded", Columns: []string{"trials", "success", "passed"},
		Note: "Observed, not assigned: the runs that load a skill may differ in other ways.",
	}
	for _, e := range r.find.whole(data.SuccessByGold) {
		g.Rows = append(g.Rows, []cell{text(join(", ", e.Arm, sentence(e.Level))), intervalCell(e, percent), text(totals(e))})
	}
	return g
}

// poolGrid has the precision of a first choice, with a row for each measure
// and regime and a column for each size of pool.
func (r *Report) poolGrid() Grid {
	found := r.slicedBy(data.Precision, []string{data.FactorPoolSize, data.FactorRegime})
	if len(found) == 0 {
		found = r.slicedBy(data.Precision, []string{data.FactorPoolSize})
	}
	found = slices.DeleteFunc(found, func(e *data.Estimate) bool { return !isLeading(e) })
	size := func(e *data.Estimate) string { return e.Slice.Factors().Get(data.FactorPoolSize) }
	name := func(e *data.Estimate) string {
		return join(", ", e.Arm, e.Level, e.Slice.Factors().Get(data.FactorRegime))
	}
	g := Grid{Name: "pools", Title: "Precision by the size of the pool", Columns: append([]string{"measure"}, distinct(found, size)...)}
	names := distinct(found, name)
	slices.SortFunc(names, data.CompareNatural)
	for _, name := range names {
		g.Rows = append(g.Rows, append([]cell{text(name)}, make([]cell, len(g.Columns)-1)...))
	}
	for _, e := range found {
		g.Rows[slices.Index(names, name(e))][slices.Index(g.Columns, size(e))] = valueCell(e, percent)
	}
	return g
}

// isLeading reports whether a measure is one to read first: not a deeper rank, nor a mere mention.
func isLeading(e *data.Estimate) bool {
	return e.Level == "rank@1" || (!strings.HasPrefix(e.Level, "rank@") && e.Level != data.MeasureMentioned)
}
