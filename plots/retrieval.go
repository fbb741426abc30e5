package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

// measures names the ways in which skills are retrieved, in the order of a report.
var measures = []chart.Key{
	{ID: "rank", Name: "Ranking by similarity"},
	{ID: data.MeasureSelection, Name: "Selection by a model"},
	{ID: data.MeasureUse, Name: "Skills loaded in real runs"},
	{ID: data.MeasureMentioned, Name: "Skills mentioned in real runs"},
}

// measureOf returns a row's measure, and for a ranking how many skills it takes.
func measureOf(r row) (measure chart.Key, top string) {
	id, k, ranked := strings.Cut(r.Level, "@")
	if ranked {
		top = "top " + k
	}
	if i := slices.IndexFunc(measures, func(m chart.Key) bool { return m.ID == id }); i >= 0 {
		return measures[i], top
	}
	return chart.Key{ID: id, Name: sentence(id)}, top
}

// byMeasure groups rows by their measure, with all depths of a ranking together.
func byMeasure(rs rows) []rows {
	groups := rs.split(func(r row) string { m, _ := measureOf(r); return m.ID })
	rank := func(g rows) uint {
		m, _ := measureOf(g[0])
		return uint(slices.IndexFunc(measures, func(k chart.Key) bool { return k.ID == m.ID }))
	}
	slices.SortStableFunc(groups, func(a, b rows) int { return cmp.Compare(rank(a), rank(b)) })
	return groups
}

func regimes(rs rows) []chart.Key {
	list := keys([]string{"random", "similar", "dissimilar"})
	for _, regime := range rs.values(factorOf(data.FactorRegime)) {
		if !slices.ContainsFunc(list, func(k chart.Key) bool { return k.ID == regime }) {
			list = append(list, chart.Key{ID: regime})
		}
	}
	looks := []chart.Look{{Colour: chart.Blue}, {Colour: chart.Vermilion, Marker: chart.Square}, {Colour: chart.Green, Marker: chart.Triangle}}
	for i := range list {
		if list[i].Look = chart.NthLook(i); i < len(looks) {
			list[i].Look = looks[i]
		}
		if list[i].ID == "" {
			list[i].Look = looks[0]
		}
	}
	return list
}

func retrievalByMeasure(s *study) []plan {
	return s.of(data.Precision, data.Recall, data.F1).by().each(func(rs rows) plan {
		name := func(r row) string { m, top := measureOf(r); return join(", ", m.Name, top, r.Arm) }
		var order []string
		for _, g := range byMeasure(rs) {
			order = append(order, g.values(name)...)
		}
		series := []chart.Key{
			{ID: string(data.Precision), Name: "Precision", Look: chart.Look{Colour: chart.Purple}},
			{ID: string(data.Recall), Name: "Recall", Look: chart.Look{Colour: chart.Sky}},
			{ID: string(data.F1), Name: "F1", Look: chart.Look{Colour: chart.Sand}},
		}
		points := mapping{row: name, series: metricOf, unit: chart.Percent}.points(rs)
		return plan{
			name: "retrieval", title: "Finding the right skill", shown: rs, counted: "query",
			caption: "Precision is the share of the skills chosen that were right; recall is the share of the right skills that were chosen.",
			chart:   chart.Bars{Data: chart.Data{Rows: keys(order), Series: series, Points: points}, Axis: chart.RateAxis("")},
		}
	})
}

// poolSlicings returns the slicings by pool size that are worth a figure: with
// regimes if there are any, and of those the coarsest and the finest.
func poolSlicings(rs rows) []rows {
	rs = rs.having(data.FactorPoolSize)
	if byRegime := rs.having(data.FactorRegime); len(byRegime) > 0 {
		rs = byRegime
	}
	return coarsestAndFinest(rs.slicings())
}

// beyondPool returns the factors of a row that get panels of their own.
func beyondPool(r row) data.Factors { return r.without(data.FactorPoolSize, data.FactorRegime) }

func suffix(factors data.Factors) string {
	if len(factors) == 0 {
		return ""
	}
	return "_by_" + join("_", names(factors)...)
}

// againstPool draws two metrics side by side against pool size, by regime,
// once for each part of the study.
func againstPool(rs rows, part func(row) string, metrics [2]data.Metric, titles [2]string) (chart.Lines, mapping) {
	c, m := linesAlong(data.FactorPoolSize, rs)
	c.Y, c.Series, c.Across = chart.RateAxis(""), regimes(rs), 2
	m.series = factorOf(data.FactorRegime)
	m.panel = func(r row) string { return join(": ", titles[max(0, slices.Index(metrics[:], r.Metric))], part(r)) }
	for _, name := range rs.values(part) {
		c.Panels = append(c.Panels, keys([]string{join(": ", titles[0], name), join(": ", titles[1], name)})...)
	}
	c.Points = m.points(rs)
	return c, m
}

func poolNotes(rs rows) []string {
	if len(rs.having(data.FactorRegime)) == 0 {
		return nil
	}
	return []string{"Lines are regimes: how the other skills in a pool were drawn."}
}

