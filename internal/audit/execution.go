package audit

import (
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// execution compares running skills in subagents with running them inline
// (arXiv:2609.09233), where a study has both arms.
func (a *Audit) execution(study *measure.Study) (results data.Results) {
	inline, forked := slices.Index(study.Arms, data.ArmInline), slices.Index(study.Arms, data.ArmSubagent)
	if inline < 0 || forked < 0 {
		return results
	}
	pairs := slices.DeleteFunc(slices.Clone(study.Pairs), func(p design.Pair) bool {
		return min(p.Arm, p.Baseline) != min(inline, forked) || max(p.Arm, p.Baseline) != max(inline, forked)
	})
	runs := a.byTrial()
	quantity := func(of func(*run) float64) measure.Quantity {
		return measure.Quantity{Source: data.SourceLogs, Range: estimate.Amount, Of: study.Column(func(t *data.Trial) float64 {
			if r := runs[t]; r != nil && (t.Arm == data.ArmInline || t.Arm == data.ArmSubagent) && (t.Scored() || t.Exception == "") {
				return of(r)
			}
			return measure.Unknown
		})}
	}
	peak := quantity(func(r *run) float64 { return measure.Number(r.PeakContext) })
	tokens := quantity(func(r *run) float64 { return measure.Number(r.Usage.Tokens()) })
	calls := quantity(func(r *run) float64 { return float64(len(r.Loads)) })
	passed := quantity(func(r *run) float64 {
		return []float64{measure.Unknown, measure.Bool(r.Outcome == data.Pass)}[count(r.Scored())]
	})
	tokens.Diff, calls.Metric, passed.Range = data.TokenRatio, data.SkillCalls, estimate.Share
	parts := []*measure.Part{study.All()}
	for _, factor := range []string{data.FactorDistractors, data.FactorModel, data.FactorLibrary, data.FactorContract} {
		if study.Varies(factor) {
			parts = append(parts, study.By(factor)...)
		}
	}
	for _, part := range parts {
		part = part.With(pairs)
		results.Estimates = slices.Concat(results.Estimates, part.Ratios(tokens), part.Means(calls))
		for _, p := range part.ByTask().Paired(peak) {
			lower := part.ByTask().ShareWhere(p, data.PeakLowerShare, func(difference float64) bool { return difference < 0 })
			results.Estimates = append(results.Estimates, lower)
		}
	}
	for _, diff := range parts[0].With(pairs).Diffs(passed) {
		if *diff.P < 0.05 {
			results.Checks = append(results.Checks, data.Check{
				ID: "peaks_of_unequal_runs", Mend: "Read peak_lower_share and token_ratio beside success, not alone.",
				Message: fmt.Sprintf("%s and %s differ in success by %+.1f points, so their contexts are not those of the same work: a run that fails may stop early or go on longer.", diff.Arm, diff.Baseline, 100*diff.Value),
			})
		}
	}
	results.Checks = append(results.Checks, a.executionDiffers()...)
	return results
}

// executionDiffers finds the runs whose log shows the other way of running skills than their arm says.
func (a *Audit) executionDiffers() []data.Check {
	var trials []string
	for _, r := range a.runs {
		if logged := r.Factor(data.FactorExecution); (r.Arm == data.ArmInline || r.Arm == data.ArmSubagent) && len(r.Loads) > 0 && logged != "" && logged != r.Arm {
			trials = append(trials, r.ID)
		}
	}
	if len(trials) == 0 {
		return nil
	}
	return []data.Check{{
		ID: "execution_differs", Serious: 10*len(trials) > len(a.runs), Trials: trials[:min(len(trials), cited)],
		Message: fmt.Sprintf("In %s, the log shows skills running otherwise than the arm says.", textio.Count(len(trials), "trial")),
		Mend:    "Check that this agent version honours context: fork, or take the arms from the logs with --arm-by execution.",
	}}
}
