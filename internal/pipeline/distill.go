package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/distill"
	"github.com/trajstat/trajstat/internal/experiment"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/textio"
)

// DistillOptions govern one distillation.
type DistillOptions struct {
	distill.Options
	// Dir is the experiment's folder.
	Dir string
	// Model writes the skills; without one only workflow memories are made.
	Model             string
	Calls             llm.Options
	NoHint, Baselines bool
	JSON              bool
}

// distilled is what a distillation wrote.
type distilled struct {
	Dir string `json:"dir"`
	// Conditions maps each condition to the number of its tasks.
	Conditions map[string]int `json:"conditions"`
	Missing    []distill.Gap  `json:"missing"`
	Failures   []string       `json:"failures,omitempty"`
}

// Distill makes guidance from the study's trials and writes it as an experiment for Harbor.
func (r *Run) Distill(ctx context.Context, o DistillOptions) error {
	if o.Model == "" && (o.NoHint || o.Baselines || o.Calls.DryRun) {
		return data.BadSetting("--no-hint, --baselines and --dry-run need a --model")
	} else if err := experiment.Vet(o.Dir); err != nil {
		return err
	}
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	plan, err := distill.NewPlan(ctx, study, r.Folder, o.Options)
	if err != nil {
		return err
	} else if plan.Empty() {
		return fmt.Errorf("no task has enough scored attempts with transcripts; run more, or ask for fewer, as in --mixtures 1s1f\n%s", gapsText(plan.Gaps))
	}
	if len(plan.Agents) > 1 {
		r.Console.Note("The attempts come from several agents (%s); --from agent=NAME takes those of one.", strings.Join(plan.Agents, ", "))
	}
	conditions, done := plan.Memories(), distilled{Dir: o.Dir, Conditions: map[string]int{}, Missing: append([]distill.Gap{}, plan.Gaps...)}
	if !o.Calls.DryRun { // first, so that a folder of another experiment is refused before anything is paid for
		if err := experiment.Write(ctx, o.Dir, conditions); err != nil {
			return err
		}
	}
	if o.Model != "" {
		written, failures, err := r.distillByModel(ctx, plan, o)
		if err != nil || o.Calls.DryRun {
			return err
		}
		conditions, done.Failures = append(conditions, written...), failures
	}
	for _, c := range conditions {
		done.Conditions[c.Name] = len(c.Tasks)
	}
	if o.JSON {
		return r.Console.JSON(done)
	}
	r.Console.Print("%s", distilledText(conditions, plan.Gaps, o))
	return nil
}

func (r *Run) distillByModel(ctx context.Context, plan *distill.Plan, o DistillOptions) ([]experiment.Condition, []string, error) {
	model, err := r.Model(o.Model, o.Calls)
	if err != nil {
		return nil, nil, err
	}
	arms := []string{data.ArmSkill}
	if o.NoHint {
		arms = append(arms, data.ArmNoHint)
	}
	if o.Baselines {
		arms = append(arms, data.ArmShortPlan, data.ArmTestFirst)
	}
	conditions, failures, stopped := plan.Ask(ctx, model, arms)
	if o.Calls.DryRun {
		return nil, nil, endDryRun(r.Console, model.Spend(), o.JSON, stopped)
	}
	noteSpend(r.Console, model)
	noteFailures(r.Console, "file", failures)
	if len(conditions) == 0 {
		return nil, nil, errors.Join(stopped, fmt.Errorf("%s wrote no skill; the workflow memories are in %s", o.Model, o.Dir))
	}
	return conditions, failures, errors.Join(stopped, experiment.Write(ctx, o.Dir, conditions))
}

// distilledText counts tasks by arm and mixture.
func distilledText(conditions []experiment.Condition, gaps []distill.Gap, o DistillOptions) string {
	var b strings.Builder
	if len(gaps) > 0 {
		b.WriteString(gapsText(gaps) + "\n")
	}
	b.WriteString("Tasks with guidance in " + o.Dir + ":\n")
	table, arms := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0), []string{}
	for _, c := range conditions {
		if !slices.Contains(arms, c.Arm) {
			arms = append(arms, c.Arm)
		}
	}
	header := "  arm"
	for _, m := range o.Mixtures {
		header += "\t" + m.String()
	}
	_, _ = fmt.Fprintln(table, header)
	for _, arm := range arms {
		row := "  " + arm
		for _, m := range o.Mixtures {
			tasks := 0
			for _, c := range conditions {
				if c.Name == arm || c.Name == arm+"/"+m.String() {
					tasks = len(c.Tasks)
				}
			}
			row += fmt.Sprint("\t", tasks)
		}
		_, _ = fmt.Fprintln(table, row)
	}
	_ = table.Flush() // writes to memory
	return b.String() + "\n" + nextSteps(o.Dir)
}

// gapsText lists, for each task, the mixtures that it cannot fill and the attempts that would fill them all.
func gapsText(gaps []distill.Gap) string {
	var b strings.Builder
	b.WriteString("Tasks with too few attempts:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "  task\tpasses missing\tfailures missing\tleft out of")
	for len(gaps) > 0 {
		task, passes, failures, settings := gaps[0].Task, 0, 0, []string{}
		for ; len(gaps) > 0 && gaps[0].Task == task; gaps = gaps[1:] {
			passes, failures, settings = max(passes, gaps[0].MissingPasses), max(failures, gaps[0].MissingFailures), append(settings, gaps[0].Setting)
		}
		_, _ = fmt.Fprintf(table, "  %s\t%d\t%d\t%s\n", textio.OneLine(task), passes, failures, strings.Join(settings, " "))
	}
	_ = table.Flush() // writes to memory
	return b.String()
}
