package chart

import (
	"cmp"
	"slices"

	"github.com/trajstat/trajstat/internal/textio"
)

// Lines draws each series through its points, with their intervals, in panels
// that share their axes. Points lie at their rows, evenly spaced, or at X if
// none has a row.
type Lines struct {
	Data
	X, Y Axis
	// Across, if set, is the number of panels that belong side by side.
	Across int
}

// Scatter draws points at X with both their intervals. A point's text stands
// beside it where there is room.
type Scatter struct {
	Data
	X, Y Axis
	// Diagonal gives both axes one range, and draws where they are equal.
	Diagonal bool
}

func (c Lines) draw(s *scene, t *table, top float64) float64 {
	f := &plane{scene: s, table: t, across: c.Across, dodge: true}
	return f.draw(c.X, c.Y, top)
}

func (c Scatter) draw(s *scene, t *table, top float64) float64 {
	for i := range t.series {
		t.series[i].Look.Stroke = Loose
	}
	if c.Diagonal {
		c.X.Include = slices.Concat(c.X.Include, c.Y.Include, t.reach(mainValue), t.reach(xValue))
		c.Y.Include, c.Y.Log = c.X.Include, c.X.Log
	}
	f := &plane{scene: s, table: t, diagonal: c.Diagonal}
	return f.draw(c.X, c.Y, top)
}

func xValue(p Point) Value { return p.X }

// A plane draws both lines and scatter plots.
type plane struct {
	*scene
	*table
	across int
	// dodge moves series a little apart, so that their intervals can be told apart.
	dodge    bool
	diagonal bool
	x, y     scale
	// slots are the rows along the x axis, if points have rows.
	slots map[string]int
}

// maxSlots is the number of rows that fit along a wide page.
const maxSlots = 48

func (f *plane) draw(x, y Axis, top float64) float64 {
	least := 90.0
	if f.table.rows[0].ID != "" {
		f.table.rows = f.limit(f.table, f.table.rows, func(p Point) string { return p.Row }, maxSlots, "values along the axis")
		f.slots = ranks(f.table.rows)
		least = max(least, leastCategory*float64(len(f.slots)))
	}
	f.y = y.fit(f.reach(mainValue), 5)
	left := margin + f.widest(f.y.labels(), tickText) + gap/2
	if need := left + least + margin; need > f.width+1e-6 {
		f.width = max(need, twoColumn)
		return top
	}
	columns := columnsFor(len(f.panels), f.right()-left, least)
	if fit := int((f.right() - left + gutter) / (least + gutter)); f.across > 1 && f.across <= fit {
		columns = f.across
		if twice := 2 * f.across; twice <= fit && len(f.panels)%twice == 0 {
			columns = twice
		}
		columns = min(columns, len(f.panels))
	}
	from, to := column(0, columns, left, f.right())
	height := min(max(0.62*(to-from), 76), 150)
	f.x = x.fit(f.reach(xValue), min(6, int((to-from)/28)))
	if f.diagonal {
		f.x, height = x.fit(nil, 5), min(to-from, 200)
	}

	top = f.legend(f.series, top, f.sample)
	top = f.paragraph(y.Title, axisText, margin, f.right(), top, atLeft) + 1
	for band := range slices.Chunk(f.panels, columns) {
		start := f.headings(band, columns, left, top) + tickText.leading()/2
		for i, panel := range band {
			from, to := column(i, columns, left, f.right())
			top = max(top, f.panel(panel, box{from, start, to, start + height}, i == 0)+1.5*gap)
		}
	}
	return f.paragraph(x.Title, axisText, left, f.right(), top-1.5*gap+1, atCentre)
}

// panel draws one panel, and returns where the labels under it end.
func (f *plane) panel(panel Key, area box, labelled bool) (bottom float64) {
	f.ticksBeside(f.y, area, labelled)
	// Points keep clear of the sides, and labels below keep clear of the lowest one beside.
	inner := box{area.left + 7, area.top, area.right - 7, area.bottom}
	if f.slots != nil {
		bottom = f.categories(f.table.rows, area.left, area.right, area.bottom+gap)
	} else {
		for _, tick := range f.x.ticks {
			at := f.x.at(tick, inner.left, inner.right)
			f.line(rule, hairline, xy{at, area.top}, xy{at, area.bottom + 2})
		}
		bottom = f.ticksBelow(f.x, box{inner.left, area.top, inner.right, area.bottom + 2}, area)
	}
	if f.diagonal {
		f.trace(Look{Colour: Grey, Stroke: Dashed}, xy{inner.left, inner.bottom}, xy{inner.right, inner.top})
	}
	series := make([][]spot, len(f.series))
	for _, p := range f.points {
		if i := f.rank[p.Series]; p.Panel == panel.ID {
			series[i] = append(series[i], spot{p, f.locate(p, area, inner)})
		}
	}
	f.separate(series)
	for _, references := range []bool{true, false} {
		for i, spots := range series {
			if look := f.series[i].Look; len(spots) > 0 && (look.Stroke == Dashed) == references {
				f.run(look, spots, area, inner)
			}
		}
	}
	f.nameSpots(slices.Concat(series...), area)
	return bottom
}

