package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/claims"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newCheck) }

func newCheck(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check DIR [CLAIMS.csv]",
		GroupID: groupInspect,
		Short:   "Hold claimed numbers or thresholds against a study",
		Long: `Check recomputes a study or a bundle, and holds each claim against it.
A claim names a row of tables/estimates.csv, with a value or a bound:

  metric,arm,baseline,level,slice,estimate,tolerance,bound
  success_rate,skill,,,,0.62,0.01,
  success_diff,skill,raw,,,,,low > 0

Each holds, fails, is inconclusive or is not in this study.
The exit status is 3 unless all hold. Nothing is written.`,
		Example: `  trajstat check study claims.csv
  trajstat check study claims.csv --markdown >> "$GITHUB_STEP_SUMMARY"
  trajstat check study --published --cluster none`,
		Args: cobra.RangeArgs(1, 2),
	}
	var asJSON bool
	published := cmd.Flags().Bool("published", false, "check the claims of arXiv:2608.14036 that its released labels can show")
	markdown := cmd.Flags().Bool("markdown", false, "print the result as Markdown, for a pull request")
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("markdown", "json")
	flags := newSettingFlags(cmd).comparing().labelling()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		stated, err := statedClaims(c, args[1:], *published)
		if err != nil {
			return err
		}
		return pipeline.Look(args[0], c, flags.applied(func(r *pipeline.Run) error {
			outcome, err := r.Check(cmd.Context(), stated)
			switch {
			case err != nil:
			case asJSON:
				err = c.JSON(outcome)
			case *markdown:
				c.Print("%s", outcome.Markdown())
			default:
				c.Print("%s", outcome.Text())
			}
			if err == nil && !outcome.AllHold {
				return errClaims
			}
			return err
		}))
	}
	return cmd
}

func statedClaims(c *console.Console, files []string, published bool) ([]claims.Claim, error) {
	if published == (len(files) > 0) {
		return nil, data.BadSetting("give either a file of claims or --published")
	}
	if published {
		return claims.Published(), nil
	}
	stated, ignored, err := claims.Read(files[0])
	if len(ignored) > 0 {
		c.Note("These columns of %s are no part of a claim, and were ignored: %s.", files[0], strings.Join(ignored, ", "))
	}
	return stated, err
}
