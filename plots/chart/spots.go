package chart

import (
	"cmp"
	"slices"

	"github.com/trajstat/trajstat/internal/textio"
)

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

// separate moves the series that have intervals to either side of their places.
func (f *plane) separate(series [][]spot, area box) {
	var moving [][]spot
	for i, spots := range series {
		if f.dodge && f.series[i].Look.Stroke != Dashed && slices.ContainsFunc(spots, func(p spot) bool { return p.bounded() }) {
			moving = append(moving, spots)
		}
	}
	room := overhang
	if f.slots != nil {
		room = 0.3 * area.width() / float64(len(f.slots))
	}
	step := min(room/float64(len(moving)), 12)
	for i, spots := range moving {
		for j := range spots {
			spots[j].x += step * (float64(i) - float64(len(moving)-1)/2)
		}
	}
}

func isLevel(look Look, spots []spot) bool { return look.Stroke == Dashed && len(spots) == 1 }

// run draws one series of one panel.
func (f *plane) run(look Look, spots []spot, area, inner box) {
	y := func(v float64) float64 { return f.y.at(v, area.bottom, area.top) }
	if p := spots[0]; isLevel(look, spots) {
		f.about(p.Subject, func() { f.trace(look, xy{area.left, p.y}, xy{area.right, p.y}) })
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
		if p.bounded() {
			taken[i].top = min(taken[i].top, f.y.at(*p.High, area.bottom, area.top))
			taken[i].bottom = max(taken[i].bottom, f.y.at(*p.Low, area.bottom, area.top))
		}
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
