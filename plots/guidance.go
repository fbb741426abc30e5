package plots

import (
	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

func isTransfer(r row) bool {
	return r.factors.Get(data.FactorSourceAgent) != "" && r.factors.Get(data.FactorAgent) != ""
}

// transfer draws guidance made from one agent's runs and used by another.
func transfer(s *study) []plan {
	var plans []plan
	for _, sliced := range s.rates().where(isTransfer).slicings() {
		crossed := sliced.where(func(r row) bool {
			return r.Arm != s.baseline && r.factors.Get(data.FactorSourceAgent) != r.factors.Get(data.FactorAgent)
		})
		oneSetting := len(crossed.having(data.FactorSetting).values(factorOf(data.FactorSetting))) == 1
		if len(crossed) == 0 || oneSetting && len(plans) > 0 {
			continue
		}
		plans = append(plans, sliced.ofArm(append(crossed.values(armOf), s.baseline)...).each(func(rs rows) plan {
			p := plan{
				name: "transfer", title: "Transfer between agents", counted: "trial",
				caption: "Success of a target agent with guidance made from a source agent's runs. The dashed line is the target with no guidance.",
			}
			if len(rs.having(data.FactorSetting)) > 0 {
				p.name, p.title = p.name+"_by_setting", p.title+", by setting"
				p.chart, p.shown = s.successAlong(data.FactorSetting, rs, fromTo)
				p.notes = []string{"Guidance is made from the first agent's runs and used by the second."}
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
	return join(", ", fs.Get(data.FactorSourceAgent)+" → "+fs.Get(data.FactorAgent), describe(rest))
}

// noHint draws skills that were written with and without knowing which source runs had passed.
func noHint(s *study) []plan {
	rates := s.rates().having(data.FactorSetting).ofArm(s.baseline, data.ArmSkill, data.ArmNoHint)
	var compared rows
	for _, panel := range rates.split(func(r row) string { return string(r.without(data.FactorSetting).Slice()) }) {
		if len(panel.ofArm(data.ArmNoHint)) > 0 && len(panel.ofArm(data.ArmSkill)) > 0 && !isTransfer(panel[0]) {
			compared = append(compared, panel...)
		}
	}
	var plans []plan
	for _, sliced := range coarsestAndFinest(compared.slicings()) {
		plans = append(plans, sliced.each(func(rs rows) plan {
			p := plan{
				name:  join("_", append([]string{"no_hint_by_setting"}, names(rs[0].without(data.FactorSetting))...)...),
				title: "Skills written with and without outcome labels", counted: "trial",
				caption: "Success with skills whose writer was told which source runs had passed (skill), and was not (skill-no-hint).",
			}
			if others := names(rs[0].without(data.FactorSetting)); len(others) > 0 {
				p.title += ", by " + words(list(others))
			}
			p.chart, p.shown = s.successAlong(data.FactorSetting, rs, describe)
			return p
		})...)
	}
	return plans
}
