// Package rules is the embedded judge. It names a mode where the record shows
// one, cites what shows it, and otherwise answers undetermined.
//
// rules.yaml holds the rules for failures, signs.yaml the wording that they
// look for, and the facts files what they ask beyond wording.
package rules

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
	"github.com/trajstat/trajstat/taxonomy"
)

// revision goes up with any change to the code, here or in the packages
// adherence and shellcall, that can change a label.
const revision = 1

var edition = sync.OnceValue(func() uint64 { return xxh3.HashSeed(slices.Concat(rulesFile, signsFile), revision) })

type judge struct{}

// New returns the rules judge.
func New() taxonomy.Judge { return judge{} }

func (judge) Name() string { return data.JudgeRules }

// A sitting is one run of the judge. Its labels are in the order of the trials,
// and its contrasts in the order of its pairs.
type sitting struct {
	taxonomy.Work
	taxonomy.Verdicts
	taxonomyID string
	pairs      []pair
	checker    adherence.Checker
	// pending marks the trials to read, and guidance holds what treated ones took from theirs.
	pending  []bool
	guidance []*guidance
	// against lists, for each baseline trial, its pairs that need a mechanism.
	against map[int32][]int
}

// Judge labels every trial, and reads only those whose label or mechanism is out of date.
func (judge) Judge(ctx context.Context, work taxonomy.Work) (taxonomy.Verdicts, error) {
	if !slices.ContainsFunc(theBook().rules, func(r rule) bool { _, ok := work.Taxonomy.Mode(r.Mode); return ok }) {
		return taxonomy.Verdicts{}, data.BadSetting("the rules judge knows no mode of the taxonomy %s: name a model with --judge", work.Taxonomy.Name)
	}
	n := len(work.Trials)
	s := &sitting{Work: work, taxonomyID: work.Taxonomy.ID(), pairs: pairs(work), pending: make([]bool, n), guidance: make([]*guidance, n), against: map[int32][]int{}}
	s.Labels, s.Contrasts = make([]data.Label, n), make([]data.Contrast, len(s.pairs))
	s.reuseLabels()
	s.reuseMechanisms()
	// Baselines come second, when it is known what to look for in them.
	for _, baselines := range []bool{false, true} {
		if err := s.read(ctx, baselines); err != nil {
			return taxonomy.Verdicts{}, fmt.Errorf("judge by rules: %w", err)
		}
	}
	s.compare()
	return s.Verdicts, nil
}

// basis fingerprints all that a label depends on. A trial with nothing to read
// has none, as judging it again costs less than storing one.
func basis(t *data.Trial) string {
	if t.Digest == "" {
		return ""
	}
	offered := int32(-1)
	if t.SkillsOffered != nil {
		offered = *t.SkillsOffered
	}
	facts := fmt.Appendf(nil, "%q %q %q %q %t %t %d %q %q", t.Digest, t.Arm, t.Outcome, t.Exception, t.CutOff, t.Unanswered, offered, t.SkillsLoaded, t.SkillsFailed)
	return strconv.FormatUint(xxh3.HashSeed(facts, edition()), 36)
}

func (s *sitting) reuseLabels() {
	previous := map[string]*data.Label{}
	for i := range s.Previous.Labels {
		if l := &s.Previous.Labels[i]; l.Basis != "" {
			previous[l.TrialID] = l
		}
	}
	for i := range s.Trials {
		if l := previous[s.Trials[i].ID]; l != nil && l.Basis == basis(&s.Trials[i]) {
			s.Labels[i] = *l
		} else {
			s.pending[i] = true
		}
	}
}

// reuseMechanisms keeps the mechanism of each pair whose trials are unchanged,
// and has both trials of every other pair read.
func (s *sitting) reuseMechanisms() {
	previous := map[[2]string]*data.Contrast{}
	if slices.Contains(s.pending, false) {
		for i := range s.Previous.Contrasts {
			c := &s.Previous.Contrasts[i]
			previous[[2]string{c.TrialID, c.BaselineTrialID}] = c
		}
	}
	changed := slices.Clone(s.pending)
	for at, p := range s.pairs {
		c := previous[[2]string{s.Trials[p.treated].ID, s.Trials[p.baseline].ID}]
		switch {
		case !p.guided:
		case c != nil && c.MechanismReason != "" && !changed[p.treated] && !changed[p.baseline]:
			s.Contrasts[at].Mechanism, s.Contrasts[at].MechanismReason = c.Mechanism, c.MechanismReason
		default:
			s.pending[p.treated], s.pending[p.baseline] = true, true
			s.against[p.baseline] = append(s.against[p.baseline], at)
		}
	}
}

