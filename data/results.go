package data

import "strconv"

// An Estimate is one row of the estimates table, from which every number in a
// figure, report or summary comes.
type Estimate struct {
	Metric   Metric `json:"metric"`
	Arm      string `json:"arm,omitempty"`
	Baseline string `json:"baseline,omitempty"`
	Level    string `json:"level,omitempty"`
	Slice    Slice  `json:"slice,omitempty"`
	// Value is finite. A rate is a fraction, averaged over tasks.
	Value float64 `json:"estimate"`
	// Low and High bound a 95% interval.
	Low   *float64 `json:"low,omitempty"`
	High  *float64 `json:"high,omitempty"`
	P     *float64 `json:"p,omitempty"`
	PHolm *float64 `json:"p_holm,omitempty"`
	// Count and Denominator are plain totals.
	Count       *int64 `json:"count,omitempty"`
	Denominator *int64 `json:"denominator,omitempty"`
	// Tasks is zero where it does not apply.
	Tasks  int    `json:"tasks,omitempty"`
	Method string `json:"method,omitempty"`
	// Source is [SourceVerifier], [SourceLogs], a judge or a publication.
	Source string `json:"source,omitempty"`
}

// Sources of estimates that no judge made.
const (
	SourceVerifier = "verifier"
	SourceLogs     = "logs"
)

// A Check is a doubt about the study itself.
type Check struct {
	// ID names the kind of doubt, for scripts.
	ID string `json:"id"`
	// Serious marks a doubt that can overturn the headline.
	Serious bool   `json:"serious"`
	Message string `json:"message"`
	// Mend says what would remove the doubt.
	Mend string `json:"mend"`
	// Trials are examples.
	Trials []string `json:"trials,omitempty"`
}

// A Concern is a family of findings.
type Concern string

// The concerns.
const (
	ConcernMisfire Concern = "misfire"
	ConcernCost    Concern = "cost" // of context and subagents
	ConcernLibrary Concern = "library"
)

// Concerns are in the order in which to act on them.
var Concerns = []Concern{ConcernMisfire, ConcernCost, ConcernLibrary}

// A Finding is something that an audit saw in the logs.
type Finding struct {
	Concern Concern `json:"concern"`
	Kind    string  `json:"kind"`
	Skill   string  `json:"skill,omitempty"`
	Message string  `json:"message"`
	Mend    string  `json:"mend"`
	// Trials counts the trials affected, of which Citations shows some.
	Trials    int        `json:"trials"`
	Citations []Citation `json:"citations,omitempty"`
	// Tokens estimates what it cost, where that is the point.
	Tokens int64 `json:"tokens,omitempty"`
}

// A Citation is a quote from a named trial.
type Citation struct {
	TrialID string `json:"trial_id"`
	Quote
}

// A Table is a readable table on one topic, written as tables/NAME.csv.
type Table struct {
	Name    string
	Title   string
	Note    string
	Columns []string
	Rows    [][]Cell
	// Topic is the section of the report that shows the table, if any.
	Topic string
}

// A Cell is text or a number. The zero Cell is unknown.
type Cell struct {
	Text    string
	Numeric bool
}

// Text makes a cell that stays text in every format.
func Text(s string) Cell { return Cell{Text: s} }

// Int makes a cell of a whole number.
func Int[N ~int | ~int32 | ~int64](n N) Cell {
	return Cell{strconv.FormatInt(int64(n), 10), true}
}

// Float makes a cell of a number with a fixed count of decimals.
func Float(x float64, decimals int) Cell {
	return Cell{strconv.FormatFloat(x, 'f', decimals, 64), true}
}

// Results are what an analysis adds to a report.
type Results struct {
	Estimates []Estimate
	Checks    []Check
	// Findings are in the order in which to act on them.
	Findings []Finding
	Tables   []Table
}

// Add appends the results of another analysis.
func (r *Results) Add(more Results) {
	r.Estimates = append(r.Estimates, more.Estimates...)
	r.Checks = append(r.Checks, more.Checks...)
	r.Findings = append(r.Findings, more.Findings...)
	r.Tables = append(r.Tables, more.Tables...)
}
