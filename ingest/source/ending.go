package source

import (
	"regexp"

	"github.com/trajstat/trajstat/data"
)

// apiErrors open the messages that an agent's program writes in the model's
// place, which converters pass on as the agent's own.
var apiErrors = []string{
	"API Error", "[API Error", "Invalid API key", "Credit balance is too low", "Failed to authenticate",
	"Not logged in", "Please run /login", "Claude AI usage limit reached", "You've hit your",
}

// ownLimit matches the errors of an agent that ran out of context, turns or
// its budget for the run, as opposed to an account's quota.
var ownLimit = regexp.MustCompile(`(?i)prompt is too long|ran out of room|exceeds the context window|context_length_exceeded|` +
	`error_max_(turns|budget)|max(imum number of| session) turns|max(imum)? ?iterations?`)

// An ending follows how a trial's steps end.
type ending struct {
	// asked says that a step made a request or reports an error, and answered
	// that one came from the model.
	asked, answered bool
	// cutOff says that the main agent met a limit of its own and said nothing after.
	cutOff bool
}

func (e *ending) note(s *data.Step) {
	isMain := s.ThreadID == data.MainThread
	switch {
	case s.Kind == data.StepError:
		e.asked, e.cutOff = true, e.cutOff || isMain && ownLimit.MatchString(s.Text)
	case s.Kind == data.StepUser, s.Kind == data.StepAgent && hasAnyPrefix(s.Text, apiErrors):
		e.asked = true
	case s.Kind == data.StepAgent, s.Kind == data.StepReasoning, s.Kind == data.StepToolCall:
		e.answered, e.cutOff = true, e.cutOff && !isMain
	}
}
