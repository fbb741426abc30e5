package plots

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

// orderedFactors have values that follow one another, so that lines may join them.
var orderedFactors = []string{data.FactorSetting, data.FactorPoolSize, data.FactorDistractors, data.FactorIteration}

// leading returns the ordered factor that a row's figure runs along, or "".
func leading(r row) string {
	for _, factor := range orderedFactors {
		if r.factors.Get(factor) != "" {
			return factor
		}
	}
	return ""
}

// successByFactor draws success along each ordered factor, and within the values of each other one.
func successByFactor(s *study) []plan {
	rates := s.rates().where(func(r row) bool { return len(r.factors) > 0 && !isTransfer(r) })
	// Skills written without hints have figures of their own.
	if len(rates.having(data.FactorSetting).ofArm(data.ArmSkill)) > 0 {
		rates = rates.where(func(r row) bool { return r.Arm != data.ArmNoHint || leading(r) != data.FactorSetting })
	}
	var plans []plan
	for _, factor := range append(slices.Clip(orderedFactors), "") {
		along := rates.where(func(r row) bool { return leading(r) == factor })
		// A slicing that only the baseline has is there to give other figures their reference.
		slicings := slices.DeleteFunc(along.slicings(), func(rs rows) bool { return len(s.arms) > 1 && len(rs.ofArm(s.baseline)) == len(rs) })
		switch factor {
		case "":
		case data.FactorPoolSize:
			slicings = poolSlicings(slices.Concat(slicings...))
		default:
			slicings = coarsestAndFinest(slicings)
		}
		for _, rs := range slicings {
			plans = append(plans, rs.each(s.successWithin)...)
		}
	}
	return plans
}

// coarsestAndFinest keeps the first of some slicings, and the last that has more parts.
func coarsestAndFinest(slicings []rows) []rows {
	parts := func(rs rows) int { return len(rs.values(sliceOf)) }
	for i := len(slicings) - 1; i > 0; i-- {
		if parts(slicings[i]) > parts(slicings[0]) {
			return []rows{slicings[0], slicings[i]}
		}
	}
	return slicings[:min(1, len(slicings))]
}

func (s *study) successWithin(rs rows) plan {
	factors := names(rs[0].factors)
	p := plan{shown: rs, counted: "trial"}
	if along := leading(rs[0]); along != "" {
		factors = append([]string{along}, names(rs[0].without(along))...)
		p.chart, p.shown = s.successAlong(along, rs, describe)
	} else {
		part := func(r row) string { return describe(r.factors) }
		if len(factors) == 1 {
			part = factorOf(factors[0])
		}
		points := mapping{row: part, series: armOf, unit: chart.Percent}.points(rs)
		p.chart = chart.Bars{Data: chart.Data{Rows: keys(rs.values(part)), Series: s.arms, Points: points}, Axis: chart.RateAxis(successTitle)}
	}
	p.name, p.title = "success_by_"+join("_", factors...), "Success by "+words(list(factors))
	p.caption = "The success of each arm within each " + words(list(factors)) + "."
	return p
}

