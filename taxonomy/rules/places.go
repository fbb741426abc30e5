package rules

import (
	"iter"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A place is a part of a trial in which signs are looked for. signs.yaml describes each.
type place string

// The places.
const (
	inFirstFailure place = "first_failure"
	inFailure      place = "failure"
	inVerifier     place = "verifier"
	inEnding       place = "ending"
	inInstruction  place = "instruction"
	inSpeech       place = "speech"
	inClosing      place = "closing"
	inCommand      place = "command"
	inOutput       place = "output"
)

const (
	// outputEdge is how much of each end of a tool result is read.
	outputEdge = 600
	// shortMessage is the most that an agent's program writes when it breaks off.
	shortMessage = 400
	// closingMessages is how many of the agent's last messages make its closing.
	closingMessages = 3
)

// passages returns the whole texts of a place, each with its origin.
func (r *record) passages(in place) []data.Quote {
	switch in {
	case inFirstFailure:
		return r.failures()[:min(1, len(r.failures()))]
	case inFailure:
		return r.failures()
	case inVerifier:
		return complaints(r.Docs(data.DocVerifier))
	case inEnding:
		return r.ending()
	case inInstruction:
		return []data.Quote{r.request()}
	}
	var texts []data.Quote
	for i := range r.Steps {
		switch s := &r.Steps[i]; {
		case in == inOutput && (s.Kind == data.StepToolResult || s.Kind == data.StepError) && s.Action != data.ActionRead:
			head := min(len(s.Text), outputEdge)
			texts = append(texts, data.Quote{Step: s.Step, Text: s.Text[:head]}, data.Quote{Step: s.Step, Text: s.Text[max(head, len(s.Text)-outputEdge):]})
		case in == inCommand && s.Kind == data.StepToolCall && (s.Action == data.ActionShell || s.Action == data.ActionWrite),
			in == inSpeech && (s.Kind == data.StepAgent || s.Kind == data.StepReasoning),
			in == inClosing && s.ThreadID == data.MainThread && (s.Kind == data.StepAgent || s.Kind == data.StepToolCall && s.Action == data.ActionFinish):
			texts = append(texts, data.Quote{Step: s.Step, Text: s.Text})
		}
	}
	if in == inClosing {
		return texts[max(0, len(texts)-closingMessages):]
	}
	return texts
}

func (r *record) request() data.Quote {
	q := data.Quote{Document: data.DocInstruction, Text: r.Instruction()}
	if len(r.Docs(data.DocInstruction)) > 0 {
		return q
	}
	for i := range r.Steps {
		if s := &r.Steps[i]; s.Kind == data.StepUser && s.Text == q.Text {
			return data.Quote{Step: s.Step, Text: s.Text}
		}
	}
	return q
}

func (r *record) ending() (texts []data.Quote) {
	for _, d := range r.Docs(data.DocException) {
		// The rest of a harness's message is the agent's whole output.
		first, _, _ := strings.Cut(d.Text, "\n")
		texts = append(texts, data.Quote{Document: d.Kind, Text: first[:min(len(first), shortMessage)]})
	}
	if r.Trial.Exception != "" {
		texts = append(texts, data.Quote{Document: data.DocException, Text: r.Trial.Exception})
	}
	if s := r.last(); s != nil && (s.Kind == data.StepError || s.Kind == data.StepAgent && len(s.Text) <= shortMessage && breaksOff.MatchString(s.Text)) {
		texts = append(texts, data.Quote{Step: s.Step, Text: s.Text})
	}
	return texts
}

// breaksOff tells a program's notice from a short summary of work on, say, a rate limiter.
var breaksOff = regexp.MustCompile(`(?i)^.{0,40}(error|failed|exceeded|reached|invalid|too l(ong|ow)|hit your|not logged in)`)

// failures returns what the failed tests complain of, or else the verifier's output.
func (r *record) failures() []data.Quote {
	if r.complaints == nil {
		if r.complaints = complaints(r.Docs(data.DocFailedTest)); len(r.complaints) == 0 {
			r.complaints = complaints(r.Docs(data.DocVerifier))
		}
	}
	return r.complaints
}

func complaints(docs []data.Document) (texts []data.Quote) {
	for _, d := range docs {
		if d.Text != "" {
			texts = append(texts, data.Quote{Document: d.Kind, Text: withoutSource(d.Text)})
		}
	}
	return texts
}

// withoutSource drops the source that pytest prints around a failure, which
// holds the messages of assertions that did not fail. Lines stay whole.
func withoutSource(text string) string {
	if !strings.Contains(text, "\nE  ") {
		return text
	}
	var kept strings.Builder
	source := !strings.Contains(text, "\n===")
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "_") && strings.HasSuffix(strings.TrimSpace(line), "_"):
			source = true
		case strings.HasPrefix(line, "===") || strings.HasPrefix(line, "---") && strings.Contains(line, " Captured "):
			source = false
		case !source || strings.HasPrefix(line, "E ") || line[0] != ' ' && line[0] != '>' && strings.Contains(line, ".py:"):
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// lines yields each line of the passages with its origin.
func lines(passages []data.Quote) iter.Seq[data.Quote] {
	return func(yield func(data.Quote) bool) {
		for _, p := range passages {
			for line := range strings.Lines(p.Text) {
				if p.Text = strings.TrimSpace(line); !yield(p) {
					return
				}
			}
		}
	}
}
