package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newAnalyze) }

func newAnalyze(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "analyze PATH...",
		GroupID: groupStudy,
		Short:   "Read runs, label them, and say whether the skill helped",
		Long: `Analyze does ingest, label and report in one go, then prints a summary.
It finds formats, arms and factors by itself; the flags override what it finds.
Running it again reads only what changed.`,
		Example: `  trajstat analyze jobs/
  trajstat analyze jobs/ --arm-by model
  trajstat analyze jobs/ --arm raw='*-old' --arm skill='*-new' -o study
  trajstat analyze results.csv --column task=problem --by difficulty
  trajstat analyze jobs/ --judge anthropic:claude-sonnet-4-6 --dry-run`,
	}
	flags := newInputFlags(cmd)
	flags.labelling()
	reportOptions, judgeOptions := reportFlags(cmd), judgeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		settings, err := flags.settings(paths)
		if err != nil {
			return err
		}
		ctx := cmd.Context()
		return pipeline.Create(ctx, flags.dir, c, func(r *pipeline.Run) error {
			return r.Study(ctx, settings, flags.options, judgeOptions(), *reportOptions)
		})
	}
	return cmd
}
