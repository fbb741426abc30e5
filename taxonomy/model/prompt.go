package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

const (
	opening = "You read runs of an AI agent on one task and say how each succeeded or why it failed. The stated outcome is final. " + digest.Guide

	oneMode   = "Give a run one mode: for a failure, the cause without which it would most likely have passed. Answer " + data.Undetermined + " if the record supports none."
	manyModes = "Give a run one finding for each mode that its record shows, and none if it shows none."

	comparing = "Explain in one sentence. To compare two runs, say in one sentence what the agent did differently."
)

// The likely lengths of the parts of a reply, in tokens.
const (
	findingTokens = 170
	pairTokens    = 90
)

var confidences = []string{"high", "medium", "low"}

// systemPrompt is the same for all hearings, so that providers can cache it.
func systemPrompt(t *data.Taxonomy) string {
	lines := []string{opening, oneMode + " " + comparing, "Modes:"}
	if t.MultiLabel {
		lines[1] = manyModes + " " + comparing
	}
	for _, m := range t.Modes {
		if t.MultiLabel || !slices.Contains(t.Precedence, m.ID) {
			lines = append(lines, define(m.Term))
		}
	}
	if !t.MultiLabel && len(t.Precedence) > 0 {
		lines = append(lines, "Of these modes, take the first where several hold:")
		for _, id := range t.Precedence {
			m, _ := t.Mode(id)
			lines = append(lines, define(m.Term))
		}
	}
	if len(t.Mechanisms) > 0 {
		lines = append(lines, "Mechanisms, for what a run's guidance did compared with the baseline ("+data.Undetermined+" if unclear):")
		for _, m := range t.Mechanisms {
			lines = append(lines, define(m))
		}
	}
	return strings.Join(lines, "\n")
}

func define(term data.Term) string {
	return strings.TrimSuffix("- "+term.ID+": "+textio.OneLine(cmp.Or(term.Definition, term.Title)), ": ")
}

func (p pair) key() string { return p.treated.key + "_vs_" + p.baseline.key }

// question makes the prompt, and a schema that admits only fitting modes.
func (h *hearing) question(system string) data.Question {
	var prompt strings.Builder
	for _, r := range h.runs {
		if !r.digest.Empty() {
			fmt.Fprintf(&prompt, "=== %s, arm %q\n%s\n", r.key, textio.Clip(r.Arm, 60), r.digest.Text)
		}
	}
	prompt.WriteString("=== End of the records.")
	var fields []data.SchemaField
	for _, r := range h.labelled {
		fmt.Fprintf(&prompt, " Label %s.", r.key)
		fields = append(fields, h.labelSchema(r).As(r.key))
	}
	for _, p := range h.pairs {
		fmt.Fprintf(&prompt, " Compare %s with %s.", p.treated.key, p.baseline.key)
		fields = append(fields, h.pairSchema(p).As(p.key()))
	}
	findings := len(h.labelled)
	if h.taxonomy.MultiLabel {
		findings *= 2
	}
	return data.Question{
		System: system, Prompt: prompt.String(), Schema: data.Object(fields...),
		ReplyTokens: findings*findingTokens + len(h.pairs)*pairTokens,
		Check:       func(reply []byte) error { return h.parse(reply).fault() },
	}
}

func (h *hearing) labelSchema(r *run) *data.Schema {
	modes := h.modesFor(r)
	if !h.taxonomy.MultiLabel {
		modes = append(modes, data.Undetermined)
	}
	finding := data.Object(
		digest.EvidenceSchema().As("evidence"),
		data.String().As("explanation"),
		data.String(modes...).As("mode"),
		data.String(confidences...).As("confidence"),
	)
	if h.taxonomy.MultiLabel {
		return data.ArrayOf(finding)
	}
	return finding
}

func (h *hearing) pairSchema(p pair) *data.Schema {
	fields := []data.SchemaField{data.String().As("what_changed")}
	if h.asksMechanism(p) {
		var mechanisms []string
		for _, m := range h.taxonomy.Mechanisms {
			mechanisms = append(mechanisms, m.ID)
		}
		fields = append(fields, data.String().As("mechanism_reason"), data.String(append(mechanisms, data.Undetermined)...).As("mechanism"))
	}
	return data.Object(fields...)
}
