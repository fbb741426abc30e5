// Package rules is the embedded judge.
package rules

import (
	"context"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

type judge struct{}

// New returns the rules judge.
func New() taxonomy.Judge { return judge{} }

func (judge) Name() string { return data.JudgeRules }

func (judge) Judge(_ context.Context, work taxonomy.Work) (taxonomy.Verdicts, error) {
	var v taxonomy.Verdicts
	for _, t := range work.Trials {
		label := data.Label{TrialID: t.ID, Judge: data.JudgeRules, JudgeKind: data.KindRules, Taxonomy: work.Taxonomy.ID(), Mode: data.Undetermined}
		if t.Outcome == data.Fail && t.CutOff {
			label.Mode = "timeout_budget_exhaustion"
		}
		v.Labels = append(v.Labels, label)
	}
	return v, nil
}
