package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/retrieval"
)

// goldCopy is where a study's work folder keeps its gold map, so that the study can be moved.
const goldCopy = "gold.json"

// scoreUse adds to study.Selections the skills that real runs loaded and
// mentioned, against their gold sets, and returns the tables on retrieval.
func (r *Run) scoreUse(ctx context.Context, study *data.Study) (data.Results, error) {
	gold, err := r.gold(study.Settings.Gold)
	if err != nil || (gold == nil && len(study.Selections) == 0) {
		return data.Results{}, err
	}
	return retrieval.ScoreUse(ctx, study, r.Folder, gold)
}

// gold reads the map at path, or the study's copy of it if the file is gone.
func (r *Run) gold(path string) (*retrieval.Gold, error) {
	if path == "" {
		return nil, nil
	}
	var copied struct {
		Path string
		Gold *retrieval.Gold
	}
	file := r.Folder.WorkPath(goldCopy)
	old, _ := os.ReadFile(file) // with no copy, the map itself must be there
	gold, err := retrieval.ReadGold(path)
	if errors.Is(err, fs.ErrNotExist) && json.Unmarshal(old, &copied) == nil && copied.Path == path {
		return copied.Gold, nil
	} else if err != nil {
		return nil, err
	}
	// A map that one report tries out is not the study's.
	if stored, err := r.Folder.Settings(); err != nil || stored.Gold != path {
		return gold, err
	}
	copied.Path, copied.Gold = path, gold
	text, err := json.Marshal(copied)
	if err != nil || bytes.Equal(text, old) {
		return gold, err
	}
	return gold, store.WriteFile(file, text)
}
