package distill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// leastBudget leaves room for a few steps of an attempt.
const leastBudget = 200

// Options say which attempts guidance is made from.
type Options struct {
	Mixtures []Mixture
	// From keeps the trials with these values of factors, task or arm. Values of one name are alternatives.
	From []data.Rule
	Seed uint64
	// Budget is the most characters of one cleaned attempt.
	Budget int
}

// An attempt is a trial, cleaned.
type attempt struct {
	id, steps string
	passed    bool
}

// A source is the attempts that one task's guidance is made from under one mixture.
type source struct {
	task, instruction string
	mixture           Mixture
	// attempts are in an order that does not depend on their outcomes.
	attempts []attempt
}

// A Gap is a mixture that a task has too few attempts for.
type Gap struct {
	Task            string `json:"task"`
	Setting         string `json:"setting"`
	MissingPasses   int    `json:"missing_passes"`
	MissingFailures int    `json:"missing_failures"`
}

// A Plan says which attempts each task's guidance is made from.
type Plan struct {
	// Agents made the attempts.
	Agents []string
	Gaps   []Gap

	mixtures []Mixture
	sources  []source
}

// Empty reports whether no task has the attempts for any mixture.
func (p *Plan) Empty() bool { return len(p.sources) == 0 }

// NewPlan draws attempts for each task and mixture from the scored trials that
// did something. Mixtures share attempts: 3s2f has the first three passes of 5s0f.
func NewPlan(ctx context.Context, study *data.Study, transcripts data.Transcripts, o Options) (*Plan, error) {
	if o.Budget < leastBudget {
		return nil, data.BadSetting("--budget must be at least %d", leastBudget)
	}
	trials, err := chooseTrials(study, o.From)
	if err != nil {
		return nil, err
	}
	byTask := map[string][]int{}
	for _, t := range trials {
		byTask[t.Task] = nil
	}
	trials = slices.DeleteFunc(trials, func(t data.Trial) bool { return !t.Scored() || t.Steps == 0 || t.Unanswered })
	lot := func(id, purpose string) uint64 { return xxh3.HashStringSeed(purpose+id, o.Seed) }
	slices.SortFunc(trials, func(a, b data.Trial) int { return cmp.Compare(lot(a.ID, "draw"), lot(b.ID, "draw")) })
	attempts, instructions := make([]attempt, len(trials)), make([]string, len(trials))
	err = transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		attempts[i] = attempt{trials[i].ID, clean(t.Steps, o.Budget), trials[i].Outcome == data.Pass}
		instructions[i] = textio.Clip(t.Instruction(), 4*o.Budget)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the attempts: %w", err)
	}
	p, agents := &Plan{mixtures: o.Mixtures}, map[string]bool{}
	for i, t := range trials {
		if attempts[i].steps != "" {
			byTask[t.Task], agents[cmp.Or(t.Agent, "unknown")] = append(byTask[t.Task], i), true
		}
	}
	p.Agents = slices.Sorted(maps.Keys(agents))
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		instruction, byOutcome := "", map[bool][]attempt{}
		for _, i := range byTask[task] {
			instruction = cmp.Or(instruction, instructions[i])
			byOutcome[attempts[i].passed] = append(byOutcome[attempts[i].passed], attempts[i])
		}
		p.addTask(task, instruction, byOutcome[true], byOutcome[false], func(a attempt) uint64 { return lot(a.id, "order") })
	}
	return p, nil
}

func (p *Plan) addTask(task, instruction string, passes, failures []attempt, place func(attempt) uint64) {
	for _, m := range p.mixtures {
		if len(passes) < m.Passes || len(failures) < m.Failures {
			p.Gaps = append(p.Gaps, Gap{task, m.String(), max(0, m.Passes-len(passes)), max(0, m.Failures-len(failures))})
			continue
		}
		drawn := slices.Concat(passes[:m.Passes], failures[:m.Failures])
		slices.SortFunc(drawn, func(a, b attempt) int { return cmp.Compare(place(a), place(b)) })
		p.sources = append(p.sources, source{task, instruction, m, drawn})
	}
}

// chooseTrials applies --from. Unless that names arms, only the baseline
// counts, since guidance should not be made from runs that had some.
func chooseTrials(study *data.Study, from []data.Rule) ([]data.Trial, error) {
	wanted := map[string][]string{}
	for _, rule := range from {
		wanted[rule.Name] = append(wanted[rule.Name], rule.Value)
	}
	if wanted["arm"] == nil && len(study.Intake.Arms) > 1 {
		wanted["arm"] = study.Intake.Arms[:1]
	}
	trials := slices.DeleteFunc(slices.Clone(study.Trials), func(t data.Trial) bool { return t.Task == "" || t.Control })
	if len(trials) == 0 {
		return nil, errors.New("the study has no agent's attempt at a named task")
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		values := map[string]bool{}
		trials = slices.DeleteFunc(trials, func(t data.Trial) bool {
			value := t.Factor(name)
			if name == "arm" {
				value = t.Arm
			}
			values[cmp.Or(value, "none")] = true
			return !slices.Contains(wanted[name], value)
		})
		for _, value := range wanted[name] {
			if !values[value] {
				return nil, data.BadSetting("--from %s=%s matches no trial; they have %s", name, value, textio.Clip(strings.Join(slices.Sorted(maps.Keys(values)), ", "), 300))
			}
		}
	}
	return trials, nil
}

// attemptsText shows the attempts, with their outcomes or with no sign of them.
func (s *source) attemptsText(outcomes bool) string {
	var b strings.Builder
	for i, a := range s.attempts {
		fmt.Fprintf(&b, "\n## Attempt %d", i+1)
		if outcomes && a.passed {
			b.WriteString(": passed")
		} else if outcomes {
			b.WriteString(": failed")
		}
		b.WriteString("\n\n" + a.steps)
	}
	return b.String()
}

func (s *source) ids() []string {
	ids := make([]string, len(s.attempts))
	for i, a := range s.attempts {
		ids[i] = a.id
	}
	return ids
}
