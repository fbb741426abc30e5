package stats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/stats/estimate"
)

const agentVersion = "agent_version"

func (c *checker) oneArm() []data.Check {
	if len(c.arms) != 1 || c.arms[0].scored == 0 {
		return nil
	}
	check := data.Check{
		ID: "one_arm", Message: "All trials are in one arm, so nothing is compared.",
		Mend: "Add runs of the same tasks under another condition, or name the arms with --arm NAME=GLOB.",
	}
	candidates := slices.Concat([]string{data.FactorModel, data.FactorAgent, data.FactorJob, data.FactorInput}, c.study.Intake.Factors)
	for _, f := range c.arms[0].trials[0].Factors {
		candidates = append(candidates, f.Name)
	}
	var flags []string
	for i, name := range candidates {
		if len(flags) == 3 || slices.Index(candidates, name) < i {
			continue
		}
		// The first four always make sense as arms; another column does if it has few values.
		if values := c.trials.Values(name, 0); len(values) > 1 && (i < 4 || len(values) <= shownArms) {
			flags = append(flags, fmt.Sprintf("--arm-by %s (%s)", name, textio.FirstOf(values, 3)))
		}
	}
	if len(flags) > 0 {
		check.Mend = "Split it with " + strings.Join(flags, " or ") + "."
	}
	return []data.Check{check}
}

func (c *checker) noPair() []data.Check {
	compared := map[[2]string]bool{}
	for _, e := range c.headlines {
		compared[[2]string{e.Arm, e.Baseline}] = true
	}
	apart := map[string][]string{} // pairs, by what keeps them apart
	for _, p := range c.trials.Pairs {
		arm, baseline := c.arms[p.Arm], c.arms[p.Baseline]
		if arm.scored > 0 && baseline.scored > 0 && !compared[[2]string{arm.name, baseline.name}] {
			factor := c.separator(p)
			apart[factor] = append(apart[factor], arm.name+" and "+baseline.name)
		}
	}
	var checks []data.Check
	for _, factor := range slices.Sorted(maps.Keys(apart)) {
		check := data.Check{ID: "no_pair", Serious: true}
		if pairs := textio.FirstOf(apart[factor], shownArms); factor == "task" {
			check.Message = fmt.Sprintf("No task has a scored trial in both %s, so they are described apart.", pairs)
			check.Mend = "Run the arms on the same tasks, under the same task names."
		} else {
			check.Message = fmt.Sprintf("No task was run with the same %s in both %s, so they are described apart.", factor, pairs)
			check.Mend = fmt.Sprintf("Run the arms with the same %s or, if that is the difference you mean to test, name the arms with --arm NAME=GLOB.", factor)
		}
		checks = append(checks, check)
	}
	return checks
}

// separator names what keeps two arms from pairing: the task, one factor, or
// else the factors together.
func (c *checker) separator(p design.Pair) string {
	pairsOn := func(factors ...string) bool {
		loosened := design.Pair{Arm: p.Arm, Baseline: p.Baseline, Match: c.trials.Project(factors)}
		return len(c.whole.With([]design.Pair{loosened}).Paired(c.outcomes.passed)) > 0
	}
	if !pairsOn() {
		return "task"
	}
	alone := slices.DeleteFunc(slices.Clone(p.On), func(name string) bool { return pairsOn(name) })
	if len(alone) == 0 {
		alone = p.On
	}
	return cmp.Or(strings.Join(alone, " and "), data.FactorIteration)
}

// armsDiffer finds arms that are compared although another agent or model did their work.
func (c *checker) armsDiffer() []data.Check {
	var checks []data.Check
	for _, factor := range []string{data.FactorModel, data.FactorAgent, agentVersion} {
		if factor == c.study.Intake.ArmField || len(c.headlines) == 0 {
			continue
		}
		check := data.Check{ID: "arms_differ"}
		var differing []string
		for _, p := range c.trials.Pairs {
			ours, theirs := c.trials.Values(factor, p.Arm), c.trials.Values(factor, p.Baseline)
			// Versions of different agents differ as a matter of course.
			otherAgent := factor == agentVersion && !slices.Equal(c.trials.Values(data.FactorAgent, p.Arm), c.trials.Values(data.FactorAgent, p.Baseline))
			if otherAgent || len(ours) == 0 || len(theirs) == 0 || slices.Equal(ours, theirs) || slices.Contains(p.On, factor) {
				continue
			}
			check.Serious = check.Serious || !slices.ContainsFunc(ours, func(v string) bool { return slices.Contains(theirs, v) })
			for _, arm := range []int{p.Baseline, p.Arm} {
				if has := c.arms[arm].name + " has " + textio.FirstOf(c.trials.Values(factor, arm), 3); !slices.Contains(differing, has) {
					differing = append(differing, has)
				}
			}
		}
		if name := strings.ReplaceAll(factor, "_", " "); len(differing) > 0 {
			check.Message = fmt.Sprintf("The arms also differ in %s, which may be what their difference measures: %s.", name, textio.FirstOf(differing, shownArms))
			check.Mend = fmt.Sprintf("Run every arm with the same %s, unless that is the difference you mean to test.", name)
			checks = append(checks, check)
		}
	}
	return checks
}

