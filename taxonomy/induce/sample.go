package induce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// DefaultSample is how many trials are coded.
const DefaultSample = 240

// Sample draws up to n scored trials that have a transcript, as evenly as
// their numbers allow from each arm, outcome, benchmark and setting. Within
// such a stratum no task is drawn twice before all have been drawn once.
func Sample(trials []data.Trial, n int, seed uint64) []data.Trial {
	type stratum struct {
		arm, benchmark, setting, task string
		outcome                       data.Outcome
	}
	type draw struct {
		*data.Trial
		luck uint64
		turn int
	}
	var draws []draw
	for i := range trials {
		if t := &trials[i]; t.Scored() && t.Digest != "" {
			draws = append(draws, draw{Trial: t, luck: xxh3.HashStringSeed(t.ID, seed)})
		}
	}
	order := func() {
		slices.SortFunc(draws, func(a, b draw) int {
			return cmp.Or(a.turn-b.turn, cmp.Compare(a.luck, b.luck), strings.Compare(a.ID, b.ID))
		})
	}
	// Trials take turns within their task, and then within their stratum.
	for _, byTask := range []bool{true, false} {
		order()
		turns := map[stratum]int{}
		for i, d := range draws {
			s := stratum{arm: d.Arm, benchmark: d.Factor(data.FactorBenchmark), setting: d.Factor(data.FactorSetting), outcome: d.Outcome}
			if byTask {
				s.task = d.Task
			}
			draws[i].turn = turns[s]
			turns[s]++
		}
	}
	order()
	sample := make([]data.Trial, min(n, len(draws)))
	for i := range sample {
		sample[i] = *draws[i].Trial
	}
	return sample
}
