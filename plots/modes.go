package plots

import (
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
func omissions(what string, all, shown rows) []string {
	levels := shown.values(levelOf)
	if slices.ContainsFunc(all, func(r row) bool { return !unknown(r.Level) && !slices.Contains(levels, r.Level) }) {
		return []string{what + " that never occur are left out."}
	}
	return nil
}

// possible drops an arm's modes that need a kind of guidance of which the arm shows no sign.
func (s *study) possible(rs rows) rows {
	needs := func(r row) string { m, _ := s.taxonomy.Mode(r.Level); return m.Needs }
	var kept rows
	for _, same := range rs.split(func(r row) string { return r.Arm + "\x00" + needs(r) }) {
		if need := needs(same[0]); need == "" || need == same[0].Arm || same.sum() > 0 {
			kept = append(kept, same...)
		}
	}
	return kept
}

func modesByArm(s *study) []plan {
	all := s.of(data.ModeShare).by()
	return s.possible(occurring(all)).each(func(rs rows) plan {
		points := mapping{row: levelOf, series: armOf, unit: chart.Percent, level: "mode"}.points(rs)
		return plan{
			name: "modes_by_arm", title: "How trials succeed and fail, by arm", shown: rs, counted: "trial", notes: omissions("Modes", all, rs),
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
	all := s.withoutBorrowed(s.of(data.ModeShare).by(data.FactorSetting))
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

func (s *study) wholeAndBySetting(rs rows) rows {
	return slices.Concat(rs.by(), rs.by(data.FactorSetting).where(s.ranThere))
}

func categories(s *study) []plan {
	return occurring(s.wholeAndBySetting(s.of(data.CategoryShare))).each(func(rs rows) plan {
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

func fixedAndIntroduced(s *study) []plan {
	all := s.againstBaseline(s.of(data.ModeFixed, data.ModeIntroduced).by())
	return occurring(all).each(func(rs rows) plan {
		count := func(r row) string {
			if r.Count == nil {
				return ""
			}
			return textio.Thousands(*r.Count)
		}
		points := mapping{row: levelOf, series: contrastOf, panel: metricOf, text: count, unit: chart.Percent, level: "mode"}.points(rs)
		panels := []chart.Key{{ID: string(data.ModeFixed), Name: "Fixed"}, {ID: string(data.ModeIntroduced), Name: "Introduced"}}
		notes := omissions("Modes", all, rs)
		if !chart.Crowded(len(s.contrasts(rs))) {
			notes = append(notes, "Whole numbers count pairs.")
		}
		return plan{
			name: "modes_fixed_and_introduced", title: "Modes fixed and introduced", shown: rs, counted: "pair", notes: notes,
			caption: "How often a mode of the baseline's trial was gone from the arm's (fixed), and how often the arm's trial had a mode that the baseline's did not (introduced).",
			chart:   chart.Bars{Data: chart.Data{Rows: ungrouped(s.modes(rs)), Series: s.contrasts(rs), Panels: panels, Points: points}, Axis: chart.ShareAxis("Share of pairs")},
		}
	})
}

var effects = []chart.Key{
	{ID: string(data.EffectFixed), Name: "Fixed", Look: chart.Look{Colour: chart.Green}},
	{ID: string(data.EffectUnchanged), Name: "Unchanged", Look: chart.Look{Colour: chart.Pale}},
	{ID: string(data.EffectMixed), Name: "Mixed", Look: chart.Look{Colour: chart.Sky}},
	{ID: string(data.EffectNotComparable), Name: "Not comparable", Look: chart.Look{Colour: chart.Grey}},
	{ID: string(data.EffectRegressed), Name: "Regressed", Look: chart.Look{Colour: chart.Vermilion}},
}

func netEffects(s *study) []plan {
	return occurring(s.againstBaseline(s.wholeAndBySetting(s.of(data.NetEffectShare)))).each(func(rs rows) plan {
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
	return occurring(all).each(func(rs rows) plan {
		points := mapping{row: levelOf, series: armOf, unit: chart.Percent, level: "mechanism"}.points(rs)
		return plan{
			name: "mechanisms", title: "How the guidance worked", shown: rs, counted: "pair", notes: omissions("Mechanisms", named, rs),
			caption: "The mechanism by which each arm's guidance acted on a run, judged against the baseline's run on the same task.",
			chart:   chart.Bars{Data: chart.Data{Rows: s.terms(s.taxonomy.Mechanisms, rs), Series: s.arms, Points: points}, Axis: chart.ShareAxis("Share of pairs")},
		}
	})
}
