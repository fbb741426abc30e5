package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// FewestChanged is the least number of non-zero differences with which a
// sign-flip test can reach 0.05.
const FewestChanged = 6

// A Test says how a p-value was found.
type Test string

// The ways to a p-value.
const (
	Exact     Test = "exact sign-flip"
	Simulated Test = "simulated sign-flip"
	Normal    Test = "large-sample sign-flip"
)

const (
	// enumerable is the most differences whose signs are all tried.
	enumerable = 26
	// latticeWork bounds the steps spent on counting sums of fractions exactly.
	latticeWork = 4_000_000
)

// SignFlip is the two-sided p-value of the mean of paired differences, if
// each was as likely to have had the other sign.
func (b *Bootstrap) SignFlip(differences []float64) (float64, Test) {
	var sizes []float64
	var sum, squares, total float64
	alike := true
	for _, d := range differences {
		if size := math.Abs(d); size > Tolerance {
			sizes = append(sizes, size)
			sum, squares, total = sum+d, squares+d*d, total+size
			alike = alike && math.Abs(size-sizes[0]) < Tolerance
		}
	}
	// Sums that tie with the one observed, but for rounding, are as extreme.
	n, reach := float64(len(sizes)), math.Abs(sum)-1e-9*total
	switch {
	case reach <= 0:
		return 1, Exact
	case alike:
		fewer := math.Round((n - math.Abs(sum)/sizes[0]) / 2)
		return min(1, 2*mathext.RegIncBeta(n-fewer, fewer+1, 0.5)), Exact
	case len(sizes) > manyUnits:
		return math.Erfc(reach / math.Sqrt(2*squares)), Normal
	}
	slices.Sort(sizes)
	if p, ok := onLattice(sizes, (total-math.Abs(sum))/2); ok {
		return p, Exact
	}
	if len(sizes) <= enumerable {
		return enumerate(sizes, reach), Exact
	}
	// Hoeffding's bound on the exact p takes over where draws cannot resolve it.
	return min(b.simulate(sizes, reach), 2*math.Exp(-reach*reach/(2*squares))), Simulated
}

// onLattice counts the choices of sign whose minority sums to at most limit,
// if the sizes are multiples of one small fraction, as differences of rates are.
func onLattice(sizes []float64, limit float64) (float64, bool) {
	whole := func(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-7 }
	scale, most := 1.0, latticeWork/float64(len(sizes))/max(limit, 1)
	for _, size := range sizes {
		times := 1.0
		for !whole(size*scale*times) && times <= 200 {
			times++
		}
		if scale *= times; times > 200 || scale > most || size*scale < 0.5 {
			return 0, false
		}
	}
	chance := make([]float64, int(math.Round(limit*scale))+1)
	chance[0] = 1
	for _, size := range sizes {
		step := int(min(math.Round(size*scale), float64(len(chance))))
		for s := len(chance) - 1; s >= step; s-- {
			chance[s] += chance[s-step]
		}
	}
	var count float64
	for _, c := range chance {
		count += c
	}
	return min(1, math.Ldexp(count, 1-len(sizes))), true
}

// signedSums lists the sum of sizes under every choice of signs.
func signedSums(sizes []float64) []float64 {
	sums := make([]float64, 1, 1<<len(sizes))
	for _, size := range sizes {
		for i, s := range sums {
			sums[i], sums = s-size, append(sums, s+size)
		}
	}
	return sums
}

// enumerate tries every choice of signs, as a choice in each half.
func enumerate(sizes []float64, reach float64) float64 {
	half := len(sizes) / 2
	left, right := sorted(signedSums(sizes[:half])), sorted(signedSums(sizes[half:]))
	count, first := 0, len(right)
	for _, s := range left {
		for first > 0 && s+right[first-1] >= reach {
			first--
		}
		count += len(right) - first
	}
	return min(1, math.Ldexp(float64(count), 1-len(sizes)))
}

// simulate draws signs eight at a time, from a table of their sums.
func (b *Bootstrap) simulate(sizes []float64, reach float64) float64 {
	random := rand.NewPCG(b.seed, ^uint64(len(sizes)))
	sums := make([]float64, Draws)
	for chunk := range slices.Chunk(sizes, 8) {
		var eight [8]float64
		copy(eight[:], chunk)
		table := (*[256]float64)(signedSums(eight[:]))
		for i := 0; i < Draws; i += 8 {
			bits := random.Uint64()
			for j := range 8 {
				sums[i+j] += table[uint8(bits>>(8*j))]
			}
		}
	}
	hits := 1
	for _, s := range sums {
		if math.Abs(s) >= reach {
			hits++
		}
	}
	return float64(hits) / (Draws + 1)
}

// Holm adjusts the p-values of one family of tests.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted := make([]float64, len(ps))
	var floor float64
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(ps)-rank)*ps[i]))
		adjusted[i] = floor
	}
	return adjusted
}
