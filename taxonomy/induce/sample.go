package induce

import (
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

// DefaultSample is how many trials are coded.
const DefaultSample = 240

// Sample draws up to n trials evenly from each arm, outcome, benchmark and setting.
func Sample(trials []data.Trial, n int, seed uint64) []data.Trial {
	return taxonomy.StratifiedSample(trials, n, seed, func(t *data.Trial) string {
		return strings.Join([]string{t.Arm, string(t.Outcome), t.Factor(data.FactorBenchmark), t.Factor(data.FactorSetting)}, "\n")
	})
}