func (c *checker) tooFewTasks() []data.Check {
	check := data.Check{ID: "too_few_tasks", Mend: "Add tasks, above all ones that the baseline fails; more attempts at the same tasks add much less."}
	var pairs []string
	harmed := c.beside(data.TasksHarmed, "")
	for i, helped := range c.beside(data.TasksHelped, "") {
		if changed := int(*helped.Count + *harmed[i].Count); changed < estimate.FewestChanged && verdict(c.headlines[i]) == 0 {
			pairs = append(pairs, pairName(helped)+" changed "+outOf(changed, helped.Tasks, "task"))
			// Many tasks with the same outcome are a finding, not a want of data.
			check.Serious = check.Serious || helped.Tasks < 5*estimate.FewestChanged
		}
	}
	if len(pairs) > 0 {
		check.Message = fmt.Sprintf("Too few tasks changed to tell arms apart: %s, and fewer than %d can never reach p < 0.05.",
			textio.FirstOf(pairs, shownArms), estimate.FewestChanged)
		return []data.Check{check}
	}
	if most := c.mostTasks(); len(c.headlines) == 0 && most > 0 && most < 5 {
		check.Message = fmt.Sprintf("Rates rest on at most %s, too few to say much about other tasks.", textio.Count(most, "task"))
		check.Mend = "Add tasks; more attempts at the same tasks add much less."
		return []data.Check{check}
	}
	return nil
}

// scoredTasks counts the tasks behind each success rate, by arm and slice.
func (c *checker) scoredTasks() map[[2]string]int {
	tasks := map[[2]string]int{}
	for i := range c.estimates {
		if e := &c.estimates[i]; e.Metric == data.SuccessRate {
			tasks[[2]string{e.Arm, string(e.Slice)}] = e.Tasks
		}
	}
	return tasks
}

func (c *checker) mostTasks() int {
	return slices.Max(slices.AppendSeq([]int{0}, maps.Values(c.scoredTasks())))
}

// unpairedTasks explains a difference that is not the difference of the two rates.
func (c *checker) unpairedTasks() []data.Check {
	var pairs []string
	tasks := c.scoredTasks()
	for _, e := range c.headlines {
		if most := max(tasks[[2]string{e.Arm, string(e.Slice)}], tasks[[2]string{e.Baseline, string(e.Slice)}]); most > e.Tasks {
			pairs = append(pairs, pairName(e)+" uses "+outOf(e.Tasks, most, "task"))
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return []data.Check{{
		ID:      "unpaired_tasks",
		Message: fmt.Sprintf("A difference uses only the tasks scored in both arms, so it need not be the gap between their rates: %s.", textio.FirstOf(pairs, shownArms)),
		Mend:    "Run each arm on the tasks that it lacks; tables/tasks.csv shows them.",
	}}
}

func (c *checker) groupsAsIndependent() []data.Check {
	if c.study.Settings.Cluster != data.ClusterNone {
		return nil
	}
	for i := range c.estimates {
		if e := &c.estimates[i]; e.Metric == data.SuccessRate && e.Slice == "" && *e.Denominator > int64(e.Tasks) {
			return []data.Check{{
				ID: "groups_not_independent", Serious: true,
				Message: fmt.Sprintf("--cluster none takes %s of %s as independent, so intervals may be too narrow and p-values too small.",
					textio.Count(*e.Denominator, "group"), textio.Count(e.Tasks, "task")),
				Mend: "Use --cluster task, the default, for a claim about other tasks.",
			}}
		}
	}
	return nil
}

func (c *checker) clashingRows() []data.Check {
	if c.study.Intake.Clashes == 0 {
		return nil
	}
	return []data.Check{{
		ID: "tables_share_ids", Serious: true,
		Message: fmt.Sprintf("The ID, task and arm of %s recur in another table, not always with the same result, so all count as runs of their own.", textio.Count(c.study.Intake.Clashes, "row")),
		Mend:    "If the later rows replace the earlier, join the files, and the last will stand. If not, add a column that tells them apart, such as model or seed.",
	}}
}
