package stats

import (
	"slices"

	"github.com/trajstat/trajstat/data"
)

// setAside reports whether a trial is a control run that counts as nothing
// else. In a study of control runs alone, those that broke count as lost.
func (a *analysis) setAside(t *data.Trial) bool {
	return t.Control && (t.Outcome != data.Unscored || len(a.trials.Rows) > 0)
}

// trialCounts counts each arm's distinct trials by outcome.
func (a *analysis) trialCounts() []data.Estimate {
	levels := []string{string(data.Pass), string(data.Fail), string(data.Unscored), data.LevelControl}
	arms, counts := slices.Clone(a.study.Intake.Arms), map[string][]int64{}
	for _, arm := range arms {
		counts[arm] = make([]int64, len(levels))
	}
	var synthetic int64
	for i := range a.study.Trials {
		t := &a.study.Trials[i]
		level := string(t.Outcome)
		if t.Synthetic {
			synthetic++
		}
		if a.setAside(t) {
			level = data.LevelControl
		}
		if counts[t.Arm] == nil { // an arm of control runs alone
			arms, counts[t.Arm] = append(arms, t.Arm), make([]int64, len(levels))
		}
		if at := slices.Index(levels, level); at >= 0 {
			counts[t.Arm][at]++
		}
	}
	var rows []data.Estimate
	for _, arm := range arms {
		for i, n := range counts[arm] {
			if n > 0 || levels[i] != data.LevelControl {
				rows = append(rows, data.Estimate{
					Metric: data.TrialCount, Arm: arm, Level: levels[i], Value: float64(n), Count: &n, Source: data.SourceVerifier,
				})
			}
		}
	}
	if synthetic > 0 {
		rows = append(rows, data.Estimate{Metric: data.TrialCount, Level: data.LevelSynthetic, Value: float64(synthetic), Count: &synthetic})
	}
	return rows
}
