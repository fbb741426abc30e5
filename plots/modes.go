package plots

import (
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots/chart"
)

// occurring drops the levels that are zero throughout.
func occurring(rs rows) rows {
	seen := map[string]bool{}
	for _, r := range rs {
		seen[r.Level] = seen[r.Level] || r.Value != 0
	}
	return rs.where(func(r row) bool { return seen[r.Level] })
}

// omissions says so if some of all the rows are not among those shown.
func omissions(all, shown rows) []string {
	if len(shown.values(levelOf)) < len(all.values(levelOf)) {
		return []string{"Modes that never occur are left out."}
	}
	return nil
}

func modesByArm(s *study) []plan {
	all := s.of(data.ModeShare).by()
	return occurring(all).each(func(rs rows) plan {
		points := mapping{row: levelOf, series: armOf, unit: chart.Percent, level: "mode"}.points(rs)
		return plan{
			name: "modes_by_arm", title: "How trials succeed and fail, by arm", shown: rs, counted: "trial", notes: omissions(all, rs),
			caption: "The share of each arm's labelled trials in each mode, passes included.",
			chart:   chart.Bars{Data: chart.Data{Rows: s.modes(rs), Series: s.arms, Points: points}, Axis: chart.ShareAxis("Share of the arm's trials")},
		}
	})
}

func ungrouped(keys []chart.Key) []chart.Key {
	for i := range keys {
		keys[i].Group = ""
	}
	return keys
}

func modesBySetting(s *study) []plan {
	all := s.of(data.ModeShare).by(data.FactorSetting)
	return occurring(all).each(func(rs rows) plan {
		setting := factorOf(data.FactorSetting)
		// Each arm shows its own modes, which keeps the figure short enough for a page.
		var own rows
		for _, arm := range rs.split(armOf) {
			own = append(own, occurring(arm)...)
		}
		points := mapping{row: levelOf, series: setting, panel: armOf, unit: chart.Percent, level: "mode"}.points(own)
		return plan{
			name: "modes_by_setting", title: "How trials succeed and fail, by setting", shown: rs, counted: "trial",
			notes:   []string{"Modes that an arm never has are blank or left out."},
			caption: "The percentage of an arm's labelled trials in each mode, within each setting. Darker is more.",
			chart: chart.Heat{
				Data: chart.Data{Rows: ungrouped(s.modes(rs)), Series: keys(rs.values(setting)), Panels: s.arms, Points: points},
				Unit: chart.Percent, Title: "Percentage of the setting's trials",
			},
		}
	})
}

func barOf(r row) string { return contrastOf(r) + "\x00" + string(r.Slice) }

// stacks draws shares that add up to the whole, for each arm or contrast and within each setting.
func (s *study) stacks(rs rows, series []chart.Key, level, axis string) chart.Stacks {
	settings := rs.having(data.FactorSetting).split(factorOf(data.FactorSetting))
	var bars []chart.Key
	for _, k := range s.contrasts(rs) {
		if len(settings) == 0 {
			bars = append(bars, chart.Key{ID: k.ID + "\x00", Name: k.ID})
			continue
		}
		bars = append(bars, chart.Key{ID: k.ID + "\x00", Name: "all", Group: k.ID})
		for _, g := range settings {
			bars = append(bars, chart.Key{ID: k.ID + "\x00" + string(g[0].Slice), Name: g[0].factors[0].Value, Group: k.ID})
		}
	}
	points := mapping{row: barOf, series: levelOf, unit: chart.Percent, level: level}.points(rs)
	return chart.Stacks{Data: chart.Data{Rows: bars, Series: series, Points: points}, Axis: chart.RateAxis(axis)}
}

func wholeAndBySetting(rs rows) rows { return slices.Concat(rs.by(), rs.by(data.FactorSetting)) }

func categories(s *study) []plan {
	return occurring(wholeAndBySetting(s.of(data.CategoryShare))).each(func(rs rows) plan {
		p := plan{
			name: "categories", title: "Categories of modes", shown: rs, counted: "trial",
			caption: "The share of each arm's labelled trials in each category of modes.",
		}
		const axis = "Share of the arm's trials"
		terms := s.terms(s.taxonomy.Categories, rs)
		if s.taxonomy.MultiLabel {
			// A trial may be in several categories, so their shares make no whole.
			points := mapping{row: levelOf, series: armOf, unit: chart.Percent, level: "category"}.points(rs.by())
			p.shown, p.chart = rs.by(), chart.Bars{Data: chart.Data{Rows: terms, Series: s.arms, Points: points}, Axis: chart.ShareAxis(axis)}
			return p
		}
		for i, k := range terms {
			if !unknown(k.ID) {
				terms[i].Look = chart.NthLook(i + 2)
			}
		}
		p.chart = s.stacks(rs, terms, "category", axis)
		for _, bar := range rs.split(barOf) {
			if bar.sum() < 0.995 {
				p.notes = []string{"The rest of a bar is trials with no mode, or with a mode in no category."}
			}
		}
		return p
	})
}

var (
	better = chart.Look{Colour: chart.Green}
	worse  = chart.Look{Colour: chart.Vermilion}
)

