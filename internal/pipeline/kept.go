package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/trajstat/trajstat/data"
)

// keptFile holds a bundle's [kept] results. It lies with the tables, so the
// next commit, which may bring transcripts, drops it.
const keptFile = "data/kept.json"

// kept is what a study works out from transcripts and from files outside its
// folder. A bundle has neither, and carries the outcome instead.
type kept struct {
	// Selections are all of the study's, with those found in real runs.
	Selections []data.Selection
	Results    data.Results
}

// transcriptResults returns the results on retrieval and of the audit, and
// completes study.Selections.
func (r *Run) transcriptResults(ctx context.Context, study *data.Study) (data.Results, error) {
	path := filepath.Join(r.Folder.Dir, keptFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		results, err := r.scoreUse(ctx, study)
		if err != nil {
			return results, err
		}
		audit, err := r.audit(ctx, study)
		results.Add(audit)
		return results, err
	}
	var k kept
	if err == nil {
		err = json.Unmarshal(text, &k)
	}
	if err != nil {
		return data.Results{}, fmt.Errorf("read %s: %w", path, err)
	}
	study.Selections = k.Selections
	return k.Results, nil
}
