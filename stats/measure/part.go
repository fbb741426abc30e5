package measure

import (
	"math"
	"sync"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/stats/estimate"
)

// A Part is the whole of a study, or one slice. It is safe for concurrent use.
type Part struct {
	Estimator
	Slice data.Slice

	layout *design.Layout
	// rows index the layout's.
	rows []int32
	// byArm lists the cells of each arm, in the order of their tasks.
	byArm [][]cell
	// comparisons are made when first needed.
	comparisons func() []comparison
}

// A cell is the attempts of one arm at one task under the same factors.
type cell struct {
	task, factors int32
	from, to      int32 // in Part.rows
}

// Part prepares a slice of any layout, with the pairs of arms to compare in it.
func (e Estimator) Part(layout *design.Layout, pairs []design.Pair, slice design.Slice) *Part {
	p := &Part{Estimator: e, Slice: slice.Factors.Slice(), rows: slice.Rows, layout: layout, byArm: make([][]cell, len(layout.Arms))}
	for i, row := range slice.Rows {
		r := layout.Rows[row]
		cells := p.byArm[r.Arm]
		if last := len(cells) - 1; last >= 0 && cells[last].task == r.Task && cells[last].factors == r.Cell {
			cells[last].to++
		} else {
			p.byArm[r.Arm] = append(cells, cell{r.Task, r.Cell, int32(i), int32(i + 1)})
		}
	}
	return p.With(pairs)
}

// With returns the part with other pairs of arms to compare.
func (p *Part) With(pairs []design.Pair) *Part {
	with := *p
	with.comparisons = sync.OnceValue(func() []comparison {
		var all []comparison
		for i := range pairs {
			if !pairs[i].ByIteration || p.Slice.Factors().Get(data.FactorIteration) != "" {
				all = append(all, p.match(&pairs[i]))
			}
		}
		return all
	})
	return &with
}

// ByTask returns the part with tasks as its units, whatever the study resamples.
func (p *Part) ByTask() *Part {
	byTask := *p
	byTask.byGroup = false
	return &byTask
}

// A Sample has one value for each unit of one arm: a task or, if the study
// resamples groups, a record.
type Sample struct {
	Values []float64
	// Tasks has the layout's task of each value, in order.
	Tasks []int32
	// Sizes has the number of records behind each value, where the units are tasks.
	Sizes []int32
	// Total and Records are the plain sum and number of the values behind the units.
	Total   float64
	Records int64
}

// total sums the known values of a cell.
func (p *Part) total(q *Quantity, c cell) (sum float64, n int) {
	for _, row := range p.rows[c.from:c.to] {
		if x := q.Of(int(row)); !math.IsNaN(x) {
			sum, n = sum+x, n+1
		}
	}
	return sum, n
}

// value is the value of a cell whose n known attempts add up to sum.
func (q *Quantity) value(sum float64, n int) float64 {
	if q.Fold != nil && n > 0 {
		return q.Fold(sum, n)
	}
	return sum / float64(n)
}