func retrievalByPool(s *study) []plan {
	var plans []plan
	for _, measured := range byMeasure(s.of(data.Precision, data.Recall)) {
		for _, sliced := range poolSlicings(measured) {
			plans = append(plans, sliced.each(s.precisionAndRecall)...)
		}
	}
	return plans
}

func (s *study) precisionAndRecall(rs rows) plan {
	measure, _ := measureOf(rs[0])
	part := func(r row) string { _, top := measureOf(r); return join(", ", top, r.Arm, describe(beyondPool(r))) }
	c, m := againstPool(rs, part, [2]data.Metric{data.Precision, data.Recall}, [2]string{"Precision", "Recall"})
	c.Series = append(c.Series, chart.Key{ID: chanceID, Name: "chance", Look: chart.Look{Colour: chart.Grey, Stroke: chart.Dashed}})
	c.Points = append(c.Points, s.chance(rs, m)...)
	return plan{
		name: "retrieval_" + measure.ID + suffix(beyondPool(rs[0])), title: measure.Name + ", by pool size",
		chart: c, shown: rs, counted: "query", notes: poolNotes(rs),
		caption: "How often the right skill is found as the pool grows. Chance is what choosing at random would give.",
	}
}

// chanceID cannot be the name of a regime.
const chanceID = "\x00chance"

// chance returns the chance level at each pool size of each panel. Where
// regimes differ in it, it is their mean.
func (s *study) chance(rs rows, m mapping) []chart.Point {
	of := map[data.Metric]data.Metric{data.ChancePrecision: data.Precision, data.ChanceRecall: data.Recall}
	levels := map[data.Estimate]row{}
	for _, r := range s.of(data.ChancePrecision, data.ChanceRecall) {
		if key := (data.Estimate{Metric: of[r.Metric], Arm: r.Arm, Level: r.Level, Slice: r.Slice}); levels[key].Estimate == nil || r.Source == rs[0].Source {
			levels[key] = r
		}
	}
	var points []chart.Point
	for _, same := range rs.split(func(r row) string { return m.panel(r) + "\x00" + r.factors.Get(data.FactorPoolSize) }) {
		sum, n := 0.0, 0.0
		for _, r := range same {
			if level, ok := levels[data.Estimate{Metric: r.Metric, Arm: r.Arm, Level: r.Level, Slice: r.Slice}]; ok {
				sum, n = sum+level.Value, n+1
			}
		}
		if p := m.points(same[:1])[0]; n > 0 {
			p.Series, p.Value, p.Subject = chanceID, chart.Value{At: sum / n}, nil
			points = append(points, p)
		}
	}
	return points
}

// useAndSuccess sets how well agents chose skills beside how often they passed, on the same runs.
func useAndSuccess(s *study) []plan {
	rates := map[data.Slice]rows{}
	for _, r := range s.rates().having(data.FactorPoolSize) {
		if r.Arm != s.baseline || len(s.arms) == 1 {
			rates[r.Slice] = append(rates[r.Slice], r)
		}
	}
	// Precision that names no arm is that of the only arm with pools.
	rateOf := func(r row) rows {
		found := rates[r.Slice].where(func(rate row) bool { return r.Arm == "" || rate.Arm == r.Arm })
		if len(found.values(armOf)) != 1 {
			return nil
		}
		return rows{found.from(r.Source)}
	}
	matched := s.of(data.Precision).atLevel(data.MeasureUse).where(func(r row) bool { return rateOf(r) != nil })
	var plans []plan
	for _, sliced := range poolSlicings(matched) {
		plans = append(plans, sliced.each(func(rs rows) plan {
			both := slices.Clone(rs)
			for _, r := range rs {
				both = append(both, rateOf(r)...)
			}
			several := len(rs.values(armOf)) > 1
			part := func(r row) string {
				if several {
					return join(", ", r.Arm, describe(beyondPool(r)))
				}
				return describe(beyondPool(r))
			}
			c, _ := againstPool(both, part, [2]data.Metric{data.Precision, data.SuccessRate}, [2]string{"Use precision", "Success"})
			return plan{
				name: "use_and_success" + suffix(beyondPool(rs[0])), title: "Loading the right skill, and passing the task",
				chart: c, shown: both, counted: "trial", notes: poolNotes(rs),
				caption: "The share of the skills loaded that were the right ones, beside task success, as the pool grows.",
			}
		})...)
	}
	return plans
}

func successByGold(s *study) []plan {
	return s.of(data.SuccessByGold).by().each(func(rs rows) plan {
		order := []chart.Key{{ID: data.LevelGoldLoaded, Name: "Right skill loaded"}, {ID: data.LevelGoldNotLoaded, Name: "Not loaded"}}
		points := mapping{row: levelOf, series: armOf, text: withCounts, unit: chart.Percent}.points(rs)
		return plan{
			name: "success_by_gold", title: "Success with and without the right skill loaded", shown: rs, counted: "trial",
			notes:   []string{"Observational: the agent chose what to load."},
			caption: "Success in the trials that loaded a gold skill, and in those that did not.",
			chart:   chart.Bars{Data: chart.Data{Rows: order, Series: s.arms, Points: points}, Axis: chart.RateAxis(successTitle)},
		}
	})
}