// successAlong draws success against one factor, with a panel for each
// combination of the others. It returns the rows drawn, the baseline's included.
func (s *study) successAlong(along string, rs rows, panelName func(data.Factors) string) (chart.Lines, rows) {
	c, m := linesAlong(along, rs)
	c.Y, c.Series = successAxis(rs), slices.Clone(s.arms)
	m.series, m.panel = armOf, func(r row) string { return panelName(r.without(along)) }
	treated := rs.where(func(r row) bool { return r.Arm != s.baseline })
	// Regimes are lines in one panel, where they are all that tells lines apart.
	if along == data.FactorPoolSize && len(treated.values(armOf)) == 1 && len(rs.having(data.FactorRegime)) > 0 {
		c.Series = append(regimes(rs), c.Series...)
		m.panel = func(r row) string { return panelName(r.without(along, data.FactorRegime)) }
		m.series = func(r row) string {
			if r.Arm == s.baseline {
				return r.Arm
			}
			return r.factors.Get(data.FactorRegime)
		}
	}
	var shown rows
	panels := rs.split(m.panel)
	c.Across = s.arrange(panels, along)
	for _, panel := range panels {
		c.Panels = append(c.Panels, chart.Key{ID: m.panel(panel[0])})
		if level, ok := s.reference(panel, along); ok {
			// A reference takes its place along the axis from any row of its panel.
			point := m.points(panel[:1])[0]
			point.Series, point.Value, point.Subject = s.baseline, level.value(), m.subject(level)
			c.Points = append(c.Points, point)
			panel = panel.where(func(r row) bool { return r.Arm != s.baseline })
			shown = append(shown, level)
		}
		c.Points = append(c.Points, m.points(panel)...)
		shown = append(shown, panel...)
	}
	for i, k := range c.Series {
		if k.ID == s.baseline && len(treated) > 0 {
			c.Series[i].Look.Stroke = chart.Dashed
		}
	}
	return c, shown
}

// arrange orders the panels of a full grid of two factors so that one runs
// across and the other down, and returns how many go across.
func (s *study) arrange(panels []rows, along string) int {
	factors, all := names(panels[0][0].without(along)), slices.Concat(panels...)
	if len(factors) != 2 {
		return 0
	}
	down, across := factorOf(factors[0]), factorOf(factors[1])
	if fewer := len(all.values(down)) < len(all.values(across)); fewer != s.wide {
		down, across = across, down
	}
	if len(all.values(down))*len(all.values(across)) != len(panels) {
		return 0
	}
	slices.SortStableFunc(panels, func(a, b rows) int { return data.CompareNatural(down(a[0]), down(b[0])) })
	return len(all.values(across))
}

// reference returns the one rate that the baseline has across a panel, if it
// does not vary along the axis.
func (s *study) reference(panel rows, along string) (row, bool) {
	if own := panel.ofArm(s.baseline); len(own) > 0 {
		level := len(own) < len(panel) && !slices.ContainsFunc(own, func(r row) bool { return r.Value != own[0].Value })
		return own[0], level
	}
	// A baseline that lacks some factors serves all their values, but never another agent, model or benchmark.
	shared := panel[0].without(along)
	for _, lacking := range [][]string{nil, {data.FactorRegime, data.FactorSourceAgent}} {
		slice := row{factors: shared}.without(lacking...).Slice()
		if found := s.metrics[data.SuccessRate].where(func(r row) bool { return r.Arm == s.baseline && r.Slice == slice }); len(found) > 0 {
			return found.from(panel[0].Source), true
		}
	}
	return row{}, false
}

var mixture = regexp.MustCompile(`^\d+s\d+f$`)

// linesAlong starts a chart of rates against a factor: on a numeric axis if
// every value is a count, and else evenly spaced.
func linesAlong(factor string, rs rows) (chart.Lines, mapping) {
	c, m := chart.Lines{X: chart.Axis{Title: sentence(factor)}}, mapping{unit: chart.Percent}
	values := rs.values(factorOf(factor))
	count := func(text string) (float64, bool) {
		n, err := strconv.ParseUint(text, 10, 32)
		return float64(n), err == nil
	}
	isCount := factor == data.FactorPoolSize || factor == data.FactorDistractors
	if !isCount || len(values) < 2 || slices.ContainsFunc(values, func(v string) bool { _, ok := count(v); return !ok }) {
		c.Rows, m.row = keys(values), factorOf(factor)
		if !slices.ContainsFunc(values, func(v string) bool { return !mixture.MatchString(v) }) {
			c.X.Title = "Source trajectories: successes (s) and failures (f)"
		}
		return c, m
	}
	m.x = func(r row) chart.Value { n, _ := count(r.factors.Get(factor)); return chart.Value{At: n} }
	if least, _ := count(values[0]); factor == data.FactorPoolSize && least > 0 {
		c.X = chart.Axis{Title: "Skills in the pool (log scale)", Log: true}
	}
	return c, m
}
