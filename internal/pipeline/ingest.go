package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest"
	"github.com/trajstat/trajstat/internal/textio"
)

// IngestOptions say what to do when a study holds other inputs than those given.
type IngestOptions struct {
	Add, Replace bool
}

// Ingest makes the study hold the inputs that settings name, and saves settings.
func (r *Run) Ingest(ctx context.Context, settings data.Settings, options IngestOptions) error {
	settings, err := r.resolve(settings, options)
	if err != nil {
		return err
	}
	tally, err := r.ingest(ctx, settings)
	if err != nil {
		return err
	}
	if len(tally.Empty) > 0 {
		r.Console.Note("Found no run in %s.", textio.FirstOf(tally.Empty, 3))
	}
	if tally.Read < tally.Inputs {
		r.Console.Note("Read %s of %s; the rest are unchanged.", textio.Thousands(tally.Read), textio.Count(tally.Inputs, "input"))
	}
	return r.Folder.DropRounds(store.StageIngest)
}

func (r *Run) ingest(ctx context.Context, settings data.Settings) (ingest.Tally, error) {
	tally, err := ingest.Run(ctx, r.Folder, settings, r.Console.Progress("Reading"))
	if err != nil {
		return tally, err
	}
	r.Settings = settings
	return tally, r.Folder.SaveSettings(settings)
}

// resolve returns settings as the study is to keep them.
func (r *Run) resolve(settings data.Settings, options IngestOptions) (data.Settings, error) {
	inputs, err := absolute(settings.Inputs)
	if err != nil {
		return settings, err
	}
	switch held := r.Settings.Inputs; {
	case options.Add:
		inputs = slices.Compact(slices.Sorted(slices.Values(append(inputs, held...))))
	case !options.Replace && r.Folder.Committed() && len(held) > 0 && !slices.Equal(held, inputs):
		return settings, data.BadSetting("%s holds a study of %s; pass --add to extend it, --replace to start it over, or -o with another folder",
			r.Folder.Dir, strings.Join(held, ", "))
	}
	// These name labels that the study holds, and no flag restates them.
	settings.Reference, settings.Reviewer = cmp.Or(settings.Reference, r.Settings.Reference), cmp.Or(settings.Reviewer, r.Settings.Reviewer)
	settings.Inputs = inputs
	for _, path := range []*string{&settings.Gold, &settings.Library} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return settings, err
			}
		}
	}
	return settings, nil
}

// absolute returns paths in one spelling and order. It expands the globs that
// a shell has left, as those of Windows do.
func absolute(paths []string) ([]string, error) {
	var all []string
	for _, path := range paths {
		matches, _ := filepath.Glob(path) // a name that is no valid pattern stands for itself
		if len(matches) == 0 || exists(path) {
			matches = []string{path}
		}
		for _, match := range matches {
			if !exists(match) {
				return nil, fmt.Errorf("%s: no such file or folder", match)
			}
			abs, err := filepath.Abs(match)
			if err != nil {
				return nil, err
			}
			all = append(all, abs)
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
