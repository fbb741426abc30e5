package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/export"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newExport) }

func newExport(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export DIR {TABLE | --bundle FILE}",
		GroupID: groupInspect,
		Short:   "Write a stored table, or a bundle of the study for publication",
		Long: "Write a stored table to standard output. The tables are:\n  " + strings.Join(store.Tables, ", ") + `

A bundle is a small, checksummed archive of the study without its transcripts,
on which report and check work the same.`,
		Example: `  trajstat export study trials > trials.csv
  trajstat export study labels --format jsonl
  trajstat export study steps --format arrow > steps.arrows
  trajstat export study --bundle study.zip`,
		Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return store.Tables, cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := cmd.Flags().String("format", "csv", "write `"+strings.Join(export.Formats, "|")+"`")
	bundle := cmd.Flags().String("bundle", "", "write a bundle to `FILE`, a .zip or .tar.gz")
	cmd.MarkFlagsMutuallyExclusive("format", "bundle")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (*bundle == "") == (len(args) == 1) {
			return data.BadSetting("give either --bundle FILE or a TABLE: %s", strings.Join(store.Tables, ", "))
		} else if *bundle != "" {
			return pipeline.Bundle(cmd.Context(), args[0], *bundle, c)
		}
		return export.Table(c.Stream(), args[0], args[1], *format)
	}
	return cmd
}