func fixedAndIntroduced(s *study) []plan {
	all := s.againstBaseline(s.of(data.ModeFixed, data.ModeIntroduced).by())
	return occurring(all).each(func(rs rows) plan {
		count := func(r row) string {
			if r.Count == nil {
				return ""
			}
			return textio.Thousands(*r.Count)
		}
		metric := func(r row) string { return string(r.Metric) }
		points := mapping{row: levelOf, series: metric, panel: contrastOf, text: count, unit: chart.Percent, level: "mode"}.points(rs)
		series := []chart.Key{{ID: string(data.ModeFixed), Name: "Fixed", Look: better}, {ID: string(data.ModeIntroduced), Name: "Introduced", Look: worse}}
		return plan{
			name: "modes_fixed_and_introduced", title: "Modes fixed and introduced", shown: rs, counted: "pair",
			notes:   append(omissions(all, rs), "Whole numbers count pairs."),
			caption: "How often a mode of the baseline's trial was gone from the arm's (fixed), and how often the arm's trial had a mode that the baseline's did not (introduced).",
			chart:   chart.Bars{Data: chart.Data{Rows: ungrouped(s.modes(rs)), Series: series, Panels: s.contrasts(rs), Points: points}, Axis: chart.ShareAxis("Share of pairs")},
		}
	})
}

var effects = []chart.Key{
	{ID: string(data.EffectFixed), Name: "Fixed", Look: better},
	{ID: string(data.EffectUnchanged), Name: "Unchanged", Look: chart.Look{Colour: chart.Pale}},
	{ID: string(data.EffectMixed), Name: "Mixed", Look: chart.Look{Colour: chart.Sky}},
	{ID: string(data.EffectNotComparable), Name: "Not comparable", Look: chart.Look{Colour: chart.Grey}},
	{ID: string(data.EffectRegressed), Name: "Regressed", Look: worse},
}

func netEffects(s *study) []plan {
	return occurring(s.againstBaseline(wholeAndBySetting(s.of(data.NetEffectShare)))).each(func(rs rows) plan {
		return plan{
			name: "net_effects", title: "What each arm did to the outcome", shown: rs, counted: "pair",
			caption: "Pairs of trials on one task, by whether the arm turned the baseline's failure into a pass (fixed) or the reverse (regressed).",
			chart:   s.stacks(rs, effects, "effect", "Share of pairs"),
		}
	})
}

func mechanisms(s *study) []plan {
	all := s.againstBaseline(s.of(data.MechanismShare).by())
	named := all.where(func(r row) bool { return !unknown(r.Level) })
	if len(occurring(named)) == 0 {
		return nil
	}
	return all.where(func(r row) bool { return r.Value != 0 || !unknown(r.Level) }).each(func(rs rows) plan {
		points := mapping{row: levelOf, series: armOf, unit: chart.Percent, level: "mechanism"}.points(rs)
		return plan{
			name: "mechanisms", title: "How the guidance worked", shown: rs, counted: "pair",
			caption: "The mechanism by which each arm's guidance acted on a run, judged against the baseline's run on the same task.",
			chart:   chart.Bars{Data: chart.Data{Rows: s.terms(s.taxonomy.Mechanisms, rs), Series: s.arms, Points: points}, Axis: chart.ShareAxis("Share of pairs")},
		}
	})
}

// confusion draws a judge's modes against a reference's. Both axes have every
// mode that either gave, so that agreement lies on the diagonal.
func confusion(s *study) []plan {
	var plans []plan
	for _, rs := range s.of(data.Confusion).split(func(r row) string { return r.Source + "\x00" + string(r.Slice) }) {
		type cell struct{ reference, judged string }
		counts, total := map[cell]bool{}, 0.0
		var given rows
		for _, r := range rs.where(func(r row) bool { return r.Value > 0 }) {
			counts[cell{r.Arm, r.Level}], total = true, total+r.Value
			given = append(given, r, row{Estimate: &data.Estimate{Level: r.Arm}})
		}
		c := chart.Heat{Title: "Columns: the judge's mode, by its number"}
		present := given.values(levelOf)
		for _, k := range s.modes(given) {
			if n := len(c.Rows) + 1; slices.Contains(present, k.ID) {
				c.Rows = append(c.Rows, chart.Key{ID: k.ID, Name: fmt.Sprintf("%s  %d", k.Name, n)})
				c.Series = append(c.Series, chart.Key{ID: k.ID, Name: fmt.Sprint(n)})
			}
		}
		c.Points = mapping{row: armOf, series: levelOf}.points(rs.where(func(r row) bool { return r.Value > 0 }))
		for _, k := range c.Rows {
			if !counts[cell{k.ID, k.ID}] {
				c.Points = append(c.Points, chart.Point{Row: k.ID, Series: k.ID})
			}
		}
		if total > 0 {
			plans = append(plans, plan{
				name: "confusion", title: join(", ", "The judge against the reference", describe(rs[0].factors)), chart: c, shown: rs,
				notes:   []string{"Rows are the reference's modes. Cells count trials, " + textio.Thousands(int64(total)) + " in all; the diagonal is agreement."},
				caption: "Trials by the mode that the reference gave (rows) and the mode that the judge gave (columns).",
			})
		}
	}
	return plans
}
