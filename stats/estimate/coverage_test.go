package estimate

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

var studies = flag.Int("studies", 400, "simulated studies in each cell of the coverage tests")

// A world has tasks of logit-normal difficulty and a treatment whose effect varies by task.
type world struct {
	name               string
	base, lift, spread float64
}

var worlds = []world{
	{"even effect", 0, 0.55, 0.3},
	{"uneven effect", 0, 0.7, 2},
	{"rare", -3.5, 0.5, 1},
}

func (w world) task(random *rand.Rand) (baseline, treated float64) {
	logit := w.base + 1.5*random.NormFloat64()
	return 1 / (1 + math.Exp(-logit)), 1 / (1 + math.Exp(-logit-w.lift-w.spread*random.NormFloat64()))
}

func (w world) truth() (baseline, treated float64) {
	const tasks = 400_000
	random := rand.New(rand.NewPCG(7, 7))
	for range tasks {
		b, t := w.task(random)
		baseline, treated = baseline+b/tasks, treated+t/tasks
	}
	return baseline, treated
}

func rate(random *rand.Rand, p float64, attempts int) (passed float64) {
	for range attempts {
		if random.Float64() < p {
			passed++
		}
	}
	return passed / float64(attempts)
}

// A record counts the intervals that were given and those that held the truth.
type record struct{ given, held float64 }

func (r *record) add(in Interval, truth float64) {
	if in.Method != NoInterval {
		if r.given++; in.Low <= truth && truth <= in.High {
			r.held++
		}
	}
}

// check fails if coverage is below floor by more than chance explains.
func (r record) check(t *testing.T, what string, floor float64) string {
	t.Helper()
	coverage := r.held / r.given
	if coverage < floor-2*math.Sqrt(floor*(1-floor)/r.given) {
		t.Errorf("%s: coverage %.3f of %.0f intervals", what, coverage, r.given)
	}
	return fmt.Sprintf("%.1f", 100*coverage)
}

func TestCoverageOfRates(t *testing.T) {
	b := New(1)
	for _, w := range worlds {
		baseline, treated := w.truth()
		for _, attempts := range []int{1, 2, 5} {
			for _, tasks := range []int{5, 10, 20, 88} {
				random := rand.New(rand.NewPCG(uint64(tasks), uint64(attempts)))
				var rates, differences, gains record
				xs, ds, room := make([]float64, tasks), make([]float64, tasks), make([]float64, tasks)
				for study := range *studies {
					for i := range tasks {
						p, q := w.task(random)
						before := rate(random, p, attempts)
						xs[i] = rate(random, q, attempts)
						ds[i], room[i] = xs[i]-before, 1-before
					}
					rates.add(b.Mean(xs, Share), treated)
					differences.add(b.Mean(ds, Share.Difference()), treated-baseline)
					if study%2 == 0 {
						gains.add(b.Combine(Gain, ds, room), (treated-baseline)/(1-baseline))
					}
				}
				cell := fmt.Sprintf("%s, %d attempts, %d tasks", w.name, attempts, tasks)
				t.Logf("%s: rate %s, difference %s, gain %s", cell,
					rates.check(t, cell+", rate", 0.92), differences.check(t, cell+", difference", 0.92), gains.check(t, cell+", gain", 0.92))
			}
		}
	}
}

// Spending is log-normal over tasks, and an arm costs a third more than its baseline.
func TestCoverageOfAmounts(t *testing.T) {
	b, mean := New(1), math.Exp(0.5+0.125)
	for _, tasks := range []int{5, 10, 20, 88} {
		random := rand.New(rand.NewPCG(uint64(tasks), 0))
		var means, differences, ratios record
		xs, ys, ds := make([]float64, tasks), make([]float64, tasks), make([]float64, tasks)
		for range *studies {
			for i := range tasks {
				size := random.NormFloat64()
				xs[i], ys[i] = 4.0/3*math.Exp(size+0.5*random.NormFloat64()), math.Exp(size+0.5*random.NormFloat64())
				ds[i] = xs[i] - ys[i]
			}
			means.add(b.Mean(ys, Amount), mean)
			differences.add(b.Mean(ds, Unbounded), mean/3)
			ratios.add(b.Combine(Ratio(Amount), xs, ys), 4.0/3)
		}
		cell := fmt.Sprintf("%d tasks", tasks)
		t.Logf("%s: mean %s, difference %s, ratio %s", cell,
			means.check(t, cell+", mean", 0.92), differences.check(t, cell+", difference", 0.92), ratios.check(t, cell+", ratio", 0.92))
	}
}

func TestSignFlipKeepsItsLevel(t *testing.T) {
	b, w := New(1), world{}
	for _, tasks := range []int{10, 88} {
		random := rand.New(rand.NewPCG(uint64(tasks), 1))
		var kept record
		for range *studies {
			ds := make([]float64, tasks)
			for i := range ds {
				p, _ := w.task(random)
				ds[i] = rate(random, p, 5) - rate(random, p, 5)
			}
			kept.given++
			if p, _ := b.SignFlip(ds); p >= 0.05 {
				kept.held++
			}
		}
		t.Logf("%d tasks, no effect: %s not significant", tasks, kept.check(t, "no effect", 0.95))
	}
}
