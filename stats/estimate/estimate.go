// Package estimate holds estimators that know only numbers. Their input is one
// value for each independent unit, such as a task, and no result depends on
// the order of the units beyond rounding.
package estimate

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Range bounds the values that a quantity can take. Either end may be infinite.
type Range struct{ Min, Max float64 }

// The usual ranges.
var (
	Share     = Range{0, 1}
	Amount    = Range{0, math.Inf(1)}
	Unbounded = Range{math.Inf(-1), math.Inf(1)}
)

// Difference is the range of one value minus another.
func (r Range) Difference() Range { return Range{r.Min - r.Max, r.Max - r.Min} }

func (r Range) bounded() bool { return !math.IsInf(r.Max-r.Min, 0) }

// A Method says how an interval was made.
type Method string

// The methods.
const (
	// NoInterval is for one unit, or for units that are all alike and have no bounds.
	NoInterval Method = ""
	// Percentile is the expanded percentile bootstrap.
	Percentile Method = "bootstrap"
	// Widened is Percentile, stretched to hold Student's interval.
	Widened Method = "widened bootstrap"
	// Score is Wilson's interval for a rate, Tango's for paired outcomes, and
	// their generalization to other bounded values.
	Score Method = "score interval"
	// Limit is the Cornish-Fisher expansion, to which the bootstrap converges.
	Limit Method = "large-sample bootstrap limit"
	// Propagated is made from the intervals of two means and their correlation.
	Propagated Method = "propagated intervals"
)

// An Interval is an estimate with its 95% interval. Low and High mean nothing
// if Method is [NoInterval].
type Interval struct {
	Value, Low, High float64
	Method           Method
}

const (
	// z is the normal quantile of a two-sided 95% interval.
	z = 1.959963984540054
	// fewUnits is the count below which the bootstrap is widened.
	fewUnits = 30
	// manyUnits is the count above which an expansion is nearer to the ideal
	// bootstrap than [Draws] draws are.
	manyUnits = 1000
	// Tolerance is the size below which a difference of rates is rounding error.
	Tolerance = 1e-12
)

// Mean estimates the mean of values that lie in r. There must be at least one.
func (b *Bootstrap) Mean(values []float64, r Range) Interval {
	m := momentsOf(values)
	in := Interval{Value: m.mean}
	switch {
	case m.n < 2:
		return in
	case r.bounded() && coarse(values, r):
		return score(values, m.mean, r)
	case m.constant():
		return in
	case m.n > manyUnits:
		shift := m.skew * (z*z - 1) / (6 * math.Sqrt(m.n))
		in.Low, in.High, in.Method = m.mean+(shift-z)*m.se(), m.mean+(shift+z)*m.se(), Limit
	default:
		in.Low, in.High = b.percentile(values, m)
		in.Method = Percentile
	}
	if m.n < fewUnits || !r.bounded() && in.Method == Percentile {
		in.widen(m, !r.bounded())
	}
	if r == Amount && m.n < fewUnits {
		in.High = max(in.High, logNormalHigh(m))
	}
	return in.within(r)
}

// widen stretches the interval to hold Student's and, for quantities that may
// have a long tail, Hall's correction of it for skewness (1992).
func (in *Interval) widen(m moments, longTail bool) {
	t := student(int(m.n))
	below, above := t, t
	if a := m.skew / (3 * math.Sqrt(m.n)); longTail && math.Abs(a) > 1e-6 {
		invert := func(q float64) float64 { return (math.Cbrt(1+3*a*(q-a/2)) - 1) / a }
		below, above = max(t, invert(t)), max(t, -invert(-t))
	}
	in.Low, in.High, in.Method = min(in.Low, m.mean-below*m.se()), max(in.High, m.mean+above*m.se()), Widened
}

// logNormalHigh is Cox's upper limit for the mean of a log-normal amount with
// these moments. A few values seldom include one from the long tail.
func logNormalHigh(m moments) float64 {
	spread := math.Log1p(m.sd * m.sd / (m.mean * m.mean))
	return m.mean * math.Exp(expanded(int(m.n))*math.Sqrt(spread/m.n+spread*spread/(2*(m.n-1))))
}

// within clips the interval to r and makes it hold its estimate.
func (in Interval) within(r Range) Interval {
	in.Low, in.High = min(max(in.Low, r.Min), in.Value), max(min(in.High, r.Max), in.Value)
	return in
}

// student is the 97.5% quantile of t for a mean of n values.
func student(n int) float64 {
	if t, ok := students.Load(n); ok {
		return t.(float64)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	students.Store(n, t)
	return t
}

// students remembers quantiles, each of which costs more than a bootstrap.
var students sync.Map

// moments are a sample's size, mean, standard deviation and skewness.
type moments struct{ n, mean, sd, skew float64 }

func momentsOf(values []float64) moments {
	m := moments{n: float64(len(values)), mean: Average(values)}
	var squares, cubes float64
	for _, x := range values {
		d := x - m.mean
		squares += d * d
		cubes += d * d * d
	}
	if squares > 0 {
		m.sd, m.skew = math.Sqrt(squares/(m.n-1)), cubes/squares/math.Sqrt(squares/m.n)
	}
	return m
}

func (m moments) se() float64 { return m.sd / math.Sqrt(m.n) }

func (m moments) constant() bool { return m.sd <= 1e-9*math.Abs(m.mean) }

// Average is the mean of values, and exactly zero where they cancel but for rounding.
func Average(values []float64) float64 {
	var sum, size float64
	for _, x := range values {
		sum += x
		size += math.Abs(x)
	}
	if math.Abs(sum) < Tolerance*size {
		return 0
	}
	return sum / float64(len(values))
}

// coarse reports whether resampling the values would show too little of what
// other units might do: few differ from the commonest value, and either that
// value is the majority's or the values are single outcomes.
func coarse(values []float64, r Range) bool {
	var atMin, atZero, atMax int
	for _, x := range values {
		switch x {
		case r.Min:
			atMin++
		case r.Max:
			atMax++
		case 0:
			atZero++
		}
	}
	n := len(values)
	if atMin+atZero+atMax == n {
		return n-max(atMin, atZero, atMax) < 15
	}
	// Only a majority matters here, which Boyer and Moore's vote finds.
	var leader float64
	lead := 0
	for _, x := range values {
		if lead == 0 {
			leader = x
		}
		if math.Abs(x-leader) < Tolerance {
			lead++
		} else {
			lead--
		}
	}
	others := 0
	for _, x := range values {
		if math.Abs(x-leader) >= Tolerance {
			others++
		}
	}
	return others < 10 && 2*others < n
}

// Detectable is the smallest mean difference that this many units, varying as
// these do, detect with 80% power. It is false where they cannot say.
func Detectable(differences []float64) (float64, bool) {
	if len(differences) < FewestChanged {
		return 0, false
	}
	m := momentsOf(differences)
	return 2.8 * m.se(), !m.constant()
}

// PassAtK is the chance that at least one of k attempts passes, from passes in
// k or more attempts.
func PassAtK(attempts, passes, k int) float64 { return 1 - PassPowK(attempts, attempts-passes, k) }

// PassPowK is the chance that all of k attempts pass.
func PassPowK(attempts, passes, k int) float64 {
	p := 1.0
	for i := range k {
		p *= float64(max(passes-i, 0)) / float64(attempts-i)
	}
	return p
}

func sorted(values []float64) []float64 {
	values = slices.Clone(values)
	slices.Sort(values)
	return values
}
