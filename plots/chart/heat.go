package chart

import (
	"math"
)

// Heat draws a grid of rows by series, with each value written in a cell that
// is darker the larger it is. A cell with no point stays blank. The page widens
// if the columns need it.
type Heat struct {
	Data
	Unit Unit
	// Title stands under the grid.
	Title string
}

func (c Heat) draw(s *scene, t *table, top float64) float64 {
	most, cell := math.SmallestNonzeroFloat64, leastCategory
	for _, p := range t.points {
		most, cell = max(most, p.At), max(cell, s.measure(p.brief(c.Unit), valueText)+2)
	}
	return s.rows(t, rowLayout{
		least: max(70, cell*float64(len(t.series))), title: c.Title,
		height: func(Key) float64 { return 9.5 },
		head:   func(left, right, top float64) float64 { return s.categories(t.series, left, right, top) + 1 },
		body: func(panel Key, rows []placedRow, area box) float64 {
			pitch := area.width() / float64(len(t.series))
			for _, row := range rows {
				for _, p := range t.at[place{panel.ID, row.ID}] {
					left := area.left + pitch*float64(t.rank[p.Series])
					// The square root keeps small values apart beside a large one.
					look := Look{Colour: tint(Blue, 0.04+0.96*math.Sqrt(max(p.At, 0)/most))}
					b := box{left + 0.3, row.top + 0.3, left + pitch - 0.3, row.bottom - 0.3}
					s.about(p.Subject, func() { s.tile(look, b, p.brief(c.Unit)) })
				}
			}
			return area.bottom + 1
		},
	}, top)
}
