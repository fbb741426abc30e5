package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// An Audit is what the first screen says of skills and context, beside the findings.
type Audit struct {
	// Skill is set if the audit is of one skill.
	Skill  string   `json:"skill,omitempty"`
	Lead   string   `json:"lead"`
	Skills Grid     `json:"skills"`
	Facts  []string `json:"facts"`
}

const observational = "These are observations from the logs, not experiments."

// shownOfConcern is how many findings of each concern a first screen has.
var shownOfConcern = map[data.Concern]int{data.ConcernMisfire: 3, data.ConcernCost: 3, data.ConcernLibrary: 2}

var concernTitles = map[data.Concern]string{data.ConcernMisfire: "Misfires", data.ConcernCost: "Context and subagents", data.ConcernLibrary: "Library"}

func (r *Report) total(level string) int64 {
	if e := r.find.of(data.AuditTotal, "", level); e != nil {
		return int64(e.Value)
	}
	return 0
}

// audit returns nil if the study had none.
func (r *Report) audit() *Audit {
	runs := r.total(data.LevelRuns)
	if runs == 0 {
		return nil
	}
	lead := fmt.Sprintf("%s of %s loaded a skill", textio.Thousands(r.total(data.LevelRunsLoading)), textio.Count(runs, "run"))
	if offered, unknown := r.total(data.LevelSkillsOffered), r.total(data.LevelRunsUnlisted); unknown == runs {
		lead += "; what was offered is unknown"
	} else {
		lead += fmt.Sprintf("; %s on offer", textio.Count(offered, "installed skill")) + prefixed(", unknown in ", counted(unknown, "run"))
	}
	return &Audit{Lead: lead, Skills: r.funnelGrid(), Facts: slices.DeleteFunc([]string{r.contextFact(), r.subagentFact(), r.executionFact()}, func(s string) bool { return s == "" })}
}

// AuditOf describes each version of one skill.
func (r *Report) AuditOf(skill string) *Audit {
	g := r.storedGrids(func(t *data.Table) bool { return t.Name == "skills" })[0]
	g.Rows = slices.DeleteFunc(g.Rows, func(row []cell) bool { return row[0].Text != skill })
	g.Columns = slices.Concat(g.Columns[1:2], g.Columns[3:])
	for i, row := range g.Rows {
		g.Rows[i] = slices.Concat(row[1:2], row[3:])
	}
	return &Audit{Skill: skill, Lead: "The skill " + skill, Skills: g.withoutEmptyColumns(), Facts: []string{}}
}

// funnelGrid has the skills that were loaded.
func (r *Report) funnelGrid() Grid {
	g := Grid{Title: "Runs by skill", Columns: append([]string{"skill"}, data.FunnelStages...)}
	for _, slice := range distinct(r.find.byMetric[data.SkillFunnel], sliceOf) {
		row := []cell{sliceCell(slice)}
		for _, stage := range data.FunnelStages {
			row = append(row, valueCell(r.find.byKey[key{metric: data.SkillFunnel, level: stage, slice: slice}], amount))
		}
		if *row[2].Number > 0 {
			g.Rows = append(g.Rows, row)
		}
	}
	g = g.withoutEmptyColumns()
	for _, row := range g.Rows {
		for i := range row {
			if row[i].Text == "" {
				row[i].Text = "unknown"
			}
		}
	}
	return g
}

func (r *Report) contextFact() string {
	shares := slices.DeleteFunc(r.find.whole(data.ContextShare), func(e *data.Estimate) bool { return e.Value < 0.005 })
	if len(shares) == 0 {
		return "The logs do not give the size of contexts."
	}
	var parts []string
	for _, e := range shares {
		parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*e.Value, strings.ReplaceAll(e.Level, "_", " ")))
	}
	fact := "At its peak a context was " + strings.Join(parts, ", ") + "."
	if carried := r.total(data.LevelCarried); carried > 0 {
		fact += fmt.Sprintf(" Skill bodies took about %s of %s tokens, %s of them after their last use.",
			textio.Rough(carried), textio.Rough(r.total(data.LevelTokens)), textio.Rough(r.total(data.LevelDead)))
	}
	if e := r.find.of(data.TokenEstimateError, "", ""); e != nil {
		fact += fmt.Sprintf(" These are estimates from text, which are off by %.0f%% against the logged growth of contexts.", 100*e.Value)
	}
	return fact
}

