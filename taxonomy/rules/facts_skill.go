package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
)

// skillStepFailed holds if something that a skill requires, or one of its
// scripts, failed when last run, and nothing else was run afterwards.
func (r *record) skillStepFailed() (evidence, bool) {
	for _, u := range r.uses {
		for _, item := range u.With(adherence.Failed) {
			lastRun := r.worked().lastRun
			if item.Kind != adherence.Check && (item.Required || item.Kind == adherence.Script) && (lastRun == nil || lastRun.Step <= item.Step) {
				return evidence{r.skillLine(u, item.Line), {Step: item.ErrorStep, Text: item.Error}}, true
			}
		}
	}
	return nil, false
}

// skillStepMissed holds if a required script or check was skipped, or a
// required command that the failed tests speak of.
func (r *record) skillStepMissed() (evidence, bool) {
	for _, u := range r.uses {
		for _, item := range u.Missed() {
			if item.Kind != adherence.Command || shared(topics(item.Name), r.failureTopics()) > 0 {
				return slices.Concat(evidence{r.skillLine(u, item.Line)}, r.complaint()), true
			}
		}
	}
	return nil, false
}

// skillWarningBroken holds if the agent used what a skill warns against, on a
// subject that the failed tests share.
func (r *record) skillWarningBroken() (evidence, bool) {
	for _, u := range r.uses {
		for _, w := range u.Warnings {
			if w.Step > 0 && shared(topics(w.Line), r.failureTopics()) >= 2 {
				return slices.Concat(evidence{r.skillLine(u, w.Line), excerpt(&r.Steps[w.Step-1], w.Code)}, r.complaint()), true
			}
		}
	}
	return nil, false
}

// skillPassedOver holds if no skill was loaded, though the name of one on offer
// is made of the words of the task, and it is about what the tests complain of.
func (r *record) skillPassedOver() (evidence, bool) {
	if len(r.uses) > 0 || len(r.Trial.SkillsFailed) > 0 {
		return nil, false
	}
	var task, failure map[string]bool
	for _, e := range r.SkillEvents {
		if e.Event != data.SkillOffered || e.Builtin {
			continue
		}
		if task == nil {
			task, failure = topics(r.Instruction()), r.failureTopics()
		}
		name, about := topics(e.Skill), topics(e.Skill)
		if e.Description != nil {
			about = topics(e.Skill + " " + *e.Description)
		}
		if len(name) > 0 && 2*shared(name, task) >= len(name) && (shared(name, failure) > 0 || shared(about, failure) >= 2) {
			var offer evidence
			if e.Step > 0 {
				offer = evidence{excerpt(&r.Steps[e.Step-1], e.Skill)}
			}
			return append(offer, r.complaint()...), true
		}
	}
	return nil, false
}

// skillLine cites a line of a skill, at the step that showed it if there is one.
func (r *record) skillLine(u adherence.Use, line string) data.Quote {
	for _, e := range r.SkillEvents {
		if e.Event == data.SkillLoaded && e.Skill == u.Skill && e.BodyStep > 0 {
			// A command that was continued over lines is quoted by its start.
			start, _, _ := strings.Cut(line, "  ")
			return excerpt(&r.Steps[e.BodyStep-1], start)
		}
	}
	return data.Quote{Document: data.DocSkill, Text: line}
}

// complaint quotes the verifier, if it says what is wrong.
func (r *record) complaint() evidence {
	for _, name := range []string{"wrong_result", "crashed"} {
		if h := r.sign(name); h != nil {
			return evidence{h.quote}
		}
	}
	return nil
}

// failureTopics are the subjects of the failed tests' names and of the verifier's complaint.
func (r *record) failureTopics() map[string]bool {
	var text []string
	for _, d := range r.Docs(data.DocFailedTest) {
		text = append(text, testName(d))
	}
	for _, q := range r.complaint() {
		text = append(text, q.Text)
	}
	return topics(strings.Join(text, " "))
}

// stemLength lets the forms of a word meet.
const stemLength = 6

// vague are the stems that say nothing of a subject.
var vague = strings.Fields(`about after also always assert before check correc create data does each error exist expect fail failed false file found from
	guide have into match must need never none only other output proces python result should skill task test than that their them then these this
	tool true used user using valid value when where which will with work your`)

// topics returns the stems of the words in a text that can name a subject.
func topics(text string) map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) }) {
		stem := strings.TrimSuffix(word, "s")
		if stem = stem[:min(len(stem), stemLength)]; len(stem) >= 4 && !slices.Contains(vague, stem) && !slices.Contains(vague, word) {
			stems[stem] = true
		}
	}
	return stems
}

func shared(a, b map[string]bool) (n int) {
	for stem := range a {
		if b[stem] {
			n++
		}
	}
	return n
}
