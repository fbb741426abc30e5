package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/internal/textio"
)

// misfires lists what went wrong with skills, from the offer to the outcome.
func (a *Audit) misfires() (all []incident) {
	for i := range a.runs {
		r := &a.runs[i]
		all = append(all, r.undelivered()...)
		all = append(all, r.unchosen()...)
		all = append(all, r.unfollowed()...)
	}
	return a.reviewed(append(all, a.followedInVain()...))
}

// meant lists the skills that a run was meant to use, each by the names that it may have.
func (r *run) meant() [][]string {
	if r.use == nil {
		return r.Assigned
	}
	names := make([][]string, len(r.use.Gold))
	for i, gold := range r.use.Gold {
		names[i] = []string{gold}
	}
	return names
}

// used reports whether a skill was loaded, or failed to load, under one of some names.
func (r *run) used(names []string) bool {
	return r.use != nil && slices.Contains(r.use.Chosen, names[0]) || slices.ContainsFunc(slices.Concat(r.SkillsLoaded, r.SkillsFailed), func(skill string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return nameKey(name) == nameKey(skill) })
	})
}

// undelivered finds the skills that did not reach the agent whole.
func (r *run) undelivered() (found []incident) {
	for _, f := range r.Failures {
		cause, _ := explainLoad(f.Cause)
		found = append(found, incident{kind: loadFailed, skill: f.Skill, detail: cause, run: r, quote: data.Quote{Step: f.Step, Text: f.Cause}, minor: f.Recovered})
	}
	for _, o := range r.offers {
		if o.Description != nil && *o.Description == "" && !o.Builtin {
			found = append(found, incident{kind: noDescription, skill: o.Skill, run: r, quote: data.Quote{Step: r.ListingStep, Text: o.Skill}, minor: r.firstLoad(o.Skill) != nil})
		}
	}
	if r.SkillsOffered == nil {
		return found
	}
	meant := r.meant()
	for _, names := range meant {
		if r.offer(names...) == nil && !r.used(names) && !r.mayBeRenamed() {
			found = append(found, incident{kind: neverOffered, skill: names[0], run: r, quote: data.Quote{Step: r.ListingStep}})
		}
	}
	if len(meant)+len(r.Failures)+len(r.Loads) == 0 && *r.SkillsOffered == 0 && data.HasSkills(r.Arm) {
		found = append(found, incident{kind: neverOffered, detail: "the arm " + r.Arm, run: r, quote: data.Quote{Step: r.ListingStep}})
	}
	return found
}

// mayBeRenamed reports whether a gold skill could be on offer under a name that
// the study does not know it by: only a stated pool can tell.
func (r *run) mayBeRenamed() bool {
	if r.use == nil || len(r.use.Pool) == 0 {
		return false
	}
	listed := func(name string) bool { return r.offer(name) != nil }
	return slices.ContainsFunc(r.offers, func(o scan.Offer) bool {
		return !o.Builtin && !slices.ContainsFunc(r.use.Pool, func(name string) bool { return nameKey(name) == nameKey(o.Skill) })
	}) && !slices.ContainsFunc(r.use.Gold, listed)
}

// unchosen finds the skills that fitted and were not loaded. Gold skills
// decide where they are known, and else the words of the request.
func (r *run) unchosen() (found []incident) {
	add := func(skill, instead, why string, quote data.Quote) {
		in := incident{kind: passedOver, skill: skill, other: instead, detail: why, run: r, quote: quote}
		if instead != "" {
			in.kind = similarChosen
		}
		found = append(found, in)
	}
	if r.use == nil {
		for _, fit := range r.Fits {
			add(fit.Skill, fit.Instead, fmt.Sprintf("the request fits its description (%q)", fit.Because), fit.Request)
		}
		return found
	}
	wrong := slices.DeleteFunc(slices.Clone(r.use.Chosen), func(name string) bool { return slices.Contains(r.use.Gold, name) })
	for _, gold := range r.use.Gold {
		o := r.offer(gold)
		if o == nil || r.used([]string{gold}) || o.Description != nil && *o.Description == "" {
			continue
		}
		instead, quote := cmp.Or(wrong...), r.Request
		if l := r.firstLoad(instead); l != nil {
			quote = data.Quote{Step: l.Step, Text: instead}
		}
		add(o.Skill, instead, "it is the task's gold skill", quote)
	}
	return found
}

