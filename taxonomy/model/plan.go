package model

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

// A hearing is one group put before the model. It follows from the study alone,
// never from earlier verdicts, so a rerun finds its replies in the cache.
type hearing struct {
	taxonomy *data.Taxonomy
	task     string
	runs     []*run
	// labelled are the runs that get their label here: a baseline that serves
	// several groups is shown in all of them, and labelled in the first.
	labelled []*run
	pairs    []pair
}

// A run is a trial within a hearing.
type run struct {
	*data.Trial
	// key names it in the prompt and the reply.
	key    string
	digest *digest.Digest
}

// A pair is two runs that the model is asked to compare.
type pair struct {
	treated, baseline *run
	// againstBaseline says that baseline is of the study's baseline arm.
	againstBaseline bool
}

// everyPairUpTo is the largest group in which the model compares all pairs. In
// larger ones it compares each run with the first.
const everyPairUpTo = 3

// plan lists the hearings in an order that mixes tasks, so that a job which is
// stopped early has not read only one end of the alphabet.
func plan(work taxonomy.Work, allAttempts bool) []*hearing {
	groups := slices.Concat(work.Groups, loners(work))
	if !allAttempts {
		groups = slices.DeleteFunc(groups, func(g data.Group) bool { return g.Attempt > 0 })
	}
	slices.SortStableFunc(groups, func(a, b data.Group) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), cmp.Compare(xxh3.HashString(a.Task), xxh3.HashString(b.Task)))
	})
	hearings := make([]*hearing, len(groups))
	seen := map[string]bool{}
	for i, g := range groups {
		h := &hearing{taxonomy: work.Taxonomy, task: g.Task}
		for _, t := range members(work, g) {
			r := &run{Trial: t, key: "run" + strconv.Itoa(len(h.runs)+1)}
			for k, earlier := range h.runs {
				if k == 0 || len(g.Members) <= everyPairUpTo {
					h.pairs = append(h.pairs, pair{r, earlier, earlier.Arm == work.Arms[0]})
				}
			}
			if h.runs = append(h.runs, r); !seen[t.ID] {
				h.labelled, seen[t.ID] = append(h.labelled, r), true
			}
		}
		hearings[i] = h
	}
	return hearings
}

// members are those of a group's trials that are to be labelled.
func members(work taxonomy.Work, g data.Group) []*data.Trial {
	var trials []*data.Trial
	for _, m := range g.Members {
		if t := data.FindTrial(work.Trials, m.TrialID); t != nil {
			trials = append(trials, t)
		}
	}
	return trials
}

// loners makes a group of each trial that is in none. It counts as a later
// attempt if its task, arm and factors have been seen.
func loners(work taxonomy.Work) []data.Group {
	type kind struct {
		task, arm, agent, model string
		factors                 data.Slice
	}
	kindOf := func(t *data.Trial) kind {
		return kind{cmp.Or(t.Task, t.ID), t.Arm, t.Agent, t.Model, t.Factors.With(data.FactorJob, "").With(data.FactorInput, "").Slice()}
	}
	grouped, attempts := map[string]bool{}, map[kind]int32{}
	for _, g := range work.Groups {
		for _, t := range members(work, g) {
			grouped[t.ID], attempts[kindOf(t)] = true, 1
		}
	}
	var groups []data.Group
	for i := range work.Trials {
		if t := &work.Trials[i]; !grouped[t.ID] {
			k := kindOf(t)
			groups = append(groups, data.Group{Task: t.Task, Attempt: attempts[k], Members: []data.Member{{Arm: t.Arm, TrialID: t.ID}}})
			attempts[k]++
		}
	}
	return groups
}

// narrow leaves out what the digests show that the model could not answer.
func (h *hearing) narrow() {
	h.labelled = slices.DeleteFunc(h.labelled, func(r *run) bool { return h.unanswerable(r) != "" })
	h.pairs = slices.DeleteFunc(h.pairs, func(p pair) bool { return p.treated.digest.Empty() || p.baseline.digest.Empty() })
}

// unanswerable says why a run can have no mode, if that is plain without asking.
func (h *hearing) unanswerable(r *run) string {
	switch {
	case r.digest.Empty():
		return "The trial has no transcript."
	case len(h.modesFor(r)) == 0:
		return "The taxonomy has no mode that fits the trial's outcome and guidance."
	}
	return ""
}

// modesFor lists the modes that fit a run's outcome and the guidance it had.
func (h *hearing) modesFor(r *run) []string {
	var ids []string
	for _, m := range h.taxonomy.Modes {
		if m.Fits(r.Outcome) && (m.Needs == "" || r.had(m.Needs)) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// had reports whether the run had a kind of guidance. The arm stands in for
// the record only where that cannot show it.
func (r *run) had(guidance string) bool {
	if guidance == data.ArmWorkflow {
		return r.digest.Workflow || r.Arm == data.ArmWorkflow
	}
	return r.digest.Skill || (r.SkillsOffered == nil && (r.Arm == data.ArmSkill || r.Arm == data.ArmNoHint))
}

// guidedArms give guidance whether or not the record shows any.
var guidedArms = []string{data.ArmSkill, data.ArmNoHint, data.ArmWorkflow, data.ArmShortPlan, data.ArmTestFirst}

// asksMechanism reports whether there is guidance whose effect could be named.
func (h *hearing) asksMechanism(p pair) bool {
	guided := p.treated.digest.Skill || p.treated.digest.Workflow || slices.Contains(guidedArms, p.treated.Arm)
	return p.againstBaseline && guided && len(h.taxonomy.Mechanisms) > 0
}