// attempts appends the known values of a cell.
func (p *Part) attempts(values []float64, q *Quantity, c cell) []float64 {
	for _, row := range p.rows[c.from:c.to] {
		if x := q.Of(int(row)); !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	return values
}

// Sample gathers an arm's values of a quantity.
func (p *Part) Sample(q Quantity, arm int) Sample {
	cells := p.byArm[arm]
	s := Sample{Values: make([]float64, 0, len(cells)), Tasks: make([]int32, 0, len(cells)), Sizes: make([]int32, 0, len(cells))}
	var taskSum, taskCells float64
	var before int64
	for i, c := range cells {
		sum, n := p.total(&q, c)
		if x := q.value(sum, n); !math.IsNaN(x) {
			s.Total, s.Records = s.Total+sum, s.Records+int64(n)
			switch {
			case !p.byGroup:
				taskSum, taskCells = taskSum+x, taskCells+1
			case q.Fold != nil:
				s.Values = append(s.Values, x)
			default:
				s.Values = p.attempts(s.Values, &q, c)
			}
		}
		if taskCells > 0 && (i+1 == len(cells) || cells[i+1].task != c.task) {
			s.Values, s.Sizes = append(s.Values, taskSum/taskCells), append(s.Sizes, int32(s.Records-before))
			taskSum, taskCells, before = 0, 0, s.Records
		}
		for len(s.Tasks) < len(s.Values) {
			s.Tasks = append(s.Tasks, c.task)
		}
	}
	return s
}

// distinct counts the different tasks in an ordered list.
func distinct(tasks []int32) int {
	n := 0
	for i, task := range tasks {
		if i == 0 || task != tasks[i-1] {
			n++
		}
	}
	return n
}

func (p *Part) row(q *Quantity, arm int, s *Sample) data.Estimate {
	return data.Estimate{
		Metric: q.Metric, Arm: p.layout.Arms[arm], Level: q.Level, Slice: p.Slice, Source: q.Source,
		Tasks: distinct(s.Tasks), Denominator: new(s.Records),
	}
}

// Means estimates the mean of a quantity in each arm that has it.
func (p *Part) Means(q Quantity) []data.Estimate {
	var rows []data.Estimate
	for arm := range p.byArm {
		rows = append(rows, p.MeanIn(q, arm)...)
	}
	return rows
}

// MeanIn estimates the mean of a quantity in one arm, if that has it.
func (p *Part) MeanIn(q Quantity, arm int) []data.Estimate {
	s := p.Sample(q, arm)
	if len(s.Values) == 0 {
		return nil
	}
	row := p.row(&q, arm, &s)
	if q.Counted {
		row.Count = new(int64(math.Round(s.Total)))
	}
	return keepFinite(nil, p.Fill(row, p.Mean(s.Values, q.Range)))
}

// Combined estimates, in each arm, a formula of the means of q and of a second
// quantity, on the records that have both.
func (p *Part) Combined(q Quantity, second func(row int) float64, f estimate.Formula) []data.Estimate {
	first := q.Of
	x, y := q, q
	// Adding zero times a value changes nothing unless that is unknown.
	x.Of = func(row int) float64 { return first(row) + 0*second(row) }
	y.Of = func(row int) float64 { return second(row) + 0*first(row) }
	var rows []data.Estimate
	for arm := range p.byArm {
		if xs := p.Sample(x, arm); len(xs.Values) > 0 {
			rows = keepFinite(rows, p.Fill(p.row(&q, arm, &xs), p.Combine(f, xs.Values, p.Sample(y, arm).Values)))
		}
	}
	return rows
}

// keepFinite appends a row if its estimate is a number, without an interval that is none.
func keepFinite(rows []data.Estimate, e data.Estimate) []data.Estimate {
	if math.IsNaN(0 * e.Value) {
		return rows
	}
	if e.Low != nil && math.IsNaN(0*(*e.High-*e.Low)) {
		e.Low, e.High, e.Method = nil, nil, ""
	}
	return append(rows, e)
}

// Matched returns the part with only the tasks on which every arm has a quantity, leaving
// aside arms that have it on none.
func (p *Part) Matched(q Quantity) *Part {
	var common []int32
	first := true
	for arm := range p.byArm {
		tasks := p.ByTask().Sample(q, arm).Tasks
		switch {
		case len(tasks) == 0:
		case first:
			common, first = tasks, false
		default:
			common = intersect(common, tasks, func(task int32) int32 { return task })
		}
	}
	matched := *p
	matched.byArm = make([][]cell, len(p.byArm))
	for arm, cells := range p.byArm {
		matched.byArm[arm] = intersect(cells, common, func(c cell) int32 { return c.task })
	}
	matched.comparisons = sync.OnceValue(func() []comparison {
		var all []comparison
		for _, c := range p.comparisons() {
			c.matches = intersect(c.matches, common, func(m match) int32 { return m.task })
			all = append(all, c)
		}
		return all
	})
	return &matched
}

// intersect keeps the items whose task is listed. Both are in the order of tasks.
func intersect[T any](items []T, tasks []int32, task func(T) int32) []T {
	kept := make([]T, 0, len(items))
	for _, item := range items {
		for len(tasks) > 0 && tasks[0] < task(item) {
			tasks = tasks[1:]
		}
		if len(tasks) > 0 && tasks[0] == task(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
