package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots"
)

// The topics of tables and figures, each a section of the page.
const (
	topicArms      = "arms"
	topicModes     = "modes"
	topicAgreement = "agreement"
	TopicRetrieval = "retrieval"
	TopicAudit     = "audit"
)

// A section is one part of the page, which Markdown and HTML both show, in the
// order of its fields.
type section struct {
	ID, Title string
	Lead      []string
	Checks    []data.Check
	Findings  []data.Finding
	Grids     []Grid
	Figures   []plots.Figure
	// More are the tables that the HTML page folds away.
	More  []Grid
	Facts []fact
}

// A fact is one line of the method.
type fact struct{ Name, Text string }

func (s *section) empty() bool {
	return len(s.Checks)+len(s.Findings)+len(s.Grids)+len(s.Figures)+len(s.More)+len(s.Facts) == 0
}

// sections lays out all that follows the answer.
func (r *Report) sections(summary *Summary) []section {
	all := []section{
		{ID: "checks", Title: "Checks", Checks: summary.Checks},
		r.armsSection(summary),
		r.modesSection(),
		{ID: "tasks", Title: "Tasks", Grids: r.storedGrids(func(t *data.Table) bool { return t.Name == "tasks" })},
		r.retrievalSection(),
		r.auditSection(summary),
		r.agreementSection(),
		{ID: "problems", Title: "Problems", Grids: []Grid{r.problemsGrid()}},
		{ID: "method", Title: "Method", Facts: r.method(summary)},
	}
	noRows := func(g Grid) bool { return len(g.Rows) == 0 || len(g.Columns) < 2 }
	for i := range all {
		s := &all[i]
		s.Grids, s.More = slices.DeleteFunc(s.Grids, noRows), slices.DeleteFunc(s.More, noRows)
		s.Figures = slices.DeleteFunc(slices.Clone(r.figures), func(f plots.Figure) bool { return f.Topic != s.ID })
	}
	return slices.DeleteFunc(all, func(s section) bool { return s.empty() })
}

func (r *Report) armsSection(summary *Summary) section {
	s := section{ID: topicArms, Title: "Arms", Grids: []Grid{summary.armsGrid(), r.differencesGrid()}, More: []Grid{r.measuresGrid(), r.usageGrid()}}
	for _, factors := range r.slicings(data.SuccessRate) {
		s.More = append(s.More, r.successBy(factors))
	}
	return s
}

func (r *Report) modesSection() section {
	grids := r.modeGrids()
	return section{ID: topicModes, Title: "Modes", Grids: grids[:3:3], More: grids[3:]}
}

func (r *Report) retrievalSection() section {
	s := section{ID: TopicRetrieval, Title: "Retrieval", Grids: []Grid{r.retrievalBy(nil), r.poolGrid(), r.goldGrid()}, More: r.topicGrids(TopicRetrieval)}
	for _, factors := range r.slicings(data.Precision) {
		s.More = append(s.More, r.retrievalBy(factors))
	}
	return s
}

func (r *Report) topicGrids(topic string) []Grid {
	return r.storedGrids(func(t *data.Table) bool { return t.Topic == topic })
}

// storedGrids lays out some of the tables that analyses made.
func (r *Report) storedGrids(keep func(*data.Table) bool) []Grid {
	var grids []Grid
	for i := range r.results.Tables {
		if t := &r.results.Tables[i]; keep(t) {
			grids = append(grids, gridOf(t))
		}
	}
	return grids
}

func (r *Report) problemsGrid() Grid {
	g := Grid{Title: "Files and lines that could not be used", Columns: []string{"path", "line", "cause"}}
	for _, p := range r.study.Problems {
		var line cell
		if p.Line > 0 {
			line = number(float64(p.Line), amount)
		}
		g.Rows = append(g.Rows, []cell{text(p.Path), line, text(p.Cause)})
	}
	return g.withoutEmptyColumns()
}

// method says how the numbers were made, as far as the study has such numbers.
func (r *Report) method(summary *Summary) []fact {
	settings := r.study.Settings
	facts := []fact{{"Data", summary.holdings()}}
	add := func(applies bool, name, format string, args ...any) {
		if applies {
			facts = append(facts, fact{name, fmt.Sprintf(format, args...)})
		}
	}
	has := func(metric data.Metric) bool { return len(r.find.byMetric[metric]) > 0 }
	add(has(data.SuccessRate), "Outcome", "A trial passes at a reward of %v or more. With no reward, it fails if the agent's own time or context ran out, "+
		"and is otherwise lost: unscored, and kept out of rates.", settings.PassAt)
	add(has(data.SuccessRate) && settings.Cluster == data.ClusterTask, "Rates", "Attempts are averaged within a task, then tasks are averaged, "+
		"so a rate can differ from the plain count beside it. Intervals resample tasks.")
	add(settings.Cluster == data.ClusterNone, "Rates", "Intervals resample groups of trials as if they were independent (--cluster none). "+
		"Where a task has several groups, they are too narrow for a claim about other tasks.")
	methods := distinct(slices.Concat(r.find.whole(data.SuccessRate), r.headlines(), r.find.whole(data.Precision)), func(e *data.Estimate) string { return e.Method })
	add(join("", methods...) != "", "Intervals", "95%%, with seed %d: %s.", settings.Seed, join("; ", methods...))
	add(has(data.SuccessDiff), "Tests", "A p-value comes from flipping the signs of paired differences, and is adjusted by Holm's method over the comparisons of arms, "+
		"or over the modes of one comparison. One arm beats another only at an adjusted p below %v; such differences are in bold.", significance)
	add(summary.Labels != "", "Modes", "%s, under the taxonomy %s. %s", upperFirst(summary.Labels), r.study.Taxonomy.ID(), strings.TrimSpace(r.study.Taxonomy.Credit))
	add(has(data.Precision), "Retrieval", "Precision is the share of the chosen skills that are gold, and recall the share of the gold skills that were chosen. Both are 0 when nothing is chosen.")
	add(true, "Numbers", "tables/estimates.csv has all %s, each with its method and source.", textio.Count(len(r.results.Estimates), "estimate"))
	return facts
}
