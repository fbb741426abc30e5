package skillcreator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/ingest/harness"
)

// A grading is a grader's verdicts on one run.
type grading struct {
	Expectations []check `json:"expectations"`
	Assertions   []check `json:"assertions"`
	Results      []check `json:"assertion_results"`
	score
	Summary  score  `json:"summary"`
	EvalName string `json:"eval_name"`
	Timing   spent  `json:"timing"`
}

// A score sums up a grading. Its numbers are sometimes written as text.
type score struct {
	Passed any `json:"passed"`
	Total  any `json:"total"`
	Rate   any `json:"pass_rate"`
}

func (s *score) share() *float64 {
	passed, total := harness.Number(s.Passed), harness.Number(s.Total)
	if passed != nil && total != nil && *total > 0 {
		return new(*passed / *total)
	}
	rate := harness.Number(strings.TrimSuffix(label(s.Rate), "%"))
	if rate != nil && *rate > 1 {
		*rate /= 100
	}
	return rate
}

// A check is one expectation, under the names that graders have used.
type check struct {
	Text        string `json:"text"`
	Expectation string `json:"expectation"`
	Assertion   string `json:"assertion"`
	Description string `json:"description"`
	Name        string `json:"name"`
	ID          any    `json:"id"`
	Passed      any    `json:"passed"`
	Pass        any    `json:"pass"`
	Result      any    `json:"result"`
	Status      any    `json:"status"`
	Evidence    string `json:"evidence"`
	Reason      string `json:"reason"`
}

var verdicts = map[string]bool{
	"true": true, "pass": true, "passed": true, "yes": true, "1": true,
	"false": false, "fail": false, "failed": false, "no": false, "0": false, "partial": false,
}

func (c *check) verdict() (passed, judged bool) {
	passed, judged = verdicts[strings.ToLower(cmp.Or(label(c.Passed), label(c.Pass), label(c.Result), label(c.Status)))]
	return passed, judged
}

func (c *check) text() string {
	return cmp.Or(c.Text, c.Expectation, c.Assertion, c.Description, c.Name, label(c.ID))
}

func (c *check) evidence() string { return cmp.Or(c.Evidence, c.Reason) }

// label writes a decoded number, word or truth value, and nothing for null.
func label(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func (g *grading) checks() []check { return slices.Concat(g.Expectations, g.Assertions, g.Results) }

// reward is the share of expectations that passed. Graders miscount, so their
// own sum serves only where the verdicts are missing.
func (g *grading) reward() *float64 {
	var passes, total float64
	for _, c := range g.checks() {
		if passed, judged := c.verdict(); passed {
			passes, total = passes+1, total+1
		} else if judged {
			total++
		}
	}
	if total > 0 {
		return new(passes / total)
	}
	return cmp.Or(g.Summary.share(), g.share())
}
