package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newAgree) }

func newAgree(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "agree DIR [LABELS]",
		GroupID: groupLabels,
		Short:   "Measure a judge against people's labels, or against another judge",
		Long: `LABELS is a sheet from trajstat sample, any table with the columns trial_id and
mode, or the name of labels that the study holds; by default, people.
A file's labels are stored beside the judges', and later reports use them too.`,
		Example: `  trajstat agree study sheet.csv
  trajstat agree study labels.jsonl --as second-pass
  trajstat agree study anthropic:claude-sonnet-4-6 --judge rules`,
		Args: cobra.RangeArgs(1, 2),
	}
	flags := newSettingFlags(cmd).labelling()
	as := cmd.Flags().String("as", "", "store a file's labels under `NAME` (default people for a sheet, else the file's name)")
	options := reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		reference := append(args, "")[1]
		return pipeline.Open(cmd.Context(), args[0], c, flags.applied(func(r *pipeline.Run) error {
			return r.Agree(cmd.Context(), reference, *as, *options)
		}))
	}
	return cmd
}
