package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/stats/estimate"
)

// A comparison is the cells of two arms that pair.
type comparison struct {
	pair *design.Pair
	// cells has, for each match, those of the arm and then those of the baseline.
	cells   []cell
	matches []match
}

// A match is the cells of one task that agree on what a pair shares.
type match struct {
	task             int32
	from, middle, to int32 // in comparison.cells
}

func (p *Part) match(pair *design.Pair) comparison {
	c := comparison{pair: pair}
	compare := func(a, b cell) int { return int(cmp.Or(a.task-b.task, pair.Match[a.factors]-pair.Match[b.factors])) }
	ordered := func(cells []cell) []cell {
		if !slices.IsSortedFunc(cells, compare) {
			cells = slices.Clone(cells)
			slices.SortStableFunc(cells, compare)
		}
		return cells
	}
	// take moves the leading cells that agree with the first into the comparison.
	take := func(cells []cell) ([]cell, int32) {
		n := 1
		for n < len(cells) && compare(cells[0], cells[n]) == 0 {
			n++
		}
		c.cells = append(c.cells, cells[:n]...)
		return cells[n:], int32(len(c.cells))
	}
	arm, baseline := ordered(p.byArm[pair.Arm]), ordered(p.byArm[pair.Baseline])
	c.cells, c.matches = make([]cell, 0, len(arm)+len(baseline)), make([]match, 0, min(len(arm), len(baseline)))
	for len(arm) > 0 && len(baseline) > 0 {
		switch order := compare(arm[0], baseline[0]); {
		case order < 0:
			arm = arm[1:]
		case order > 0:
			baseline = baseline[1:]
		default:
			m := match{task: arm[0].task, from: int32(len(c.cells))}
			arm, m.middle = take(arm)
			baseline, m.to = take(baseline)
			c.matches = append(c.matches, m)
		}
	}
	return c
}

// Paired has the values of two arms on each unit that both have.
type Paired struct {
	Pair          *design.Pair
	Arm, Baseline []float64
	// Tasks has the layout's task of each unit, in order.
	Tasks []int32
	// Row names the two arms, the slice and the quantity, and counts the tasks.
	Row data.Estimate
}

// Differences returns arm minus baseline for each unit.
func (s *Paired) Differences() []float64 {
	differences := make([]float64, len(s.Arm))
	for i, x := range s.Arm {
		if d := x - s.Baseline[i]; math.Abs(d) > estimate.Tolerance*math.Abs(x) {
			differences[i] = d
		}
	}
	return differences
}

func (s *Paired) add(task int32, arm, baseline float64) {
	s.Tasks, s.Arm, s.Baseline = append(s.Tasks, task), append(s.Arm, arm), append(s.Baseline, baseline)
}

// Paired gathers a quantity for each pair of arms that have it on a common task.
func (p *Part) Paired(q Quantity) []Paired {
	var all []Paired
	for _, c := range p.comparisons() {
		n := len(c.matches)
		s := Paired{Pair: c.pair, Arm: make([]float64, 0, n), Baseline: make([]float64, 0, n), Tasks: make([]int32, 0, n)}
		if p.byGroup && q.Fold == nil {
			p.pairAttempts(&s, &q, &c)
		} else {
			p.pairTasks(&s, &q, &c)
		}
		if len(s.Tasks) > 0 {
			s.Row = data.Estimate{
				Metric: q.Diff, Arm: p.layout.Arms[c.pair.Arm], Baseline: p.layout.Arms[c.pair.Baseline],
				Level: q.Level, Slice: p.Slice, Source: q.Source, Tasks: distinct(s.Tasks),
			}
			all = append(all, s)
		}
	}
	return all
}

// average is the mean of the cells that have a value, and their number.
func (p *Part) average(q *Quantity, cells []cell) (mean, n float64) {
	for _, c := range cells {
		if x := q.value(p.total(q, c)); !math.IsNaN(x) {
			mean, n = mean+x, n+1
		}
	}
	return mean / n, n
}

// pairTasks averages the matches of each task. A cell that serves several of
// the other arm counts once for each.
func (p *Part) pairTasks(s *Paired, q *Quantity, c *comparison) {
	var arm, baseline, weight float64
	for i, m := range c.matches {
		x, xCells := p.average(q, c.cells[m.from:m.middle])
		y, yCells := p.average(q, c.cells[m.middle:m.to])
		if w := max(xCells, yCells); xCells > 0 && yCells > 0 {
			arm, baseline, weight = arm+w*x, baseline+w*y, weight+w
		}
		if weight > 0 && (i+1 == len(c.matches) || c.matches[i+1].task != m.task) {
			s.add(m.task, arm/weight, baseline/weight)
			arm, baseline, weight = 0, 0, 0
		}
	}
}

// pairAttempts pairs attempts in order, as groups do.
func (p *Part) pairAttempts(s *Paired, q *Quantity, c *comparison) {
	var xs, ys []float64
	for _, m := range c.matches {
		arm, baseline := c.cells[m.from:m.middle], c.cells[m.middle:m.to]
		for i := range max(len(arm), len(baseline)) {
			xs, ys = p.attempts(xs[:0], q, arm[i%len(arm)]), p.attempts(ys[:0], q, baseline[i%len(baseline)])
			for k, x := range xs {
				if k < len(ys) || len(ys) > 0 && c.pair.Baseline == 0 {
					s.add(m.task, x, ys[k%len(ys)])
				}
			}
		}
	}
}

// Diffs estimates and tests the paired difference of a quantity between arms.
// The pairs of arms are one family for the adjusted p; see [Holm] for others.
func (p *Part) Diffs(q Quantity) []data.Estimate { return p.DiffsOf(p.Paired(q), q.Range) }

// DiffsOf is [Part.Diffs] for values in r that are already paired.
func (p *Part) DiffsOf(paired []Paired, r estimate.Range) []data.Estimate {
	var rows []data.Estimate
	for _, s := range paired {
		differences := s.Differences()
		row := p.Fill(s.Row, p.Mean(differences, r.Difference()))
		pValue, test := p.SignFlip(differences)
		if row.P = &pValue; row.Method != "" {
			row.Method += "; "
		}
		row.Method += string(test)
		rows = keepFinite(rows, row)
	}
	Holm(rows, func(*data.Estimate) bool { return true })
	return rows
}

// Ratios estimates an arm's mean amount over its baseline's, on paired tasks.
func (p *Part) Ratios(q Quantity) []data.Estimate {
	var rows []data.Estimate
	for _, s := range p.Paired(q) {
		rows = keepFinite(rows, p.Fill(s.Row, p.Combine(estimate.Ratio(estimate.Amount), s.Arm, s.Baseline)))
	}
	return rows
}

// ShareWhere estimates the share of paired units for which a relation between
// the arms' values holds. Give it a part [Part.ByTask] for a share of tasks.
func (p *Part) ShareWhere(s Paired, metric data.Metric, holds func(difference float64) bool) data.Estimate {
	values, count := s.Differences(), int64(0)
	for i, d := range values {
		values[i] = Bool(holds(d))
		count += int64(values[i])
	}
	row := p.Fill(s.Row, p.Mean(values, estimate.Share))
	row.Metric, row.Count, row.Denominator = metric, &count, new(int64(len(values)))
	return row
}
