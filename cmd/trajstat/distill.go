package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/distill"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newDistill) }

func newDistill(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "distill DIR",
		GroupID: groupExperiment,
		Short:   "Make workflow memories and skills from a study's trajectories",
		Long: `Distill draws passed and failed attempts at each task, in each mixture, and
cleans them into a workflow memory. With --model it also has a skill written
from the same attempts. It writes them with a script that runs them in Harbor
and the manifests that analyze reads.`,
		Example: `  trajstat distill study -o guidance
  trajstat distill study -o guidance --model anthropic:MODEL --no-hint --baselines --dry-run
  trajstat distill study -o from-codex --from agent=codex --mixtures 3s2f --model openai:MODEL`,
		Args: cobra.ExactArgs(1),
	}
	var o pipeline.DistillOptions
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.Dir, "out", "o", "trajstat-distilled", "write the experiment in `DIR`")
	mixtures := flags.StringSlice("mixtures", []string{"5s0f", "4s1f", "3s2f", "2s3f", "1s4f", "0s5f"}, "`MIXTURES` of successes and failures")
	flags.Var((*ruleList)(&o.From), "from", "use only trials with `FIELD=VALUE`: agent, model, task, arm or a factor; repeatable (default: the baseline arm)")
	flags.Uint64Var(&o.Seed, "seed", data.DefaultSettings().Seed, "seed `N` of the draws")
	flags.IntVar(&o.Budget, "budget", 6000, "cut each attempt down to `N` characters")
	flags.StringVar(&o.Model, "model", "", "the `MODEL` that writes skills: anthropic:MODEL, openai:MODEL or claude:MODEL")
	flags.BoolVar(&o.NoHint, "no-hint", false, "also write skills without telling the model how attempts ended")
	flags.BoolVar(&o.Baselines, "baselines", false, "also write the short-plan and test-first baselines")
	calls := modelFlags(cmd)
	jsonFlag(cmd, &o.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if o.Mixtures, err = distill.ParseMixtures(*mixtures); err != nil {
			return err
		}
		o.Calls = *calls
		return pipeline.Open(cmd.Context(), args[0], c, func(r *pipeline.Run) error { return r.Distill(cmd.Context(), o) })
	}
	return cmd
}