func (r *Report) subagentFact() string {
	all, unknown := r.total(data.LevelSubagents), r.total(data.LevelSubagentsUnknown)
	switch all {
	case 0:
		return ""
	case unknown:
		return fmt.Sprintf("What %s spent is unknown: the logs do not give it.", textio.Count(all, "subagent"))
	}
	fact := fmt.Sprintf("%s spent %s tokens", textio.Count(all-unknown, "subagent"), textio.Rough(r.total(data.LevelSubagentTokens)))
	if e := r.find.of(data.DelegationMultiple, "", ""); e != nil {
		fact += fmt.Sprintf(", so a run that delegated cost %.2f times its main thread", e.Value)
	}
	if unknown > 0 {
		fact += fmt.Sprintf("; what %d more spent is unknown", unknown)
	}
	return fact + "."
}

func (r *Report) executionFact() (fact string) {
	for _, lower := range r.find.whole(data.PeakLowerShare) {
		fact = fmt.Sprintf("%s had a lower peak context than %s on %s tasks", lower.Arm, lower.Baseline, totals(lower))
		if ratio := r.find.beside(lower, data.TokenRatio); ratio != nil {
			fact += fmt.Sprintf(", and used %s times the tokens%s", twoPlaces(ratio.Value), aside(interval(ratio, twoPlaces)))
		}
		fact += "."
	}
	return fact
}

func (r *Report) auditSection(summary *Summary) section {
	s := section{ID: TopicAudit, Title: "Audit", Findings: r.results.Findings}
	if a := summary.Audit; a != nil {
		s.Lead = slices.Concat([]string{a.Lead + ". " + observational}, a.Facts)
		// The findings stand above in full.
		grids := slices.DeleteFunc(r.topicGrids(TopicAudit), func(g Grid) bool { return g.Name == "findings" })
		s.Grids, s.More = []Grid{grids[0].withoutEmptyColumns()}, grids[1:]
	}
	return s
}

// AuditText lays out the first screen of an audit, as [Summary.Text] does that of a study.
func (s *Summary) AuditText(dir string, width int) string {
	out := screen{width: width}
	out.line("", s.Audit.Lead+". "+observational)
	if s.Synthetic {
		out.line("", SyntheticNote)
	}
	hidden := 0
	for _, concern := range data.Concerns {
		findings := slices.DeleteFunc(slices.Clone(s.Findings), func(f data.Finding) bool { return f.Concern != concern })
		shown, quotes := findings, quotesPerNote
		if s.Audit.Skill == "" {
			shown, quotes = varied(findings, shownOfConcern[concern]), 0
		}
		if hidden += len(findings) - len(shown); len(shown) > 0 {
			out.gap()
			out.line("", concernTitles[concern]+":")
		}
		for _, f := range shown {
			out.finding("  ", "", f, quotes)
		}
	}
	if out.gap(); len(s.Findings) == 0 {
		out.line("", "No findings.")
	}
	out.more("", hidden, "finding")
	if out.gap(); len(s.Audit.Skills.Rows) > 0 {
		out.wideGrid(s.Audit.Skills, shownSkills, len(s.Audit.Skills.Columns), "skill")
	}
	out.gap()
	for _, fact := range s.Audit.Facts {
		out.line("", fact)
	}
	s.printProblems(&out, dir)
	out.line("", fmt.Sprintf("Report: %s#%s. Read a step with: trajstat show %s TRIAL --steps N", filepath.Join(dir, htmlFile), TopicAudit, dir))
	return strings.Join(out.lines, "\n")
}

// varied returns the first n findings, taking a second of any kind only when all kinds have one.
func varied(findings []data.Finding, n int) []data.Finding {
	var firsts, rest []data.Finding
	for _, f := range findings {
		if slices.ContainsFunc(firsts, func(first data.Finding) bool { return first.Kind == f.Kind }) {
			rest = append(rest, f)
		} else {
			firsts = append(firsts, f)
		}
	}
	return append(firsts, rest...)[:min(n, len(findings))]
}

// finding prints a finding with where to see it, or else with some quotes.
func (s *screen) finding(indent, prefix string, f data.Finding, quotes int) {
	where := func(c data.Citation) string { return join(" ", c.TrialID, Place(c.Quote)) }
	message := prefix + f.Message
	if quotes == 0 && len(f.Citations) > 0 {
		message += aside("see " + where(f.Citations[0]))
	}
	s.line(indent, message)
	for _, c := range f.Citations[:min(quotes, len(f.Citations))] {
		s.line(indent+"  ", join(": ", where(c), textio.Clip(c.Text, 120)))
	}
	s.line(indent+"  ", "Mend: "+f.Mend)
}
