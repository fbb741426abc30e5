package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/bundle"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/textio"
)

// Bundle writes the study in dir, without its transcripts and the paths of
// this machine, as an archive from which report draws the same files.
func Bundle(ctx context.Context, dir, file string, c *console.Console) error {
	if _, err := bundle.Read(file); exists(file) && err != nil {
		return data.BadSetting("%s is not a bundle and was left alone; give --bundle another name", file)
	}
	scratch, err := os.MkdirTemp("", "trajstat-bundle-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	err = Look(dir, c, func(from *Run) error {
		return Create(ctx, scratch, c, func(to *Run) error { return from.copyTo(ctx, to) })
	})
	if err != nil {
		return err
	}
	files, err := bundle.Collect(os.DirFS(scratch))
	if err != nil {
		return err
	}
	archive, err := bundle.Pack(file, files)
	if err != nil {
		return err
	}
	if err := store.WriteFile(file, archive); err != nil {
		return err
	}
	c.Print("Wrote %s (%s kB). It holds no transcripts, but does hold the quotes that labels and findings cite.", file, textio.Thousands(len(archive)/1000+1))
	return nil
}

// copyTo stores all of the study but its transcripts in an empty one, with its estimates.
func (r *Run) copyTo(ctx context.Context, to *Run) error {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	change, err := to.Folder.Change()
	if err != nil {
		return err
	}
	change.Manifest.Intake, change.Manifest.Taxonomies = study.Intake, r.Folder.Manifest.Taxonomies
	change.AddTaxonomy(study.Taxonomy)
	change.SetTrials(study.Trials)
	change.SetGroups(study.Groups)
	change.SetLabels(study.Labels, study.Contrasts)
	change.SetSelections(study.Selections)
	change.SetProblems(study.Problems)
	if err := change.Commit(); err != nil {
		return err
	}
	results, found, err := r.analyze(ctx, withoutStale(study))
	if err != nil {
		return err
	}
	found.Bundled = true
	estimates := report.New(study, results).EstimatesFile()
	return errors.Join(to.keep(found), to.Folder.SaveSettings(withoutPaths(study.Settings)),
		store.WriteFile(filepath.Join(to.Folder.Dir, estimates.Name), estimates.Content))
}

// withoutPaths keeps only the last name of each path.
func withoutPaths(s data.Settings) data.Settings {
	s.Inputs = slices.Clone(s.Inputs)
	paths := []*string{&s.Gold, &s.Library}
	for i := range s.Inputs {
		paths = append(paths, &s.Inputs[i])
	}
	for _, path := range paths {
		if *path != "" {
			*path = filepath.Base(*path)
		}
	}
	return s
}

// Look runs work on a study or a bundle without locking or changing it.
func Look(path string, c *console.Console, work func(*Run) error) error {
	if IsBundle(path) {
		scratch, err := os.MkdirTemp("", "trajstat-bundle-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if err := unpack(path, scratch); err != nil {
			return err
		}
		path = scratch
	}
	folder, err := store.Open(path)
	if err != nil {
		return err
	}
	settings, err := folder.Settings()
	if err != nil {
		return err
	}
	return work(&Run{Folder: folder, Settings: settings, Console: c})
}

// IsBundle reports whether path, given for a study, is a file and not a folder.
func IsBundle(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// FolderOf returns path if it is a study's folder. A bundle it unpacks, to out
// or else to a folder of its name beside it.
func FolderOf(path, out string) (string, error) {
	switch {
	case !IsBundle(path) && out != "":
		return "", data.BadSetting("-o is for a bundle; a study's report is written in its own folder")
	case !IsBundle(path):
		return path, nil
	case out == "":
		out = strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".tar")
		if exists(out) && !exists(filepath.Join(out, bundle.SumsFile)) {
			out += "-unpacked"
		}
	}
	return out, unpack(path, out)
}

// unpack verifies a bundle and writes its files to dir, which must be new,
// empty or hold this very bundle already.
func unpack(file, dir string) error {
	files, err := bundle.Read(file)
	if errors.Is(err, bundle.ErrNotBundle) {
		return fmt.Errorf("%w; to make a study of it, run trajstat analyze %s", err, file)
	} else if err != nil {
		return err
	}
	if sums, _ := os.ReadFile(filepath.Join(dir, bundle.SumsFile)); slices.Equal(sums, files[bundle.SumsFile]) {
		return nil // labels may have been added since
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return data.BadSetting("%s holds something other than this bundle and was left alone; give -o a new or empty folder", dir)
	}
	for name, content := range files {
		if name != bundle.SumsFile {
			if err := store.WriteFile(filepath.Join(dir, name), content); err != nil {
				return err
			}
		}
	}
	// The checksums go last, since they mark the folder as complete.
	return store.WriteFile(filepath.Join(dir, bundle.SumsFile), files[bundle.SumsFile])
}