// read judges the pending trials of the baseline, or those of the other arms.
func (s *sitting) read(ctx context.Context, baselines bool) error {
	var stored []data.Trial
	var places []int
	alike := map[bare]int{}
	var blank data.Transcript
	for i := range s.Trials {
		t := &s.Trials[i]
		switch {
		case !s.pending[i] || (slices.Index(s.Arms, t.Arm) == 0) != baselines:
		case t.Digest != "" || t.Steps > 0:
			stored, places = append(stored, *t), append(places, i)
		default:
			blank.Trial = *t
			if first, seen := alike[bareOf(t)]; seen {
				s.Labels[i], s.guidance[i] = s.Labels[first], s.guidance[first]
				s.Labels[i].TrialID = t.ID
			} else {
				alike[bareOf(t)] = i
				s.label(i, &blank)
			}
			s.explain(i, &blank)
		}
	}
	if len(stored) == 0 {
		return ctx.Err()
	}
	return s.Transcripts.Each(ctx, stored, func(i int, t *data.Transcript) error {
		s.label(places[i], t)
		s.explain(places[i], t)
		return nil
	})
}

// bare is all that counts of a trial with no transcript. A large table has few distinct ones.
type bare struct {
	arm, exception                            string
	outcome                                   data.Outcome
	cutOff, unanswered, loaded, told, offered bool
}

func bareOf(t *data.Trial) bare {
	told := t.SkillsOffered != nil
	return bare{t.Arm, t.Exception, t.Outcome, t.CutOff, t.Unanswered, len(t.SkillsLoaded) > 0, told, told && *t.SkillsOffered > 0}
}

func (s *sitting) label(i int, t *data.Transcript) {
	r := &record{Transcript: t, book: theBook()}
	r.uses = slices.DeleteFunc(s.checker.Skills(t), func(u adherence.Use) bool {
		return slices.ContainsFunc(t.SkillEvents, func(e data.SkillEvent) bool { return e.Skill == u.Skill && e.Builtin })
	})
	var workflow *adherence.Use
	if u, given := s.checker.Workflow(t); given {
		workflow = &u
	}
	var l data.Label
	if t.Trial.Outcome == data.Pass {
		l = r.success(workflow)
	} else {
		l = r.failure()
	}
	if _, known := s.Taxonomy.Mode(l.Mode); !known && l.Mode != data.Undetermined {
		l = verdict(data.Undetermined, "", "The rules point to "+l.Mode+", which this taxonomy lacks.")
	}
	l.TrialID, l.Judge, l.JudgeKind, l.Taxonomy, l.Basis = s.Trials[i].ID, data.JudgeRules, data.KindRules, s.taxonomyID, basis(&s.Trials[i])
	s.Labels[i], s.guidance[i] = l, r.guidance(workflow)
}

// explain finds the mechanisms of the pairs in which a trial is the baseline.
func (s *sitting) explain(i int, baseline *data.Transcript) {
	for _, at := range s.against[int32(i)] {
		treated, c := s.pairs[at].treated, &s.Contrasts[at]
		if g := s.guidance[treated]; g != nil {
			c.Mechanism, c.MechanismReason = g.mechanism(&s.Trials[treated], s.Labels[treated].Mode, baseline)
		}
		if c.Mechanism != "" && !slices.ContainsFunc(s.Taxonomy.Mechanisms, func(m data.Term) bool { return m.ID == c.Mechanism }) {
			c.Mechanism = data.Undetermined
		}
	}
}

func (s *sitting) compare() {
	said := phrases{}
	for at, p := range s.pairs {
		after, before := s.Labels[p.treated].Mode, s.Labels[p.baseline].Mode
		c := taxonomy.Compare(s.Taxonomy, taxonomy.Side{Trial: &s.Trials[p.treated], Modes: []string{after}}, taxonomy.Side{Trial: &s.Trials[p.baseline], Modes: []string{before}})
		c.GroupID, c.Judge, c.WhatChanged = p.group.ID, data.JudgeRules, said.whatChanged(s.Taxonomy, c.NetEffect, after, before)
		c.Mechanism, c.MechanismReason = s.Contrasts[at].Mechanism, s.Contrasts[at].MechanismReason
		s.Contrasts[at] = c
	}
}
