package ingest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// strength says how surely a name means an arm.
type strength int

const (
	none strength = iota
	// A word among others, or a whole name, that means an arm only beside a counterpart.
	weakWord
	weakName
	strong
)

// A spelling is a way to write an arm, over lower-case words joined by spaces.
type spelling struct {
	arm     string
	pattern *regexp.Regexp
	strong  bool
}

func spell(arm string, strong bool, pattern string) spelling {
	return spelling{arm, regexp.MustCompile(`(?:^| )(?:` + pattern + `)(?:$| )`), strong}
}

// spellings are tried in order. Negatives come first, because several hold the positive.
var spellings = []spelling{
	spell(data.ArmNoHint, true, `(?:skills? )?no ?hints?(?: skills?)?`),
	spell(data.ArmWorkflow, true, `(?:native )?workflows? inject(?:ed|ion)?|(?:with|w) ?workflows?(?: memory)?`),
	spell(data.ArmRaw, true, `(?:no|non|without|wo|w o|sans) ?skills?|skills? (?:off|disabled|none|false)|skillless`),
	spell(data.ArmShortPlan, true, `short ?plan`),
	spell(data.ArmTestFirst, true, `test ?first`),
	spell(data.ArmSkill, true, `(?:with|w) ?skills?|(?:native )?skills? (?:inject(?:ed|ion)?|enabled|true)|skills? on$`),
	spell(data.ArmRaw, true, `(?:no|without) ?workflows?`),
	spell(data.ArmRaw, false, `raw|control|baseline|vanilla`),
	spell(data.ArmWorkflow, false, `workflows?(?: memory)?`),
	spell(data.ArmInline, false, `inline`),
	spell(data.ArmSubagent, false, `sub ?agent`),
	spell(data.ArmSkill, false, `skills?|treatment|^tasks$`),
}

var (
	wordBreak = regexp.MustCompile(`[^\pL\pN]+`)
	camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func words(name string) string {
	name = strings.ToLower(camelCase.ReplaceAllString(name, "$1 $2"))
	return strings.TrimSpace(wordBreak.ReplaceAllString(name, " "))
}

// armIn finds the arm that a folder, file or data set is named for.
func armIn(name string) (arm string, s strength) {
	name = words(name)
	for _, sp := range spellings {
		switch found := strings.TrimSpace(sp.pattern.FindString(name)); {
		case found == "":
		case sp.strong:
			return sp.arm, strong
		case found == name:
			return sp.arm, weakName
		default:
			return sp.arm, weakWord
		}
	}
	return "", none
}

// usualArm returns the arm of which the whole name is a spelling, or "".
func usualArm(name string) (arm string, sure bool) {
	name = words(name)
	for _, sp := range spellings {
		if name != "" && strings.TrimSpace(sp.pattern.FindString(name)) == name {
			return sp.arm, sp.strong || name == words(sp.arm)
		}
	}
	return "", false
}

// lesserBaselines serve as the baseline where no arm is a spelling of raw.
var lesserBaselines = []string{"none", "off", "false", "no", "without", "base", "old skill", "old", "before"}

// orderArms puts the baseline first and the rest in their usual order.
func orderArms(arms []string, baseline string) ([]string, error) {
	slices.SortFunc(arms, data.CompareArms)
	isRaw := func(name string) bool { arm, _ := usualArm(name); return arm == data.ArmRaw }
	first := slices.IndexFunc(arms, isRaw)
	if first < 0 {
		first = slices.IndexFunc(arms, func(arm string) bool { return slices.Contains(lesserBaselines, words(arm)) })
	}
	if baseline != "" && len(arms) > 0 {
		usual, _ := usualArm(baseline)
		if first = slices.Index(arms, baseline); first < 0 {
			first = slices.IndexFunc(arms, func(arm string) bool { return strings.EqualFold(arm, baseline) || arm == usual })
		}
		if first < 0 {
			return nil, data.BadSetting("--baseline %s is not an arm; the arms are %s", baseline, strings.Join(arms, ", "))
		}
	}
	if first <= 0 {
		return arms, nil
	}
	return slices.Concat(arms[first:first+1], arms[:first], arms[first+1:]), nil
}

// Rebase returns intake with another arm as its baseline.
func Rebase(intake data.Intake, baseline string) (data.Intake, error) {
	var err error
	intake.Arms, err = orderArms(slices.Clone(intake.Arms), baseline)
	return intake, err
}
