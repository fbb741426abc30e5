package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots/chart"
)

// funnelSkills is how many skills a funnel has room for.
const funnelSkills = 16

func (r row) number(factor string) chart.Value {
	x, _ := strconv.ParseFloat(r.factors.Get(factor), 64)
	return chart.Value{At: x}
}

func skillFunnel(s *study) []plan {
	return s.of(data.SkillFunnel).each(func(all rows) plan {
		loaded := all.atLevel("loaded")
		slices.SortStableFunc(loaded, func(a, b row) int { return cmp.Compare(b.Value, a.Value) })
		var skills []string
		for _, r := range loaded[:min(len(loaded), funnelSkills)] {
			if r.Value > 0 || loaded[0].Value == 0 {
				skills = append(skills, r.factors.Get("skill"))
			}
		}
		rs := all.where(func(r row) bool { return slices.Contains(skills, r.factors.Get("skill")) })
		points := mapping{row: factorOf("skill"), series: levelOf}.points(rs)
		for i := range points {
			points[i].Subject.Attributes = []chart.Attribute{{Name: "skill", Value: points[i].Row}}
		}
		p := plan{
			name: "skill_funnel", title: "From the offer of a skill to its outcome", shown: rs, counts: true,
			caption: "Runs in which each skill was offered, loaded and followed, and the runs that loaded it and passed.",
			notes:   []string{"A missing bar is unknown."},
			chart:   chart.Bars{Data: chart.Data{Rows: keys(skills), Series: keys(data.FunnelStages), Points: points}, Axis: chart.AmountAxis("Runs")},
		}
		if rest := len(loaded) - len(skills); rest > 0 {
			p.notes = append(p.notes, fmt.Sprintf("Not drawn: %s that were loaded less or never.", textio.Count(rest, "skill")))
		}
		return p
	})
}

func contextOverTime(s *study) []plan {
	return s.of(data.ContextTokens).each(func(rs rows) plan {
		series := []chart.Key{{ID: "context", Look: chart.NthLook(0)}, {ID: data.LevelSkillLoad, Look: chart.NthLook(1)}, {ID: data.LevelCompaction, Look: chart.NthLook(2)}}
		for i, stroke := range []chart.Stroke{chart.Plain, chart.Loose, chart.Loose} {
			series[i].Name, series[i].Look.Stroke = sentence(series[i].ID), stroke
		}
		points := mapping{
			series: func(r row) string { return cmp.Or(r.Level, "context") }, panel: factorOf("trial"), x: func(r row) chart.Value { return r.number("call") },
		}.points(rs)
		for i := range points {
			points[i].Subject.Attributes = []chart.Attribute{{Name: "trial", Value: points[i].Panel}}
		}
		return plan{
			name: "context_over_time", title: "The main context, call by call", shown: rs, counts: true,
			caption: "The size of the context at each model call, in the largest runs that loaded a skill or were compacted.",
			chart:   chart.Lines{Data: chart.Data{Series: series, Points: points}, X: chart.AmountAxis("Model call"), Y: chart.AmountAxis("Tokens in context"), Across: 1},
		}
	})
}

func contextFill(s *study) []plan {
	return s.of(data.ContextShare).each(func(rs rows) plan {
		return plan{
			name: "context_fill", title: "What fills a context at its peak", shown: rs, counted: "run",
			caption: "Shares of the main context at its largest call, estimated from text. What the log lacks is mostly the system prompt and tool definitions.",
			chart: chart.Bars{
				Data: chart.Data{Points: mapping{row: func(r row) string { return sentence(r.Level) }, unit: chart.Percent}.points(rs)}, Axis: chart.ShareAxis("Share of the peak"),
			},
		}
	})
}

func readAndReturned(s *study) []plan {
	all, read := s.of(data.SubagentTokens), map[data.Slice]chart.Value{}
	for _, r := range all.atLevel(data.LevelRead) {
		read[r.Slice] = r.value()
	}
	return all.atLevel(data.LevelReturned).each(func(rs rows) plan {
		points := mapping{series: factorOf("work"), x: func(r row) chart.Value { return read[r.Slice] }}.points(rs)
		return plan{
			name: "read_and_returned", title: "What subagents read and what they returned", shown: rs, counts: true,
			caption: "One point for each subagent, by the most that it did. The further below the diagonal, the more it kept out of its parent's context.",
			notes:   []string{textio.Count(len(rs), "subagent") + ", with tokens estimated from text."},
			chart: chart.Scatter{
				Data: chart.Data{Series: keys(rs.values(factorOf("work"))), Points: points}, Diagonal: true,
				X: chart.Axis{Title: "Tokens of tool output read", Log: true}, Y: chart.Axis{Title: "Tokens returned", Log: true},
			},
		}
	})
}

func spendByModel(s *study) []plan {
	spend := s.of(data.Spend)
	if len(spend) < 2 {
		return nil
	}
	return spend.each(func(rs rows) plan {
		return plan{
			name: "spend_by_model", title: "Tokens by model and kind of work", shown: rs, counts: true,
			caption: "Tokens in and out, cached ones included, of the threads whose logs give them.",
			chart: chart.Bars{
				Data: chart.Data{Points: mapping{row: factorOf(data.FactorModel), series: func(r row) string { return sentence(r.Level) }}.points(rs)}, Axis: chart.AmountAxis("Tokens"),
			},
		}
	})
}

func peakAndTotal(s *study) []plan {
	usage := s.of(data.UsageMean).by()
	totals := usage.atLevel("tokens")
	peaks := usage.atLevel("peak_context").ofArm(totals.values(armOf)...)
	if len(peaks) < 2 || len(s.of(data.AuditTotal)) == 0 {
		return nil
	}
	return peaks.each(func(rs rows) plan {
		points := mapping{series: armOf, text: armOf, x: func(r row) chart.Value { return totals.ofArm(r.Arm).from(r.Source).value() }}.points(rs)
		return plan{
			name: "peak_and_total_tokens", title: "Peak context against total tokens", shown: rs, counted: "trial",
			caption: "The largest single context of a trial against all the tokens that it took. Subagents lower the first and tend to raise the second.",
			chart:   chart.Scatter{Data: chart.Data{Series: s.arms, Points: points}, X: chart.Axis{Title: "Mean tokens per trial"}, Y: chart.Axis{Title: "Mean peak context"}},
		}
	})
}
