package data

import "slices"

// A Taxonomy names the ways in which trials succeed and fail.
type Taxonomy struct {
	Name    string `yaml:"name" json:"name"`
	Version string `yaml:"version" json:"version"`
	// Credit says where the names come from.
	Credit string `yaml:"credit,omitempty" json:"credit,omitempty"`
	// MultiLabel allows any number of modes on a trial, in place of exactly one.
	MultiLabel bool   `yaml:"multi_label,omitempty" json:"multi_label,omitempty"`
	Categories []Term `yaml:"categories,omitempty" json:"categories,omitempty"`
	Modes      []Mode `yaml:"modes" json:"modes"`
	// Precedence lists modes in the order to prefer when several hold.
	Precedence []string `yaml:"precedence,omitempty" json:"precedence,omitempty"`
	Mechanisms []Term   `yaml:"mechanisms,omitempty" json:"mechanisms,omitempty"`
}

// A Term is a category, mode or mechanism.
type Term struct {
	ID string `yaml:"id" json:"id"`
	// Title is short enough for a legend.
	Title      string `yaml:"title,omitempty" json:"title,omitempty"`
	Definition string `yaml:"definition,omitempty" json:"definition,omitempty"`
}

// A Mode is one way to succeed or fail.
type Mode struct {
	Term     `yaml:",inline"`
	Category string `yaml:"category,omitempty" json:"category,omitempty"`
	// Outcome is the only outcome that the mode fits, or empty if it fits any.
	Outcome Outcome `yaml:"outcome,omitempty" json:"outcome,omitempty"`
	// Needs is [ArmSkill] or [ArmWorkflow] if the mode presupposes that guidance.
	Needs string `yaml:"needs,omitempty" json:"needs,omitempty"`
}

// Fits reports whether a trial with this outcome may have the mode.
func (m Mode) Fits(outcome Outcome) bool { return m.Outcome == "" || m.Outcome == outcome }

// ID is how labels refer to the taxonomy.
func (t *Taxonomy) ID() string { return t.Name + "@" + t.Version }

// Mode finds a mode by its ID.
func (t *Taxonomy) Mode(id string) (Mode, bool) {
	i := slices.IndexFunc(t.Modes, func(m Mode) bool { return m.ID == id })
	if i < 0 {
		return Mode{}, false
	}
	return t.Modes[i], true
}

// Title returns the short name of a mode, category or mechanism, or id itself
// if it has none.
func (t *Taxonomy) Title(id string) string {
	terms := slices.Concat(t.Categories, t.Mechanisms)
	if m, ok := t.Mode(id); ok {
		terms = []Term{m.Term}
	}
	for _, term := range terms {
		if term.ID == id && term.Title != "" {
			return term.Title
		}
	}
	return id
}
