package published

import (
	"math"
	"testing"

	"github.com/trajstat/trajstat/data"
)

func TestEveryNumberAppearsOnceWithItsSource(t *testing.T) {
	seen := map[data.Estimate]bool{}
	for _, e := range Estimates() {
		key := data.Estimate{Metric: e.Metric, Arm: e.Arm, Baseline: e.Baseline, Level: e.Level, Slice: e.Slice}
		if seen[key] || e.Source == "" || e.Method == "" {
			t.Errorf("repeated or without a source: %+v", e)
		}
		seen[key] = true
		if e.Count != nil && math.Abs(float64(*e.Count)/float64(*e.Denominator)-e.Value) > 1e-6 {
			t.Errorf("not its count over its denominator: %+v", e)
		}
	}
}

func TestModesOfAnArmCoverItsTriples(t *testing.T) {
	totals := map[string]int64{}
	for _, e := range Recomputable() {
		if e.Metric == data.ModeShare {
			totals[e.Arm] += *e.Count
		}
	}
	for _, arm := range []string{data.ArmRaw, data.ArmWorkflow, data.ArmSkill} {
		if totals[arm] != 528 {
			t.Errorf("%s has %d labels, want 528", arm, totals[arm])
		}
	}
}
