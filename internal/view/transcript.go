package view

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/textio"
)

// Bounds that keep a page quick. Links lead to what they leave out.
const (
	stepsPerPage  = 400
	mostDocuments = 40
	mostMarks     = 24
	// In bytes.
	shownOfStep, shownOfCited = 1200, 6000
)

// A focus says what to bring out in a transcript.
type focus struct {
	// step is the one that was asked for, or zero.
	step   int32
	quotes []data.Quote
	// find leaves only the steps that hold it.
	find needle
}

// A transcript is the part of a trial that a page shows.
type transcript struct {
	Documents []excerpt
	Steps     []excerpt
	// Marks lead to the loads of skills and the starts of subagents.
	Marks []mark
	// Matches counts the steps that a search found.
	Matches int
	// Earlier and Later are steps just outside the page, or zero.
	Earlier, Later int32
}

// An excerpt is a step or a document.
type excerpt struct {
	Step    int32
	Heading string
	// Classes are for the style sheet.
	Classes []string
	Marked  bool
	Open    bool
	// Thread names the subagent, and Badges say what else is notable.
	Thread string
	Badges []string
	Text   passage
	Whole  string
}

type mark struct {
	Text string
	URL  string
}

func words[S ~string](id S) string { return strings.ReplaceAll(string(id), "_", " ") }

func layOut(t *data.Transcript, at focus) transcript {
	out := transcript{Documents: documents(t, at)}
	badges, threads := map[int32][]string{}, map[string]string{}
	note := func(step int32, text string) {
		if badges[step] = append(badges[step], text); len(out.Marks) < mostMarks {
			out.Marks = append(out.Marks, mark{text, report.TrialURL(t.Trial.ID, step)})
		}
	}
	for _, e := range t.SkillEvents {
		if e.Event != data.SkillOffered {
			note(e.Step, "skill "+e.Skill+": "+words(e.Event))
		}
	}
	for _, thread := range t.Threads {
		if thread.ID != data.MainThread {
			threads[thread.ID] = string(thread.Kind) + " " + cmp.Or(thread.Name, textio.Clip(thread.ID, 20))
			note(thread.SpawnStep, "starts "+threads[thread.ID])
		}
	}
	steps := t.Steps
	if at.find.text != "" {
		steps = slices.DeleteFunc(slices.Clone(steps), func(s data.Step) bool { return !at.find.in(s.Text) && !at.find.in(s.Target) })
		out.Matches = len(steps)
	}
	place, _ := slices.BinarySearchFunc(steps, at.step, func(s data.Step, step int32) int { return cmp.Compare(s.Step, step) })
	start := max(0, min(place-stepsPerPage/4, len(steps)-stepsPerPage))
	end := min(len(steps), start+stepsPerPage)
	if start > 0 {
		out.Earlier = steps[start-1].Step
	}
	if end < len(steps) {
		out.Later = steps[end].Step
	}
	for i := start; i < end; i++ {
		x := stepExcerpt(&steps[i], at)
		x.Thread, x.Badges = threads[steps[i].ThreadID], append(x.Badges, badges[x.Step]...)
		out.Steps = append(out.Steps, x)
	}
	return out
}

// cut returns the passage of a text that shows the search or else a quote, and whether it is quoted.
func (at focus) cut(text string, quoted func(data.Quote) bool) (passage, bool) {
	i := slices.IndexFunc(at.quotes, quoted)
	if i < 0 || at.find.text != "" {
		return at.find.passage(text, shownOfStep), i >= 0
	}
	// A quote may be clipped, or have its lines joined: then its start is marked.
	quote := strings.Trim(at.quotes[i].Text, "… ")
	for length := len(quote); length > 12 && !strings.Contains(text, quote); length = len(quote) {
		quote = strings.ToValidUTF8(quote[:length*3/4], "")
	}
	return newNeedle(quote).passage(text, shownOfCited), true
}

func stepExcerpt(s *data.Step, at focus) excerpt {
	x := excerpt{Step: s.Step, Classes: []string{string(s.Kind)}, Marked: s.Step == at.step, Heading: words(s.Kind)}
	if s.Kind == data.StepToolCall {
		x.Heading = strings.TrimSpace(cmp.Or(s.Tool, x.Heading) + " " + textio.Clip(s.Target, 120))
	}
	var cited bool
	if x.Text, cited = at.cut(s.Text, func(q data.Quote) bool { return q.Step == s.Step }); cited {
		x.Classes, x.Badges = append(x.Classes, "cited"), []string{"cited"}
	}
	if s.Failed {
		x.Classes, x.Heading = append(x.Classes, "failed"), x.Heading+", failed"
	}
	x.Open = cited || x.Marked || at.find.text != "" || (s.Kind != data.StepSystem && s.Kind != data.StepContext)
	if x.Text.Cut {
		x.Whole = fmt.Sprintf("/text?id=%s&step=%d", url.QueryEscape(s.TrialID), s.Step)
	}
	return x
}

func documents(t *data.Transcript, at focus) []excerpt {
	var shown []excerpt
	for i, d := range t.Documents {
		if d.Kind == data.DocPassedTest || len(shown) == mostDocuments || (at.find.text != "" && !at.find.in(d.Text)) {
			continue
		}
		x := excerpt{Heading: strings.TrimSpace(words(d.Kind) + " " + textio.Clip(d.Name, 120))}
		x.Text, x.Open = at.cut(d.Text, func(q data.Quote) bool { return q.Document == d.Kind })
		// Of several documents of the quoted kind, the one with the quote is meant.
		if x.Open = x.Open && len(x.Text.Runs) > 1; x.Open {
			x.Classes, x.Badges = []string{"cited"}, []string{"cited"}
		}
		if x.Open = x.Open || at.find.text != ""; x.Text.Cut {
			x.Whole = fmt.Sprintf("/text?id=%s&document=%d", url.QueryEscape(t.Trial.ID), i+1)
		}
		shown = append(shown, x)
	}
	return shown
}
