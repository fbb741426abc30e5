package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Formula is a smooth function of two means, monotone in each.
type Formula struct {
	Of func(x, y float64) float64
	// X and Y bound the values behind the means, and Range the result.
	X, Y, Range Range
}

// F1 is the harmonic mean of mean precision and mean recall.
var F1 = Formula{X: Share, Y: Share, Range: Share, Of: func(precision, recall float64) float64 {
	if precision+recall <= 0 {
		return 0
	}
	return 2 * precision * recall / (precision + recall)
}}

// Gain is a mean difference in success over the baseline's mean failure rate.
var Gain = Formula{X: Share.Difference(), Y: Share, Range: Range{math.Inf(-1), 1}, Of: divide}

// Ratio is one mean amount over another, for a result in r.
func Ratio(r Range) Formula { return Formula{X: Amount, Y: Amount, Range: r, Of: divide} }

func divide(x, y float64) float64 { return x / y }

// Combine estimates f of the means of xs and ys, which hold the same units in
// the same order. The value is not finite where f is undefined.
func (b *Bootstrap) Combine(f Formula, xs, ys []float64) Interval {
	x, y := b.Mean(xs, f.X), b.Mean(ys, f.Y)
	in := Interval{Value: f.Of(x.Value, y.Value)}
	if !finite(in.Value) || len(xs) < 2 {
		return in
	}
	resampled := func(m Method) bool { return m == Percentile || m == Widened }
	if len(xs) >= fewUnits && resampled(x.Method) && resampled(y.Method) {
		in.Low, in.High = b.jointly(f, xs, ys, x.Value, y.Value)
		in.Method = Percentile
	} else {
		in.Low, in.High = propagate(f, x, y, stat.Correlation(xs, ys, nil))
		in.Method = Propagated
	}
	if in = in.within(f.Range); !finite(in.High-in.Low) || in.High-in.Low <= 1e-6*math.Abs(in.Value) {
		return Interval{Value: in.Value}
	}
	return in
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// jointly recomputes f on every resample of the units.
func (b *Bootstrap) jointly(f Formula, xs, ys []float64, x, y float64) (low, high float64) {
	n := len(xs)
	units := make([][2]float64, n)
	for i := range units {
		units[i] = [2]float64{xs[i], ys[i]}
	}
	slices.SortFunc(units, func(a, b [2]float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	xs, ys = make([]float64, n), make([]float64, n)
	for i, u := range units {
		xs[i], ys[i] = u[0], u[1]
	}
	rows, xScale, yScale := b.resamples(n), momentsOf(xs).se(), momentsOf(ys).se()
	dx, dy := rows.shifts(xs, xScale), rows.shifts(ys, yScale)
	defer buffers.Put(dx)
	defer buffers.Put(dy)
	value := f.Of(x, y)
	for i := range dx {
		draw := f.Of(x+float64(dx[i])*xScale, y+float64(dy[i])*yScale)
		if math.IsNaN(draw) {
			draw = value // 0/0 lies in neither tail
		}
		dx[i] = float32(draw - value)
	}
	below, above := tails(dx, n)
	scale := float64(above - below)
	return shifted(value, below/float32(scale), scale), shifted(value, above/float32(scale), scale)
}

// propagate moves each mean to the ends of its own interval and adds the
// effects on f as correlated errors (Zou and Donner, 2008).
func propagate(f Formula, x, y Interval, correlation float64) (low, high float64) {
	value := f.Of(x.Value, y.Value)
	effects := func(in Interval, at func(float64) float64) (down, up, direction float64) {
		if in.Method == NoInterval {
			return 0, 0, 0
		}
		from, to := at(in.Low)-value, at(in.High)-value
		return max(0, -from, -to), max(0, from, to), math.Copysign(1, to-from)
	}
	xDown, xUp, xDirection := effects(x, func(v float64) float64 { return f.Of(v, y.Value) })
	yDown, yUp, yDirection := effects(y, func(v float64) float64 { return f.Of(x.Value, v) })
	// A mean that never varied says nothing of the correlation, so assume the worst.
	r := 1.0
	if finite(correlation) {
		r = correlation * xDirection * yDirection
	}
	sum := func(a, b float64) float64 {
		if !finite(a + b) {
			return math.Inf(1)
		}
		return math.Sqrt(max(0, a*a+b*b+2*r*a*b))
	}
	return value - sum(xDown, yDown), value + sum(xUp, yUp)
}
