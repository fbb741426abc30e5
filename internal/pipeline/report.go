package pipeline

import (
	"context"
	"fmt"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats"
)

// ReportOptions govern one report.
type ReportOptions struct {
	// JSON prints the summary for scripts.
	JSON bool
}

// Report writes the study's tables, figures and pages, and prints its summary.
func (r *Run) Report(ctx context.Context, _ ReportOptions) error {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	results, err := r.Analyze(ctx, study)
	if err != nil {
		return err
	}
	for _, e := range results.Estimates {
		if e.Slice == "" {
			_, _ = fmt.Fprintln(r.Console.Out, e.Metric, e.Arm, e.Baseline, e.Level, e.Value)
		}
	}
	return nil
}

// Analyze computes all results of a study.
func (r *Run) Analyze(ctx context.Context, study *data.Study) (data.Results, error) {
	retrieval, err := r.scoreUse(ctx, study)
	if err != nil {
		return data.Results{}, err
	}
	results, err := stats.Analyze(study)
	if err != nil {
		return results, err
	}
	audit, err := r.audit(ctx, study)
	results.Add(retrieval)
	results.Add(audit)
	return results, err
}
