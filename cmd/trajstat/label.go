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
		Example: `  trajstat label study`,
		Args:    cobra.ExactArgs(1),
	}
	flags := newSettingFlags(cmd).labelling()
	options := judgeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return pipeline.Open(cmd.Context(), args[0], c, func(r *pipeline.Run) (err error) {
			if r.Settings, err = flags.over(r.Settings); err != nil {
				return err
			}
			return r.Label(cmd.Context(), options())
		})
	}
	return cmd
}
