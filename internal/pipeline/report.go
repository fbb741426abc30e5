package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/claims"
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
	summary, err := r.summary(ctx, options)
	if err != nil {
		return err
	}
	if options.JSON {
		return r.Console.JSON(summary)
	}
	r.Console.Print("%s", summary.Text(r.Folder.Dir, r.Console.Width()))
	return nil
}

// summary brings the report up to date and returns its summary.
func (r *Run) summary(ctx context.Context, options ReportOptions) (report.Summary, error) {
	basis, err := r.basis(options)
	err = cmp.Or(err, r.Folder.Complete(store.StageIngest), r.Folder.Complete(store.StageLabel))
	if last := r.readLedger(); err != nil || r.current(last, basis) {
		return last.Summary, err
	}
	written, err := r.WriteReport(ctx, options)
	return written.Summary, err
}

// Written is what a report was made from, and its summary.
type Written struct {
	Study   *data.Study
	Results data.Results
	Summary report.Summary

	report *report.Report
	found  kept
}

// WriteReport is [Run.Report] for a command that prints a first screen of its own.
func (r *Run) WriteReport(ctx context.Context, options ReportOptions) (Written, error) {
	w, err := r.compose(ctx, options)
	if err != nil {
		return w, err
	}
	stored, err := r.Folder.Settings()
	if err == nil && len(r.outside()) > 0 && fmt.Sprint(stored) == fmt.Sprint(r.Settings) {
		err = r.keep(w.found)
	}
	if err != nil {
		return w, err
	}
	basis, err := r.basis(options)
	if err != nil {
		return w, err
	}
	files, err := w.report.Files()
	if err != nil {
		return w, err
	}
	return w, r.publish(files, basis, w.Summary)
}

// compose makes the report in memory. Where r.Settings are not those of
// study.yaml, it says which conclusions they move.
func (r *Run) compose(ctx context.Context, options ReportOptions) (w Written, err error) {
	f, err := r.reframe()
	if err != nil {
		return w, err
	}
	w.Study = f.asked
	if w.Results, w.found, err = r.analyze(ctx, f.asked); err != nil {
		return w, err
	}
	w.report = report.New(f.asked, w.Results)
	if len(f.flags) > 0 {
		own, err := stats.Analyze(f.own)
		if err != nil {
			return w, err
		}
		w.report.Against(report.New(f.own, own), f.flags, f.notes)
	}
	w.Summary = w.report.Summary()
	return w, w.report.Draw(options.TwoColumn)
}

// Check holds claims against the study under r.Settings, and writes nothing.
func (r *Run) Check(ctx context.Context, stated []claims.Claim) (claims.Outcome, error) {
	f, err := r.reframe()
	if err != nil {
		return claims.Outcome{}, err
	}
	results, found, err := r.analyze(ctx, f.asked)
	outcome := claims.Check(stated, f.asked, results)
	if found.standsIn && len(found.Results.Estimates) > 0 {
		outcome.Basis += "; numbers of the audit are as stored, since what they were made from is not here"
	}
	return outcome, err
}

// analyze computes all results of a study, and returns apart those that need its transcripts.
func (r *Run) analyze(ctx context.Context, study *data.Study) (data.Results, kept, error) {
	found, err := r.transcriptResults(ctx, study)
	if err != nil {
		return data.Results{}, found, err
	}
	results, err := stats.Analyze(study)
	results.Add(found.Results)
	return results, found, err
}
