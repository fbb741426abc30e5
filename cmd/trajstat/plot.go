package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
	"github.com/trajstat/trajstat/internal/textio"
)

func init() { commands = append(commands, newPlot) }

func newPlot(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plot [ESTIMATES.csv]",
		GroupID: groupInspect,
		Short:   "Draw figures from a table of estimates, or from the paper's numbers",
		Long: `Draw figures from a table of estimates, as SVG, PNG and PDF.
The table has the columns of a study's tables/estimates.csv, of which metric and
estimate are required. Each figure is drawn if its estimates are there.`,
		Example: `  trajstat plot study/tables/estimates.csv -o figures
  trajstat plot --published --two-column -o paper`,
		Args: cobra.MaximumNArgs(1),
	}
	var options pipeline.PlotOptions
	var asJSON bool
	flags := cmd.Flags()
	dir := flags.StringP("out", "o", "figures", "the folder to write to, `DIR`")
	flags.BoolVar(&options.Published, "published", false, "draw the results of arXiv:2608.14036 as published")
	flags.BoolVar(&options.TwoColumn, "two-column", false, "draw for the width of a page (6.75 in), not of one column (3.25 in)")
	flags.StringVar(&options.Taxonomy, "taxonomy", "", "`NAME` or file of the taxonomy that names the modes: skills (default) or mast")
	flags.StringVar(&options.Mark, "mark", "", "`TEXT` to print under every title, such as Preliminary")
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Table = args[0]
		}
		figures, err := pipeline.Plot(*dir, options)
		if err != nil {
			return err
		}
		if asJSON {
			return c.JSON(figures)
		}
		for _, f := range figures {
			c.Print("%-42s %s", f.Name, textio.OneLine(f.Title))
		}
		c.Note("%s in %s, each as SVG, PNG and PDF", textio.Count(len(figures), "figure"), *dir)
		return nil
	}
	return cmd
}
