package estimate

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/stat/distuv"
)

// Draws is the number of resamples behind an interval or a simulated p-value.
const Draws = 10_000

// keptUnits bounds the resamples kept for reuse, to about 100 MB.
const keptUnits = 2500

// A Bootstrap makes intervals and tests. Its draws follow from the seed and
// the number of units alone, so all samples of one size share them and no
// result depends on what else is computed. It is safe for concurrent use.
type Bootstrap struct {
	seed uint64

	mu     sync.Mutex
	bySize map[int]func() resamples
	kept   int
}

// New returns a Bootstrap with a seed.
func New(seed uint64) *Bootstrap { return &Bootstrap{seed: seed, bySize: map[int]func() resamples{}} }

// resamples holds [Draws] resamples of n units as running totals: row i says,
// for each resample, how many more than i+1 of its picks fell on units 0 to i.
// Summing by parts, a mean then costs one row for each change of value along
// the units, so sorted rates cost a few rows however many units there are.
type resamples []float32

func (b *Bootstrap) resamples(n int) resamples {
	b.mu.Lock()
	draw, ok := b.bySize[n]
	if !ok {
		if b.kept += n; b.kept > keptUnits {
			clear(b.bySize)
			b.kept = n
		}
		draw = sync.OnceValue(func() resamples { return resample(b.seed, n) })
		b.bySize[n] = draw
	}
	b.mu.Unlock()
	return draw()
}

func resample(seed uint64, n int) resamples {
	const block = 16 // resamples made together, to fill a cache line of each row
	random := rand.NewPCG(seed, uint64(n))
	rows := make(resamples, (n-1)*Draws)
	picks := make([][block]int32, n)
	for first := 0; first < Draws; first += block {
		clear(picks)
		for range n {
			for j := 0; j < block; j += 2 {
				bits := random.Uint64()
				picks[(bits>>32)*uint64(n)>>32][j]++
				picks[(bits&math.MaxUint32)*uint64(n)>>32][j+1]++
			}
		}
		var excess [block]int32
		for i := range n - 1 {
			row := (*[block]float32)(rows[i*Draws+first:])
			for j, count := range &picks[i] {
				excess[j] += count - 1
				row[j] = float32(excess[j])
			}
		}
	}
	return rows
}

var buffers = sync.Pool{New: func() any { return new([Draws]float32) }}

// shifts returns how far the mean of each resample lies from that of values,
// in units of scale. The caller puts the result back in buffers.
func (rows resamples) shifts(values []float64, scale float64) *[Draws]float32 {
	out := buffers.Get().(*[Draws]float32)
	clear(out[:])
	for i := range len(values) - 1 {
		if step := (values[i] - values[i+1]) / scale; math.Abs(step) > Tolerance {
			gonum.Implementation{}.Saxpy(Draws, float32(step/float64(len(values))), rows[i*Draws:], 1, out[:], 1)
		}
	}
	return out
}

// expanded is the normal quantile at which percentiles are read, so that the
// bootstrap is as wide as Student's interval (Hesterberg, 2015).
func expanded(n int) float64 { return math.Sqrt(float64(n)/float64(n-1)) * student(n) }

func (b *Bootstrap) percentile(values []float64, m moments) (low, high float64) {
	shifts := b.resamples(len(values)).shifts(sorted(values), m.se())
	defer buffers.Put(shifts)
	below, above := tails(shifts, len(values))
	return shifted(m.mean, below, m.se()), shifted(m.mean, above, m.se())
}

// shifted is value + shift*scale, without the digits below a thousandth of
// scale, which are the noise of the draws and of single precision.
func shifted(value float64, shift float32, scale float64) float64 {
	unit := math.Pow10(3 - int(math.Floor(math.Log10(scale))))
	return math.Round((value+float64(shift)*scale)*unit)/unit + 0 // never -0
}

// tails returns the expanded percentiles of draws from n units, and reorders
// the draws. It is quickest if they are near a standard normal.
func tails(draws *[Draws]float32, n int) (low, high float32) {
	k := int(distuv.UnitNormal.CDF(-expanded(n)) * (Draws - 1))
	// Move the outer draws to the front, without a branch: only they need ranking.
	const edge = 1.7
	outer := 0
	for i, x := range draws {
		draws[i], draws[outer] = draws[outer], x
		if math.Float32bits(x)<<1 > math.Float32bits(edge)<<1 {
			outer++
		}
	}
	if outer > 2*k {
		if low, high = nth(draws[:outer], k), nth(draws[:outer], outer-1-k); low < 0 && high > 0 {
			return low, high
		}
	}
	return nth(draws[:], k), nth(draws[:], Draws-1-k)
}

// nth returns the value of rank k, by Hoare's selection.
func nth(values []float32, k int) float32 {
	for lo, hi := 0, len(values)-1; lo < hi; {
		pivot, i, j := values[k], lo, hi
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
	return values[k]
}
