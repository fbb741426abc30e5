package data

import (
	"cmp"
	"slices"
	"strings"
)

// Answers that stand in [Label.Mode] but are no modes.
const (
	// Undetermined means that the record does not support a mode.
	Undetermined = "undetermined"
	// Unlabelled means that the judge was asked and gave no usable answer.
	Unlabelled = "unlabelled"
	// NoMode means that a judge found none of a multi-label taxonomy's modes to hold.
	NoMode = "no_mode"
)

// JudgeKind says what sort of source a label has.
type JudgeKind string

// The kinds of judge.
const (
	KindRules    JudgeKind = "rules"
	KindModel    JudgeKind = "model"
	KindPeople   JudgeKind = "people"
	KindImported JudgeKind = "imported"
)

// The names of the judges that need no configuration.
const (
	JudgeRules    = "rules"
	JudgeImported = "imported"
	JudgePeople   = "people"
)

// A Quote is evidence for a label or finding.
type Quote struct {
	// Step is the step quoted, or zero if Document is set or the place is unknown.
	Step     int32        `parquet:"step,optional" json:"step,omitempty"`
	Document DocumentKind `parquet:"document,optional" json:"document,omitempty"`
	Text     string       `parquet:"text" json:"text"`
}

// A Label is one judge's mode for one trial. A multi-label taxonomy gives a
// trial one row per mode.
type Label struct {
	TrialID   string    `parquet:"trial_id"`
	Judge     string    `parquet:"judge,dict"`
	JudgeKind JudgeKind `parquet:"judge_kind,dict"`
	// Taxonomy is a [Taxonomy.ID].
	Taxonomy string `parquet:"taxonomy,dict"`
	Mode     string `parquet:"mode,dict"`
	// GroupID is set on imported labels, which may differ from group to group.
	GroupID    string  `parquet:"group_id,optional"`
	Confidence string  `parquet:"confidence,optional,dict"`
	Evidence   []Quote `parquet:"evidence,list"`
	// Explanation says why the mode was given, or why none was.
	Explanation string `parquet:"explanation,optional,dict"`
	// Basis fingerprints what the judge saw, so that it can tell a stale label.
	Basis string `parquet:"basis,optional"`
	// RandomSample marks a person's label on a trial drawn at random, which
	// may correct another judge's shares.
	RandomSample bool `parquet:"random_sample"`
}

// NetEffect is what a treatment did to the outcome within one group.
type NetEffect string

// The net effects.
const (
	EffectFixed     NetEffect = "fixed"
	EffectRegressed NetEffect = "regressed"
	EffectUnchanged NetEffect = "unchanged"
	// EffectMixed is both arms failing, in different known modes.
	EffectMixed         NetEffect = "mixed"
	EffectNotComparable NetEffect = "not_comparable"
)

// A Contrast is one judge's comparison of two arms in a group.
type Contrast struct {
	GroupID         string    `parquet:"group_id"`
	Judge           string    `parquet:"judge,dict"`
	Taxonomy        string    `parquet:"taxonomy,dict"`
	Arm             string    `parquet:"arm,dict"`
	Baseline        string    `parquet:"baseline,dict"`
	TrialID         string    `parquet:"trial_id"`
	BaselineTrialID string    `parquet:"baseline_trial_id"`
	NetEffect       NetEffect `parquet:"net_effect,dict"`
	Fixed           []string  `parquet:"modes_fixed,list"`
	Introduced      []string  `parquet:"modes_introduced,list"`
	// Mechanism is set only against the study's baseline. It may be [Undetermined].
	Mechanism       string `parquet:"mechanism,optional,dict"`
	MechanismReason string `parquet:"mechanism_reason,optional,dict"`
	WhatChanged     string `parquet:"what_changed,optional,dict"`
}

// A Group is what a judge reads together: at most one trial per arm, all of
// one task and cell of factors. A baseline trial may serve several groups.
type Group struct {
	ID   string
	Task string
	Cell Slice
	// Attempt counts the groups of one task and cell, from 0.
	Attempt int32
	// Imported marks a group that an input states, which is used as it is.
	Imported bool
	// Members are in the order of [Intake.Arms].
	Members []Member
}

// A Member is one trial of a group.
type Member struct{ Arm, TrialID string }

// SortLabels puts labels and contrasts in the order in which a study stores them.
func SortLabels(labels []Label, contrasts []Contrast) {
	slices.SortFunc(labels, func(a, b Label) int {
		if c := strings.Compare(a.TrialID, b.TrialID); c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(a.Judge, b.Judge), strings.Compare(a.Taxonomy, b.Taxonomy),
			strings.Compare(a.GroupID, b.GroupID), strings.Compare(a.Mode, b.Mode))
	})
	slices.SortFunc(contrasts, func(a, b Contrast) int {
		if c := strings.Compare(a.GroupID, b.GroupID); c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(a.Judge, b.Judge), strings.Compare(a.Taxonomy, b.Taxonomy),
			strings.Compare(a.TrialID, b.TrialID), strings.Compare(a.BaselineTrialID, b.BaselineTrialID))
	})
}
