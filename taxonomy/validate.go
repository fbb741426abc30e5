package taxonomy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
)

// Validate reports every reason why a taxonomy cannot be judged under.
func Validate(t *data.Taxonomy) error {
	var faults []error
	fault := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	if t.Name == "" || strings.Contains(t.Name, "@") {
		fault("the taxonomy needs a name without @")
	}
	if len(t.Modes) == 0 {
		fault("the taxonomy has no modes; list them under modes, each with an id and a definition")
	}
	terms := make([]data.Term, len(t.Modes))
	for i, m := range t.Modes {
		terms[i] = m.Term
		if m.Category != "" && !slices.ContainsFunc(t.Categories, func(c data.Term) bool { return c.ID == m.Category }) {
			fault("mode %s is in category %q, which is not under categories", m.ID, m.Category)
		}
		if m.Outcome != "" && m.Outcome != data.Pass && m.Outcome != data.Fail {
			fault("the outcome of mode %s is pass or fail, not %q", m.ID, m.Outcome)
		}
		if m.Needs != "" && m.Needs != data.ArmSkill && m.Needs != data.ArmWorkflow {
			fault("mode %s needs skill or workflow, not %q", m.ID, m.Needs)
		}
	}
	for i, id := range t.Precedence {
		if _, ok := t.Mode(id); !ok {
			fault("precedence lists %q, which is no mode", id)
		} else if slices.Contains(t.Precedence[:i], id) {
			fault("precedence lists %s twice", id)
		}
	}
	return errors.Join(slices.Concat(faults, checkIDs("mode", terms), checkIDs("category", t.Categories), checkIDs("mechanism", t.Mechanisms))...)
}

// checkIDs keeps IDs apart however they are typed in a sheet or a model's reply.
func checkIDs(kind string, terms []data.Term) (faults []error) {
	seen := map[string]bool{}
	for _, term := range terms {
		id := fold(term.ID)
		switch {
		case id == "" || strings.ContainsAny(term.ID, ";|") || strings.ContainsFunc(term.ID, unicode.IsControl):
			faults = append(faults, fmt.Errorf("%s %q needs an id of one line, with a letter or digit and without ; or |", kind, term.ID))
		case id == data.Undetermined || id == data.Unlabelled:
			faults = append(faults, fmt.Errorf("%s %s: that name stands for a trial with no mode; leave it out", kind, term.ID))
		case seen[id]:
			faults = append(faults, fmt.Errorf("%s %s is listed twice", kind, term.ID))
		}
		seen[id] = true
	}
	return faults
}
