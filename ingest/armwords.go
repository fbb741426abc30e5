package ingest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// Arms that harnesses define besides those that [data] names.
const (
	oldSkillArm = "old_skill"
	newSkillArm = "new_skill"
	selfGenArm  = "self-gen"
)

// skillFreeArms have guidance, but are given no skill.
var skillFreeArms = []string{data.ArmWorkflow, data.ArmWorkflow + "-no-hint", data.ArmShortPlan, data.ArmTestFirst, selfGenArm}

// strength says how surely a name means an arm. All but strong need a counterpart.
type strength int

const (
	none strength = iota
	// implied is a name that means an arm only as the other half of a pair,
	// as tasks does beside tasks-no-skills.
	implied
	weakWord // one word among others
	weakName // the whole name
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
	spell(selfGenArm, true, `(?:no ?skills?|with) ?generate|self ?gen(?:erated)?(?: skills?)?`),
	spell(data.ArmWorkflow+"-no-hint", true, `workflows? (?:\pL+ )?no ?hints?`),
	spell(data.ArmNoHint, true, `skills? (?:\pL+ )?no ?hints?|no ?hints? skills?`),
	spell(data.ArmWorkflow, true, `(?:native )?workflows? inject(?:ed|ion)?|with ?workflows?(?: memory)?`),
	spell(data.ArmRaw, true, `(?:no|non|without|wo|w o|sans|zero|disabled?) ?(?:(?:agent|any|the|using|curated) )*skills?|(?:(?:with|use) )?skills? ?(?:off|disabled|none|false)|skill ?less|skill free`),
	spell(data.ArmShortPlan, true, `short ?plan`),
	spell(data.ArmTestFirst, true, `test ?first`),
	spell(oldSkillArm, false, `(?:with )?old ?skills?`),
	spell(newSkillArm, false, `(?:with )?new ?skills?`),
	spell(data.ArmSkill, true, `(?:with|w) ?(?:agent )?skills?(?: true)?|(?:native |use )?skills? (?:inject(?:ed|ion)?|enabled|true)|skills? ?on$`),
	spell(data.ArmRaw, true, `(?:no|without) ?workflows?(?: memory)?`),
	spell(data.ArmNoHint, false, `no ?hints?`),
	spell(data.ArmRaw, false, `raw|control|baselines?|vanilla|^without$`),
	spell(data.ArmWorkflow, false, `workflows?(?: memory)?`),
	spell(data.ArmInline, false, `inline`),
	spell(data.ArmSubagent, false, `sub ?agent`),
	spell(data.ArmSkill, false, `skills?|treatment|^with$`),
}

var (
	wordBreak = regexp.MustCompile(`[^\pL\pN]+`)
	// A word also ends before a capital, and before the number of a repetition.
	innerBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|((?i:skills?|baseline|control|treatment|workflow))(\d)`)
	// bothArms is the name of a comparison, not of one side of it.
	bothArms = regexp.MustCompile(`(?:^| )(?:vs|versus|with (?:and |or )?without|w wo|on off)(?:$| )|with ?skills? .*(?:no|without) ?skills?`)
)

func words(name string) string {
	name = strings.ToLower(innerBreak.ReplaceAllString(name, "$1$3 $2$4"))
	return strings.TrimSpace(wordBreak.ReplaceAllString(name, " "))
}

// A meaning is what a name says about the arm.
type meaning struct {
	arm      string
	strength strength
	// word is the spelling as it was found, and rest the name's other words.
	word, rest string
}

// meaningOf finds the arm that the words of a folder, file or data set name.
func meaningOf(name string) meaning {
	if bothArms.MatchString(name) {
		return meaning{rest: name}
	}
	for _, sp := range spellings {
		at := sp.pattern.FindStringIndex(name)
		if at == nil {
			continue
		}
		m := meaning{sp.arm, weakWord, strings.TrimSpace(name[at[0]:at[1]]), strings.TrimSpace(name[:at[0]] + " " + name[at[1]:])}
		if sp.strong {
			m.strength = strong
		} else if m.rest == "" {
			m.strength = weakName
		}
		return m
	}
	return meaning{rest: name}
}

// withoutTask drops from a name's words those that quote the task's, in whole
// or in part, since a task may be called anything.
func withoutTask(name, task string) string {
	ws, quoted := strings.Fields(name), " "+task+" "
	var kept []string
	for i := 0; i < len(ws); {
		n := 0
		for i+n < len(ws) && strings.Contains(quoted, " "+strings.Join(ws[i:i+n+1], " ")+" ") {
			n++
		}
		if n < 2 && (ws[i] != task || len(ws) == 1) {
			kept, n = append(kept, ws[i]), 1
		}
		i += n
	}
	return strings.Join(kept, " ")
}

// usualArm returns the arm of which the whole name is a spelling, or "".
func usualArm(name string) (arm string, sure bool) {
	m := meaningOf(words(name))
	if m.rest != "" || m.strength == none {
		return "", false
	}
	return m.arm, m.strength == strong || m.word == words(m.arm)
}

// lesserBaselines serve as the baseline where no arm is a spelling of raw, the first first.
var lesserBaselines = []string{"none", "off", "false", "no", "0", "base", "old skill", "old", "before"}

// orderArms puts the baseline first and the rest in their usual order.
func orderArms(arms []string, baseline string) ([]string, error) {
	slices.SortFunc(arms, data.CompareArms)
	first := slices.IndexFunc(arms, func(arm string) bool { usual, _ := usualArm(arm); return usual == data.ArmRaw })
	if first < 0 {
		first = slices.IndexFunc(arms, func(arm string) bool { return meaningOf(words(arm)).arm == data.ArmRaw })
	}
	for i := 0; first < 0 && i < len(lesserBaselines); i++ {
		first = slices.IndexFunc(arms, func(arm string) bool { return words(arm) == lesserBaselines[i] })
	}
	if first < 0 && len(arms) == 2 {
		first = slices.Index(arms, otherArm)
	}
	if baseline != "" && len(arms) > 0 {
		if first = findArm(arms, baseline); first < 0 {
			return nil, data.BadSetting("--baseline %s is not an arm; the arms are %s", baseline, strings.Join(arms, ", "))
		}
	}
	if first <= 0 {
		return arms, nil
	}
	return slices.Concat(arms[first:first+1], arms[:first], arms[first+1:]), nil
}

// findArm finds an arm by its name, else by another way to write it.
func findArm(arms []string, name string) int {
	if i := slices.Index(arms, name); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(arms, func(arm string) bool { return words(arm) == words(name) }); i >= 0 {
		return i
	}
	meant, _ := usualArm(name)
	return slices.IndexFunc(arms, func(arm string) bool { usual, _ := usualArm(arm); return meant != "" && usual == meant })
}

// Rebase returns intake with another arm as its baseline.
func Rebase(intake data.Intake, baseline string) (data.Intake, error) {
	var err error
	intake.Arms, err = orderArms(slices.Clone(intake.Arms), baseline)
	return intake, err
}
