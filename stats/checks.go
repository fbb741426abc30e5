package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/stats/measure"
)

const (
	// shownTrials is how many trials a check gives as examples.
	shownTrials = 5
	// shownArms is how many arms or pairs a check names.
	shownArms = 4
	// significance is the level below which an adjusted p decides a comparison.
	significance = 0.05
)

// checks lists the doubts about the study itself.
func (a *analysis) checks() []data.Check {
	if len(a.trials.Arms) == 0 {
		return nil
	}
	c := checker{analysis: a, arms: a.trialsByArm(), headlines: a.headlines()}
	return slices.Concat(
		c.rewardScale(), c.oneArm(), c.noPair(), c.skillNotDelivered(), c.baselineLoadedSkill(), c.baselineTriedSkill(), c.baselineSkillModes(), c.armsDiffer(),
		c.lostTrials(), c.neverAnswered(), c.tooFewTasks(), c.groupsAsIndependent(), c.severalModes(), c.unpairedTasks(), c.clashingRows())
}

type checker struct {
	*analysis
	arms []arm
	// headlines are the differences in success that answer the study's question.
	headlines []*data.Estimate
}

// An arm is its distinct trials, without control runs.
type arm struct {
	name   string
	trials []*data.Trial
	scored int
}

func (a *analysis) trialsByArm() []arm {
	arms, byName := make([]arm, len(a.trials.Arms)), map[string]*arm{}
	for i, name := range a.trials.Arms {
		arms[i].name, byName[name] = name, &arms[i]
	}
	for i := range a.study.Trials {
		t := &a.study.Trials[i]
		if arm := byName[t.Arm]; arm != nil && !a.setAside(t) {
			if arm.trials = append(arm.trials, t); t.Scored() {
				arm.scored++
			}
		}
	}
	return arms
}

