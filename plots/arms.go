package plots

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

const successTitle = "Success rate"

// successAxis fits lines and points, which need no zero. It spans at least 30
// points, so that noise does not look like an effect.
func successAxis(rs rows) chart.Axis {
	const half = 0.15
	middle := 0.0
	for _, r := range rs {
		middle += r.Value / float64(len(rs))
	}
	middle = min(max(middle, half), 1-half)
	return chart.Axis{Title: successTitle, Unit: chart.Percent, Include: []float64{middle - half, middle + half}}
}

func successByArm(s *study) []plan {
	return s.of(data.SuccessRate).by().each(func(rs rows) plan {
		points := mapping{row: armOf, text: withCounts, unit: chart.Percent}.points(rs)
		return plan{
			name: "success_by_arm", title: "Success by arm", shown: rs, counted: "trial",
			caption: "The share of scored trials that passed, averaged over tasks, with the plain totals in brackets.",
			chart:   chart.Bars{Data: chart.Data{Rows: s.arms, Points: points}, Axis: chart.RateAxis(successTitle)},
		}
	})
}

func significant(r row) bool { return r.PHolm != nil && *r.PHolm < 0.05 }

// difference writes a difference of rates, with a star if it is significant.
func difference(r row) string {
	if significant(r) {
		return "* " + withInterval(chart.Change)(r)
	}
	return withInterval(chart.Change)(r)
}

func starNote(rs rows) []string {
	if slices.ContainsFunc(rs, significant) {
		return []string{"* Holm-adjusted p below 0.05."}
	}
	return nil
}

func successDifferences(s *study) []plan {
	return s.of(data.SuccessDiff).by().each(func(rs rows) plan {
		points := mapping{row: contrastOf, text: difference, unit: chart.Change}.points(rs)
		return plan{
			name: "success_differences", title: "Differences in success", shown: rs, notes: starNote(rs),
			caption: "Each arm's success minus that of the arm it is compared with, on the tasks that both ran. Right of zero, the first does better.",
			chart:   chart.Forest{Data: chart.Data{Rows: s.contrasts(rs), Points: points}, Axis: chart.ChangeAxis("Difference")},
		}
	})
}

func differencesByFactor(s *study) []plan {
	sliced := s.of(data.SuccessDiff).where(func(r row) bool { return len(r.factors) == 1 && s.ranThere(r) })
	return s.againstBaseline(sliced).each(func(rs rows) plan {
		var parts []chart.Key
		for _, g := range rs.split(sliceOf) {
			f := g[0].factors[0]
			parts = append(parts, chart.Key{ID: sliceOf(g[0]), Name: f.Value, Group: sentence(f.Name)})
		}
		points := mapping{row: sliceOf, series: contrastOf, text: difference, unit: chart.Change}.points(rs)
		var notes []string
		if !chart.Crowded(len(s.contrasts(rs))) {
			notes = starNote(rs)
		}
		return plan{
			name: "success_differences_by_factor", title: "Differences in success within each part of the study", shown: rs, notes: notes,
			caption: "Success minus the baseline's, within each value of each factor. Right of zero, the arm does better.",
			chart:   chart.Forest{Data: chart.Data{Rows: parts, Series: s.contrasts(rs), Points: points}, Axis: chart.ChangeAxis("Difference")},
		}
	})
}

func tokensAndSuccess(s *study) []plan {
	usage := s.of(data.UsageMean).by()
	level := "tokens"
	if len(usage.atLevel(level)) == 0 {
		level = "input_tokens"
	}
	usage = usage.atLevel(level)
	rates := s.of(data.SuccessRate).by()
	spending := usage.values(armOf)
	drawn := rates.ofArm(spending...)
	if len(drawn.values(armOf)) < 2 {
		return nil
	}
	return drawn.each(func(rs rows) plan {
		tokens := func(r row) chart.Value { return usage.ofArm(r.Arm).from(r.Source).value() }
		p := plan{
			name: "tokens_and_success", title: "Tokens against success", shown: slices.Concat(rs, usage),
			caption: "What a trial of each arm spends, and how often it passes. Up and to the left is better.",
			chart: chart.Scatter{
				Data: chart.Data{Series: s.arms, Points: mapping{series: armOf, text: armOf, x: tokens, unit: chart.Percent}.points(rs)},
				X:    chart.AmountAxis("Mean " + words(level) + " per trial"), Y: successAxis(rs),
			},
		}
		if missing := rates.where(func(r row) bool { return !slices.Contains(spending, r.Arm) }); len(missing) > 0 {
			p.notes = []string{"No token counts for " + some(missing.values(armOf)) + "."}
		}
		return p
	})
}
