package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/show"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

func init() { commands = append(commands, newShow) }

func newShow(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show DIR TRIAL",
		GroupID: groupInspect,
		Short:   "Print one trial: its labels, the verifier's failures and its steps",
		Long:    "Print one trial: its labels, the verifier's failures and its steps.\nTRIAL is a trial's ID, or any start of it that no other trial has.",
		Example: `  trajstat show study 9dfc87
  trajstat show study 9dfc87 --steps 30-34
  trajstat show study 9dfc87 --digest`,
		Args: cobra.ExactArgs(2),
	}
	var asJSON bool
	full := cmd.Flags().Bool("full", false, "do not clip long text")
	steps := cmd.Flags().String("steps", "", "print only these steps, whole: `N[-M]`")
	digested := cmd.Flags().Bool("digest", false, "print exactly what a model judge is shown of the trial")
	budget := digestFlag(cmd)
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("digest", "steps")
	cmd.MarkFlagsMutuallyExclusive("digest", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		trial, err := show.Read(cmd.Context(), args[0], args[1])
		if err == nil && *steps != "" {
			err = trial.Narrow(*steps)
		}
		switch {
		case err != nil:
			return err
		case *digested:
			_, err = io.WriteString(c.Stream(), digest.Of(trial.Transcript, *budget))
		case asJSON:
			return c.JSON(trial.JSON())
		case *steps != "":
			trial.PrintSteps(c)
		default:
			trial.Print(c, *full)
		}
		return err
	}
	return cmd
}