func (a *arm) where(keep func(*data.Trial) bool) []*data.Trial {
	var kept []*data.Trial
	for _, t := range a.trials {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// in names an arm at the end of a phrase, unless it is the only one.
func (c *checker) in(a arm) string {
	if len(c.arms) == 1 {
		return ""
	}
	return " in " + a.name
}

// examples adds trials to those that a check shows.
func examples(ids []string, trials []*data.Trial) []string {
	for _, t := range trials[:min(len(trials), shownTrials-len(ids))] {
		ids = append(ids, t.ID)
	}
	return ids
}

// headlines finds each pair's difference in success: over the whole study, or
// in each iteration where those are not pooled.
func (a *analysis) headlines() []*data.Estimate {
	var found []*data.Estimate
	pooled := map[[2]string]bool{}
	for i := range a.estimates {
		e := &a.estimates[i]
		if e.Metric != data.SuccessDiff {
			continue
		}
		pair, factors := [2]string{e.Arm, e.Baseline}, e.Slice.Factors()
		pooled[pair] = pooled[pair] || e.Slice == ""
		if e.Slice == "" || !pooled[pair] && len(factors) == 1 && factors[0].Name == data.FactorIteration {
			found = append(found, e)
		}
	}
	return found
}

// beside finds, for each headline, the estimate of another metric and level, or nil.
func (c *checker) beside(metric data.Metric, level string) []*data.Estimate {
	found := make([]*data.Estimate, len(c.headlines))
	for i := range c.estimates {
		if e := &c.estimates[i]; e.Metric == metric && e.Level == level {
			if at := slices.IndexFunc(c.headlines, func(h *data.Estimate) bool {
				return h.Slice == e.Slice && h.Arm == e.Arm && h.Baseline == e.Baseline
			}); at >= 0 {
				found[at] = e
			}
		}
	}
	return found
}

// pairName writes "skill against raw".
func pairName(e *data.Estimate) string {
	if e.Slice != "" {
		return fmt.Sprintf("%s against %s (%s)", e.Arm, e.Baseline, e.Slice)
	}
	return e.Arm + " against " + e.Baseline
}

// verdict is the sign of a difference that the study can tell, and else zero.
func verdict(e *data.Estimate) int {
	if e == nil || e.PHolm == nil || *e.PHolm >= significance {
		return 0
	}
	return cmp.Compare(e.Value, 0)
}

// reread says in a sentence what a headline becomes under another reading of
// success, and whether that changes any verdict.
func (c *checker) reread(level, how string) (sentence string, overturns bool) {
	for i, other := range c.beside(data.SuccessDiffSensitivity, level) {
		headline := c.headlines[i]
		moves := verdict(headline) != verdict(other)
		switch {
		case sentence != "" && (overturns || !moves):
		case other == nil:
			sentence = fmt.Sprintf(" %s, %s has no paired task left.", how, pairName(headline))
		default:
			sentence = fmt.Sprintf(" %s, %s is %s in place of %s.", how, pairName(headline), points(other.Value), points(headline.Value))
			if moves {
				sentence = strings.TrimSuffix(sentence, ".") + ", and the verdict changes."
			}
		}
		overturns = overturns || moves
	}
	return sentence, overturns
}

func (c *checker) lostTrials() []data.Check {
	check := data.Check{ID: "trials_lost", Mend: "Remove the causes and run those trials again; until then, read success_diff_sensitivity beside the headline."}
	var losses []string
	causes, scored := tally{}, 0
	const unnamed = "no reward recorded"
	for _, arm := range c.arms {
		scored += arm.scored
		lost := arm.where(func(t *data.Trial) bool { return !t.Scored() })
		for _, t := range lost {
			causes[cmp.Or(t.Exception, unnamed)]++
		}
		if len(lost) > 0 {
			losses = append(losses, outOf(len(lost), len(arm.trials), "trial")+c.in(arm))
			check.Trials = examples(check.Trials, lost)
			check.Serious = check.Serious || 10*len(lost) > len(arm.trials)
		}
	}
	// Logs that no verifier ever saw have lost nothing.
	if len(losses) == 0 || scored == 0 && len(causes) == 1 && causes[unnamed] > 0 {
		return nil
	}
	if len(c.headlines) == 0 {
		check.Mend = "Remove the causes and run those trials again."
	}
	effect, overturns := c.reread(data.LevelUnscoredAsFail, "Counting them as failures")
	check.Message = fmt.Sprintf("No score came from %s (%s), and they stay out of rates.%s", textio.FirstOf(losses, shownArms), causes, effect)
	check.Serious = check.Serious || overturns
	return []data.Check{check}
}

func (c *checker) neverAnswered() []data.Check {
	check := data.Check{ID: "never_answered", Mend: "Fix the login, quota or network fault and run those trials again."}
	var counts []string
	for _, arm := range c.arms {
		if silent := arm.where(func(t *data.Trial) bool { return t.Scored() && t.Unanswered }); len(silent) > 0 {
			counts = append(counts, outOf(len(silent), arm.scored, "scored trial")+c.in(arm))
			check.Trials = examples(check.Trials, silent)
			check.Serious = check.Serious || 10*len(silent) > arm.scored
		}
	}
	if len(counts) == 0 {
		return nil
	}
	effect, overturns := c.reread(data.LevelAnsweredOnly, "Without them")
	check.Message = fmt.Sprintf("The model never answered in %s, which count in the rates all the same.%s", textio.FirstOf(counts, shownArms), effect)
	check.Serious = check.Serious || overturns
	return []data.Check{check}
}

// rewardScale finds a pass mark that does not suit the rewards.
func (c *checker) rewardScale() []data.Check {
	low, high := math.Inf(1), math.Inf(-1)
	var rewarded, partial int
	for _, arm := range c.arms {
		for _, t := range arm.trials {
			if t.Reward != nil {
				low, high, rewarded = min(low, *t.Reward), max(high, *t.Reward), rewarded+1
				partial += int(measure.Bool(*t.Reward > 0 && t.Outcome == data.Fail))
			}
		}
	}
	check := data.Check{ID: "reward_scale", Serious: true, Mend: "Set --pass-at to the least reward that counts as success, or read mean_reward and reward_diff."}
	switch passAt := c.study.Settings.PassAt; {
	case high > 1 && passAt <= 1:
		check.Message = fmt.Sprintf("Rewards run from %g to %g, yet any of %g or more passes.", low, high, passAt)
	case high < passAt && partial > 0 && 2*partial >= rewarded:
		check.Message = fmt.Sprintf("No trial passes: rewards run from %g to %g, and a pass takes %g.", low, high, passAt)
	default:
		return nil
	}
	return []data.Check{check}
}
