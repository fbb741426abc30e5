package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
	"github.com/trajstat/trajstat/taxonomy/induce"
)

func init() { commands = append(commands, newInduce) }

func newInduce(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "induce [DIR]",
		GroupID: groupLabels,
		Short:   "Have a model derive a taxonomy from the trajectories",
		Long: `Induce draws a stratified sample of a study and has a model describe each trial
in free words. The model then proposes modes for batches of these open codes,
merges the proposals, and assigns every trial to one mode. The result is a file
that --taxonomy takes; read and edit it first.`,
		Example: `  trajstat induce study --judge anthropic:claude-sonnet-4-6 --dry-run
  trajstat induce study --judge anthropic:claude-sonnet-4-6 -o ours.yaml
  trajstat induce --codes codes.csv --judge openai:gpt-5 --modes 5-8
  trajstat label study --taxonomy ours.yaml --judge anthropic:claude-sonnet-4-6`,
		Args: cobra.MaximumNArgs(1),
	}
	in, flags := pipeline.Induction{Shape: induce.DefaultOptions()}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&in.Judge, "judge", "", "the `MODEL`: anthropic:MODEL, openai:MODEL or claude:MODEL")
	flags.StringVarP(&in.Out, "out", "o", "", "the taxonomy's `FILE` (default induced.yaml, in DIR if given)")
	flags.BoolVar(&in.Force, "force", false, "replace that file if it holds something else")
	flags.StringVar(&in.Codes, "codes", "", "start from the open codes in a table or folder at `PATH`")
	flags.IntVar(&in.Sample, "sample", induce.DefaultSample, "code `N` trials")
	flags.Uint64Var(&in.Seed, "seed", data.DefaultSettings().Seed, "seed `N` of the sample")
	flags.IntVar(&in.Shape.BatchSize, "batch-size", in.Shape.BatchSize, "propose modes for about `N` codes at a time")
	flags.Func("modes", fmt.Sprintf("how many modes to end with: `LEAST-MOST` (default %d-%d)", in.Shape.Least, in.Shape.Most), func(text string) (err error) {
		in.Shape.Least, in.Shape.Most, err = parseModeCount(text)
		return err
	})
	budget, model := digestFlag(cmd), modelFlags(cmd)
	jsonFlag(cmd, &in.JSON)
	cmd.MarkFlagsMutuallyExclusive("codes", "sample")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if in.DigestBudget, in.Model = *budget, *model; len(args) > 0 {
			in.Dir = args[0]
		}
		return in.Run(cmd.Context(), c)
	}
	return cmd
}

func parseModeCount(text string) (least, most int, err error) {
	from, to, ranged := strings.Cut(text, "-")
	if !ranged {
		to = from
	}
	least, _ = strconv.Atoi(from) // what is no number becomes 0
	most, _ = strconv.Atoi(to)
	if least < 1 || most < least || most > 40 {
		return 0, 0, errors.New("want a number or a range between 1 and 40, as in 9-14")
	}
	return least, most, nil
}
