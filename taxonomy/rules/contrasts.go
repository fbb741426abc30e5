package rules

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

// A pair is two trials of a group, by their places among the work's trials.
type pair struct {
	group             *data.Group
	treated, baseline int32
	// guided says that the second is of the study's baseline, so that the pair has a mechanism.
	guided bool
}

// pairs sets each member of each group against those before it.
func pairs(work taxonomy.Work) (all []pair) {
	places := make(map[string]int32, len(work.Trials))
	for i := range work.Trials {
		places[work.Trials[i].ID] = int32(i)
	}
	var members []int32
	for g := range work.Groups {
		members = members[:0]
		for _, m := range work.Groups[g].Members {
			at, ok := places[m.TrialID]
			if !ok {
				continue
			}
			for _, before := range members {
				all = append(all, pair{&work.Groups[g], at, before, slices.Index(work.Arms, work.Trials[before].Arm) == 0})
			}
			members = append(members, at)
		}
	}
	return all
}

// phrases words what changed between two trials, and keeps each sentence once.
type phrases map[[3]string]string

func (p phrases) whatChanged(t *data.Taxonomy, effect data.NetEffect, treated, baseline string) string {
	key := [3]string{string(effect), treated, baseline}
	if p[key] == "" {
		after, before := t.Title(treated), t.Title(baseline)
		switch effect {
		case data.EffectFixed:
			p[key] = "A failure (" + before + ") became a pass."
		case data.EffectRegressed:
			p[key] = "A pass became a failure (" + after + ")."
		case data.EffectMixed:
			p[key] = "One failure (" + before + ") became another (" + after + ")."
		default:
			p[key] = "The outcome is the same."
		}
	}
	return p[key]
}
