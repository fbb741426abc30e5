package audit

import (
	"cmp"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
)

type row = []data.Cell

// when returns a cell, or an unknown one.
func when(known bool, cell data.Cell) data.Cell {
	if !known {
		return data.Cell{}
	}
	return cell
}

// positive is unknown at zero.
func positive[N int | int32 | int64](n N) data.Cell { return when(n > 0, data.Int(n)) }

func yesNo(b bool) data.Cell { return data.Text([]string{"no", "yes"}[count(b)]) }

const estimatedNote = "Tokens of a text are estimated from its length and the logged growth of the context. An empty cell is unknown."

func (a *Audit) tables(found []data.Finding, estimates []data.Estimate) []data.Table {
	all := []data.Table{a.skillTable(estimates), findingTable(found), a.incidentTable(), a.loadTable(), a.contextTable(), a.subagentTable()}
	// Scripts can count on the table of skills, even with no rows.
	return append(all[:1], slices.DeleteFunc(all[1:], func(t data.Table) bool { return len(t.Rows) == 0 })...)
}

func (a *Audit) skillTable(estimates []data.Estimate) data.Table {
	t := data.Table{
		Name: "skills", Title: "Skills",
		Note: "Counts of runs. Followed is of those whose log can tell; passed is of the scored ones that loaded it; " +
			"effect is the difference in success from the baseline on the tasks where it was offered. " + estimatedNote,
		Columns: []string{"skill", "version", "builtin", "offered", "loaded", "load_failed", "followed", "not_followed", "passed", "failed", "effect", "body_tokens", "carried_tokens", "dead_tokens"},
	}
	effects := map[string]data.Cell{}
	for _, e := range estimates {
		if e.Metric == data.SkillEffect && (effects[e.Level] == data.Cell{} || e.Arm == data.ArmSkill) {
			effects[e.Level] = data.Float(e.Value, 3)
		}
	}
	for _, s := range a.skillRows() {
		t.Rows = append(t.Rows, row{
			data.Text(s.skill), data.Text(s.version), yesNo(s.builtin), when(s.offered > 0 || s.unlisted == 0, data.Int(s.offered)), data.Int(s.loaded), data.Int(s.loadFailed),
			when(s.told > 0, data.Int(s.followed)), when(s.told > 0, data.Int(s.told-s.followed)),
			when(s.scored > 0, data.Int(s.passed)), when(s.scored > 0, data.Int(s.scored-s.passed)), effects[s.skill],
			positive(s.body), positive(s.carried), positive(s.dead),
		})
	}
	return t
}

func findingTable(found []data.Finding) data.Table {
	t := data.Table{Name: "findings", Title: "Findings", Columns: []string{"concern", "kind", "skill", "runs", "tokens", "message", "mend"}}
	for _, f := range found {
		t.Rows = append(t.Rows, row{data.Text(string(f.Concern)), data.Text(f.Kind), data.Text(f.Skill), positive(f.Trials), positive(f.Tokens), data.Text(f.Message), data.Text(f.Mend)})
	}
	return t
}

func (a *Audit) incidentTable() data.Table {
	t := data.Table{
		Name: "incidents", Title: "Every case behind the findings", Note: "Offers that went unused are in the table of skills.",
		Columns: []string{"kind", "skill", "other_skill", "trial_id", "step", "tokens", "detail", "excerpt"},
	}
	for _, g := range groups(a.incidents) {
		for _, i := range g {
			var trial string
			if i.run != nil {
				trial = i.run.ID
			}
			if i.kind != unusedOffer {
				t.Rows = append(t.Rows, row{
					data.Text(i.kind.id), data.Text(i.skill), data.Text(i.other), data.Text(trial), positive(i.quote.Step), positive(i.tokens), data.Text(i.detail), data.Text(i.quote.Text),
				})
			}
		}
	}
	return t
}

func (a *Audit) loadTable() data.Table {
	t := data.Table{
		Name: "skill_loads", Title: "Loads of skills", Note: "A body is carried by every later call up to a compaction, and dead after its last sign of use. " + estimatedNote,
		Columns: []string{"trial_id", "thread_id", "step", "skill", "version", "route", "execution", "following", "body_tokens", "at_most_tokens", "calls_carried", "calls_dead"},
	}
	for _, r := range a.runs {
		for _, l := range r.Loads {
			t.Rows = append(t.Rows, row{
				data.Text(r.ID), data.Text(l.Thread), positive(l.Step), data.Text(l.Skill), data.Text(l.Version), data.Text(string(l.Route)),
				data.Text([]string{data.ArmInline, data.ArmSubagent}[count(l.Forked)]), data.Text(string(l.Following)),
				positive(l.Tokens), positive(l.AtMost), positive(l.Carried), when(l.Dead != nil, data.Int(*cmp.Or(l.Dead, new(0)))),
			})
		}
	}
	return t
}

func (a *Audit) contextTable() data.Table {
	t := data.Table{
		Name: "contexts", Title: "Contexts, and what filled them at their peak", Note: "The table calls has the size at every call. " + estimatedNote,
		Columns: slices.Concat([]string{"trial_id", "thread_id", "kind", "model", "calls", "tokens", "peak_context", "compactions"}, scan.Fillers),
	}
	for _, r := range a.runs {
		for _, w := range r.Windows {
			cells := make(row, len(t.Columns))
			n := copy(cells, row{
				data.Text(r.ID), data.Text(w.Thread), data.Text(string(w.Kind)), data.Text(w.Model), positive(w.Calls), positive(w.Spent), positive(w.Peak), data.Int(w.Compactions),
			})
			for i, tokens := range w.Fill {
				cells[n+i] = data.Int(tokens)
			}
			t.Rows = append(t.Rows, cells)
		}
	}
	return t
}

func (a *Audit) subagentTable() data.Table {
	t := data.Table{
		Name: "subagents", Title: "Subagents", Note: "Read is tool output. The multiple is the run's tokens over those of its main thread. " + estimatedNote,
		Columns: []string{"trial_id", "thread_id", "name", "kind", "model", "work", "tokens", "peak_context", "read", "returned", "read_per_returned", "brief_scope", "brief_check", "brief_report", "run_multiple"},
	}
	for _, r := range a.runs {
		multiple := r.multiple()
		for _, c := range r.Children {
			briefed := c.Brief.Step > 0
			t.Rows = append(t.Rows, row{
				data.Text(r.ID), data.Text(c.Thread), data.Text(c.Name), data.Text(string(c.Kind)), data.Text(c.Model), data.Text(string(c.Work)),
				positive(c.Spent), positive(c.Peak), positive(c.Read), positive(c.Returned), when(c.Read > 0 && c.Returned > 0, data.Float(float64(c.Read)/float64(c.Returned), 1)),
				when(briefed, yesNo(c.Scope)), when(briefed, yesNo(c.Check)), when(briefed, yesNo(c.Report)), when(multiple > 0, data.Float(multiple, 2)),
			})
		}
	}
	return t
}
