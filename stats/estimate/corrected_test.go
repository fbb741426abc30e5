package estimate

import (
	"math/rand/v2"
	"testing"
)

func TestCorrectedSharesCoverWhenTrialsOfATaskAreAlike(t *testing.T) {
	const studies, tasks, attempts, share = 400, 30, 10, 0.4
	random, b, covered := rand.New(rand.NewPCG(1, 2)), New(1), 0
	flip := func(p float64) float64 {
		if random.Float64() < p {
			return 1
		}
		return 0
	}
	for range studies {
		var units []Marked
		for task := range tasks {
			truth := flip(share)
			for range attempts {
				units = append(units, Marked{Truth: truth, Judged: flip(0.05 + 0.85*truth), Cluster: task})
			}
		}
		random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
		if in := b.Corrected(units[:100], units[100:]); in.Low <= share && share <= in.High {
			covered++
		}
	}
	if covered < studies*92/100 {
		t.Errorf("%d of %d intervals cover the share", covered, studies)
	}
}
