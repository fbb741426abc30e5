package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/export"
)

func init() { commands = append(commands, newExport) }

func newExport(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export DIR TABLE",
		GroupID: groupInspect,
		Short:   "Write a stored table to standard output",
		Long:    "Write a stored table to standard output. The tables are:\n  " + strings.Join(store.Tables, ", "),
		Example: `  trajstat export study trials > trials.csv
  trajstat export study labels --format jsonl
  trajstat export study steps --format arrow > steps.arrow`,
		Args: cobra.ExactArgs(2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return store.Tables, cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := cmd.Flags().String("format", "csv", "write `"+strings.Join(export.Formats, "|")+"`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return export.Table(c.Stream(), args[0], args[1], *format)
	}
	return cmd
}
