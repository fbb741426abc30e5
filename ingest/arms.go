package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// otherArm holds the trials that have no arm while others have one.
const otherArm = "other"

// armFactor is the factor that states the arm itself.
const armFactor = "arm"

// assignArms gives every trial an arm: by the user's globs, else by the
// user's field, else as its record says, else as its path says.
func assignArms(entries []*entry, settings data.Settings, intake *data.Intake) error {
	for _, e := range entries {
		e.trial.Arm = ""
	}
	var from []string
	open := slices.Clone(entries)
	credit := func(how string) {
		before := len(open)
		if open = slices.DeleteFunc(open, func(e *entry) bool { return e.trial.Arm != "" }); len(open) < before {
			from = append(from, how)
		}
	}
	err := armsByGlobs(entries, settings.Arms)
	if err != nil {
		return err
	}
	credit("from --arm")
	if settings.ArmBy != "" && settings.ArmBy != armFactor {
		if intake.ArmField, err = findField(entries, settings.ArmBy); err != nil {
			return err
		}
		for _, e := range open {
			e.trial.Arm = e.trial.Factor(intake.ArmField)
		}
		credit("by " + intake.ArmField)
	}
	intake.ArmsByUser = len(from) > 0
	joinBenchmarks(entries, intake.ArmField == data.FactorBenchmark)
	remark := ""
	switch intake.ArmField {
	case data.FactorModel, data.FactorAgent:
		guidanceAsFactor(entries)
	case "":
		armsAsStated(open)
		if credit("from the records"); len(open) > 0 {
			remark = armsByName(entries)
			if armsBySkillsGiven(open, entries) {
				credit("from the skills that the jobs were given, and their names")
			}
			credit("from folder and file names")
		}
	}
	rest := otherArm
	if len(open) == len(entries) {
		rest, from = data.ArmAll, []string{"not found in the records or paths"}
	}
	for _, e := range open {
		e.trial.Arm = rest
	}
	intake.ArmsFrom = strings.TrimSuffix(strings.Join(from, " and ")+"; "+remark, "; ")
	intake.Arms, err = orderArms(armsOf(entries), settings.Baseline)
	return err
}

// armsBySkillsGiven settles what names left open, or got wrong, from the
// harness's record of the skills that it handed over. It reports whether it
// changed anything. That record outranks a name only where it tells trials apart.
func armsBySkillsGiven(open, all []*entry) (changed bool) {
	given, withheld, fromTask := map[string]bool{}, map[string]bool{}, false
	for _, e := range all {
		if e.SkillsGiven {
			given[e.trial.Format] = true
		} else if !e.trial.Control {
			withheld[e.trial.Format], fromTask = true, fromTask || e.trial.Arm == data.ArmSkill
		}
	}
	for _, e := range open {
		switch t := e.trial; {
		case e.SkillsGiven && (t.Arm == "" || t.Arm == data.ArmRaw && withheld[t.Format]):
			t.Arm, changed = data.ArmSkill, true
		case t.Arm == "" && given[t.Format] && !fromTask:
			t.Arm, changed = data.ArmRaw, true
		}
	}
	return changed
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

// findField returns the field that the user means, in the trials' own spelling.
func findField(entries []*entry, field string) (string, error) {
	has := map[string]bool{}
	for _, e := range entries {
		if e.trial.Factor(field) != "" {
			return field, nil
		}
		for _, f := range e.trial.Factors {
			has[f.Name] = true
		}
		for _, name := range []string{data.FactorAgent, data.FactorModel, "agent_version"} {
			if e.trial.Factor(name) != "" {
				has[name] = true
			}
		}
	}
	names := slices.Sorted(maps.Keys(has))
	if i := slices.IndexFunc(names, func(name string) bool { return words(name) == words(field) }); i >= 0 {
		return names[i], nil
	}
	if len(entries) == 0 {
		return field, nil
	}
	return "", data.BadSetting("--arm-by %s: no trial has that field; they have %s", field, strings.Join(names, ", "))
}

// armsAsStated takes the records' own arms, in their usual spelling where they have one.
func armsAsStated(entries []*entry) {
	stated := map[string]int{}
	for _, e := range entries {
		if arm := e.statedArm(); arm != "" {
			stated[arm]++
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
		e.trial.Arm = final[e.statedArm()]
	}
}

// statedArm is the arm in the record, or in a folder's name such as arm=placebo.
func (e *entry) statedArm() string { return cmp.Or(e.Trial.Arm, e.trial.Factors.Get(armFactor)) }