// A spot is a point and where it lies.
type spot struct {
	Point
	xy
}

func (f *plane) locate(p Point, area, inner box) xy {
	at := xy{f.x.at(p.X.At, inner.left, inner.right), f.y.at(p.At, area.bottom, area.top)}
	if f.slots != nil {
		at.x = area.left + area.width()*(float64(f.slots[p.Row])+0.5)/float64(len(f.slots))
	}
	return at
}

// separate moves the joined series that have intervals to either side of their places.
func (f *plane) separate(series [][]spot) {
	var moving [][]spot
	for i, spots := range series {
		if f.dodge && f.series[i].Look.Stroke == Joined && slices.ContainsFunc(spots, func(p spot) bool { return p.bounded() }) {
			moving = append(moving, spots)
		}
	}
	step := min(2.6, 8/float64(len(moving)))
	for i, spots := range moving {
		for j := range spots {
			spots[j].x += step * (float64(i) - float64(len(moving)-1)/2)
		}
	}
}

// run draws one series of one panel.
func (f *plane) run(look Look, spots []spot, area, inner box) {
	y := func(v float64) float64 { return f.y.at(v, area.bottom, area.top) }
	if p := spots[0]; look.Stroke == Dashed && len(spots) == 1 {
		f.about(p.Subject, func() {
			if p.bounded() {
				for _, end := range []float64{*p.Low, *p.High} {
					f.add(shape{kind: polyline, points: []xy{{area.left, y(end)}, {area.right, y(end)}}, colour: look.Colour, width: hairline, dashed: true})
				}
			}
			f.trace(look, xy{area.left, p.y}, xy{area.right, p.y})
		})
		return
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(a.x, b.x) })
	if look.Stroke != Loose && len(spots) > 1 {
		path := make([]xy, len(spots))
		for i, p := range spots {
			path[i] = p.xy
		}
		f.trace(look, path...)
	}
	if look.Stroke == Dashed || look.Stroke == Plain && len(spots) > 1 {
		return
	}
	for _, p := range spots {
		f.about(p.Subject, func() {
			if p.bounded() {
				f.whisker(tint(look.Colour, 0.7), xy{p.x, y(*p.Low)}, xy{p.x, y(*p.High)}, 1.1)
			}
			if p.X.bounded() {
				low, high := f.x.at(*p.X.Low, inner.left, inner.right), f.x.at(*p.X.High, inner.left, inner.right)
				f.whisker(tint(look.Colour, 0.7), xy{low, p.y}, xy{high, p.y}, 1.1)
			}
			f.mark(look, p.xy, markRadius)
		})
	}
}

// nameSpots sets the text of points where it covers no point and no other text.
func (f *plane) nameSpots(spots []spot, area box) {
	const most, away = 300, markRadius + 1.5
	taken := make([]box, len(spots))
	for i, p := range spots {
		taken[i] = around(p.xy, markRadius)
	}
	tried := 0
	for _, p := range spots {
		if p.Text == "" {
			continue
		}
		text, placed := textio.Clip(visible(p.Text), maxPointText), false
		tried++
		for i := 0; i < 6 && !placed && tried <= most; i++ {
			side, level := anchor(i%2), []float64{-4.2, 4.2, 0}[i/2]
			at := xy{p.x + away*(1-2*float64(side)), p.y + level}
			b := f.textBox(text, valueText, at, side)
			if placed = area.holds(b) && !slices.ContainsFunc(taken, b.overlaps); placed {
				f.about(p.Subject, func() { f.text(text, valueText, at, side) })
				taken = append(taken, b)
			}
		}
		if !placed {
			f.remark("Points are named where there is room.")
		}
	}
}
