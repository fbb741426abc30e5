package chart

import "slices"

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

const (
	// maxSlots is the number of rows that fit along a wide page.
	maxSlots = 48
	ySteps   = 7
)

func (f *plane) draw(x, y Axis, top float64) float64 {
	least := 90.0
	if f.table.rows[0].ID != "" {
		f.table.rows = f.limit(f.table, f.table.rows, func(p Point) string { return p.Row }, maxSlots, "values along the axis")
		f.slots = ranks(f.table.rows)
		least = max(least, leastCategory*float64(len(f.slots)))
	}
	f.y = y.fit(f.reach(mainValue), ySteps)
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
		f.x, height = x.fit(nil, ySteps), min(to-from, 200)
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
	inner := box{area.left + overhang, area.top, area.right - overhang, area.bottom}
	series := make([][]spot, len(f.series))
	for _, p := range f.points {
		if i := f.rank[p.Series]; p.Panel == panel.ID {
			series[i] = append(series[i], spot{p, f.locate(p, area, inner)})
		}
	}
	f.separate(series, area)
	for i, spots := range series {
		if look := f.series[i].Look; isLevel(look, spots) && spots[0].bounded() {
			low, high := f.y.at(*spots[0].Low, area.bottom, area.top), f.y.at(*spots[0].High, area.bottom, area.top)
			f.fill(tint(look.Colour, 0.1), box{area.left, high, area.right, low})
			f.remark("The shaded band is the interval of the dashed line.")
		}
	}
	f.ticksBeside(f.y, area, labelled)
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
