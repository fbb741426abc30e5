package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots/chart"
)

// A mapping says where each row goes in a chart. Any function may be nil.
type mapping struct {
	row, series, panel, text func(row) string
	x                        func(row) chart.Value
	// unit is that of the value in a point's tip.
	unit chart.Unit
	// level names the attribute that holds a row's level: mode, skill and so on.
	level string
}

func (m mapping) points(rs rows) []chart.Point {
	points := make([]chart.Point, len(rs))
	for i, r := range rs {
		get := func(key func(row) string) string {
			if key == nil {
				return ""
			}
			return key(r)
		}
		points[i] = chart.Point{
			Row: get(m.row), Series: get(m.series), Panel: get(m.panel), Text: get(m.text), Value: r.value(), Subject: m.subject(r),
		}
		if m.x != nil {
			points[i].X = m.x(r)
		}
	}
	return points
}

func (r row) value() chart.Value { return chart.Value{At: r.Value, Low: r.Low, High: r.High} }

func (r row) bounded() bool { return r.Low != nil && r.High != nil }

// subject ties a mark to its row of the estimates table.
func (m mapping) subject(r row) *chart.Subject {
	attributes := []chart.Attribute{
		{Name: "metric", Value: string(r.Metric)}, {Name: "arm", Value: r.Arm}, {Name: "baseline", Value: r.Baseline},
		{Name: "level", Value: r.Level}, {Name: m.level, Value: r.Level}, {Name: "slice", Value: string(r.Slice)},
	}
	value := withInterval(m.unit)(r)
	if r.Count != nil && r.Denominator != nil {
		value += ", " + fraction(r)
	}
	return &chart.Subject{
		Attributes: slices.DeleteFunc(attributes, func(a chart.Attribute) bool { return a.Name == "" || a.Value == "" }),
		Tip:        join(", ", contrastOf(r), words(r.Level), describe(r.factors), words(string(r.Metric))) + ": " + value,
	}
}

// withInterval writes a value and, if it has one, its interval.
func withInterval(u chart.Unit) func(row) string {
	return func(r row) string {
		if !r.bounded() {
			return u.Format(r.Value)
		}
		return fmt.Sprintf("%s [%s, %s]", u.Format(r.Value), u.Format(*r.Low), u.Format(*r.High))
	}
}

func fraction(r row) string {
	return textio.Thousands(*r.Count) + "/" + textio.Thousands(*r.Denominator)
}

// withCounts writes a rate and, if it has them, its plain totals.
func withCounts(r row) string {
	if r.Count == nil || r.Denominator == nil {
		return ""
	}
	return chart.Percent.Format(r.Value) + " (" + fraction(r) + ")"
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// footer states what a figure rests on: its counts, its intervals and its sources.
func (p plan) footer() []string {
	notes := slices.Clone(p.notes)
	var tasks, counted []int64
	for _, r := range p.shown {
		if r.Tasks > 0 {
			tasks = append(tasks, int64(r.Tasks))
		}
		if r.Denominator != nil && p.counted != "" {
			counted = append(counted, *r.Denominator)
		}
	}
	if basis := join(" on ", between(counted, p.counted), between(tasks, "task")); basis != "" {
		notes = append(notes, "Each estimate rests on "+basis+".")
	}
	notes = append(notes, p.intervalNote(), p.sourceNote())
	for _, note := range p.shown.values(func(r row) string { _, note := method(r); return note }) {
		if note != "" {
			notes = append(notes, "Note: "+strings.TrimSuffix(note, ".")+".")
		}
	}
	return notes
}

// between writes a count, or the range of some counts.
func between(counts []int64, noun string) string {
	if len(counts) == 0 {
		return ""
	}
	least, most := slices.Min(counts), slices.Max(counts)
	text := strings.Replace(textio.Count(most, noun), "querys", "queries", 1)
	if least < most {
		return textio.Thousands(least) + " to " + text
	}
	return text
}

// method returns how an estimate's interval was made, and any note that ends its method.
func method(r row) (interval, note string) {
	interval, _, _ = strings.Cut(r.Method, ";")
	_, note, _ = strings.Cut(r.Method, "; note: ")
	return interval, textio.Clip(note, 300)
}

func (p plan) intervalNote() string {
	bounded := p.shown.where(row.bounded)
	switch p.chart.(type) {
	case chart.Heat, chart.Stacks:
		return ""
	}
	if p.counts {
		return ""
	}
	if len(bounded) == 0 {
		return "The estimates have no intervals."
	}
	methods := bounded.values(func(r row) string { m, _ := method(r); return m })
	return join(": ", "95% intervals", some(methods)) + "."
}

// judges says what the sources are that a reader could not tell from their names.
var judges = map[string]string{
	data.JudgeRules:    "labels by the rules judge",
	data.JudgeImported: "imported labels",
	data.JudgePeople:   "labels by people",
}

func (p plan) sourceNote() string {
	sources := some(p.shown.values(func(r row) string {
		if provider, _, _ := strings.Cut(r.Source, ":"); p.topic == "modes" && slices.Contains([]string{"anthropic", "openai", "claude"}, provider) {
			return "labels by the model " + r.Source
		}
		if said, ok := judges[r.Source]; ok {
			return said
		}
		return r.Source
	}))
	if sources == "" {
		return "Source not stated."
	}
	return "Source: " + sources + "."
}

// some lists the first few of some phrases.
func some(phrases []string) string {
	const most = 4
	var listed []string
	for _, phrase := range phrases {
		if phrase != "" {
			listed = append(listed, textio.Clip(phrase, 160))
		}
	}
	if len(listed) > most {
		listed = append(listed[:most-1], fmt.Sprintf("%d others", len(listed)-most+1))
	}
	return list(listed)
}
