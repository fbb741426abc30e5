package chart

import "github.com/trajstat/trajstat/internal/textio"

// Stacks draws the series of each row end to end. A part shows its text if it
// has room; a negative one is not drawn.
type Stacks struct {
	Data
	Axis Axis
}

func (c Stacks) draw(s *scene, t *table, top float64) float64 {
	const pad, height = 2.5, 9.5
	totals := []float64{0}
	for _, points := range t.at {
		total := 0.0
		for _, p := range points {
			total += max(p.At, 0)
		}
		// Shares that were rounded one by one must not push the axis past 100%.
		if c.Axis.Unit == Percent && total < 1.002 {
			total = min(total, 1)
		}
		totals = append(totals, total)
	}
	c.Axis.Log = false
	return s.rows(t, rowLayout{
		least: 90, pad: pad, inset: overhang, title: c.Axis.Title,
		height: func(Key) float64 { return height },
		body: func(panel Key, rows []placedRow, room box) float64 {
			area := box{room.left, room.top, room.right - overhang, room.bottom}
			sc := c.Axis.fit(totals, 4)
			bottom := s.valueAxis(sc, rows, pad, area, room)
			for _, row := range rows {
				sum := 0.0
				for _, p := range t.at[place{panel.ID, row.ID}] {
					if p.At <= 0 {
						continue
					}
					part := box{sc.at(sum, area.left, area.right), row.middle() - height/2, sc.at(sum+p.At, area.left, area.right), row.middle() + height/2}
					s.about(p.Subject, func() { s.tile(t.look(p, row.Key), part, p.brief(c.Axis.Unit)) })
					if sum > 0 {
						s.line(white, hairline, xy{part.left, part.top}, xy{part.left, part.bottom})
					}
					sum += p.At
				}
			}
			return bottom
		},
	}, s.legend(t.series, top, s.swatch))
}

// tile fills a box, and sets text in it if that fits.
func (s *scene) tile(l Look, b box, text string) {
	s.fill(l.Colour, b)
	st := valueText
	if st.colour = inkOn(l.Colour); s.measure(text, st)+1 <= b.width() {
		s.text(text, st, b.centre(), atCentre)
	}
}

// brief is caption for a small space: a share is a whole percentage with no sign.
func (p Point) brief(u Unit) string {
	switch {
	case p.Text != "" || u != Percent:
		return textio.Clip(p.caption(u), 8)
	case p.At > 0 && p.At < 0.005:
		return "<1"
	}
	return Amount.write(100*p.At, 6, 0)
}
