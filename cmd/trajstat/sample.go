package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newSample) }

func newSample(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sample DIR",
		GroupID: groupLabels,
		Short:   "Draw a sheet of trials for people to label",
		Long: `Sample writes a CSV sheet with a digest of each trial and no judge's label.
A random sample measures the judge fairly and corrects its mode shares.
A stratified one draws evenly from each arm and mode, to test the rare ones.`,
		Example: `  trajstat sample study -o sheet.csv
  trajstat sample study --stratified --size 60 > sheet.csv`,
		Args: cobra.ExactArgs(1),
	}
	var options pipeline.SampleOptions
	flags := newSettingFlags(cmd)
	cmd.Flags().StringVarP(&options.File, "out", "o", "", "write to a new `FILE` (default standard output)")
	cmd.Flags().IntVarP(&options.Size, "size", "n", 100, "draw `N` trials")
	cmd.Flags().BoolVar(&options.Stratified, "stratified", false, "draw evenly from each arm and mode, not at random")
	flags.seed("seed `N` of the draw").labelling()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Size < 1 {
			return data.BadSetting("--size must be at least 1")
		}
		return pipeline.Look(args[0], c, flags.applied(func(r *pipeline.Run) error { return r.Sample(cmd.Context(), options) }))
	}
	return cmd
}
