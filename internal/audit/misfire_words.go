package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// loadCauses explain why a skill did not load. The first that matches counts.
var loadCauses = []struct {
	pattern     *regexp.Regexp
	cause, mend string
}{
	{regexp.MustCompile(`(?i)front.?matter|yaml|missing field`), "",
		"Open each SKILL.md with YAML front matter between --- lines that gives a name and a description."},
	{regexp.MustCompile(`InputValidationError`), "the agent called the skill tool with wrong arguments",
		"The skill's text is not at fault. Have the tool's schema loaded from the start, or show the form of the call in the prompt."},
	{regexp.MustCompile(`(?i)command (permission check )?failed for pattern`), "",
		"A command that the skill runs as it loads has failed. Make it work in any checkout, or give it a fallback."},
	{regexp.MustCompile(`(?i)disable-model-invocation|not a prompt.based|built-?in`), "",
		"Only a person can start this one. Let the model invoke it, or stop telling the model to."},
	{regexp.MustCompile(`(?i)unknown skill|not found|no such file|does not exist`), "there is no skill of that name or at that path",
		"Install the skill, or correct the name where prompts and other skills refer to it."},
	{regexp.MustCompile(``), "", "Remove the cause, then load the skill by hand to see that it works."},
}

// explainLoad returns the cause under which failures are grouped, and its mend.
func explainLoad(cause string) (short, mend string) {
	for _, c := range loadCauses {
		if c.cause == cause && cause != "" || c.pattern.MatchString(cause) {
			if short = c.cause; short == "" {
				short = textio.Clip(cause, 200)
			}
			return short, c.mend
		}
	}
	return cause, ""
}

// recovery says how many of a group's incidents did no lasting harm.
func (g group) recovery(how string) string {
	switch n := len(slices.DeleteFunc(slices.Clone(g), func(i *incident) bool { return !i.minor })); n {
	case 0:
		return ""
	case len(g):
		return " " + how + " on a later try."
	default:
		return fmt.Sprintf(" %s on a later try in %d of %d cases.", how, n, len(g))
	}
}

// advice prefers what a model has said of one of the incidents.
func (g group) advice(usual string) string {
	for _, i := range g {
		if i.review != nil && i.review.Explanation != "" {
			return fmt.Sprintf("%s (the model %s)", strings.TrimSpace(i.review.Explanation), i.review.Judge)
		}
	}
	return usual
}

// The ways to misfire.
var (
	loadFailed = &kind{id: "load_failed", topic: data.ConcernMisfire, key: byDetail, say: func(g group) (string, string) {
		_, mend := explainLoad(g[0].detail)
		return fmt.Sprintf("%s failed to load %s: %s.%s", g.skills(), g.inRuns(), strings.TrimRight(g[0].detail, ".…"), g.recovery("It loaded")), mend
	}}
	neverOffered = &kind{id: "never_offered", topic: data.ConcernMisfire, key: func(i *incident) string { return fmt.Sprint(i.skill == "") }, say: func(g group) (string, string) {
		const mend = "Install skills where this agent looks for them, and check their front matter with --library."
		if g[0].skill == "" {
			return fmt.Sprintf("No skill was offered %s of %s, and the logs give no cause.", g.inRuns(), g.details()), mend
		}
		return fmt.Sprintf("%s should have been offered %s, and the listing lacks it.", g.skills(), g.inRuns()), mend
	}}
	noDescription = &kind{id: "no_description", topic: data.ConcernMisfire, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("%s came with no description %s, so the agent had only a name to go by.", g.skills(), g.inRuns()),
			"Give each a description. If they have one, the listing is over its budget: remove skills that are not used, or shorten the longest."
	}}
	passedOver = &kind{id: "passed_over", topic: data.ConcernMisfire, key: bySkill, say: func(g group) (string, string) {
		return fmt.Sprintf("%s was offered and not loaded %s, though %s.", g.skills(), g.inRuns(), g[0].detail),
			"Open its description with when to use it, in the words of these requests; or name the skill in the prompt."
	}}
	similarChosen = &kind{id: "similar_chosen", topic: data.ConcernMisfire, key: bySkill, say: func(g group) (string, string) {
		return fmt.Sprintf("%s was passed over for %s %s, though %s.", g.skills(), g.others(), g.inRuns(), g[0].detail),
			"Say in each description when to use the other one, or merge them."
	}}
	notFollowed = &kind{id: "not_followed", topic: data.ConcernMisfire, key: bySkill, say: func(g group) (string, string) {
		what := "none of its scripts was run, and nothing else shows its use"
		if len(g.values(byDetail)) > 0 {
			what = "the agent skipped " + g.details()
		}
		return fmt.Sprintf("%s was loaded and not followed %s: %s.", g.skills(), g.inRuns(), what),
			g.advice("If the step matters, put it in a short numbered list at the top and say why; if it does not apply here, say when it does.")
	}}
	commandFailed = &kind{id: "command_failed", topic: data.ConcernMisfire, key: bySkill, say: func(g group) (string, string) {
		return fmt.Sprintf("%s was followed, and its own %s failed %s.%s", g.skills(), g.details(), g.inRuns(), g.recovery("It worked")),
			g.advice("Run the command as the skill words it, from a fresh checkout; correct its path and arguments, or say what it needs.")
	}}
	followedAndFailed = &kind{id: "followed_and_failed", topic: data.ConcernMisfire, key: func(i *incident) string { return i.skill + "\n" + i.detail }, say: func(g group) (string, string) {
		return fmt.Sprintf("%s was followed, and %s.", g.skills(), g[0].detail),
			g.advice("Read the verifier's complaint beside the skill: correct what it gets wrong, or add the check that would have caught it.")
	}}
)
