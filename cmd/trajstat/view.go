package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newView) }

func newView(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "view DIR",
		GroupID: groupInspect,
		Short:   "Browse the report with whole transcripts, and correct labels",
		Long: `View serves the report on this machine alone, and prints its address.
Any bar leads to its trials, and a trial to the arms of its task side by side,
with the cited step marked. A label that you confirm or correct is stored as a
person's, for trajstat agree DIR people.`,
		Example: `  trajstat view study
  trajstat view study --port 8080 --judge imported`,
		Args: cobra.ExactArgs(1),
	}
	port := cmd.Flags().Uint16("port", 0, "listen on port `N` of 127.0.0.1 (default any free one)")
	flags := newSettingFlags(cmd).comparing().labelling()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return pipeline.Look(args[0], c, flags.applied(func(r *pipeline.Run) error {
			return r.View(cmd.Context(), *port, !pipeline.IsBundle(args[0]))
		}))
	}
	return cmd
}
