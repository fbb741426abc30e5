package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// facts are what rules can ask for beyond wording.
var facts = map[string]func(*record) (evidence, bool){
	"has_transcript": func(r *record) (evidence, bool) { return nil, len(r.Steps) > 0 },
	"unanswered":     func(r *record) (evidence, bool) { return r.endQuotes(), r.Trial.Unanswered },
	"cut_off":        func(r *record) (evidence, bool) { return r.endQuotes(), r.Trial.CutOff },
	"harness_error":  func(r *record) (evidence, bool) { return r.endQuotes(), r.Trial.Exception != "" },
	"finished":       (*record).finished,
	"handed_in":      (*record).handedIn,
	"often_rejected": (*record).oftenRejected,
	"viewed_image":   (*record).viewedImage,

	"edited":            func(r *record) (evidence, bool) { return nil, r.worked().edited },
	"unrun_edit":        (*record).unrunEdit,
	"last_check_failed": (*record).lastCheckFailed,
	"broken_by_shell":   (*record).brokenByShell,

	"no_tests_ran":           (*record).noTestsRan,
	"package_missing":        (*record).packageMissing,
	"near_miss":              (*record).nearMiss,
	"misplaced":              (*record).misplaced,
	"only_form_tests_failed": (*record).onlyFormTestsFailed,

	"skill_loaded":         func(r *record) (evidence, bool) { return nil, len(r.uses) > 0 },
	"skill_step_failed":    (*record).skillStepFailed,
	"skill_step_missed":    (*record).skillStepMissed,
	"skill_warning_broken": (*record).skillWarningBroken,
	"skill_passed_over":    (*record).skillPassedOver,
}

// endQuotes shows how a run ended: the harness's word for it, and the last step.
func (r *record) endQuotes() evidence {
	quotes := r.ending()
	quotes = quotes[:min(1, len(quotes))]
	if s := r.last(); s != nil && (len(quotes) == 0 || quotes[0].Step == 0) {
		quotes = append(quotes, excerpt(s, ""))
	}
	return quotes
}

// finished holds if the agent ended the run itself.
func (r *record) finished() (evidence, bool) {
	s := r.last()
	if s == nil || r.Trial.CutOff || r.Trial.Exception != "" || s.Kind == data.StepError {
		return nil, false
	}
	closing := r.passages(inClosing)
	if len(closing) == 0 {
		return nil, true
	}
	return evidence{excerpt(&r.Steps[closing[len(closing)-1].Step-1], "")}, true
}

// handedIn holds if the last step is the agent's call to finish, or the answer to it.
func (r *record) handedIn() (evidence, bool) {
	s := r.last()
	return nil, s != nil && s.Action == data.ActionFinish
}

// oftenRejected holds if the harness refused at least a quarter of the agent's calls.
func (r *record) oftenRejected() (evidence, bool) {
	calls := 0
	for i := range r.Steps {
		if r.Steps[i].Kind == data.StepToolCall {
			calls++
		}
	}
	h := r.sign("reply_rejected")
	return nil, h != nil && h.times >= 2 && 4*h.times >= calls
}

var imageTypes = strings.Fields(".png .jpg .jpeg .gif .bmp .webp")

func (r *record) viewedImage() (evidence, bool) {
	return nil, slices.ContainsFunc(r.Steps, func(s data.Step) bool {
		return s.Kind == data.StepToolResult && s.Action == data.ActionRead && !s.Failed && slices.Contains(imageTypes, strings.ToLower(path.Ext(s.Target)))
	})
}
