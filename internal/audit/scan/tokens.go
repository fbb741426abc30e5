package scan

import (
	"math"

	"github.com/trajstat/trajstat/data"
)

// Bytes of text in a token: the usual figure, and the bounds outside which a
// log's counts must be of something that it does not show, such as an image.
const (
	UsualBytesPerToken = 4.0
	leastBytesPerToken = 1.5
	mostBytesPerToken  = 8.0
	// stepBytes stands for the markup around a step.
	stepBytes = 40
)

// A gap is what entered a context between two calls.
type gap struct {
	bytes  int
	tokens int64
}

func (g gap) plausible() bool {
	ratio := float64(g.bytes) / float64(g.tokens)
	return ratio >= leastBytesPerToken && ratio <= mostBytesPerToken
}

func byModel(s *data.Step) bool {
	return s.Kind == data.StepAgent || s.Kind == data.StepReasoning || s.Kind == data.StepToolCall
}

// gapBefore sets the text that arrived before calls[i] against the growth that
// the log records. The model's own output is left out of both where it is known.
func (th *thread) gapBefore(i int) (gap, bool) {
	if i < 1 || i >= len(th.calls) {
		return gap{}, false
	}
	before, after := th.calls[i-1], th.calls[i]
	if _, end := th.stretch(before.Step); before.InputTokens == nil || after.InputTokens == nil || end < after.Step {
		return gap{}, false
	}
	g := gap{tokens: *after.InputTokens - *before.InputTokens}
	if before.OutputTokens != nil {
		g.tokens -= *before.OutputTokens
	}
	for _, s := range th.between(before.Step, after.Step) {
		if before.OutputTokens == nil || !byModel(s) {
			g.bytes += len(s.Text) + stepBytes
		}
	}
	return g, g.tokens > 0
}

// calibrate finds the trial's own bytes per token, and how well that explains its usage.
func (r *reading) calibrate() {
	var gaps []gap
	var sum gap
	for _, th := range r.threads {
		for i := range th.calls {
			if g, known := th.gapBefore(i); known {
				if gaps = append(gaps, g); g.plausible() {
					sum = gap{sum.bytes + g.bytes, sum.tokens + g.tokens}
				}
			}
		}
	}
	if r.facts.BytesPerToken = UsualBytesPerToken; sum.tokens >= 200 {
		r.facts.BytesPerToken = float64(sum.bytes) / float64(sum.tokens)
	}
	for _, g := range gaps {
		miss := r.facts.Tokens(g.bytes) - g.tokens
		r.facts.Growth, r.facts.Miss = r.facts.Growth+g.tokens, r.facts.Miss+max(miss, -miss)
	}
}

// Tokens estimates how many tokens some of the trial's text takes.
func (f *Facts) Tokens(bytes int) int64 { return int64(math.Round(float64(bytes) / f.BytesPerToken)) }

// size estimates the tokens of a text that a step brought, as its share of the
// growth around that step where the log has it. That growth is also their bound.
func (r *reading) size(th *thread, step int32, bytes int) (tokens, atMost int64) {
	g, known := th.gapBefore(len(th.calls) - len(th.callsAfter(step)))
	switch {
	case !known || float64(bytes)/float64(g.tokens) > mostBytesPerToken:
		return r.facts.Tokens(bytes), 0
	case g.plausible():
		return min(g.tokens, g.tokens*int64(bytes)/int64(g.bytes)), g.tokens
	}
	return min(g.tokens, r.facts.Tokens(bytes)), g.tokens
}
