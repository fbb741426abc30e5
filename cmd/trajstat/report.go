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
		Long: `Report needs only the study's folder or its bundle: no inputs and no key.
With no flags it writes the same bytes again. With other settings it says which
conclusions they move; study.yaml stays as it is, so a plain report undoes them.`,
		Example: `  trajstat report study
  trajstat report study --cluster none --pass-at 0.5
  trajstat report study.zip -o study`,
		Args: cobra.ExactArgs(1),
	}
	out := cmd.Flags().StringP("out", "o", "", "unpack a bundle to `DIR` (default beside it)")
	flags := newSettingFlags(cmd).comparing().labelling()
	options := reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := pipeline.FolderOf(args[0], *out)
		if err != nil {
			return err
		}
		return pipeline.Open(cmd.Context(), dir, c, flags.applied(func(r *pipeline.Run) error { return r.Report(cmd.Context(), *options) }))
	}
	return cmd
}

// applied runs work with the given flags over the study's own settings.
func (f *settingFlags) applied(work func(*pipeline.Run) error) func(*pipeline.Run) error {
	return func(r *pipeline.Run) (err error) {
		if r.Settings, err = f.over(r.Settings); err != nil {
			return err
		}
		return work(r)
	}
}

// reportFlags adds the flags of every command that ends in a report.
func reportFlags(cmd *cobra.Command) *pipeline.ReportOptions {
	var options pipeline.ReportOptions
	cmd.Flags().BoolVar(&options.TwoColumn, "two-column", false, "draw figures for the width of a page, not of one column")
	jsonFlag(cmd, &options.JSON)
	return &options
}
