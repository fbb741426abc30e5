package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newReport) }

func newReport(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR",
		GroupID: groupStudy,
		Short:   "Redraw a study's tables, figures and pages",
		Example: `  trajstat report study`,
		Args:    cobra.ExactArgs(1),
	}
	flags := newSettingFlags(cmd).comparing().labelling()
	options := reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return pipeline.Open(cmd.Context(), args[0], c, func(r *pipeline.Run) (err error) {
			if r.Settings, err = flags.over(r.Settings); err != nil {
				return err
			}
			return r.Report(cmd.Context(), *options)
		})
	}
	return cmd
}

// reportFlags adds the flags of every command that ends in a report.
func reportFlags(cmd *cobra.Command) *pipeline.ReportOptions {
	var options pipeline.ReportOptions
	cmd.Flags().BoolVar(&options.TwoColumn, "two-column", false, "draw figures for the width of a page, not of one column")
	jsonFlag(cmd, &options.JSON)
	return &options
}
