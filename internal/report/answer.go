package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// significance is the level that an adjusted p must be below for "beats".
const significance = 0.05

// A Verdict is what a study can say of a difference.
type Verdict string

// The verdicts, on the arm against its baseline.
const (
	Higher     Verdict = "higher"
	Lower      Verdict = "lower"
	CannotTell Verdict = "cannot tell"
)

func verdictOf(e *data.Estimate) Verdict {
	switch {
	case e.PHolm == nil || *e.PHolm >= significance || e.Value == 0:
		return CannotTell
	case e.Value > 0:
		return Higher
	}
	return Lower
}

// A Conclusion is one sentence of the answer.
type Conclusion struct {
	// Text is the statement, and Detail how sure it is.
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
	// Verdict is set on a comparison of two arms.
	Verdict  Verdict        `json:"verdict,omitempty"`
	Estimate *data.Estimate `json:"estimate,omitempty"`
}

func (c Conclusion) String() string { return c.Text + aside(c.Detail) + "." }

// headlines returns the differences in success that answer the study's
// question, the one to read first at the front.
func (r *Report) headlines() []*data.Estimate {
	diffs := r.find.whole(data.SuccessDiff)
	pooled := map[[2]string]bool{}
	for _, e := range diffs {
		pooled[[2]string{e.Arm, e.Baseline}] = true
	}
	diffs = append(diffs, r.find.where(data.SuccessDiff, func(e *data.Estimate) bool {
		factors := e.Slice.Factors()
		return !pooled[[2]string{e.Arm, e.Baseline}] && len(factors) == 1 && factors[0].Name == data.FactorIteration
	})...)
	many, usual := len(diffs) > shownConclusions, []string{data.ArmRaw, data.ArmWorkflow, data.ArmSkill}
	rank := func(e *data.Estimate) int {
		n, other := 0, !slices.Contains(usual, e.Arm) || !slices.Contains(usual, e.Baseline)
		for _, later := range []bool{other, e.Baseline != r.baseline(), many && other && verdictOf(e) == CannotTell, e.Arm != data.ArmSkill} {
			if n *= 2; later {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(diffs, func(a, b *data.Estimate) int {
		// The iteration with the highest number is the one being worked on.
		numbered := func(e *data.Estimate) bool { return strings.ContainsAny(string(e.Slice), "0123456789") }
		return cmp.Or(cmp.Compare(rank(a), rank(b)), compareBool(numbered(b), numbered(a)), data.CompareNatural(string(b.Slice), string(a.Slice)))
	})
	return diffs
}

// answer says what the study found, whatever kind of study it is.
func (r *Report) answer() []Conclusion {
	var answer []Conclusion
	for _, e := range r.headlines() {
		answer = append(answer, r.compare(e))
	}
	if len(answer) == 0 && len(r.study.Trials) > 0 {
		answer = append(answer, r.describe())
	}
	if len(r.study.Trials) == 0 {
		answer = append(answer, r.retrievalAnswer()...)
	}
	if len(answer) == 0 {
		answer = append(answer, Conclusion{Text: "The study holds nothing to estimate"})
	}
	return answer
}

func (r *Report) compare(diff *data.Estimate) Conclusion {
	c := Conclusion{Verdict: verdictOf(diff), Estimate: diff}
	shown, where := diff, prefixed(" in ", sliceName(diff.Slice))
	if c.Verdict == Lower {
		shown = Reversed(diff)
	}
	c.Detail = join(", ", prefixed("95% interval ", interval(shown, points)), adjustedP(diff), counted(diff.Tasks, "task"))
	if c.Verdict != CannotTell {
		c.Text = fmt.Sprintf("%s beats %s by %.1f points%s", shown.Arm, shown.Baseline, 100*shown.Value, where)
		return c
	}
	c.Text = fmt.Sprintf("cannot tell: %s is %s points against %s%s", diff.Arm, points(diff.Value), diff.Baseline, where)
	if least := r.find.beside(diff, data.DetectableDiff); least != nil && least.Value > 0 && least.Value <= 1 {
		c.Detail += fmt.Sprintf(", enough to detect about %.0f points", max(1, 100*least.Value))
	}
	return c
}

// describe answers for a study of trials in which no two arms can be compared.
func (r *Report) describe() Conclusion {
	rates, arms := r.find.whole(data.SuccessRate), r.study.Intake.Arms
	var scored, unscored int64
	for _, arm := range r.arms() {
		scored, unscored = scored+arm.Pass+arm.Fail, unscored+arm.Unscored
	}
	switch causes := r.lossCauses(); {
	case r.logsAlone():
		return Conclusion{Text: r.audit().Lead, Detail: "nothing in the records says whether they passed, so there is no success rate"}
	case scored+unscored == 0:
		return Conclusion{Text: "no success rate: every trial is a run of the harness's own oracle or do-nothing agent"}
	case scored == 0 && causes == "":
		return Conclusion{
			Text:   fmt.Sprintf("%s with no outcome, so there is no success rate", textio.Count(unscored, "run")),
			Detail: "nothing in the records says whether they passed",
		}
	case scored == 0:
		return Conclusion{Text: fmt.Sprintf("no success rate: none of %s was scored", textio.Count(unscored, "trial")), Detail: causes}
	case len(arms) == 1 && len(rates) == 1:
		e := rates[0]
		return Conclusion{
			Text: fmt.Sprintf("success is %s, and with one arm there is nothing to compare", percent(e.Value)), Estimate: e,
			Detail: join(", ", prefixed("95% interval ", interval(e, percent)), counted(e.Tasks, "task")),
		}
	case len(rates) == 1:
		return Conclusion{Text: fmt.Sprintf("cannot tell: only %s has scored trials", rates[0].Arm), Detail: prefixed("lost to ", causes), Verdict: CannotTell}
	case len(arms) == 1:
		return Conclusion{Text: "with one arm there is nothing to compare"}
	}
	return Conclusion{Text: "cannot tell: no two arms ran the same task under the same conditions, so they are described apart", Verdict: CannotTell}
}

// logsAlone reports whether the study is of runs that were never meant to be scored.
func (r *Report) logsAlone() bool {
	return r.total(data.LevelRuns) > 0 && !slices.ContainsFunc(r.study.Trials, func(t data.Trial) bool { return t.Outcome != data.Unscored || t.Exception != "" })
}

// lossCauses names the commonest exceptions among the unscored trials of
// agents, or of controls in a study that has nothing else.
func (r *Report) lossCauses() string {
	control := !slices.ContainsFunc(r.study.Trials, func(t data.Trial) bool { return !t.Control })
	counts := map[string]int{}
	for i := range r.study.Trials {
		if t := &r.study.Trials[i]; t.Outcome == data.Unscored && t.Control == control && t.Exception != "" {
			counts[t.Exception]++
		}
	}
	causes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for i, cause := range causes {
		causes[i] = fmt.Sprintf("%s ×%d", textio.Clip(cause, 60), counts[cause])
	}
	return textio.FirstOf(causes, 4)
}

func (r *Report) retrievalAnswer() []Conclusion {
	var answer []Conclusion
	for _, precision := range r.find.whole(data.Precision) {
		recall := r.find.beside(precision, data.Recall)
		if recall == nil {
			continue
		}
		answer = append(answer, Conclusion{
			Text:     fmt.Sprintf("%s: precision is %s and recall %s", join(" ", precision.Arm, precision.Level), percent(precision.Value), percent(recall.Value)),
			Detail:   join(", ", prefixed("95% intervals ", join(" and ", interval(precision, percent), interval(recall, percent))), counted(precision.Tasks, "task")),
			Estimate: precision,
		})
	}
	return answer
}
