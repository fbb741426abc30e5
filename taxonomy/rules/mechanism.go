package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
)

// maxLeads bounds what is kept of each kind for one trial.
const maxLeads = 8

// guidance is what a treated trial took from its guidance, kept until its
// baseline is read. It shares no memory with the transcript.
type guidance struct {
	// given says that the trial had guidance or was meant to, and seen that its
	// record can show whether that was used.
	given, seen, used bool
	// broke is a script or command of the guidance that failed.
	broke string
	// steps are the items that ran in the guidance's order, or a script of it that ran.
	steps   []string
	echoes  []adherence.Echo
	avoided []adherence.Warning
}

var guidedArms = []string{data.ArmSkill, data.ArmWorkflow, data.ArmNoHint, data.ArmInline, data.ArmSubagent}

func (r *record) guidance(workflow *adherence.Use) *guidance {
	t, uses := &r.Trial, r.uses
	if workflow != nil {
		uses = append(slices.Clip(uses), *workflow)
	}
	g := &guidance{
		given: len(uses) > 0 || slices.Contains(guidedArms, t.Arm) || t.SkillsOffered != nil && *t.SkillsOffered > 0,
		seen:  len(r.Steps) > 0 && (workflow != nil || t.Arm != data.ArmWorkflow),
	}
	for _, u := range uses {
		g.used, g.seen = g.used || u.Followed(), g.seen && u.Checkable
		if steps := inOrder(u.With(adherence.Run)); len(steps) > len(g.steps) {
			g.steps = steps
		}
		for _, e := range u.Echoes[:min(len(u.Echoes), maxLeads)] {
			g.echoes = append(g.echoes, adherence.Echo{Term: strings.Clone(e.Term), Step: e.Step})
		}
		for _, w := range u.Warnings {
			if w.Step == 0 && len(g.avoided) < maxLeads {
				g.avoided = append(g.avoided, w)
			}
		}
		if failed := u.With(adherence.Failed); len(failed) > 0 && failed[0].Kind != adherence.Check {
			g.broke = fmt.Sprintf("`%s` at step %d", failed[0].Name, failed[0].Step)
		}
	}
	return g
}

// inOrder names the items that ran in the order in which they are given. One
// command alone is no procedure, but one script is.
func inOrder(run []adherence.Item) (names []string) {
	step, script := int32(0), false
	for _, item := range run {
		if item.Step >= step && len(names) < maxLeads {
			step, script, names = item.Step, script || item.Kind == adherence.Script, append(names, item.Name)
		}
	}
	if len(names) < 2 && !script {
		return nil
	}
	return names
}

// mechanism says how the guidance of a treated trial worked, read against its baseline.
func (g *guidance) mechanism(treated *data.Trial, mode string, baseline *data.Transcript) (mechanism, why string) {
	wrote := func(holds func(text string) bool) int {
		return slices.IndexFunc(baseline.Steps, func(s data.Step) bool { return adherence.Wrote(&s) && holds(s.Text) })
	}
	lacks := func(term string) bool {
		return wrote(func(text string) bool { return strings.Contains(text, term) }) < 0
	}
	was, is := baseline.Trial.Outcome, treated.Outcome
	switch {
	case !g.given:
		return "", "The trial had no guidance."
	case !g.used && g.seen:
		return "none", "The agent showed no sign of using the guidance."
	case !g.used:
		return data.Undetermined, "The record cannot show whether the guidance was used."
	case was == data.Pass && is == data.Fail && mode == misapplied && g.broke != "":
		return "counterproductive", "The baseline passed, and the guided run failed on the guidance's " + g.broke + "."
	case was == data.Pass && is == data.Fail:
		return data.Undetermined, "The guidance was used and the run got worse, but nothing ties the one to the other."
	case len(baseline.Steps) == 0:
		return data.Undetermined, "The baseline has no transcript to compare with."
	}
	for _, w := range g.avoided {
		if at := wrote(w.In); at >= 0 && was == data.Fail && is == data.Pass {
			return "failure_warning", fmt.Sprintf("The guidance warns against `%s`, which the baseline used at step %d and the guided run did not.", w.Code, at+1)
		}
	}
	if slices.ContainsFunc(g.steps, lacks) {
		return "procedural_anchor", "The agent ran `" + strings.Join(g.steps, "`, then `") + "` as the guidance says, and the baseline did not."
	}
	for _, e := range g.echoes {
		if lacks(e.Term) && was == data.Fail && is == data.Pass {
			return "knowledge_injection", fmt.Sprintf("The agent took `%s` from the guidance at step %d, and the baseline, which failed, never had it.", e.Term, e.Step)
		}
	}
	return data.Undetermined, "The guidance was used, but the two runs differ in nothing that it explains."
}
