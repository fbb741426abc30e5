package taxonomy

import (
	"slices"

	"github.com/trajstat/trajstat/data"
)

// A Side is one trial of a contrast with the modes that a judge gave it.
type Side struct {
	Trial *data.Trial
	Modes []string
}

// Compare derives the part of a contrast that follows from outcomes and modes.
// The judge adds its name, the group, the mechanism and what changed.
func Compare(t *data.Taxonomy, treated, baseline Side) data.Contrast {
	c := data.Contrast{
		Taxonomy: t.ID(),
		Arm:      treated.Trial.Arm, TrialID: treated.Trial.ID,
		Baseline: baseline.Trial.Arm, BaselineTrialID: baseline.Trial.ID,
	}
	if !treated.Trial.Scored() || !baseline.Trial.Scored() {
		c.NetEffect = data.EffectNotComparable
		return c
	}
	after, afterKnown := failureModes(t, treated)
	before, beforeKnown := failureModes(t, baseline)
	// An unknown mode may be the very one that the other side has.
	if afterKnown {
		c.Fixed = without(before, after)
	}
	if beforeKnown {
		c.Introduced = without(after, before)
	}
	switch was, is := baseline.Trial.Outcome, treated.Trial.Outcome; {
	case was == data.Fail && is == data.Pass:
		c.NetEffect = data.EffectFixed
	case was == data.Pass && is == data.Fail:
		c.NetEffect = data.EffectRegressed
	case is == data.Fail && len(c.Fixed)+len(c.Introduced) > 0:
		c.NetEffect = data.EffectMixed
	default:
		c.NetEffect = data.EffectUnchanged
	}
	return c
}

// failureModes returns a side's modes other than ways to succeed, and whether
// that list can be taken as complete.
func failureModes(t *data.Taxonomy, s Side) (modes []string, known bool) {
	for _, id := range s.Modes {
		if m, ok := t.Mode(id); ok && m.Outcome != data.Pass {
			modes = append(modes, id)
		}
	}
	return modes, len(modes) > 0 || s.Trial.Outcome == data.Pass
}

func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(id string) bool { return slices.Contains(drop, id) })
}
