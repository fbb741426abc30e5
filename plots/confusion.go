package plots

import (
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots/chart"
)

// confusion draws a judge's modes against a reference's. Both axes have every
// mode that either gave, so that agreement lies on the diagonal.
func confusion(s *study) []plan {
	var plans []plan
	for _, rs := range s.of(data.Confusion).split(func(r row) string { return r.Source + "\x00" + string(r.Slice) }) {
		type cell struct{ reference, judged string }
		counts, total := map[cell]bool{}, 0.0
		var given rows
		for _, r := range rs.where(func(r row) bool { return r.Value > 0 }) {
			counts[cell{r.Arm, r.Level}], total = true, total+r.Value
			given = append(given, r, row{Estimate: &data.Estimate{Level: r.Arm}})
		}
		c := chart.Heat{Title: "Columns: the judge's mode, by its number"}
		present := given.values(levelOf)
		for _, k := range s.modes(given) {
			if n := len(c.Rows) + 1; slices.Contains(present, k.ID) {
				c.Rows = append(c.Rows, chart.Key{ID: k.ID, Name: fmt.Sprintf("%s  %d", k.Name, n)})
				c.Series = append(c.Series, chart.Key{ID: k.ID, Name: fmt.Sprint(n)})
			}
		}
		c.Points = mapping{row: armOf, series: levelOf}.points(rs.where(func(r row) bool { return r.Value > 0 }))
		for _, k := range c.Rows {
			if !counts[cell{k.ID, k.ID}] {
				c.Points = append(c.Points, chart.Point{Row: k.ID, Series: k.ID})
			}
		}
		if total > 0 {
			plans = append(plans, plan{
				name: "confusion", title: join(", ", "The judge against the reference", describe(rs[0].factors)), chart: c, shown: rs,
				notes:   []string{"Rows are the reference's modes. Cells count trials, " + textio.Thousands(int64(total)) + " in all; the diagonal is agreement."},
				caption: "Trials by the mode that the reference gave (rows) and the mode that the judge gave (columns).",
			})
		}
	}
	return plans
}
