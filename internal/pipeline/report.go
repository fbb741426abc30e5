package pipeline

import (
	"context"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/stats"
)

// ReportOptions govern one report.
type ReportOptions struct {
	// JSON prints the summary for scripts.
	JSON bool
	// TwoColumn draws figures for the width of a page.
	TwoColumn bool
}

// Report writes the study's tables, figures and pages, and prints its summary.
// If they are already what it would write, it only prints.
func (r *Run) Report(ctx context.Context, options ReportOptions) error {
	basis, err := r.basis(options)
	if err != nil {
		return err
	}
	last := r.readLedger()
	summary := last.Summary
	if !r.current(last, basis) {
		written, err := r.WriteReport(ctx, options)
		if err != nil {
			return err
		}
		summary = written.Summary
	}
	if options.JSON {
		return r.Console.JSON(summary)
	}
	r.Console.Print("%s", summary.Text(r.Folder.Dir))
	return nil
}

// Written is what a report was made from, and its summary.
type Written struct {
	Study   *data.Study
	Results data.Results
	Summary report.Summary
}

// WriteReport is [Run.Report] for a command that prints a first screen of its own.
func (r *Run) WriteReport(ctx context.Context, options ReportOptions) (Written, error) {
	basis, err := r.basis(options)
	if err != nil {
		return Written{}, err
	}
	study, results, drawn, err := r.Compose(ctx, options)
	if err != nil {
		return Written{}, err
	}
	files, err := drawn.Files()
	if err != nil {
		return Written{}, err
	}
	summary := drawn.Summary()
	return Written{study, results, summary}, r.publish(files, basis, summary)
}

// Compose makes the report in memory. Where r.Settings are not those of
// study.yaml, it says which conclusions they move.
func (r *Run) Compose(ctx context.Context, options ReportOptions) (*data.Study, data.Results, *report.Report, error) {
	f, err := r.reframe()
	if err != nil {
		return nil, data.Results{}, nil, err
	}
	results, err := r.Analyze(ctx, f.asked)
	if err != nil {
		return nil, results, nil, err
	}
	drawn := report.New(f.asked, results)
	if len(f.flags) > 0 {
		own, err := stats.Analyze(f.own)
		if err != nil {
			return nil, results, nil, err
		}
		drawn.Against(report.New(f.own, own), f.flags, f.notes)
	}
	return f.asked, results, drawn, drawn.Draw(options.TwoColumn)
}

// Results computes the study's results under r.Settings, and writes nothing.
func (r *Run) Results(ctx context.Context) (*data.Study, data.Results, error) {
	f, err := r.reframe()
	if err != nil {
		return nil, data.Results{}, err
	}
	results, err := r.Analyze(ctx, f.asked)
	return f.asked, results, err
}

// Analyze computes all results of a study.
func (r *Run) Analyze(ctx context.Context, study *data.Study) (data.Results, error) {
	fromTranscripts, err := r.transcriptResults(ctx, study)
	if err != nil {
		return data.Results{}, err
	}
	results, err := stats.Analyze(study)
	results.Add(fromTranscripts)
	return results, err
}
