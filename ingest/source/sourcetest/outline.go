package sourcetest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// Outline writes what was read, a line for each record.
func (r *Result) Outline() string {
	var o outline
	for i := range r.Records {
		t := &r.Records[i].Trial
		o.line("trial", t.ID, t.Format, t.Task, t.Arm, t.Agent, t.AgentVersion, t.Model, string(t.Factors.Slice()), t.Exception,
			known("reward=", t.Reward), known("offered=", t.SkillsOffered), usage(t.Usage),
			when(t.CutOff, "cut off"), when(t.Unanswered, "unanswered"), when(t.Orphan, "orphan"))
		for j := range r.Transcripts {
			if r.Transcripts[j].Trial.ID == t.ID {
				o.transcript(&r.Transcripts[j])
			}
		}
	}
	for _, l := range r.Labels {
		o.line("label", l.TrialID, l.Mode)
	}
	for _, c := range r.Contrasts {
		o.line("contrast", c.Arm, c.Baseline, string(c.NetEffect), strings.Join(c.Fixed, ","), c.Mechanism)
	}
	for _, p := range r.Problems {
		// What follows a second colon is a library's wording.
		cause, _, _ := strings.Cut(p.Cause, ": ")
		o.line("problem", data.Problem{Path: p.Path, Line: p.Line, Cause: cause}.String())
	}
	return o.String()
}

type outline struct{ strings.Builder }

func (o *outline) line(kind string, fields ...string) {
	o.WriteString(kind)
	for _, field := range fields {
		if field != "" {
			o.WriteString(" " + field)
		}
	}
	o.WriteByte('\n')
}

func (o *outline) transcript(t *data.Transcript) {
	for _, th := range t.Threads {
		o.line("  thread", th.ID, when(th.Parent != "", fmt.Sprintf("%s of %s, steps %d to %d", th.Kind, th.Parent, th.SpawnStep, th.ReturnStep)), th.Name, th.Model, usage(th.Usage))
	}
	for _, s := range t.Steps {
		o.line(fmt.Sprintf("  %d", s.Step), when(s.ThreadID != data.MainThread, s.ThreadID), string(s.Kind), string(s.Action), s.Target, when(s.Failed, "failed"), start(s.Text))
	}
	for _, e := range t.SkillEvents {
		o.line("  skill", e.Skill, string(e.Event), string(e.Route), fmt.Sprint("at ", e.Step), when(e.Builtin, "builtin"),
			when(e.Description != nil, start(*cmp.Or(e.Description, new("")))), when(e.Body != "", fmt.Sprint("body at ", e.BodyStep)), e.Cause)
	}
	for _, d := range t.Documents {
		o.line("  "+string(d.Kind), d.Name, start(d.Text))
	}
}

func usage(u data.Usage) string {
	return strings.TrimSpace(known(" calls=", u.ModelCalls) + known(" in=", u.InputTokens) + known(" cached=", u.CachedTokens) +
		known(" out=", u.OutputTokens) + known(" peak=", u.PeakContext))
}

func known[N int32 | int64 | float64](name string, n *N) string {
	if n == nil {
		return ""
	}
	return fmt.Sprint(name, *n)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func start(text string) string { return fmt.Sprintf("%.40q", text) }
