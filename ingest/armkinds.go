package ingest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

var (
	// kindWord tells one set of skills from another.
	kindWord = regexp.MustCompile(`^(?:[a-c]|v\d+|gold|oracle|gt|random|wrong|bad|irrelevant|unrelated|distractors?|nois[ey]|placebo|shuffled|` +
		`human|llm|curated|generated|auto|retrieved|refined|improved|optimi[sz]ed|evolved|original|short|long|compact|minimal)$`)
	// repeatWord tells only one run of a job from the next.
	repeatWord = regexp.MustCompile(`\d|^(?:with|(?:re)?run|retry|rep|repeat|seed|trial|attempt|resumed?|batch|part|shard|job)$`)
)

// splitSkillArm parts the skill arm where one task ran under names such as
// gold-skills and random-skills. Names that differ in other words stay one arm,
// and the remark says so.
func splitSkillArm(sites []*site) (remark string) {
	skilled := slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return s.chosen == nil || s.chosen.arm != data.ArmSkill })
	// A word that the baseline's names have too, such as a model's, is no kind of skill.
	common := map[string]bool{}
	for _, s := range sites {
		if s.chosen != nil && s.chosen.arm == data.ArmRaw {
			for word := range strings.FieldsSeq(s.chosen.rest) {
				common[word] = true
			}
		}
	}
	own := func(s *site, keep func(string) bool) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(s.chosen.rest), func(word string) bool { return common[word] || !keep(word) }), "-")
	}
	kind := func(s *site) string { return own(s, kindWord.MatchString) }
	if len(rivalNames(skilled, kind)) > 0 {
		for _, s := range skilled {
			s.give(strings.TrimSuffix(data.ArmSkill+"-"+kind(s), "-"))
		}
		return ""
	}
	if names := rivalNames(skilled, func(s *site) string { return own(s, func(word string) bool { return !repeatWord.MatchString(word) }) }); len(names) > 0 {
		return "skill joins " + textio.FirstOf(names, 3) + ", which --arm can part"
	}
	return ""
}

// rivalNames lists the names of sites that differ in variant, and in no factor that would keep them apart anyway.
func rivalNames(sites []*site, variant func(*site) string) []string {
	iterations := map[string]bool{}
	for _, s := range sites {
		iterations[s.entries[0].trial.Factor(data.FactorIteration)] = true
	}
	delete(iterations, "")
	first, names := map[string]*site{}, map[string]bool{}
	for _, s := range sites {
		cell := s.task
		for _, name := range data.DesignFactors {
			if name != data.FactorIteration || len(iterations) > 1 {
				cell += "\x00" + s.entries[0].trial.Factor(name)
			}
		}
		if other := first[cell]; other == nil {
			first[cell] = s
		} else if s.task != "" && variant(s) != variant(other) {
			names[s.chosen.name], names[other.chosen.name] = true, true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// guidanceAsFactor keeps a comparison of models or agents like for like, where
// one of them ran both with and without guidance.
func guidanceAsFactor(entries []*entry) {
	arms := make([]string, len(entries))
	for i, e := range entries {
		arms[i], e.trial.Arm = e.trial.Arm, ""
	}
	armsAsStated(entries)
	armsByName(entries)
	first, varies := map[string]string{}, false
	for i, e := range entries {
		if _, seen := first[arms[i]]; !seen {
			first[arms[i]] = e.trial.Arm
		}
		varies = varies || first[arms[i]] != e.trial.Arm
	}
	for i, e := range entries {
		if varies {
			e.trial.Factors = e.trial.Factors.With(data.FactorGuidance, cmp.Or(e.trial.Arm, otherArm))
		}
		e.trial.Arm = arms[i]
	}
}
