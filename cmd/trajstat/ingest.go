package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newIngest) }

func newIngest(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ingest PATH...",
		GroupID: groupStudy,
		Short:   "Read runs into a study's Parquet tables",
		Example: `  trajstat ingest jobs/ -o study
  trajstat ingest more-jobs/ -o study --add
  trajstat ingest jobs/ -o study --shard 2/4`,
	}
	flags := newInputFlags(cmd)
	shard := shardFlag(cmd, "inputs")
	var asJSON bool
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		settings, err := flags.settings(paths)
		if err != nil {
			return err
		}
		if !shard.Whole() {
			return pipeline.IngestShard(cmd.Context(), flags.dir, *shard, settings, flags.options, asJSON, c)
		}
		return pipeline.Create(cmd.Context(), flags.dir, c, func(r *pipeline.Run) error {
			if err := r.Ingest(cmd.Context(), settings, flags.options); err != nil {
				return err
			}
			return r.PrintIntake(asJSON)
		})
	}
	return cmd
}
