package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// repeated makes values from pairs of a value and its count.
func repeated(pairs ...float64) []float64 {
	var values []float64
	for pair := range slices.Chunk(pairs, 2) {
		values = append(values, slices.Repeat(pair[:1], int(pair[1]))...)
	}
	return values
}

// wave makes n values in [-0.7, 1.3] that lie on no lattice.
func wave(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = math.Sin(float64(i*i)) + 0.3
	}
	return values
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.7g, want %.7g", what, got, want)
	}
}

// The expected values are printed by testdata/peer.py, from SciPy.
func TestIntervalsAgreeWithSciPy(t *testing.T) {
	for _, c := range []struct {
		name                 string
		values               []float64
		r                    Range
		method               Method
		low, high, tolerance float64
	}{
		{"Wilson, 0 of 10", repeated(0, 10), Share, Score, 0, 0.277533, 1e-6},
		{"Wilson, 7 of 10", repeated(1, 7, 0, 3), Share, Score, 0.396778, 0.892209, 1e-6},
		{"Wilson, 5 of 5000", repeated(1, 5, 0, 4995), Share, Score, 0.000427, 0.002339, 1e-6},
		{"Poisson bound, 1 of 20", repeated(1, 1, 0, 19), Share, Score, 0.002565, 0.236131, 1e-6},
		{"Tango, 10 helped and 2 harmed of 40", repeated(1, 10, -1, 2, 0, 28), Share.Difference(), Score, 0.034743, 0.366316, 1e-6},
		{"Tango, 6 helped of 88", repeated(1, 6, 0, 82), Share.Difference(), Score, 0.023503, 0.140866, 1e-6},
		{"Tango, nothing changed", repeated(0, 10), Share.Difference(), Score, -0.277533, 0.277533, 1e-6},
		{"Student", wave(6), Range{-2, 2}, Widened, -0.271563, 0.897074, 1e-6},
		{"percentile", wave(88), Range{-2, 2}, Percentile, 0.170706, 0.473687, 0.005},
		{"limit", wave(1200), Range{-2, 2}, Limit, 0.260523, 0.340977, 0.0005},
	} {
		in := New(1).Mean(c.values, c.r)
		if in.Method != c.method {
			t.Errorf("%s: method %q, want %q", c.name, in.Method, c.method)
		}
		near(t, c.name+", low", in.Low, c.low, c.tolerance)
		near(t, c.name+", high", in.High, c.high, c.tolerance)
	}
}

func TestRatioAgreesWithSciPy(t *testing.T) {
	xs, ys := wave(88), wave(89)[1:]
	for i := range xs {
		ys[i] = (1.5 + ys[i] + xs[i]) / 4.2
		xs[i] = (0.7 + xs[i]) / 2
	}
	in := New(1).Combine(Formula{divide, Share, Share, Amount}, xs, ys)
	want := [2]float64{0.890377, 1.110623}
	near(t, "low", in.Low, want[0], 0.005)
	near(t, "high", in.High, want[1], 0.005)
}

func TestSignFlipAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		name         string
		differences  []float64
		test         Test
		p, tolerance float64
	}{
		{"10 helped, 2 harmed", repeated(1, 10, -1, 2, 0, 50), Exact, 0.038574, 1e-6},
		{"3 helped", repeated(0.2, 3), Exact, 0.25, 1e-12},
		{"nothing changed", repeated(0, 9), Exact, 1, 0},
		{"many alike", repeated(1, 5100, -1, 4900), Exact, 0.046586, 1e-6},
		{"fractions", repeated(0.2, 4, 1.0/3, 3, -0.4, 2, 1, 2, -1.0/6, 3), Exact, 0.166504, 1e-6},
		{"no lattice", wave(15), Exact, 0.261230, 1e-6},
		{"too many to enumerate", wave(30), Simulated, 0.300735, 0.006},
		{"very many", append(wave(1200), repeated(-0.3, 1000)...), Normal, 0.031280, 0.002},
	} {
		p, test := New(1).SignFlip(c.differences)
		if test != c.test {
			t.Errorf("%s: %q, want %q", c.name, test, c.test)
		}
		near(t, c.name, p, c.p, c.tolerance)
	}
}

func TestKnownValues(t *testing.T) {
	near(t, "pass@2", PassAtK(5, 2, 2), 0.7, 1e-12)
	near(t, "pass^2", PassPowK(5, 2, 2), 0.1, 1e-12)
	near(t, "pass@4", PassAtK(5, 2, 4), 1, 0)
	for i, p := range Holm([]float64{0.01, 0.04, 0.03}) {
		near(t, "Holm", p, []float64{0.03, 0.06, 0.06}[i], 1e-12)
	}
	least, _ := Detectable(repeated(1, 4, -1, 4))
	near(t, "detectable", least, 2.8/math.Sqrt(7), 1e-12)
}

func TestNoIntervalWhereTheDataCannotGiveOne(t *testing.T) {
	b := New(1)
	for name, in := range map[string]Interval{
		"one unit":                b.Mean([]float64{0.4}, Share),
		"amounts all alike":       b.Mean(repeated(0.1, 7), Amount),
		"a baseline that may win": b.Combine(Gain, repeated(0, 5, -1, 1), repeated(0, 5, 0, 1)),
	} {
		if in.Method != NoInterval {
			t.Errorf("%s: %+v", name, in)
		}
	}
}

func TestIntervalsHoldTheirEstimateInAnyOrder(t *testing.T) {
	b := New(3)
	rapid.Check(t, func(t *rapid.T) {
		attempts := rapid.IntRange(1, 7).Draw(t, "attempts")
		var values []float64
		for _, passes := range rapid.SliceOfN(rapid.IntRange(-attempts, attempts), 2, 40).Draw(t, "passes") {
			values = append(values, float64(passes)/float64(attempts))
		}
		in := b.Mean(values, Share.Difference())
		if in.Low < -1 || in.Low > in.Value || in.Value > in.High || in.High > 1 || in.High-in.Low < 1e-3 {
			t.Fatalf("%+v", in)
		}
		slices.Reverse(values)
		if again := b.Mean(values, Share.Difference()); math.Abs(again.Low-in.Low)+math.Abs(again.High-in.High) > 1e-3 {
			t.Fatalf("reversed: %+v, was %+v", again, in)
		}
	})
}

func TestExactTestsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var differences, sizes []float64
		var sum float64
		for _, k := range rapid.SliceOfN(rapid.IntRange(-12, 12), 1, 14).Draw(t, "twelfths") {
			d := float64(k) / 12
			differences, sizes, sum = append(differences, d), append(sizes, math.Abs(d)), sum+d
		}
		want := 0.0
		for _, s := range signedSums(sizes) {
			if math.Abs(s) > math.Abs(sum)-1e-9 {
				want += math.Ldexp(1, -len(sizes))
			}
		}
		if p, _ := New(1).SignFlip(differences); math.Abs(p-want) > 1e-9 || math.Abs(enumerate(sizes, math.Abs(sum)-1e-9)-want) > 1e-9 {
			t.Fatalf("p = %v, want %v", p, want)
		}
	})
}

func TestTailsAreOrderStatistics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, spread := range []float64{0.01, 1, 50} {
		var draws [Draws]float32
		for i := range draws {
			draws[i] = float32(spread * (random.ExpFloat64() - 1))
		}
		want := slices.Sorted(slices.Values(draws[:]))
		if low, high := tails(&draws, 1000); low != want[248] || high != want[Draws-1-248] {
			t.Errorf("spread %v: %v to %v, want %v to %v", spread, low, high, want[248], want[Draws-1-248])
		}
	}
}
