package scan

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
	"github.com/trajstat/trajstat/internal/skillfile"
	"github.com/trajstat/trajstat/internal/textio"
)

// Following is what the agent did with a skill.
type Following string

// The ways of following. The empty one means that the log cannot tell.
const (
	Followed Following = "followed"
	// InPart is for a skill of which a required step was skipped.
	InPart  Following = "in_part"
	Ignored Following = "ignored"
)

// A Load is one time that a skill was loaded.
type Load struct {
	Skill, Thread string
	// Version fingerprints the skill's text, where the log has it.
	Version string
	Step    int32
	Route   data.Route
	Builtin bool
	// Forked says that the skill ran outside the main context.
	Forked bool
	// Tokens estimates the body, and AtMost bounds it by logged usage. Zero is unknown.
	Tokens, AtMost int64
	// Carried counts the calls whose context held the body, and Dead those of
	// them that came after its last sign of use, if that is known.
	Carried int
	Dead    *int
	// CallTokens is the context of the call that asked for the skill and did nothing else.
	CallTokens int64
	// Again says that the context already held the skill.
	Again bool
	// Via is the skill that sent the agent to this one.
	Via       string
	Following Following
	Skipped   []Lapse
	Broken    []Lapse
}

// A Lapse is a command of a skill that was skipped or that failed.
type Lapse struct {
	Name string
	// Quote is the skill's line if it was skipped, and else the error.
	Quote data.Quote
	// Recovered says that it worked later.
	Recovered bool
}

func (r *reading) loads() {
	uses := r.checker.Skills(r.Transcript)
	var events []data.SkillEvent
	for _, e := range r.SkillEvents {
		if e.Event == data.SkillLoaded {
			events = append(events, e)
		}
	}
	for i, e := range events {
		l := Load{
			Skill: strings.Clone(e.Skill), Thread: strings.Clone(e.ThreadID), Version: version(e.Body), Step: e.Step,
			Route: e.Route, Builtin: e.Builtin, Forked: r.Forked(&e),
		}
		if th := r.threads[e.ThreadID]; th != nil {
			r.weigh(&l, th, &e, &uses[i])
			r.follow(&l, th, &e, &uses[i])
			for _, earlier := range events[:i] {
				r.relate(&l, th, &e, &earlier)
			}
		}
		r.facts.Loads = append(r.facts.Loads, l)
	}
}

// version fingerprints a skill's own words, without what an agent adds around them.
func version(body string) string {
	if strings.HasPrefix(body, "Base directory for this skill: ") {
		_, body, _ = strings.Cut(body, "\n")
	}
	body, _, _ = strings.Cut(adherence.WithoutLineNumbers(body), "\nARGUMENTS: ")
	if strings.HasPrefix(body, "---") {
		body = skillfile.Parse(body).Body
	}
	if body = strings.Join(strings.Fields(body), " "); body == "" {
		return ""
	}
	return fmt.Sprintf("v%06x", xxh3.HashString(body)>>40)
}

// weigh works out what a load cost.
func (r *reading) weigh(l *Load, th *thread, e *data.SkillEvent, use *adherence.Use) {
	if e.BodyStep == 0 {
		return
	}
	l.Tokens, l.AtMost = r.size(th, e.BodyStep, len(e.Body))
	calls := th.carrying(e.BodyStep)
	l.Carried = len(calls)
	// A skill counts as in use until the next request, since advice leaves no trace.
	lastUse, known := max(use.LastSign, e.BodyStep), use.Checkable && use.Followed()
	if next := th.nextRequest(e.BodyStep); next != nil {
		lastUse, known = max(lastUse, next.Step), true
	}
	if known && len(calls) > 0 {
		// The call that reads the result of the last use still needs the skill.
		l.Dead = new(max(0, len(calls)-1-(len(th.callsAfter(e.BodyStep))-len(th.callsAfter(lastUse)))))
	}
	if at := len(th.calls) - len(th.callsAfter(e.Step)) - 1; at >= 0 && len(calls) > 0 && th.calls[at].InputTokens != nil {
		asked := slices.DeleteFunc(slices.Clone(th.between(th.calls[at].Step, calls[0].Step)), func(s *data.Step) bool { return s.Kind != data.StepToolCall })
		if len(asked) == 1 && asked[0].Step == e.Step {
			l.CallTokens = *th.calls[at].InputTokens
		}
	}
}

