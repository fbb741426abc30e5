package claims

import (
	"fmt"
	"math"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
)

// A Verdict is what a study makes of a claim.
type Verdict string

// The verdicts.
const (
	Holds Verdict = "holds"
	Fails Verdict = "fails"
	// Inconclusive is a bound that is not met but lies within the interval, or
	// a number that the study has no means to give.
	Inconclusive Verdict = "inconclusive"
	NotInStudy   Verdict = "not in this study"
)

// A Result is a claim with its verdict.
type Result struct {
	Claim
	Verdict Verdict `json:"verdict"`
	// Found is the study's number, from the row Estimate.
	Found    *float64       `json:"found,omitempty"`
	Estimate *data.Estimate `json:"estimate,omitempty"`
	// Reason explains a verdict that Found does not.
	Reason string `json:"reason,omitempty"`
}

// An Outcome is the result of every claim, in order.
type Outcome struct {
	AllHold   bool     `json:"all_hold"`
	Synthetic bool     `json:"synthetic"`
	Results   []Result `json:"claims"`
	// Basis says under which settings the estimates were made.
	Basis string `json:"basis"`
	// Warnings are the doubts about the study that could overturn a verdict.
	Warnings []string `json:"warnings,omitempty"`
}

// Check holds claims against the estimates of a study.
func Check(claims []Claim, study *data.Study, results data.Results) Outcome {
	s := study.Settings
	o := Outcome{AllHold: true, Synthetic: report.Synthetic(study),
		Basis: fmt.Sprintf("--cluster %s --seed %d --pass-at %v --judge %s", s.Cluster, s.Seed, s.PassAt, s.Judge)}
	for _, check := range results.Checks {
		if check.Serious {
			o.Warnings = append(o.Warnings, check.Message)
		}
	}
	t := newTable(results.Estimates, study)
	for _, c := range claims {
		result := Result{Claim: c}
		switch rows := t.find(c.Row); len(rows) {
		case 0:
			result.Verdict, result.Reason = NotInStudy, t.nearest(c.Row)
		case 1:
			result.decide(rows[0])
		default:
			result.Verdict, result.Reason = Inconclusive, fmt.Sprintf("%d rows of the study have this name", len(rows))
		}
		o.Results, o.AllHold = append(o.Results, result), o.AllHold && result.Verdict == Holds
	}
	return o
}

// rates are the metrics that lie between -1 and 1. A claim on another scale
// could otherwise hold whatever the study found.
var rates = []data.Metric{
	data.SuccessRate, data.SuccessDiff, data.PassAtK, data.PassPowK, data.TasksHelped, data.TasksHarmed, data.DetectableDiff,
	data.SuccessRateSensitivity, data.SuccessDiffSensitivity, data.ModeShare, data.ModeDiff, data.ModeFixed, data.ModeIntroduced,
	data.CategoryShare, data.CategoryDiff, data.MechanismShare, data.MechanismDiff, data.NetEffectShare, data.Agreement, data.Kappa,
	data.JudgeCoverage, data.ModePrecision, data.ModeRecall, data.ModeShareCorrected, data.Precision, data.Recall, data.F1,
	data.NothingChosen, data.ChancePrecision, data.ChanceRecall, data.SuccessByGold, data.SkillEffect, data.ContextShare, data.PeakLowerShare,
}

func (r *Result) decide(e *data.Estimate) {
	r.Estimate, r.Found = e, r.Field.of(e)
	onScale := r.Field == estimate || r.Field == low || r.Field == high
	bounded := onScale && r.Relation != equal && e.Low != nil && e.High != nil
	switch {
	case r.Found == nil:
		r.Verdict, r.Reason = Inconclusive, "the study gives no "+string(r.Field)+" for it"
	case onScale && slices.Contains(rates, e.Metric) && (math.Abs(r.Value) > 1 || r.Tolerance >= 1):
		r.Verdict, r.Reason = Fails, "rates are fractions; add % if that was meant"
	case r.meets(*r.Found):
		r.Verdict = Holds
	case bounded && (r.meets(*e.Low) || r.meets(*e.High)):
		r.Verdict, r.Reason = Inconclusive, fmt.Sprintf("the interval, %s to %s, allows either answer", write(*e.Low), write(*e.High))
	default:
		r.Verdict = Fails
	}
}

func (c *Claim) meets(x float64) bool {
	// Sums of fractions miss their exact value, and estimates.csv has ten digits.
	slack := 1e-9 * max(1, math.Abs(c.Value))
	if c.Field == pValue || c.Field == pHolm {
		slack = 1e-9 * math.Abs(c.Value)
	}
	switch over := x - c.Value; c.Relation {
	case above:
		return over > slack
	case atLeast:
		return over >= -slack
	case below:
		return over < -slack
	case atMost:
		return over <= slack
	default:
		return math.Abs(over) <= c.Tolerance+slack
	}
}
