package stats

import (
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// attemptCounts are the k of pass@k and pass^k.
var attemptCounts = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 20, 32, 50, 64, 100}

// outcomes estimates what the verifier decided.
type outcomes struct {
	arms           int
	passed, reward measure.Quantity
	// sensitivity has the other readings of success that would change some trial.
	sensitivity []measure.Quantity
}

func passValue(t *data.Trial) float64 {
	if !t.Scored() {
		return measure.Unknown
	}
	return measure.Bool(t.Outcome == data.Pass)
}

func newOutcomes(s *measure.Study) *outcomes {
	o := &outcomes{arms: len(s.Arms), passed: measure.Quantity{
		Metric: data.SuccessRate, Diff: data.SuccessDiff, Source: data.SourceVerifier,
		Range: estimate.Share, Counted: true, Of: s.Column(passValue),
	}}
	o.reward = measure.Quantity{Metric: data.MeanReward, Diff: data.RewardDiff, Source: data.SourceVerifier, Range: estimate.Share}
	var lost, unanswered bool
	o.reward.Of = s.Column(func(t *data.Trial) float64 {
		lost, unanswered = lost || !t.Scored(), unanswered || t.Scored() && t.Unanswered
		switch {
		case !t.Scored():
			return measure.Unknown
		case t.Reward == nil: // it ran out of time or context, and earned nothing
			return 0
		case *t.Reward < 0 || *t.Reward > 1:
			o.reward.Range = estimate.Unbounded
		}
		return *t.Reward
	})
	reread := func(level string, value func(*data.Trial) float64) {
		q := o.passed
		q.Metric, q.Diff, q.Level, q.Of = data.SuccessRateSensitivity, data.SuccessDiffSensitivity, level, s.Column(value)
		o.sensitivity = append(o.sensitivity, q)
	}
	if lost && anyScored(s) {
		reread(data.LevelUnscoredAsFail, func(t *data.Trial) float64 { return measure.Bool(t.Outcome == data.Pass) })
	}
	if unanswered {
		reread(data.LevelAnsweredOnly, func(t *data.Trial) float64 {
			if t.Unanswered {
				return measure.Unknown
			}
			return passValue(t)
		})
	}
	return o
}

// anyScored reports whether any trial is scored.
func anyScored(s *measure.Study) bool {
	for row := range s.Rows {
		if s.Trial(row).Scored() {
			return true
		}
	}
	return false
}

func (o *outcomes) success(p *measure.Part) []data.Estimate {
	return append(p.Means(o.passed), p.Diffs(o.passed)...)
}

// details is everything about outcomes but success itself.
func (o *outcomes) details(p *measure.Part) []data.Estimate {
	var rows []data.Estimate
	for _, s := range p.Paired(o.passed) {
		rows = append(rows, gainAndPower(p, s)...)
	}
	byTask := p.ByTask()
	for _, s := range byTask.Paired(o.passed) {
		rows = append(rows,
			byTask.ShareWhere(s, data.TasksHelped, func(d float64) bool { return d > 0 }),
			byTask.ShareWhere(s, data.TasksHarmed, func(d float64) bool { return d < 0 }))
	}
	for _, q := range slices.Concat([]measure.Quantity{o.reward}, o.sensitivity) {
		rows = slices.Concat(rows, p.Means(q), p.Diffs(q))
	}
	for arm := range o.arms {
		rows = append(rows, o.repeated(p, arm)...)
	}
	return rows
}

// gainAndPower estimates the normalized gain and the detectable difference of a pair.
func gainAndPower(p *measure.Part, s measure.Paired) []data.Estimate {
	var rows []data.Estimate
	differences, room := s.Differences(), make([]float64, len(s.Baseline))
	for i, rate := range s.Baseline {
		room[i] = 1 - rate
	}
	if estimate.Average(room) > estimate.Tolerance {
		s.Row.Metric = data.NormalizedGain
		rows = append(rows, p.Fill(s.Row, p.Combine(estimate.Gain, differences, room)))
	}
	if least, ok := estimate.Detectable(differences); ok {
		s.Row.Metric, s.Row.Value, s.Row.Method = data.DetectableDiff, least, "80% power at 0.05"
		rows = append(rows, s.Row)
	}
	return rows
}

// repeated estimates pass@k and pass^k for each k that at least half of an
// arm's tasks were tried as often as, if that is more than once.
func (o *outcomes) repeated(p *measure.Part, arm int) []data.Estimate {
	at := func(metric data.Metric, k int, chance func(attempts, passes, k int) float64) []data.Estimate {
		q := o.passed
		q.Metric, q.Level, q.Counted = metric, strconv.Itoa(k), false
		q.Fold = func(passes float64, attempts int) float64 {
			if attempts < k {
				return measure.Unknown
			}
			return chance(attempts, int(passes), k)
		}
		return p.MeanIn(q, arm)
	}
	tried := o.passed
	tried.Fold = func(_ float64, attempts int) float64 { return float64(attempts) }
	attempts := p.ByTask().Sample(tried, arm).Values
	reaches := func(k int) bool {
		enough := 0
		for _, n := range attempts {
			enough += int(measure.Bool(n >= float64(k)))
		}
		return enough > 0 && 2*enough >= len(attempts)
	}
	var some, all []data.Estimate
	for _, k := range attemptCounts {
		if !reaches(max(k, 2)) {
			break
		}
		some, all = append(some, at(data.PassAtK, k, estimate.PassAtK)...), append(all, at(data.PassPowK, k, estimate.PassPowK)...)
	}
	return append(some, all...)
}
