package stats

import (
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

func hasSkills(a arm) bool { return data.HasSkills(a.name) }

// unguided indexes the arm that is meant to have no skills, or is negative: the
// raw arm, or else the baseline of an arm with skills.
func (c *checker) unguided() int {
	if raw := slices.Index(c.trials.Arms, data.ArmRaw); raw >= 0 {
		return raw
	}
	if !hasSkills(c.arms[0]) && slices.ContainsFunc(c.arms, hasSkills) {
		return 0
	}
	return -1
}

const cleanBaseline = "Run the baseline where it can reach no skill (task image, home folder and plug-ins included), or read the result as one set of skills against another."

func (c *checker) baselineLoadedSkill() []data.Check {
	return c.baselineHad(func(t *data.Trial) []string { return t.SkillsLoaded },
		data.Check{ID: "baseline_loaded_skill", Serious: true}, "%s loaded a skill in %s (%s), so it is not free of skills.")
}

func (c *checker) baselineTriedSkill() []data.Check {
	return c.baselineHad(func(t *data.Trial) []string { return t.SkillsFailed },
		data.Check{ID: "baseline_tried_skill"}, "%s failed to load a skill in %s (%s). If they are installed there, mending them will give it skills.")
}

// baselineHad words a check with the baseline's name, its trials that had skills, and those skills.
func (c *checker) baselineHad(skillsOf func(*data.Trial) []string, check data.Check, message string) []data.Check {
	at := c.unguided()
	if at < 0 {
		return nil
	}
	baseline, skills := c.arms[at], tally{}
	had := baseline.where(func(t *data.Trial) bool { return len(skillsOf(t)) > 0 })
	for _, t := range had {
		skills.add(skillsOf(t))
	}
	if len(had) == 0 {
		return nil
	}
	check.Mend, check.Trials = cleanBaseline, examples(nil, had)
	check.Message = fmt.Sprintf(message, baseline.name, outOf(len(had), len(baseline.trials), "trial"), skills)
	return []data.Check{check}
}

// skillNotDelivered finds arms whose skills did not reach the agent. A trial
// whose log cannot show it, or in which the model never ran, says nothing.
func (c *checker) skillNotDelivered() []data.Check {
	var checks []data.Check
	for _, arm := range c.arms {
		if !hasSkills(arm) {
			continue
		}
		seen := arm
		seen.trials = arm.where(func(t *data.Trial) bool {
			return !t.Unanswered && (t.ModelCalls != nil && t.Steps > 0 || t.Steps > 2 || t.SkillsOffered != nil || len(t.SkillsLoaded) > 0)
		})
		unused := seen.where(func(t *data.Trial) bool { return len(t.SkillsLoaded) == 0 })
		bare := slices.DeleteFunc(slices.Clone(unused), func(t *data.Trial) bool { return t.SkillsOffered == nil || *t.SkillsOffered > 0 })
		failed := tally{}
		for _, t := range unused {
			failed.add(t.SkillsFailed)
		}
		var why string
		if len(failed) > 0 {
			why = fmt.Sprintf(" Loading failed for %s.", textio.FirstOf(failed.names(), 4))
		}
		if len(bare) > 0 {
			checks = append(checks, data.Check{
				ID: "skill_never_offered", Serious: 10*len(bare) > len(seen.trials), Trials: examples(nil, bare),
				Message: fmt.Sprintf("%s was offered no skill in %s with a log, and there it differs from the baseline in name only.%s",
					arm.name, outOf(len(bare), len(seen.trials), "trial"), why),
				Mend: "Put the skills where the agent looks for them, with valid front matter, and run the arm again; trajstat audit says why each was missing.",
			})
		}
		if len(unused) > len(bare) && len(unused) == len(seen.trials) {
			checks = append(checks, data.Check{
				ID: "skill_never_loaded", Serious: true, Trials: examples(nil, unused),
				Message: fmt.Sprintf("%s loaded no skill in any of %s with a log, so the study does not test what the skills say.%s",
					arm.name, textio.Count(len(unused), "trial"), why),
				Mend: "Check that the skills are installed and that each description says when to use it; trajstat audit shows where they were passed over.",
			})
		}
	}
	return checks
}

func (c *checker) baselineSkillModes() []data.Check {
	at := c.unguided()
	if at < 0 || len(c.labels.modes.sets) == 1 {
		return nil
	}
	needsSkill := modeIDs(c.study.Taxonomy, func(m data.Mode) bool { return m.Needs == data.ArmSkill })
	var found []*data.Trial
	modes, benchmarks := tally{}, tally{}
	for row, r := range c.trials.Rows {
		for _, mode := range c.labels.modes.of(row) {
			if t := c.trials.Trial(row); int(r.Arm) == at && slices.Contains(needsSkill, mode) {
				found = append(found, t)
				modes[mode]++
				benchmarks[t.Factor(data.FactorBenchmark)]++
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	var where string
	if names := benchmarks.names(); len(names) == 1 && names[0] != "" && c.trials.Varies(data.FactorBenchmark) {
		where = ", all in " + names[0]
	}
	return []data.Check{{
		ID: "baseline_skill_modes", Serious: true, Mend: cleanBaseline,
		Message: fmt.Sprintf("A skill mode is named by %s of %s%s (%s), so that baseline had skills or its labels are wrong.",
			textio.Count(len(found), "label"), c.arms[at].name, where, modes),
		Trials: examples(nil, slices.Compact(found)),
	}}
}

// severalModes finds trials that were judged differently from group to group,
// under a taxonomy that allows one mode.
func (c *checker) severalModes() []data.Check {
	if len(c.labels.modes.sets) == 1 || c.study.Taxonomy.MultiLabel {
		return nil
	}
	first, several := map[*data.Trial]string{}, map[*data.Trial]bool{}
	for row := range c.trials.Rows {
		modes := c.labels.modes.of(row)
		if len(modes) < 2 && c.trials.Group(row) == "" {
			continue
		}
		for _, mode := range modes {
			switch t := c.trials.Trial(row); {
			case mode == data.Undetermined || mode == data.Unlabelled:
			case first[t] == "":
				first[t] = mode
			case first[t] != mode:
				several[t] = true
			}
		}
	}
	if len(several) == 0 {
		return nil
	}
	check := data.Check{ID: "several_modes", Mend: "Judge each trial once, as trajstat label does, and read small differences between modes with care."}
	var counts []string
	for _, arm := range c.arms {
		if found := arm.where(func(t *data.Trial) bool { return several[t] }); len(found) > 0 {
			counts = append(counts, outOf(len(found), len(arm.trials), arm.name+" trial"))
			check.Trials = examples(check.Trials, found)
		}
	}
	check.Message = fmt.Sprintf("More than one mode was given to %s, though the taxonomy allows one.", textio.FirstOf(counts, shownArms))
	return []data.Check{check}
}
