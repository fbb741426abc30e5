package audit

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/internal/textio"
)

// largeModel matches the dearest tier of each maker.
var largeModel = regexp.MustCompile(`(?i)opus|fable|gpt-[5-9](\.\d+)?(-codex|-pro|-max)*$|(^|/)o[13]$|gemini.*-pro`)

// longAnswer is the size in tokens from which an answer crowds its parent's context.
const longAnswer = 2000

// spending says what a group's subagents spent, as far as is known.
func (g group) spending() string {
	if g.tokens() == 0 {
		return " Their logs are missing, so what they spent is unknown."
	}
	return fmt.Sprintf(" They spent at least %s tokens.", textio.Rough(g.tokens()))
}

var (
	parallelWrites = &kind{id: "parallel_writes", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("Subagents that ran side by side wrote the same file %s: %s.", g.inRuns(), g.details()),
			"Give each file one owner in the briefs, or each subagent a worktree."
	}}
	largeSearch = &kind{id: "large_model_search", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("%s did plain searches as %s %s.%s", g.details(), textio.Count(len(g), "subagent"), g.inRuns(), g.spending()),
			"Name a small model for subagents that only look things up."
	}}
	inherited = &kind{id: "inherited_context", topic: data.ConcernCost, key: together, leastTokens: worthTokens, say: func(g group) (string, string) {
		return fmt.Sprintf("%s %s began with the parent's whole context, and reading it at every call took about %s tokens.", textio.Count(len(g), "forked subagent"), g.inRuns(), textio.Rough(g.tokens())),
			"Start such subagents fresh, with a brief that holds what they need."
	}}
	longReport = &kind{id: "long_report", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("%s %s got no form of report and returned long answers, about %s tokens in all.", textio.Count(len(g), "subagent"), g.inRuns(), textio.Rough(g.tokens())),
			"End each brief with what to return, and how long it may be."
	}}
	forbiddenEdit = &kind{id: "edit_against_brief", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("%s %s edited files though the brief said not to.", textio.Count(len(g), "subagent"), g.inRuns()),
			"Give such subagents no tools that write, and none of the parent's context, whose task they may carry on."
	}}
	uncheckedWriter = &kind{id: "unchecked_writer", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("%s %s edited files on a brief that names no check.", textio.Count(len(g), "subagent"), g.inRuns()),
			"Say in the brief what must pass before the work counts as done."
	}}
)

// delegation lists what subagents cost or risked.
func (a *Audit) delegation() (found []incident) {
	for i := range a.runs {
		r := &a.runs[i]
		for _, c := range r.Clashes {
			found = append(found, incident{kind: parallelWrites, detail: c.File, run: r, quote: data.Quote{Step: c.Second, Text: fmt.Sprintf("%s, also written at step %d", c.File, c.First)}})
		}
		for _, c := range r.Children {
			add := func(holds bool, k *kind, tokens int64) {
				if holds {
					found = append(found, incident{kind: k, detail: c.Model, run: r, quote: c.Brief, tokens: tokens})
				}
			}
			briefed := c.Brief.Step > 0
			add(c.Lookup && cmp.Or(c.Work, scan.Searched) == scan.Searched && c.Kind == data.ThreadSubagent && largeModel.MatchString(c.Model), largeSearch, c.Spent)
			add(c.Inherited > 0, inherited, c.Inherited)
			add(briefed && !c.Report && c.Returned >= longAnswer, longReport, c.Returned)
			add(briefed && !c.Check && !c.ReadOnly && c.Edit.Step > 0, uncheckedWriter, 0)
			if c.ReadOnly && c.Edit.Step > 0 {
				found = append(found, incident{kind: forbiddenEdit, run: r, quote: c.Edit, tokens: c.Spent})
			}
		}
	}
	return found
}
