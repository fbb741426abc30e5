package stats

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// retrieval estimates how well skills were chosen. Its layout has a series in
// place of each arm.
type retrieval struct {
	measure.Estimator
	layout  *design.Layout
	series  []series
	queries []query // by item
}

// queryFactors divide and slice queries without being asked for.
var queryFactors = append(slices.Clone(data.DesignFactors), "ranker")

// A series is the queries of one measure and, where several arms' runs or
// several selecting models made them, one arm or model.
type series struct{ measure, arm, source string }

// A query is a selection, scored. What does not apply is [measure.Unknown].
type query struct {
	precision, recall, nothing float64
	chancePrecision            float64
	chanceRecall               float64
	// passed is the outcome of the run in which the skills were loaded.
	passed float64
}

func newRetrieval(study *data.Study, e measure.Estimator) *retrieval {
	selections := study.Selections
	r := &retrieval{Estimator: e, queries: make([]query, len(selections))}
	trials, factors := make([]*data.Trial, len(selections)), map[data.Slice]data.Factors{}
	for i := range selections {
		s := &selections[i]
		if s.TrialID != "" {
			trials[i] = study.Trial(s.TrialID)
		}
		if _, ok := factors[s.Factors]; !ok {
			factors[s.Factors] = s.Factors.Factors()
		}
		r.queries[i] = scoreQuery(s, trials[i])
	}
	var seriesOf func(int) int
	r.series, seriesOf = findSeries(selections, trials, factors)
	names := make([]string, len(r.series))
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	r.layout = design.Arrange(design.Records{
		Len: len(selections), Arms: names, Factors: queryFactors, Arm: seriesOf,
		Task: func(i int) string { return selections[i].Task },
		Factor: func(i int, name string) string {
			s := &selections[i]
			switch value := factors[s.Factors].Get(name); {
			case value != "":
				return value
			case name == "task":
				return s.Task
			case trials[i] != nil:
				return trials[i].Factor(name)
			}
			return ""
		},
	})
	return r
}

// findSeries lists the series, and says which a selection is in. One with no
// gold skill, or from a control agent's run, is in none.
func findSeries(selections []data.Selection, trials []*data.Trial, factors map[data.Slice]data.Factors) ([]series, func(int) int) {
	keyOf := func(i int) (series, bool) {
		key, t := series{measure: selections[i].Measure}, trials[i]
		if key.arm = factors[selections[i].Factors].Get("arm"); t != nil {
			key.arm = t.Arm
		} else if key.measure == data.MeasureSelection && !selections[i].Ingested {
			key.arm = selections[i].Source
		}
		return key, len(selections[i].Gold) > 0 && (t == nil || !t.Control)
	}
	sources, arms := map[series]map[string]bool{}, map[string]int{}
	for i := range selections {
		if key, ok := keyOf(i); ok {
			if sources[key] == nil {
				sources[key] = map[string]bool{}
				arms[key.measure]++
			}
			sources[key][selections[i].Source] = true
		}
	}
	all := slices.SortedFunc(maps.Keys(sources), func(a, b series) int {
		return cmp.Or(data.CompareNatural(a.measure, b.measure), data.CompareArms(a.arm, b.arm))
	})
	index := map[series]int{}
	for i, key := range all {
		index[key] = i
		all[i].source = textio.FirstOf(slices.Sorted(maps.Keys(sources[key])), 3)
		if arms[key.measure] == 1 {
			all[i].arm = ""
		}
	}
	return all, func(i int) int {
		if key, ok := keyOf(i); ok {
			return index[key]
		}
		return -1
	}
}

func scoreQuery(s *data.Selection, trial *data.Trial) query {
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	gold, chosen := set(s.Gold), set(s.Chosen)
	among := func(names []string) (n float64) {
		for _, name := range gold {
			n += measure.Bool(slices.Contains(names, name))
		}
		return n
	}
	hits, golds, picks := among(chosen), float64(len(gold)), float64(len(chosen))
	q := query{
		precision: hits / max(picks, 1), recall: hits / golds, nothing: measure.Bool(picks == 0),
		chancePrecision: measure.Unknown, chanceRecall: measure.Unknown, passed: measure.Unknown,
	}
	// Chance is as many picks, made at random from the pool.
	if pool := float64(cmp.Or(int(s.PoolSize), len(s.Pool))); pool > 0 {
		offered := min(golds, pool)
		if len(s.Pool) > 0 {
			offered = among(s.Pool)
		}
		q.chancePrecision, q.chanceRecall = min(1, offered/pool), min(1, picks/pool)*offered/golds
	}
	if trial != nil && s.Measure == data.MeasureUse {
		q.passed = passValue(trial)
	}
	return q
}

func (r *retrieval) jobs(asked []crossing) []job {
	parts := []design.Slice{r.layout.Whole()}
	for _, c := range crossings(r.layout, queryFactors, asked) {
		parts = append(parts, r.layout.Slices(c.factors)...)
	}
	var jobs []job
	for _, slice := range parts {
		jobs = append(jobs, func() []data.Estimate { return r.estimates(r.Part(r.layout, nil, slice)) })
	}
	return jobs
}

func (r *retrieval) quantity(metric data.Metric, counted bool, of func(*query) float64) measure.Quantity {
	return measure.Quantity{Metric: metric, Range: estimate.Share, Counted: counted, Of: func(row int) float64 {
		return of(&r.queries[r.layout.Rows[row].Item])
	}}
}

func (r *retrieval) estimates(p *measure.Part) []data.Estimate {
	precision := r.quantity(data.Precision, false, func(q *query) float64 { return q.precision })
	recall := r.quantity(data.Recall, false, func(q *query) float64 { return q.recall })
	f1 := precision
	f1.Metric = data.F1
	rows := slices.Concat(p.Means(precision), p.Means(recall), p.Combined(f1, recall.Of, estimate.F1),
		p.Means(r.quantity(data.NothingChosen, true, func(q *query) float64 { return q.nothing })))
	for _, e := range slices.Concat(
		p.Means(r.quantity(data.ChancePrecision, false, func(q *query) float64 { return q.chancePrecision })),
		p.Means(r.quantity(data.ChanceRecall, false, func(q *query) float64 { return q.chanceRecall })),
	) {
		e.Low, e.High, e.Method = nil, nil, "expected of random picks"
		rows = append(rows, e)
	}
	for _, level := range []string{data.LevelGoldLoaded, data.LevelGoldNotLoaded} {
		success := r.quantity(data.SuccessByGold, true, func(q *query) float64 {
			if (q.recall > 0) != (level == data.LevelGoldLoaded) {
				return measure.Unknown
			}
			return q.passed
		})
		success.Level, success.Source = level, data.SourceVerifier
		rows = append(rows, p.Means(success)...)
	}
	for i := range rows {
		e := &rows[i]
		index, _ := strconv.Atoi(e.Arm)
		s := r.series[index]
		e.Arm, e.Level, e.Source = s.arm, cmp.Or(e.Level, s.measure), cmp.Or(e.Source, s.source)
	}
	return rows
}
