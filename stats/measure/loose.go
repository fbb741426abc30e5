package measure

import (
	"math"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/stats/estimate"
)

// An Observation is a value of anything that belongs to a task: a trial, a
// subagent, a skill's load. One with no task is a task of its own.
type Observation struct {
	Task  string
	Value float64
}

func (e Estimator) loose(observations []Observation) (*Part, func(row int) *Observation) {
	layout := design.Arrange(design.Records{
		Len: len(observations), Arms: []string{""},
		Task: func(i int) string { return observations[i].Task }, Arm: func(int) int { return 0 },
	})
	return e.Part(layout, nil, layout.Whole()), func(row int) *Observation { return &observations[layout.Rows[row].Item] }
}

// MeanOf completes a row with the mean over tasks of values that lie in r. If
// all are 0 or 1 the row has their count. With no known value there is no row.
func (e Estimator) MeanOf(row data.Estimate, r estimate.Range, observations []Observation) []data.Estimate {
	part, at := e.loose(observations)
	q := Quantity{Range: r, Counted: true, Of: func(row int) float64 { return at(row).Value }}
	for _, o := range observations {
		q.Counted = q.Counted && (o.Value == 0 || o.Value == 1 || math.IsNaN(o.Value))
	}
	return named(row, part.Means(q))
}

func named(as data.Estimate, rows []data.Estimate) []data.Estimate {
	for i := range rows {
		e := &rows[i]
		e.Metric, e.Arm, e.Baseline, e.Level, e.Slice, e.Source = as.Metric, as.Arm, as.Baseline, as.Level, as.Slice, as.Source
	}
	return rows
}
