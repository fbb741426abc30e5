// Package report turns a study's results into what people read: a summary for
// the terminal, tables in three formats, and a page in Markdown and in HTML.
//
// Its output follows from the study and its results alone. It holds no path,
// date or time, so a study that was moved gives the same bytes.
package report

import (
	"fmt"
	"path"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/estimatefile"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/plots"
)

// The files and folders of a report.
const (
	htmlFile     = "report.html"
	markdownFile = "report.md"
	tablesDir    = "tables"
	figuresDir   = "figures"
)

// A Report is a study with its results.
type Report struct {
	// WhatIf is set by [Report.Against].
	WhatIf *WhatIf

	study   *data.Study
	results data.Results
	figures []plots.Figure
	find    lookup
}

// New returns a report that has no figures yet.
func New(study *data.Study, results data.Results) *Report {
	return &Report{study: study, results: results, find: newLookup(results.Estimates)}
}

// Draw draws the figures, for the width of a page or else of one column.
func (r *Report) Draw(twoColumn bool) (err error) {
	options := plots.Options{Taxonomy: r.study.Taxonomy, Arms: r.study.Intake.Arms, TwoColumn: twoColumn}
	if Synthetic(r.study) {
		options.Mark = "Synthetic data"
	}
	r.figures, err = plots.Draw(r.results.Estimates, options)
	return err
}

// Synthetic reports whether any of a study's trials was generated.
func Synthetic(study *data.Study) bool {
	for i := range study.Trials {
		if study.Trials[i].Synthetic {
			return true
		}
	}
	return false
}

func (r *Report) baseline() string {
	if len(r.study.Intake.Arms) == 0 {
		return ""
	}
	return r.study.Intake.Arms[0]
}

// A File is one output, named by a slash-separated path in the study's folder.
type File struct {
	Name    string
	Content []byte
}

// Writes reports whether a path is among those that a report may write.
func Writes(name string) bool {
	return name == htmlFile || name == markdownFile || slices.Contains([]string{tablesDir, figuresDir}, path.Dir(name))
}

// Files returns all of the report's outputs.
func (r *Report) Files() ([]File, error) {
	summary := r.Summary()
	sections := r.sections(&summary)
	page, err := r.htmlPage(&summary, sections)
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", htmlFile, err)
	}
	files := []File{{htmlFile, page}, {markdownFile, markdownPage(&summary, sections)}, r.EstimatesFile()}
	grids := r.storedGrids(func(*data.Table) bool { return true })
	for _, t := range r.results.Tables {
		files = append(files, File{path.Join(tablesDir, t.Name+".csv"), tabular.CSV(t.Columns, t.Rows)})
	}
	for _, s := range sections {
		grids = append(grids, slices.DeleteFunc(slices.Concat(s.Grids, s.More), func(g Grid) bool { return g.stored || g.Name == "" })...)
	}
	for _, g := range grids {
		if summary.Synthetic {
			g.Note = join(" ", g.Note, SyntheticNote)
		}
		name := path.Join(tablesDir, g.fileName())
		files = append(files, File{name + ".md", g.Markdown()}, File{name + ".tex", g.latex()})
	}
	for _, f := range r.figures {
		name := path.Join(figuresDir, f.Name)
		files = append(files, File{name + ".svg", f.SVG}, File{name + ".png", f.PNG}, File{name + ".pdf", f.PDF})
	}
	return files, nil
}

// EstimatesFile returns the table of every number.
func (r *Report) EstimatesFile() File {
	return File{path.Join(tablesDir, "estimates.csv"), estimatefile.Encode(r.results.Estimates)}
}
