package ingest

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trajstat/trajstat/data"
)

// otherArm holds the trials that have no arm while others have one.
const otherArm = "other"

// assignArms gives every trial an arm: by the user's globs, else by the
// user's field, else as its record says, else as its path says.
func assignArms(entries []*entry, settings data.Settings, intake *data.Intake) error {
	var from []string
	open := entries
	take := func(how string, assign func([]*entry)) {
		assign(open)
		before := len(open)
		if open = slices.DeleteFunc(slices.Clone(open), func(e *entry) bool { return e.trial.Arm != "" }); len(open) < before {
			from = append(from, how)
		}
	}
	for _, e := range entries {
		e.trial.Arm = ""
	}
	for _, rule := range settings.Arms {
		if err := armsByGlob(entries, rule); err != nil {
			return err
		}
	}
	take("from --arm", func([]*entry) {})
	if field := settings.ArmBy; field != "" && field != "arm" {
		if err := checkField(entries, field); err != nil {
			return err
		}
		intake.ArmField = field
		take("by "+field, func(open []*entry) {
			for _, e := range open {
				e.trial.Arm = e.trial.Factor(field)
			}
		})
	}
	if intake.ArmsByUser = len(from) > 0; intake.ArmField == "" {
		take("from the records", armsAsStated)
		take("from folder and file names", func(open []*entry) { armsByName(open, entries) })
	}
	rest := otherArm
	if len(open) == len(entries) {
		rest, from = data.ArmAll, []string{"not found in the records or paths"}
	}
	for _, e := range open {
		e.trial.Arm = rest
	}
	intake.ArmsFrom = strings.Join(from, " and ")
	var err error
	intake.Arms, err = orderArms(armsOf(entries), settings.Baseline)
	return err
}

// armsOf lists the arms, leaving out one that holds only oracle runs beside others.
func armsOf(entries []*entry) []string {
	hasAgent := map[string]bool{}
	for _, e := range entries {
		hasAgent[e.trial.Arm] = hasAgent[e.trial.Arm] || !e.trial.Control
	}
	arms := slices.AppendSeq([]string{}, maps.Keys(hasAgent))
	if real := slices.DeleteFunc(slices.Clone(arms), func(arm string) bool { return !hasAgent[arm] }); len(real) > 0 {
		return real
	}
	return arms
}

// armsByGlob matches a glob against any run of names in a trial's path, or
// against the path as the user would type it.
func armsByGlob(entries []*entry, rule data.Rule) error {
	glob := strings.TrimSuffix(filepath.ToSlash(rule.Value), "/")
	if !doublestar.ValidatePattern(glob) {
		return data.BadSetting("--arm %s=%s is not a valid glob", rule.Name, rule.Value)
	}
	typed, _ := filepath.Abs(rule.Value)
	typed = filepath.ToSlash(typed)
	matches := func(pattern, name string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	}
	matched := false
	for _, e := range entries {
		if matches("**/"+glob, e.trial.Source) || (strings.Contains(glob, "/") && matches(typed, filepath.ToSlash(e.reading.Path))) {
			e.trial.Arm, matched = cmp.Or(e.trial.Arm, rule.Name), true
		}
	}
	if !matched && len(entries) > 0 {
		return data.BadSetting("--arm %s=%s matches no trial's path, such as %s", rule.Name, rule.Value, entries[0].trial.Source)
	}
	return nil
}

func checkField(entries []*entry, field string) error {
	names := map[string]bool{}
	for _, e := range entries {
		if e.trial.Factor(field) != "" {
			return nil
		}
		for _, f := range e.trial.Factors {
			names[f.Name] = true
		}
		for _, name := range []string{data.FactorAgent, data.FactorModel} {
			if e.trial.Factor(name) != "" {
				names[name] = true
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return data.BadSetting("--arm-by %s: no trial has that field; they have %s", field, strings.Join(slices.Sorted(maps.Keys(names)), ", "))
}

// armsAsStated takes the records' own arms, in their usual spelling where they have one.
func armsAsStated(entries []*entry) {
	stated := map[string]int{}
	for _, e := range entries {
		if e.Trial.Arm != "" {
			stated[e.Trial.Arm]++
		}
	}
	// Names that differ only in letter case or spacing are one arm, under the commonest.
	names := slices.SortedFunc(maps.Keys(stated), func(a, b string) int { return cmp.Or(stated[b]-stated[a], strings.Compare(a, b)) })
	fold := func(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }
	commonest, meanings := map[string]string{}, map[string][]string{}
	for _, name := range names {
		if commonest[fold(name)] == "" {
			commonest[fold(name)] = strings.TrimSpace(name)
			if arm, _ := usualArm(name); arm != "" {
				meanings[arm] = append(meanings[arm], name)
			}
		}
	}
	final := map[string]string{}
	for _, name := range names {
		final[name] = commonest[fold(name)]
		// A word such as control needs a counterpart, and is not merged into an arm stated beside it.
		if arm, sure := usualArm(name); sure || (len(meanings) > 1 && len(meanings[arm]) == 1) {
			final[name] = arm
		}
	}
	for _, e := range entries {
		e.trial.Arm = final[e.Trial.Arm]
	}
}
