package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/report"
)

// keptFile holds a study's [kept] results.
const keptFile = "kept.json"

// kept is what a study works out from transcripts and from files outside its
// folder. A bundle has neither, and a folder that was mailed lacks the files,
// so both carry the outcome instead.
type kept struct {
	Bundled bool
	// Trials fingerprints the trials that the results are of.
	Trials uint64
	// Selections are all of the study's, with those found in real runs.
	Selections []data.Selection
	Results    data.Results
	// standsIn says that they were read back, and not worked out.
	standsIn bool
}

// outside lists the files and folders that the study reads but does not hold.
func (r *Run) outside() []string {
	return slices.DeleteFunc([]string{r.Settings.Gold, r.Settings.Library}, func(path string) bool { return path == "" })
}

func (r *Run) trialsHash() (uint64, error) {
	return hashFile(filepath.Join(r.Folder.Dir, "data", "trials", "all.parquet"))
}

func (r *Run) keep(k kept) (err error) {
	if k.Trials, err = r.trialsHash(); err != nil {
		return err
	}
	text, err := json.Marshal(k)
	if err != nil {
		return err
	}
	return store.WriteFile(filepath.Join(r.Folder.Dir, keptFile), text)
}

// standIn returns the kept results if the study cannot work them out again, or nil.
func (r *Run) standIn() (*kept, error) {
	path := filepath.Join(r.Folder.Dir, keptFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	k := kept{standsIn: true}
	if err == nil {
		err = json.Unmarshal(text, &k)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	stored, err := r.Folder.Settings()
	if err != nil {
		return nil, err
	}
	if k.Bundled && stored.Gold != r.Settings.Gold {
		return nil, data.BadSetting("--gold needs transcripts, and %s is a bundle", r.Folder.Dir)
	}
	hash, err := r.trialsHash()
	lacking := slices.ContainsFunc(r.outside(), func(path string) bool { return !exists(path) })
	if hash != k.Trials || stored.Gold != r.Settings.Gold || (!k.Bundled && !lacking) {
		return nil, err
	}
	if stored.Seed != r.Settings.Seed || stored.PassAt != r.Settings.PassAt || stored.Baseline != r.Settings.Baseline {
		r.Console.Note("Any audit is as it was stored: what it was made from is not here.")
	}
	return &k, nil
}

// transcriptResults works out retrieval in real runs and the audit, and
// completes study.Selections.
func (r *Run) transcriptResults(ctx context.Context, study *data.Study) (kept, error) {
	if k, err := r.standIn(); err != nil {
		return kept{}, err
	} else if k != nil {
		study.Selections = k.Selections
		return *k, nil
	}
	results, err := r.scoreUse(ctx, study)
	if err != nil {
		return kept{}, err
	}
	audit, err := r.audit(ctx, study)
	fileUnder(report.TopicRetrieval, results.Tables)
	fileUnder(report.TopicAudit, audit.Tables)
	results.Add(audit)
	return kept{Selections: study.Selections, Results: results}, err
}

func fileUnder(topic string, tables []data.Table) {
	for i := range tables {
		tables[i].Topic = topic
	}
}