// cannotRun tells a command that is wrong or unprepared from one whose exit
// status is its answer, as that of a test or of a probe for a branch is.
var cannotRun = regexp.MustCompile(`(?i)command not found|unknown (option|flag|command|task)|unrecogni[sz]ed (option|argument)|invalid (option|choice)|missing script|no rule to make|no module named|\busage:|requires login|not (logged in|authenticated)|permission denied`)

// follow says how far the skill was followed. A turn that did not end cannot show a step as skipped.
func (r *reading) follow(l *Load, th *thread, e *data.SkillEvent, use *adherence.Use) {
	start := max(e.Step, e.BodyStep)
	end := th.turnEnd(start)
	for _, item := range use.Items {
		if result := r.step(item.ErrorStep); result != nil && result.Step < end && (item.Kind == adherence.Script || cannotRun.MatchString(result.Text[:min(len(result.Text), 600)])) {
			l.Broken = append(l.Broken, Lapse{strings.Clone(item.Name), data.Quote{Step: item.ErrorStep, Text: textio.Clip(item.Error, quoteLength)}, item.Status == adherence.Run})
		}
	}
	if use.Followed() {
		l.Following = Followed
	}
	if !r.finished(th, start, end) {
		return
	}
	for _, item := range use.Missed() {
		l.Skipped = append(l.Skipped, Lapse{Name: strings.Clone(item.Name), Quote: data.Quote{Step: e.BodyStep, Text: textio.Clip(item.Line, quoteLength)}})
	}
	switch {
	case len(l.Skipped) > 0 && use.Followed():
		l.Following = InPart
	case len(l.Skipped) > 0 || !use.Followed() && slices.ContainsFunc(use.Items, func(item adherence.Item) bool { return item.Kind == adherence.Script }):
		l.Following = Ignored
	}
}

// finished reports whether the agent worked after a step, and then ended its turn itself.
func (r *reading) finished(th *thread, start, end int32) bool {
	if end == math.MaxInt32 && (r.Trial.CutOff || r.Trial.Exception != "") {
		return false
	}
	turn := slices.DeleteFunc(slices.Clone(th.between(start+1, end)), func(s *data.Step) bool { return !byModel(s) })
	if len(turn) == 0 || !slices.ContainsFunc(turn, adherence.Wrote) {
		return false
	}
	last := turn[len(turn)-1]
	return last.Action == data.ActionFinish || last.Kind == data.StepAgent && !strings.HasSuffix(strings.TrimSpace(last.Text), "?")
}

// relate notes what an earlier load in the same context means for this one.
func (r *reading) relate(l *Load, th *thread, e, earlier *data.SkillEvent) {
	if _, end := th.stretch(earlier.Step); earlier.ThreadID != e.ThreadID || end < e.Step {
		return
	}
	if earlier.Skill == e.Skill {
		l.Again = l.Again || l.Version != "" && l.Version == version(earlier.Body)
	} else if e.Route != data.RouteSlash && e.Step < th.turnEnd(max(earlier.Step, earlier.BodyStep)) && Names(earlier.Body, e.Skill) {
		l.Via = strings.Clone(earlier.Skill)
	}
}

// Names reports whether a text speaks of a skill as one, and not just of its subject.
func Names(text, skill string) bool {
	short := skill[strings.LastIndexByte(skill, ':')+1:]
	if strings.ContainsAny(skill, ":-_") && strings.Contains(text, skill) {
		return true
	}
	return slices.ContainsFunc([]string{short + " skill", short + "` skill", "`/" + short + "`", " /" + short + " ", "skill `" + short + "`", short + "/SKILL.md"},
		func(form string) bool { return strings.Contains(text, form) })
}
