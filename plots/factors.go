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

// successByFactor draws success once for each way in which it is sliced.
func successByFactor(s *study) []plan {
	var plans []plan
	for _, rs := range s.of(data.SuccessRate).slicings() {
		factors := names(rs[0].factors)
		// A slicing that only the baseline has is there to give other figures their reference.
		onlyBaseline := len(s.arms) > 1 && len(rs.ofArm(s.baseline)) == len(rs)
		if len(factors) == 0 || onlyBaseline || isTransfer(rs[0]) {
			continue
		}
		if slices.Contains(factors, data.FactorSetting) && len(rs.ofArm(data.ArmSkill)) > 0 {
			rs = rs.where(func(r row) bool { return r.Arm != data.ArmNoHint })
		}
		plans = append(plans, rs.each(s.successWithin)...)
	}
	return plans
}

func (s *study) successWithin(rs rows) plan {
	factors := names(rs[0].factors)
	p := plan{shown: rs, counted: "trial"}
	if i := slices.IndexFunc(orderedFactors, func(f string) bool { return slices.Contains(factors, f) }); i >= 0 {
		along := orderedFactors[i]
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

func isTransfer(r row) bool {
	return r.factors.Get(data.FactorSourceAgent) != "" && r.factors.Get(data.FactorAgent) != ""
}

// transfer draws guidance made from one agent's runs and used by another.
func transfer(s *study) []plan {
	var plans []plan
	for _, sliced := range s.of(data.SuccessRate).where(isTransfer).slicings() {
		crossed := func(r row) bool {
			return r.Arm != s.baseline && r.factors.Get(data.FactorSourceAgent) != r.factors.Get(data.FactorAgent)
		}
		if !slices.ContainsFunc(sliced, crossed) {
			continue
		}
		plans = append(plans, sliced.each(func(rs rows) plan {
			p := plan{
				name: "transfer", title: "Transfer between agents", counted: "trial",
				caption: "Success of a target agent with guidance made from a source agent's runs. The dashed line is the target with no guidance.",
			}
			if len(rs.having(data.FactorSetting)) > 0 {
				p.name, p.title = p.name+"_by_setting", p.title+", by setting"
				p.chart, p.shown = s.successAlong(data.FactorSetting, rs, fromTo)
				return p
			}
			c, shown := s.successAlong(data.FactorSourceAgent, rs, func(fs data.Factors) string { return "Target: " + describe(fs) })
			for i := range c.Series {
				if c.Series[i].Look.Stroke != chart.Dashed {
					c.Series[i].Look.Stroke = chart.Loose
				}
			}
			p.chart, p.shown = c, shown
			return p
		})...)
	}
	return plans
}

func fromTo(fs data.Factors) string {
	rest := row{factors: fs}.without(data.FactorSourceAgent, data.FactorAgent)
	return join(", ", "From "+fs.Get(data.FactorSourceAgent)+" to "+fs.Get(data.FactorAgent), describe(rest))
}

// noHint draws skills that were written with and without knowing which source runs had passed.
func noHint(s *study) []plan {
	var plans []plan
	rates := s.of(data.SuccessRate).having(data.FactorSetting).ofArm(s.baseline, data.ArmSkill, data.ArmNoHint)
	for _, sliced := range rates.where(func(r row) bool { return !isTransfer(r) }).slicings() {
		var compared rows
		for _, panel := range sliced.split(func(r row) string { return string(r.without(data.FactorSetting).Slice()) }) {
			if len(panel.ofArm(data.ArmNoHint)) > 0 && len(sliced.ofArm(data.ArmSkill)) > 0 {
				compared = append(compared, panel...)
			}
		}
		plans = append(plans, compared.each(func(rs rows) plan {
			p := plan{
				name:  join("_", append([]string{"no_hint_by_setting"}, names(rs[0].without(data.FactorSetting))...)...),
				title: "Skills written with and without outcome labels", counted: "trial",
				caption: "Success with skills whose writer was told which source runs had passed (skill), and was not (skill-no-hint).",
			}
			p.chart, p.shown = s.successAlong(data.FactorSetting, rs, describe)
			return p
		})...)
	}
	return plans
}
