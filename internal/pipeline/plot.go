package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/published"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/estimatefile"
	"github.com/trajstat/trajstat/plots"
	"github.com/trajstat/trajstat/taxonomy"
)

// PlotOptions say which estimates to draw, and how.
type PlotOptions struct {
	// Table is the path of an estimates table. Published takes the paper's numbers instead.
	Table     string
	Published bool
	// Taxonomy is a name or a file, for the titles and order of modes.
	Taxonomy  string
	Mark      string
	TwoColumn bool
}

// A Plotted is a figure that was written.
type Plotted struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Caption string   `json:"caption"`
	Files   []string `json:"files"`
}

// Plot draws a table of estimates into a folder. It replaces figures of the
// same names, and touches nothing else.
func Plot(dir string, options PlotOptions) ([]Plotted, error) {
	estimates, err := options.estimates()
	if err != nil {
		return nil, err
	}
	terms, err := taxonomy.Load(cmp.Or(options.Taxonomy, taxonomy.Default().Name))
	if err != nil {
		return nil, err
	}
	marks := []string{options.Mark}
	if options.Published {
		marks = append(marks, published.Mark)
	}
	if slices.ContainsFunc(estimates, func(e data.Estimate) bool { return e.Metric == data.TrialCount && e.Level == data.LevelSynthetic }) {
		marks = append(marks, "Synthetic data")
	}
	mark := strings.Join(slices.DeleteFunc(marks, func(m string) bool { return m == "" }), ". ")
	figures, err := plots.Draw(estimates, plots.Options{Taxonomy: terms, Mark: mark, TwoColumn: options.TwoColumn})
	if err != nil {
		return nil, err
	}
	if len(figures) == 0 {
		return nil, fmt.Errorf("%s: nothing to draw in its %d estimates; figures need a metric such as %s, %s or %s",
			options.Table, len(estimates), data.SuccessRate, data.ModeShare, data.Precision)
	}
	written := make([]Plotted, len(figures))
	for i, f := range figures {
		written[i] = Plotted{Name: f.Name, Title: f.Title, Caption: f.Caption}
		for j, content := range [][]byte{f.SVG, f.PNG, f.PDF} {
			path := filepath.Join(dir, f.Name+[]string{".svg", ".png", ".pdf"}[j])
			if err := store.WriteFile(path, content); err != nil {
				return nil, err
			}
			written[i].Files = append(written[i].Files, path)
		}
	}
	return written, nil
}

func (o PlotOptions) estimates() ([]data.Estimate, error) {
	switch info, err := os.Stat(o.Table); {
	case o.Published == (o.Table != ""):
		return nil, data.BadSetting("give either a table of estimates or --published")
	case o.Published:
		return published.Estimates(), nil
	case err == nil && info.IsDir():
		return nil, data.BadSetting("%s is a folder; a study keeps its estimates in tables/estimates.csv", o.Table)
	}
	return estimatefile.Read(o.Table)
}
