package report

import (
	"slices"

	"github.com/trajstat/trajstat/data"
)

// A key names one estimate.
type key struct {
	metric               data.Metric
	arm, baseline, level string
	slice                data.Slice
}

func keyOf(e *data.Estimate) key { return key{e.Metric, e.Arm, e.Baseline, e.Level, e.Slice} }

// A lookup finds the rows of an estimates table.
type lookup struct {
	byKey    map[key]*data.Estimate
	byMetric map[data.Metric][]*data.Estimate
}

func newLookup(estimates []data.Estimate) lookup {
	l := lookup{make(map[key]*data.Estimate, len(estimates)), map[data.Metric][]*data.Estimate{}}
	for i := range estimates {
		e := &estimates[i]
		l.byKey[keyOf(e)] = e
		l.byMetric[e.Metric] = append(l.byMetric[e.Metric], e)
	}
	return l
}

// of returns an arm's estimate for the whole study, or nil.
func (l lookup) of(metric data.Metric, arm, level string) *data.Estimate {
	return l.byKey[key{metric: metric, arm: arm, level: level}]
}

// beside returns the estimate that differs from e in its metric alone, or nil.
func (l lookup) beside(e *data.Estimate, metric data.Metric) *data.Estimate {
	k := keyOf(e)
	k.metric = metric
	return l.byKey[k]
}

// where returns some of a metric's estimates, in the order of the table.
func (l lookup) where(metric data.Metric, keep func(*data.Estimate) bool) []*data.Estimate {
	return slices.DeleteFunc(slices.Clone(l.byMetric[metric]), func(e *data.Estimate) bool { return !keep(e) })
}

// whole returns a metric's estimates for the whole study.
func (l lookup) whole(metric data.Metric) []*data.Estimate {
	return l.where(metric, func(e *data.Estimate) bool { return e.Slice == "" })
}

// trials counts an arm's trials with one outcome.
func (l lookup) trials(arm, outcome string) int64 {
	if e := l.of(data.TrialCount, arm, outcome); e != nil {
		return int64(e.Value)
	}
	return 0
}

// distinct lists the values of a field, in the order in which they first occur.
func distinct[T comparable](estimates []*data.Estimate, field func(*data.Estimate) T) []T {
	var values []T
	seen := map[T]bool{}
	for _, e := range estimates {
		if v := field(e); !seen[v] {
			seen[v] = true
			values = append(values, v)
		}
	}
	return values
}

func levelOf(e *data.Estimate) string { return e.Level }

func sliceOf(e *data.Estimate) data.Slice { return e.Slice }
