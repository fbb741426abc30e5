package estimate

import "math"

// An atom is a value and the number of units that have it.
type atom struct{ value, count float64 }

// atomsOf gathers values of which few are distinct.
func atomsOf(values []float64) []atom {
	var atoms []atom
next:
	for _, x := range values {
		for i := range atoms {
			if math.Abs(atoms[i].value-x) < Tolerance {
				atoms[i].count++
				continue next
			}
		}
		atoms = append(atoms, atom{x, 1})
	}
	return atoms
}

// score inverts the score test of a mean. The variance under each hypothesis
// is that of the likeliest distribution on r with that mean, which may put
// weight on a bound that no unit reached.
func score(values []float64, mean float64, r Range) Interval {
	atoms, n := atomsOf(values), float64(len(values))
	return Interval{mean, scoreEnd(atoms, n, mean, r.Min), scoreEnd(atoms, n, mean, r.Max), Score}.within(r)
}

// scoreEnd finds the end of the interval that lies between mean and bound.
func scoreEnd(atoms []atom, n, mean, bound float64) float64 {
	if math.Abs(mean-bound) < Tolerance {
		return bound
	}
	// With λ the Lagrange multiplier of the likeliest distribution of mean p,
	// the statistic is n(mean-p)λ. So p is rejected if the likelihood still
	// rises at the λ that makes the statistic z².
	rejected := func(p float64) bool {
		lambda := z * z / (n * (mean - p))
		if 1+lambda*(bound-p) <= 0 {
			return false
		}
		var slope float64
		for _, a := range atoms {
			d := lambda * (a.value - p)
			slope += a.count * d / (1 + d)
		}
		return slope > 0
	}
	inside, outside := mean, bound
	for range 40 {
		if p := (inside + outside) / 2; rejected(p) {
			outside = p
		} else {
			inside = p
		}
	}
	// Where all but one or two units sit on the bound, the test's normal
	// approximation is too bold, and Poisson's bound replaces it (Brown, Cai
	// and DasGupta, 2001).
	for _, a := range atoms {
		if off := int(n - a.count); a.value == bound && off < len(poissonBound) {
			if end := bound + poissonBound[off]*(mean-bound); math.Abs(end-bound) < math.Abs(inside-bound) {
				return end
			}
		}
	}
	return inside
}

// poissonBound is, by count, the one-sided 95% lower bound of a Poisson mean
// as a fraction of the count.
var poissonBound = [...]float64{1: 0.051293, 2: 0.355362 / 2}
