package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newLabel) }

func newLabel(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "label DIR",
		GroupID: groupStudy,
		Short:   "Have a judge say how each trial succeeded or failed",
		Long: `Label gives the trials of a study their modes, and makes that judge the one
that report uses. The labels of other judges stay beside them.

The rules judge is built in and free. A model is called only when --judge names
it, with the key in ANTHROPIC_API_KEY or OPENAI_API_KEY, and reads the first
attempt of each task and setting. Its replies are kept, so it is safe to stop:
the same command goes on, and pays for no call twice.`,
		Example: `  trajstat label study
  trajstat label study --judge anthropic:claude-sonnet-4-6 --dry-run
  trajstat label study --judge anthropic:claude-sonnet-4-6 --batch --max-cost 20
  trajstat label study --judge openai:qwen3 --base-url http://localhost:8080/v1
  trajstat label study --judge claude:sonnet --taxonomy mast`,
		Args: cobra.ExactArgs(1),
	}
	var asJSON bool
	flags := newSettingFlags(cmd).labelling()
	options, shard := judgeFlags(cmd), shardFlag(cmd, "tasks")
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !shard.Whole() {
			return pipeline.LabelShard(cmd.Context(), args[0], *shard, flags.over, options(), asJSON, c)
		}
		return pipeline.Open(cmd.Context(), args[0], c, flags.applied(func(r *pipeline.Run) error {
			return r.PrintLabelling(cmd.Context(), options(), asJSON)
		}))
	}
	return cmd
}
