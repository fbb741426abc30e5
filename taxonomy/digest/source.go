package digest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
)

// A section is a part of the digest with a share of the budget.
type section int

const (
	verdictSection section = iota
	taskSection
	guidanceSection
	stepSection
	sections
)

// A genre is a kind of text, which decides how it is cut and weighed.
type genre int

const (
	brief   genre = iota // instructions and guidance
	verdict              // a failed test or an exception
	log                  // the verifier's whole output
	speech               // what the agent said or thought
	command
	code
	output
	aside // what the harness or the agent's program put in
)

// A source is one document or step.
type source struct {
	place   data.Quote
	heading string
	section section
	genre   genre
	text    string
	// weight is how much the source matters, before its text is looked at.
	weight float64

	pieces       []piece
	clippedStart bool
	shown        int
}

// A piece is a line or sentence: the unit that is shown or left out.
type piece struct {
	start, end int
	// beforeGap says that the text after it was not looked at.
	beforeGap bool
	chosen    bool
}

var documents = []struct {
	kind    data.DocumentKind
	section section
	genre   genre
}{
	{data.DocWorkflow, guidanceSection, brief},
	{data.DocSkill, guidanceSection, brief},
	{data.DocException, verdictSection, verdict},
	{data.DocFailedTest, verdictSection, verdict},
	{data.DocVerifier, verdictSection, log},
}

// sourcesOf lists a trial's documents and then its steps, cut into pieces.
func sourcesOf(t *data.Transcript) []*source {
	var sources []*source
	if docs := t.Docs(data.DocInstruction); len(docs) > 0 {
		sources = append(sources, documentSource(docs[0], taskSection, brief))
	}
	steps := stepSources(t, len(sources) == 0)
	bodies := map[string]bool{}
	for _, e := range t.SkillEvents {
		if e.Event == data.SkillLoaded && e.BodyStep > 0 && int(e.BodyStep) <= len(steps) && steps[e.BodyStep-1].section != taskSection {
			s := steps[e.BodyStep-1]
			s.heading, s.section, s.genre, s.weight = fmt.Sprintf("[%d skill %s]", e.BodyStep, name(e.Skill, 60)), guidanceSection, brief, 2
			bodies[e.Skill] = true
		}
	}
	for _, d := range documents {
		for _, doc := range t.Docs(d.kind) {
			if spare := d.kind == data.DocSkill && bodies[doc.Name] || d.genre == log && t.Trial.Outcome == data.Pass; !spare {
				sources = append(sources, documentSource(doc, d.section, d.genre))
			}
		}
	}
	sources = append(sources, steps...)
	for _, s := range sources {
		s.cut()
	}
	return sources
}

func documentSource(doc data.Document, in section, g genre) *source {
	heading := strings.TrimSpace(string(doc.Kind) + " " + name(doc.Name, 80))
	return &source{place: data.Quote{Document: doc.Kind}, heading: "[" + heading + "]", section: in, genre: g, text: cmp.Or(doc.Text, doc.Name), weight: 1}
}

var stepWords = map[data.StepKind]string{data.StepToolResult: "result", data.StepReasoning: "thought"}

// stepSources gives a source for each step. With findTask, the first request is the task.
func stepSources(t *data.Transcript, findTask bool) []*source {
	type content struct {
		kind         data.StepKind
		target, text string
	}
	repeats := map[content]int{}
	for _, step := range t.Steps {
		repeats[content{step.Kind, step.Target, step.Text}]++
	}
	sources := make([]*source, len(t.Steps))
	for i := range t.Steps {
		step := &t.Steps[i]
		n := repeats[content{step.Kind, step.Target, step.Text}]
		s := &source{place: data.Quote{Step: step.Step}, heading: stepHeading(step, n), section: stepSection, genre: genreOf(step), text: step.Text}
		s.weight = stepWeight(step, s.genre, n, len(t.Steps)-1-i, len(t.Steps))
		switch {
		case step.Kind == data.StepSystem:
			s.text = ""
		case findTask && step.Kind == data.StepUser && step.ThreadID == data.MainThread:
			s.section, s.genre, s.weight, findTask = taskSection, brief, 1, false
		}
		sources[i] = s
	}
	return sources
}

func stepHeading(step *data.Step, repeats int) string {
	what := cmp.Or(stepWords[step.Kind], string(step.Kind))
	if step.Kind == data.StepToolCall {
		if what = string(step.Action); step.Action == data.ActionOther || what == "" {
			what = "call " + name(step.Tool, 30)
		}
		if step.Target != "" && step.Action != data.ActionShell {
			what += " " + name(step.Target, 60)
		}
	}
	if step.Failed {
		what += ", failed"
	}
	if step.ThreadID != data.MainThread {
		what += ", subagent"
	}
	if repeats > 1 {
		what += fmt.Sprintf(" ×%d", repeats)
	}
	return fmt.Sprintf("[%d %s]", step.Step, what)
}

func genreOf(step *data.Step) genre {
	switch step.Kind {
	case data.StepAgent, data.StepReasoning:
		return speech
	case data.StepToolResult, data.StepError:
		return output
	case data.StepToolCall:
		switch step.Action {
		case data.ActionWrite, data.ActionEdit:
			return code
		case data.ActionFinish, data.ActionPlan, data.ActionDelegate:
			return speech
		}
		return command
	}
	return aside
}

const (
	// longestPiece is in bytes.
	longestPiece = 240
	// Only so many bytes at each end of a text are looked at.
	outputReach = 4 << 10
	otherReach  = 32 << 10
)

var terminalCodes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// cut divides the text into pieces, leaving out the middle of a very long one.
func (s *source) cut() {
	reach := otherReach
	if s.genre == output || s.genre == aside {
		reach = outputReach
	}
	head, tail := s.text, ""
	if len(head) > 2*reach {
		head, tail = head[:reach], head[len(head)-reach:]
	}
	head, tail = plain(head), plain(tail)
	s.text = head + tail
	s.cutLines(0, len(head))
	if n := len(s.pieces); tail != "" && n > 0 {
		s.pieces[n-1].beforeGap = true
	} else if tail != "" {
		s.clippedStart = true
	}
	s.cutLines(len(head), len(s.text))
}

func plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalCodes.ReplaceAllString(text, "")
	}
	return strings.ToValidUTF8(text, "")
}

func (s *source) cutLines(from, to int) {
	for from < to {
		rest := s.text[from:to]
		n := pieceLength(rest[:min(len(rest), longestPiece+1)], s.genre == speech || s.genre == brief)
		if piece := strings.TrimSpace(rest[:n]); piece != "" {
			s.add(from+strings.Index(rest, piece), len(piece))
		}
		from += n
	}
}

func (s *source) add(start, size int) {
	s.pieces = append(s.pieces, piece{start: start, end: start + size})
}

// pieceLength finds the end of the first line or, in prose, sentence. A line
// that is too long is broken where it does least harm.
func pieceLength(text string, prose bool) int {
	const shortestSentence = 40
	for i := range len(text) {
		if isLineBreak(rune(text[i])) || (prose && i >= shortestSentence && text[i] == ' ' && strings.IndexByte(".!?", text[i-1]) >= 0) {
			return i + 1
		}
	}
	if len(text) <= longestPiece {
		return len(text)
	}
	for _, mark := range []string{`\n`, " && ", "; ", ". ", ", ", " "} {
		if i := strings.LastIndex(text, mark); i > longestPiece/3 {
			return i + len(mark)
		}
	}
	end := longestPiece
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
