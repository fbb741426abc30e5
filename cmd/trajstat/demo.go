package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/demo"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newDemo) }

// maxDemoRuns bounds tasks times attempts, each of which makes a trial in every condition.
const maxDemoRuns = 100_000

func newDemo(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupStudy,
		Short:   "Generate a synthetic study and analyze it",
		Long: `Demo writes synthetic Harbor jobs to DIR/input and analyzes them. Effects and
failure modes are planted, so it shows what trajstat does and says nothing about real skills.`,
		Example: `  trajstat demo
  trajstat demo -o big --tasks 200 --attempts 5`,
		Args: cobra.NoArgs,
	}
	var dir string
	var options demo.Options
	cmd.Flags().StringVarP(&dir, "out", "o", "trajstat-demo", "the study's folder, `DIR`")
	cmd.Flags().IntVar(&options.Tasks, "tasks", 24, "generate `N` tasks")
	cmd.Flags().IntVar(&options.Attempts, "attempts", 3, "run each task `N` times in each condition")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "seed `N` of the generator")
	reportOptions := reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if options.Tasks < 1 || options.Attempts < 1 || options.Tasks > maxDemoRuns/options.Attempts {
			return data.BadSetting("--tasks and --attempts must be at least 1, and their product at most %d", maxDemoRuns)
		}
		ctx := cmd.Context()
		return pipeline.Create(ctx, dir, c, func(r *pipeline.Run) error {
			if err := r.Demo(ctx, options); err != nil {
				return err
			}
			if err := r.Label(ctx, pipeline.JudgeOptions{}); err != nil {
				return err
			}
			return r.Report(ctx, *reportOptions)
		})
	}
	return cmd
}
