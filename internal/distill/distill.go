package distill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/experiment"
)

// memoryFrame marks a workflow memory in the way that ingest tells it from the task.
const memoryFrame = `<workflow_memory>
These are earlier attempts at this task, cut down to their steps. Each heading
says how the attempt ended. Use what helps, and check it against what you find.
%s</workflow_memory>
`

// Memories returns the workflow arm: a condition for each mixture that some task can fill.
func (p *Plan) Memories() []experiment.Condition {
	var conditions []experiment.Condition
	for i := range p.sources {
		s := &p.sources[i]
		conditions = p.place(conditions, data.ArmWorkflow, s, experiment.Guidance{Text: fmt.Sprintf(memoryFrame, s.attemptsText(true))})
	}
	return conditions
}

// Ask has a model write the guidance of some arms: skill, skill-no-hint,
// short-plan or test-first. What gets no usable reply is left out, and failures says why.
func (p *Plan) Ask(ctx context.Context, asker data.Asker, arms []string) (conditions []experiment.Condition, failures []string, err error) {
	type order struct {
		arm    string
		source *source
	}
	var orders []order
	var questions []data.Question
	for _, arm := range arms {
		for i := range p.sources {
			s := &p.sources[i]
			if recipes[arm].shows != taskAlone || i == 0 || p.sources[i-1].task != s.task {
				orders, questions = append(orders, order{arm, s}), append(questions, recipes[arm].question(s))
			}
		}
	}
	answers, err := asker.Ask(ctx, questions)
	for i, answer := range answers {
		if o := orders[i]; answer.Reply != nil {
			guidance, _ := recipes[o.arm].read(answer.Reply) // the reply passed this check
			conditions = p.place(conditions, o.arm, o.source, guidance)
		} else if answer.Failure != "" {
			failures = append(failures, fmt.Sprintf("%s of %s, %s: %s", o.arm, o.source.task, o.source.mixture, answer.Failure))
		}
	}
	return conditions, failures, err
}

// place adds a task's guidance to its condition, and that to the list if it is new.
func (p *Plan) place(conditions []experiment.Condition, arm string, s *source, g experiment.Guidance) []experiment.Condition {
	c := experiment.Condition{Name: arm, Arm: arm}
	if g.Task = s.task; arm != data.ArmShortPlan {
		c.Name, g.Sources = arm+"/"+s.mixture.String(), s.ids()
		c.Factors = c.Factors.With(data.FactorSetting, s.mixture.String()).With(data.FactorSourceAgent, strings.Join(p.Agents, "+"))
	}
	at := slices.IndexFunc(conditions, func(old experiment.Condition) bool { return old.Name == c.Name })
	if at < 0 {
		at, conditions = len(conditions), append(conditions, c)
	}
	conditions[at].Tasks = append(conditions[at].Tasks, g)
	return conditions
}
