package chart

import (
	"slices"

	"github.com/trajstat/trajstat/internal/textio"
)

// Bars draws each point as a level bar from zero, with its interval and text.
// The series of a row lie one under another.
type Bars struct {
	Data
	Axis Axis
}

// Forest draws each point as a marker on its interval, with its text in a
// column to the right.
type Forest struct {
	Data
	Axis Axis
}

func (c Bars) draw(s *scene, t *table, top float64) float64 {
	c.Axis.Include = append([]float64{0}, c.Axis.Include...)
	c.Axis.Log = false
	return intervals{s, t, c.Axis, true}.draw(s.legend(t.series, top, s.swatch))
}

func (c Forest) draw(s *scene, t *table, top float64) float64 {
	return intervals{s, t, c.Axis, false}.draw(s.legend(t.series, top, s.markerSample))
}

// intervals draws both bars and forests.
type intervals struct {
	*scene
	*table
	axis Axis
	bars bool
}

// Crowded reports whether a row of bars or intervals has too many series for each to have its text.
func Crowded(series int) bool { return series > 4 }

func (c intervals) crowded() bool { return Crowded(len(c.series)) }

// pitch is the height of one series in a row.
func (c intervals) pitch() float64 {
	switch {
	case c.crowded():
		return 4.4
	case len(c.series) == 1:
		return 10
	}
	return valueText.leading()
}

// lanes returns the series that a row has in any panel.
func (c intervals) lanes(row Key) []int {
	var lanes []int
	for _, panel := range c.panels {
		for _, p := range c.at[place{panel.ID, row.ID}] {
			lanes = append(lanes, c.rank[p.Series])
		}
	}
	slices.Sort(lanes)
	return slices.Compact(lanes)
}

func (c intervals) draw(top float64) float64 {
	const pad, leastPlot = 4, 44
	texts := 0.0
	for _, p := range c.points {
		if !c.crowded() {
			texts = max(texts, gap+c.measure(c.textOf(p), valueText))
		}
	}
	values, inset := c.reach(mainValue), texts
	if c.bars {
		inset = overhang
	}
	return c.scene.rows(c.table, rowLayout{
		least:  leastPlot + texts,
		pad:    pad,
		title:  c.axis.Title,
		inset:  inset,
		height: func(row Key) float64 { return c.pitch() * float64(len(c.lanes(row))) },
		body: func(panel Key, rows []placedRow, room box) float64 {
			area := room
			area.right -= max(texts, overhang)
			if !c.bars {
				area.left += markRadius
			}
			sc := c.axis.fit(values, min(5, int(area.width()/20)))
			if c.bars && !c.crowded() {
				area.right = c.stretch(sc, room)
			}
			bottom := c.valueAxis(sc, rows, pad, area, room)
			for _, row := range rows {
				lanes := c.lanes(row.Key)
				for _, p := range c.at[place{panel.ID, row.ID}] {
					y := row.middle() + c.pitch()*(float64(slices.Index(lanes, c.rank[p.Series]))-float64(len(lanes)-1)/2)
					x := func(v float64) float64 { return sc.at(v, area.left, area.right) }
					c.about(p.Subject, func() { c.point(p, c.look(p, row.Key), x, y, room.right) })
				}
			}
			return bottom
		},
	}, top)
}

func (c intervals) textOf(p Point) string { return textio.Clip(p.caption(c.axis.Unit), maxPointText) }

// maxPointText is in characters.
const maxPointText = 40

// stretch returns the furthest that a scale can end so that every bar's text is within room.
func (c intervals) stretch(sc scale, room box) float64 {
	width := room.width() - overhang
	for _, p := range c.points {
		_, high := p.span()
		if share := sc.at(max(high, 0), 0, 1); share > 0 {
			width = min(width, (room.width()-gap-c.measure(c.textOf(p), valueText))/share)
		}
	}
	return room.left + width
}

func (c intervals) point(p Point, look Look, x func(float64) float64, y, right float64) {
	colour, reach := look.Colour, min(1.5, c.pitch()/4)
	if c.bars {
		half := c.pitch()/2 - 0.4
		c.fill(colour, box{x(0), y - half, x(p.At), y + half})
		// With no bar to show its series, the interval does.
		if p.At != 0 {
			colour = ink
		}
	}
	if p.bounded() {
		c.whisker(colour, xy{x(*p.Low), y}, xy{x(*p.High), y}, reach)
	}
	if !c.bars {
		c.mark(look, xy{x(p.At), y}, markRadius)
	}
	switch _, high := p.span(); {
	case c.crowded():
	case c.bars:
		at := xy{x(max(high, 0)) + gap/2, y}
		c.fill(white, c.textBox(c.textOf(p), valueText, at, atLeft))
		c.text(c.textOf(p), valueText, at, atLeft)
	default:
		c.text(c.textOf(p), valueText, xy{right, y}, atRight)
	}
}
