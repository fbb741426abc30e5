// Package audit says why skills misfire, and what skills and subagents cost in
// context. All that it finds is observed, not tested: it needs no baseline and
// no verifier, and uses them where a study has them.
package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/internal/skillfile"
	"github.com/trajstat/trajstat/internal/tabular"
)

// Input is what an audit works from.
type Input struct {
	// Study has its selections from real runs already scored.
	Study       *data.Study
	Transcripts data.Transcripts
	// Library holds the team's skills, if known.
	Library []skillfile.Skill
	// Cache is a file in which facts are kept between audits, or empty. They
	// are dropped when Edition changes.
	Cache, Edition string
}

// An Audit is the facts of a study's transcripts.
type Audit struct {
	Input
	runs      []run
	incidents []incident
}

// A run is a trial that has a transcript.
type run struct {
	*data.Trial
	*scan.Facts
	offers []scan.Offer
	// use has the gold skills, if they are known.
	use *data.Selection
}

// Applies reports whether a study's trials had to do with skills, or have
// transcripts and no outcome, so that an audit is all there is to say.
func Applies(trials []data.Trial) bool {
	scored, logged := false, false
	for i := range trials {
		t := &trials[i]
		if t.Steps > 0 && (len(t.SkillsLoaded)+len(t.SkillsFailed) > 0 || t.SkillsOffered != nil && (*t.SkillsOffered > 0 || data.HasSkills(t.Arm))) {
			return true
		}
		scored, logged = scored || t.Scored() || t.Exception != "", logged || t.Steps > 0
	}
	return logged && !scored
}

// New reads the transcripts that have changed since the last audit.
func New(ctx context.Context, in Input) (*Audit, error) {
	a := &Audit{Input: in}
	uses := map[string]*data.Selection{}
	for i, s := range in.Study.Selections {
		if s.Measure == data.MeasureUse && s.TrialID != "" {
			uses[s.TrialID] = &in.Study.Selections[i]
		}
	}
	for i := range in.Study.Trials {
		if t := &in.Study.Trials[i]; t.Steps > 0 && !t.Control {
			a.runs = append(a.runs, run{Trial: t, use: uses[t.ID]})
		}
	}
	if err := a.scan(ctx); err != nil {
		return nil, fmt.Errorf("audit: %w", err)
	}
	a.incidents = slices.Concat(a.misfires(), a.waste(), a.delegation(), a.library())
	return a, nil
}

// Results returns the findings, estimates, checks and tables.
func (a *Audit) Results(ctx context.Context) (data.Results, error) {
	curves, err := a.curves(ctx)
	results := a.measure()
	results.Estimates = append(results.Estimates, curves...)
	results.Findings = findings(a.incidents)
	results.Tables = a.tables(results.Findings, results.Estimates)
	return results, err
}

// Of narrows the findings to one skill. It fails if nothing knows of the skill.
func (a *Audit) Of(name string) (skill string, _ []data.Finding, _ error) {
	var names []string
	for _, row := range a.skillRows() {
		names = append(names, row.skill)
	}
	names = slices.Compact(names)
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(known string) bool { return nameKey(known) == nameKey(name) })
	}
	if at < 0 {
		return "", nil, data.BadSetting("--skill %s: no log and no library has that skill; they have %s", name, listed(names, 12))
	}
	skill = names[at]
	return skill, findings(slices.DeleteFunc(slices.Clone(a.incidents), func(i incident) bool {
		return i.skill != skill && i.other != skill && (i.run != nil || nameKey(i.skill) != nameKey(skill))
	})), nil
}

// nameKey is the same for a skill's folder, its name, and that name under a plugin.
func nameKey(skill string) string { return tabular.Key(skill[strings.LastIndexByte(skill, ':')+1:]) }

// offer finds the offer of a skill that goes by one of some names.
func (r *run) offer(names ...string) *scan.Offer {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, func(a, b string) bool { return nameKey(a) == nameKey(b) }} {
		for i := range r.offers {
			if slices.ContainsFunc(names, func(name string) bool { return name != "" && same(r.offers[i].Skill, name) }) {
				return &r.offers[i]
			}
		}
	}
	return nil
}

// firstLoad returns the first load of a skill, or nil.
func (r *run) firstLoad(skill string) *scan.Load {
	if i := slices.IndexFunc(r.Loads, func(l scan.Load) bool { return l.Skill == skill }); i >= 0 {
		return &r.Loads[i]
	}
	return nil
}
