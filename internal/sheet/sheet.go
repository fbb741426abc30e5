// Package sheet writes the sheets on which people label trials, and reads
// labels back from those or from any table of trial IDs and modes.
package sheet

import (
	"context"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

// How the trials of a sheet were drawn.
const (
	Random     = "random"
	Stratified = "stratified"
)

var columns = []string{"trial_id", "task", "arm", "outcome", "mode", "note", "sample", "record"}

// Write returns a sheet as CSV, with a digest of each trial and no judge's
// label, so that it cannot lead whoever fills it in.
func Write(ctx context.Context, trials []data.Trial, transcripts data.Transcripts, drawn string) ([]byte, error) {
	rows := make([][]data.Cell, len(trials))
	err := transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		trial := &t.Trial
		for _, text := range []string{trial.ID, trial.Task, trial.Arm, string(trial.Outcome), "", "", drawn, digest.Of(t, digest.DefaultBudget)} {
			rows[i] = append(rows[i], data.Text(text))
		}
		return nil
	})
	return tabular.CSV(slices.Clone(columns), rows), err
}
