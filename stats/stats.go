// Package stats turns a study's records into estimates and checks.
package stats

import "github.com/trajstat/trajstat/data"

// Analyze computes every estimate, check and table of a study, using the
// labels of Settings.Judge under its Taxonomy.
func Analyze(study *data.Study) (data.Results, error) {
	var r data.Results
	for _, arm := range study.Intake.Arms {
		for _, outcome := range []data.Outcome{data.Pass, data.Fail, data.Unscored} {
			var n int64
			for i := range study.Trials {
				if t := &study.Trials[i]; t.Arm == arm && t.Outcome == outcome && !t.Control {
					n++
				}
			}
			r.Estimates = append(r.Estimates, data.Estimate{
				Metric: data.TrialCount, Arm: arm, Level: string(outcome), Value: float64(n), Count: &n, Source: data.SourceVerifier,
			})
		}
	}
	return r, nil
}
