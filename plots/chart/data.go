package chart

import (
	"math"
	"slices"
)

// Data are the points of a chart and the order of their rows, series and
// panels. IDs that no key lists follow those that one does, as they appear.
// Keys with no point are left out.
type Data struct {
	Rows, Series, Panels []Key
	Points               []Point
}

// A Key is one row, series or panel.
type Key struct {
	ID string
	// Name is what readers see, by default the ID.
	Name string
	// Group is a heading over a run of rows.
	Group string
	// Look is that of a series, or of a row where there is no named series.
	Look Look
}

// A Value is a number, with an interval if Low and High are both set.
type Value struct {
	At        float64
	Low, High *float64
}

// A Point is one value at the IDs of its row, series and panel.
type Point struct {
	Row, Series, Panel string
	Value
	// X places the point in [Lines] and [Scatter].
	X Value
	// Text stands beside the point. Bars, stacks and heat maps default to its value.
	Text    string
	Subject *Subject
}

// A Subject says what a point stands for, to pages that show its SVG.
type Subject struct {
	Attributes []Attribute
	// Tip shows under the pointer.
	Tip string
}

// An Attribute becomes data-NAME. Its name is the program's; its value may be a user's.
type Attribute struct{ Name, Value string }

func (v Value) bounded() bool { return v.Low != nil && v.High != nil }

// span returns the least and the most that a value reaches.
func (v Value) span() (float64, float64) {
	if !v.bounded() {
		return v.At, v.At
	}
	return min(v.At, *v.Low, *v.High), max(v.At, *v.Low, *v.High)
}

func (v Value) drawable() bool {
	low, high := v.span()
	return math.Abs(low) <= largest && math.Abs(high) <= largest
}

type place struct{ panel, row string }

// A table is data made ready to draw: every key has a name, a look and a point.
type table struct {
	rows, series, panels []Key
	points               []Point
	// at holds the points of each row of each panel, in the order of their series.
	at map[place][]Point
	// rank is the index of each series.
	rank map[string]int
}

func (s *scene) tabulate(d Data) *table {
	t := &table{at: map[place][]Point{}}
	t.points = slices.DeleteFunc(slices.Clone(d.Points), func(p Point) bool { return !p.drawable() || !p.X.drawable() })
	s.leftOut(len(d.Points)-len(t.points), "values out of range")
	t.panels = s.limit(t, d.Panels, func(p Point) string { return p.Panel }, maxPanels, "panels")
	t.series = s.limit(t, d.Series, func(p Point) string { return p.Series }, maxSeries, "series")
	t.rows = complete(d.Rows, t.points, func(p Point) string { return p.Row })
	t.rank = ranks(t.series)
	for i := range t.series {
		if look := &t.series[i].Look; look.Colour.A == 0 {
			look.Colour, look.Marker = NthLook(i).Colour, NthLook(i).Marker
		}
	}
	slices.SortStableFunc(t.points, func(a, b Point) int { return t.rank[a.Series] - t.rank[b.Series] })
	for _, p := range t.points {
		t.at[place{p.Panel, p.Row}] = append(t.at[place{p.Panel, p.Row}], p)
	}
	return t
}

// limit completes keys and keeps at most some of them, with their points.
func (s *scene) limit(t *table, listed []Key, id func(Point) string, most int, what string) []Key {
	keys := complete(listed, t.points, id)
	if len(keys) <= most {
		return keys
	}
	s.leftOut(len(keys)-most, what)
	rank := ranks(keys)
	t.points = slices.DeleteFunc(t.points, func(p Point) bool { return rank[id(p)] >= most })
	return keys[:most]
}

func (s *scene) leftOut(n int, what string) {
	if n > 0 {
		s.remark("Not drawn: %d of the %s.", n, what)
	}
}

func complete(listed []Key, points []Point, id func(Point) string) []Key {
	listed = slices.Clip(listed)
	waiting := map[string]bool{}
	for _, p := range points {
		if !waiting[id(p)] {
			waiting[id(p)] = true
			listed = append(listed, Key{ID: id(p)})
		}
	}
	var keys []Key
	for _, k := range listed {
		if k.Name == "" {
			k.Name = k.ID
		}
		if waiting[k.ID] {
			keys = append(keys, k)
			delete(waiting, k.ID)
		}
	}
	return keys
}

func ranks(keys []Key) map[string]int {
	rank := make(map[string]int, len(keys))
	for i, k := range keys {
		rank[k.ID] = i
	}
	return rank
}

// reach returns the ends of one value of every point.
func (t *table) reach(value func(Point) Value) []float64 {
	ends := make([]float64, 0, 2*len(t.points))
	for _, p := range t.points {
		low, high := value(p).span()
		ends = append(ends, low, high)
	}
	return ends
}

func mainValue(p Point) Value { return p.Value }

func (t *table) look(p Point, row Key) Look {
	if p.Series == "" && row.Look.Colour.A != 0 {
		return row.Look
	}
	return t.series[t.rank[p.Series]].Look
}

// caption returns a point's own text, or else its value.
func (p Point) caption(u Unit) string {
	if p.Text != "" {
		return visible(p.Text)
	}
	return u.Format(p.At)
}
