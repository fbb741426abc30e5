// Package measure turns any quantity of a study's records into rows of the
// estimates table. It averages attempts within a cell, cells within a task and
// then tasks, and its intervals and tests take the task as their unit.
package measure

import (
	"math"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/stats/estimate"
)

// Unknown is the value of a record that a quantity does not apply to.
var Unknown = math.NaN()

// Bool is 1 for true and 0 for false.
func Bool(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Number is the value of a field, or [Unknown] for nil.
func Number[N int32 | int64 | float64](n *N) float64 {
	if n == nil {
		return Unknown
	}
	return float64(*n)
}

// A Quantity is something that each record has, and the names under which it is reported.
type Quantity struct {
	// Metric names its means, and Diff its differences and ratios between arms.
	Metric, Diff  data.Metric
	Level, Source string
	Range         estimate.Range
	// Counted says that values are whole numbers, whose total is the row's count.
	Counted bool
	// Of gives the value of a row of the layout, or [Unknown].
	Of func(row int) float64
	// Fold, if set, replaces the mean as the value of a cell's n attempts. It may be [Unknown].
	Fold func(sum float64, n int) float64
}

// An Estimator makes estimates under a study's seed and unit of resampling.
// It is safe for concurrent use.
type Estimator struct {
	*estimate.Bootstrap
	byGroup bool
}

// NewEstimator returns the estimator of a study with these settings.
func NewEstimator(settings data.Settings) Estimator {
	return Estimator{estimate.New(settings.Seed), settings.Cluster == data.ClusterNone}
}

// Fill completes a row with an estimate.
func (e Estimator) Fill(row data.Estimate, in estimate.Interval) data.Estimate {
	row.Value = in.Value
	if in.Method != estimate.NoInterval {
		row.Low, row.High, row.Method = &in.Low, &in.High, string(in.Method)+" over tasks"
		if e.byGroup {
			row.Method = string(in.Method) + " over groups"
		}
	}
	return row
}

// A Study is the trials of a study, ready to be measured.
type Study struct {
	Estimator
	*design.Design
}

// New prepares a study's trials. Runs of control agents are left out, but
// unscored trials are not: a quantity says itself what it applies to.
func New(study *data.Study) *Study {
	return &Study{NewEstimator(study.Settings), design.New(study.Trials, study.Intake, study.Groups)}
}

// Column computes a value for every trial once, and returns it as a [Quantity.Of].
func (s *Study) Column(value func(*data.Trial) float64) func(row int) float64 {
	values := make([]float64, len(s.Rows))
	for row := range values {
		values[row] = value(s.Trial(row))
	}
	return func(row int) float64 { return values[row] }
}

// All returns the whole study as a part.
func (s *Study) All() *Part { return s.Part(s.Layout, s.Pairs, s.Whole()) }

// By returns a part for each combination of the values of some factors.
func (s *Study) By(factors ...string) []*Part {
	var parts []*Part
	for _, slice := range s.Slices(factors) {
		parts = append(parts, s.Part(s.Layout, s.Pairs, slice))
	}
	return parts
}

// Holm sets the adjusted p of the rows that have a p, taking those that agree
// on a key as one family.
func Holm[K comparable](rows []data.Estimate, family func(*data.Estimate) K) {
	families := map[K][]*data.Estimate{}
	for i := range rows {
		if e := &rows[i]; e.P != nil {
			families[family(e)] = append(families[family(e)], e)
		}
	}
	for _, members := range families {
		ps := make([]float64, len(members))
		for i, e := range members {
			ps[i] = *e.P
		}
		for i, p := range estimate.Holm(ps) {
			members[i].PHolm = &p
		}
	}
}