// unfollowed finds the loaded skills whose steps were skipped or failed.
func (r *run) unfollowed() (found []incident) {
	for i := range r.Loads {
		l := &r.Loads[i]
		// Leaving a skill that was loaded by mistake is no fault of it.
		if mistaken := r.use != nil && slices.Contains(r.use.Chosen, l.Skill) && !slices.Contains(r.use.Gold, l.Skill); mistaken || l.Builtin || l != r.firstLoad(l.Skill) {
			continue
		}
		for _, lapse := range l.Skipped {
			found = append(found, incident{kind: notFollowed, skill: l.Skill, detail: lapse.Name, run: r, quote: lapse.Quote, minor: r.Outcome == data.Pass})
		}
		if l.Following == scan.Ignored && len(l.Skipped) == 0 {
			found = append(found, incident{kind: notFollowed, skill: l.Skill, run: r, quote: data.Quote{Step: l.Step, Text: l.Skill}, minor: r.Outcome == data.Pass})
		}
		for _, lapse := range l.Broken {
			found = append(found, incident{kind: commandFailed, skill: l.Skill, detail: lapse.Name, run: r, quote: lapse.Quote, minor: lapse.Recovered})
		}
	}
	return found
}

// beyondSkills are the modes for which a skill cannot be blamed.
var beyondSkills = []string{"environment_infrastructure_failure", "capability_or_safety_limit"}

// followedInVain finds the versions of skills under which most runs that followed them failed.
func (a *Audit) followedInVain() (found []incident) {
	labels := a.labelsOf(a.Study.Settings.Judge, a.Study.Taxonomy.ID())
	scored, failed := map[[2]string]int{}, map[[2]string]int{}
	var versions [][2]string
	for i := range a.runs {
		r := &a.runs[i]
		var label data.Label
		if said := labels[r.ID]; len(said) > 0 {
			label = *said[0]
		}
		for _, l := range r.Loads {
			broken := slices.ContainsFunc(l.Broken, func(lapse scan.Lapse) bool { return !lapse.Recovered })
			if l.Following != scan.Followed || l.Builtin || broken || l.Step != r.firstLoad(l.Skill).Step || !r.Scored() || slices.Contains(beyondSkills, label.Mode) {
				continue
			}
			version := [2]string{l.Skill, l.Version}
			if scored[version]++; r.Outcome == data.Fail {
				in := incident{kind: followedAndFailed, skill: l.Skill, run: r, quote: data.Quote{Step: l.Step, Text: l.Skill}}
				if len(label.Evidence) > 0 {
					in.quote = label.Evidence[0]
				}
				failed[version]++
				found, versions = append(found, in), append(versions, version)
			}
		}
	}
	kept := found[:0]
	for i, v := range versions {
		if 3*failed[v] >= 2*scored[v] {
			found[i].detail = fmt.Sprintf("%d of %s that followed its text %s failed", failed[v], textio.Count(scored[v], "scored run"), v[1])
			kept = append(kept, found[i])
		}
	}
	return kept
}

// labelsOf lists one judge's labels by their trial.
func (a *Audit) labelsOf(judge, taxonomy string) map[string][]*data.Label {
	labels := map[string][]*data.Label{}
	for i := range a.Study.Labels {
		if l := &a.Study.Labels[i]; l.Judge == judge && l.Taxonomy == taxonomy {
			labels[l.TrialID] = append(labels[l.TrialID], l)
		}
	}
	return labels
}
