package pipeline

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// withoutStale returns the study without the verdicts that later changes to it
// have overtaken. They stay stored, and count again if the change is undone.
func withoutStale(study *data.Study) *data.Study {
	return withTurnedContrasts(withoutStaleLabels(study))
}

// isStale reports whether a model saw another transcript or outcome, or a
// sheet named a mode that the outcome no longer fits.
func isStale(study *data.Study, l *data.Label) bool {
	if l.JudgeKind == data.KindRules || l.Judge == data.JudgeImported {
		return false
	}
	t := study.Trial(l.TrialID)
	if t == nil {
		return false
	}
	if l.JudgeKind == data.KindModel {
		return model.Stale(l, t)
	}
	mode, _ := study.Taxonomy.Mode(l.Mode)
	return l.Taxonomy == study.Taxonomy.ID() && !mode.Fits(t.Outcome)
}

func withoutStaleLabels(study *data.Study) *data.Study {
	type verdict struct{ judge, taxonomy, trial string }
	stale := map[verdict]bool{}
	for i := range study.Labels {
		if l := &study.Labels[i]; isStale(study, l) {
			stale[verdict{l.Judge, l.Taxonomy, l.TrialID}] = true
		}
	}
	if len(stale) == 0 {
		return study
	}
	fresh := *study
	fresh.Labels = slices.DeleteFunc(slices.Clone(study.Labels), func(l data.Label) bool { return stale[verdict{l.Judge, l.Taxonomy, l.TrialID}] })
	fresh.Contrasts = slices.DeleteFunc(slices.Clone(study.Contrasts), func(c data.Contrast) bool {
		return stale[verdict{c.Judge, c.Taxonomy, c.TrialID}] || stale[verdict{c.Judge, c.Taxonomy, c.BaselineTrialID}]
	})
	return &fresh
}

// withTurnedContrasts turns the contrasts of each group that was judged under another baseline.
// Imported ones stand as they were stated.
func withTurnedContrasts(study *data.Study) *data.Study {
	type hearing struct{ judge, taxonomy, group string }
	turned := map[hearing]bool{}
	for i := range study.Contrasts {
		if c := &study.Contrasts[i]; c.Judge != data.JudgeImported && isBackwards(c, study.Intake.Arms) {
			turned[hearing{c.Judge, c.Taxonomy, c.GroupID}] = true
		}
	}
	if len(turned) == 0 {
		return study
	}
	fresh := *study
	fresh.Contrasts = slices.Clone(study.Contrasts)
	for i := range fresh.Contrasts {
		if c := &fresh.Contrasts[i]; turned[hearing{c.Judge, c.Taxonomy, c.GroupID}] {
			turn(c, study.Intake.Arms)
		}
	}
	return &fresh
}

func isBackwards(c *data.Contrast, arms []string) bool {
	at := slices.Index(arms, c.Arm)
	return at >= 0 && at < slices.Index(arms, c.Baseline)
}

// reverseEffect is the net effect seen from the other arm.
var reverseEffect = map[data.NetEffect]data.NetEffect{data.EffectFixed: data.EffectRegressed, data.EffectRegressed: data.EffectFixed}

// turn makes a contrast follow a new order of arms. Its mechanism was judged
// against the old baseline, and goes.
func turn(c *data.Contrast, arms []string) {
	c.Mechanism, c.MechanismReason = "", ""
	if isBackwards(c, arms) {
		c.Arm, c.Baseline, c.TrialID, c.BaselineTrialID = c.Baseline, c.Arm, c.BaselineTrialID, c.TrialID
		c.Fixed, c.Introduced = c.Introduced, c.Fixed
		if effect, ok := reverseEffect[c.NetEffect]; ok {
			c.NetEffect = effect
		}
	}
}
