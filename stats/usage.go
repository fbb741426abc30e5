package stats

import (
	"math"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// spending lists the levels of [data.UsageMean].
var spending = []struct {
	level string
	of    func(*data.Trial) float64
}{
	{"tokens", func(t *data.Trial) float64 { return measure.Number(t.InputTokens) + measure.Number(t.OutputTokens) }},
	{"input_tokens", func(t *data.Trial) float64 { return measure.Number(t.InputTokens) }},
	{"cached_tokens", func(t *data.Trial) float64 { return measure.Number(t.CachedTokens) }},
	{"output_tokens", func(t *data.Trial) float64 { return measure.Number(t.OutputTokens) }},
	{"peak_context", func(t *data.Trial) float64 { return measure.Number(t.PeakContext) }},
	{"cost_usd", func(t *data.Trial) float64 { return measure.Number(t.CostUSD) }},
	{"seconds", func(t *data.Trial) float64 { return measure.Number(t.Seconds) }},
}

// usage is the kinds of spending that some trial records.
type usage []measure.Quantity

// newUsage leaves out unscored trials, which broke off early, unless the study
// has no verifier at all.
func newUsage(s *measure.Study) usage {
	var u usage
	scored := anyScored(s)
	for _, kind := range spending {
		known := false
		values := s.Column(func(t *data.Trial) float64 {
			x := kind.of(t)
			if scored && !t.Scored() || x < 0 || math.IsInf(x, 0) {
				return measure.Unknown
			}
			known = known || !math.IsNaN(x)
			return x
		})
		if known {
			u = append(u, measure.Quantity{
				Metric: data.UsageMean, Diff: data.UsageDiff, Level: kind.level, Source: data.SourceLogs, Range: estimate.Amount, Of: values,
			})
		}
	}
	return u
}

func (u usage) estimates(p *measure.Part) []data.Estimate {
	var rows []data.Estimate
	for _, q := range u {
		matched := p.Matched(q)
		rows = slices.Concat(rows, matched.Means(q), matched.Diffs(q))
	}
	return rows
}
