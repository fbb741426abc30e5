package model

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

// A book holds the judge's verdicts: those of earlier runs that still apply,
// and new ones. A verdict that applies is never replaced.
type book struct {
	judge       string
	work        taxonomy.Work
	labels      map[string][]data.Label
	comparisons map[pairID]comparison
	// absent are contrasts of trials that are not in the work, which may come back.
	absent []data.Contrast
}

type pairID struct{ treated, baseline string }

func (p pair) id() pairID { return pairID{p.treated.ID, p.baseline.ID} }

func newBook(judge string, work taxonomy.Work) *book {
	b := &book{judge: judge, work: work, labels: map[string][]data.Label{}, comparisons: map[pairID]comparison{}}
	stale := map[string]bool{}
	for _, l := range work.Previous.Labels {
		if t := data.FindTrial(work.Trials, l.TrialID); t != nil && Stale(&l, t) {
			stale[t.ID] = true
		} else {
			b.labels[l.TrialID] = append(b.labels[l.TrialID], l)
		}
	}
	for _, c := range work.Previous.Contrasts {
		switch said := (comparison{c.WhatChanged, c.MechanismReason, c.Mechanism}); {
		case stale[c.TrialID] || stale[c.BaselineTrialID]:
		case data.FindTrial(work.Trials, c.TrialID) == nil || data.FindTrial(work.Trials, c.BaselineTrialID) == nil:
			b.absent = append(b.absent, c)
		case said != comparison{}:
			b.comparisons[pairID{c.TrialID, c.BaselineTrialID}] = said
		}
	}
	return b
}

func (b *book) hasLabel(id string) bool {
	return len(b.labels[id]) > 0 && b.labels[id][0].Mode != data.Unlabelled
}

// settled reports whether the book has all that a hearing would give.
func (b *book) settled(h *hearing) bool {
	return !slices.ContainsFunc(h.labelled, func(r *run) bool { return !b.hasLabel(r.ID) }) &&
		!slices.ContainsFunc(h.pairs, func(p pair) bool { return b.comparisons[p.id()] == comparison{} })
}

// setAside labels the runs of a hearing that need no model.
func (b *book) setAside(h *hearing) {
	for _, r := range h.labelled {
		reason := h.unanswerable(r)
		if reason != "" && h.taxonomy.MultiLabel && !r.digest.Empty() {
			b.label(r, data.Label{Mode: data.NoMode, Explanation: reason})
		} else if reason != "" {
			b.label(r, data.Label{Mode: data.Undetermined, Explanation: reason})
		}
	}
}

// enter records an answer. Of a reply that was rejected it keeps the runs
// whose own evidence holds, and the comparisons among those.
func (b *book) enter(h *hearing, answer data.Answer) {
	reply := answer.Reply
	if reply == nil && answer.Failure == "" {
		return // not reached
	} else if reply == nil {
		reply = answer.Rejected
	}
	result := h.parse(reply)
	for _, r := range h.labelled {
		switch fault := result.faults[r.key]; {
		case fault == nil:
			b.label(r, result.labels[r.key]...)
		case reply == nil:
			b.label(r, data.Label{Mode: data.Unlabelled, Explanation: remark(answer.Failure)})
		default:
			b.label(r, data.Label{Mode: data.Unlabelled, Explanation: remark(fault.Error())})
		}
	}
	for _, p := range h.pairs {
		sound := result.faults[p.treated.key] == nil && result.faults[p.baseline.key] == nil
		if sound && b.comparisons[p.id()] == (comparison{}) {
			b.comparisons[p.id()] = result.comparisons[p.key()]
		}
	}
}

func (b *book) label(r *run, labels ...data.Label) {
	if b.hasLabel(r.ID) {
		return
	}
	for i := range labels {
		l := &labels[i]
		l.TrialID, l.Judge, l.JudgeKind, l.Taxonomy, l.Basis = r.ID, b.judge, data.KindModel, b.work.Taxonomy.ID(), Basis(r.Trial)
	}
	b.labels[r.ID] = labels
}

// verdicts lists the labels, and a contrast for each pair that the judge has
// seen both sides of. Net effects follow from outcomes and modes, not from the model's say.
func (b *book) verdicts() taxonomy.Verdicts {
	v := taxonomy.Verdicts{Contrasts: b.absent}
	for _, labels := range b.labels {
		v.Labels = append(v.Labels, labels...)
	}
	for _, g := range b.work.Groups {
		trials := slices.DeleteFunc(members(b.work, g), func(t *data.Trial) bool { return b.labels[t.ID] == nil })
		for i, treated := range trials {
			for _, baseline := range trials[:i] {
				c := taxonomy.Compare(b.work.Taxonomy, b.side(treated), b.side(baseline))
				said := b.comparisons[pairID{treated.ID, baseline.ID}]
				c.GroupID, c.Judge, c.WhatChanged = g.ID, b.judge, said.WhatChanged
				if baseline.Arm == b.work.Arms[0] {
					c.Mechanism, c.MechanismReason = said.Mechanism, said.Reason
				}
				v.Contrasts = append(v.Contrasts, c)
			}
		}
	}
	data.SortLabels(v.Labels, v.Contrasts)
	return v
}

func (b *book) side(t *data.Trial) taxonomy.Side {
	side := taxonomy.Side{Trial: t}
	for _, l := range b.labels[t.ID] {
		side.Modes = append(side.Modes, l.Mode)
	}
	return side
}
