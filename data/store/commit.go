package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
)

const (
	nextDir     = "next"
	previousDir = "previous"
	// wholeFile is the one file of a small table, and the empty file of a
	// transcript table with no parts, which keeps its glob from matching nothing.
	wholeFile = "all.parquet"
	// indexFile says which part holds each transcript. It is no table, because
	// parts depend on the order in which a study grew.
	indexFile = "parts.index"
)

// A Change is a new version of some of a study's tables. Those that it does
// not set carry over.
type Change struct {
	// Manifest starts as a copy of the study's.
	Manifest Manifest

	folder  *Folder
	writers errgroup.Group
	written []string
}

// Change starts a change to a study opened with [Create].
func (f *Folder) Change() (*Change, error) {
	if err := os.RemoveAll(f.WorkPath(nextDir)); err != nil {
		return nil, err
	}
	c := &Change{Manifest: f.Manifest, folder: f}
	c.Manifest.FormatVersion = Version
	c.Manifest.Stages = map[string]string{}
	maps.Copy(c.Manifest.Stages, f.Manifest.Stages)
	if !f.Committed() {
		c.Manifest.Intake.Arms = []string{}
	}
	return c, nil
}

// put writes a file in the background; Commit reports how that went.
func put[T any](c *Change, name string, rows []T) {
	path := c.folder.WorkPath(nextDir, name, wholeFile)
	if name == indexFile {
		path = filepath.Dir(path)
	}
	c.written = append(c.written, name)
	c.writers.Go(func() error { return writeRows(path, rows) })
}

// SetTrials replaces the trials, which must be sorted by ID, and their factors.
func (c *Change) SetTrials(trials []data.Trial) {
	put(c, trialsTable, trials)
	put(c, factorsTable, factorRows(trials))
}

// SetGroups replaces the groups.
func (c *Change) SetGroups(groups []data.Group) { put(c, groupsTable, memberRows(groups)) }

// SetLabels replaces the labels and contrasts of all judges.
func (c *Change) SetLabels(labels []data.Label, contrasts []data.Contrast) {
	put(c, labelsTable, labels)
	put(c, contrastsTable, contrasts)
}

// SetSelections replaces the selections.
func (c *Change) SetSelections(selections []data.Selection) { put(c, selectionsTable, selections) }

// SetProblems replaces the problems.
func (c *Change) SetProblems(problems []data.Problem) { put(c, problemsTable, problems) }

// A Placement says which part holds a trial's transcript.
type Placement struct {
	TrialID string `parquet:"trial_id"`
	Part    string `parquet:"part,dict"`
}

// SetTranscripts replaces the transcript tables by the parts that index names.
func (c *Change) SetTranscripts(index []Placement) {
	put(c, indexFile, index)
	if len(index) == 0 {
		put[data.Thread](c, threadsTable, nil)
		put[data.Step](c, stepsTable, nil)
		put[data.Call](c, callsTable, nil)
		put[data.SkillEvent](c, skillEventsTable, nil)
		put[data.Document](c, documentsTable, nil)
		return
	}
	c.written = append(c.written, partTables...)
	parts := map[string]bool{}
	for _, p := range index {
		parts[p.Part] = true
	}
	c.writers.Go(func() error {
		for part := range parts {
			for _, table := range partTables {
				if err := link(c.folder.partPath(table, part), c.folder.WorkPath(nextDir, table, part+".parquet")); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// AddTaxonomy stores a taxonomy with the labels that refer to it.
func (c *Change) AddTaxonomy(t *data.Taxonomy) {
	others := slices.DeleteFunc(slices.Clone(c.Manifest.Taxonomies), func(old data.Taxonomy) bool { return old.ID() == t.ID() })
	c.Manifest.Taxonomies = append(others, *t)
}

// Commit makes the change the study.
func (c *Change) Commit() error {
	f := c.folder
	if !f.Committed() {
		c.startEmpty()
	}
	next := f.WorkPath(nextDir)
	err := errors.Join(c.carryOver(), c.writers.Wait())
	if err == nil {
		var manifest []byte
		if manifest, err = json.MarshalIndent(c.Manifest, "", "  "); err == nil {
			err = WriteFile(filepath.Join(next, manifestFile), append(manifest, '\n'))
		}
	}
	if err == nil {
		err = f.swapIn(next)
	}
	_ = os.RemoveAll(next) // the next change clears it too
	if err != nil {
		return fmt.Errorf("store the study in %s: %w", f.Dir, err)
	}
	f.Manifest, f.data = c.Manifest, filepath.Join(f.Dir, dataDir)
	return nil
}

// startEmpty gives a first commit the tables that it does not set.
func (c *Change) startEmpty() {
	for name, set := range map[string]func(){
		trialsTable:     func() { c.SetTrials(nil) },
		groupsTable:     func() { c.SetGroups(nil) },
		labelsTable:     func() { c.SetLabels(nil, nil) },
		selectionsTable: func() { c.SetSelections(nil) },
		problemsTable:   func() { c.SetProblems(nil) },
		indexFile:       func() { c.SetTranscripts(nil) },
	} {
		if !slices.Contains(c.written, name) {
			set()
		}
	}
}

func (c *Change) carryOver() error {
	for _, name := range append([]string{indexFile}, Tables...) {
		if slices.Contains(c.written, name) {
			continue
		}
		err := filepath.WalkDir(filepath.Join(c.folder.data, name), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return link(path, c.folder.WorkPath(nextDir, path[len(c.folder.data):]))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// swapIn makes next the data folder. Where the system cannot exchange two
// folders at once, readers find the old tables under previousDir meanwhile.
func (f *Folder) swapIn(next string) error {
	current, previous := filepath.Join(f.Dir, dataDir), f.WorkPath(previousDir)
	if exchange(next, current) == nil {
		return nil
	}
	if err := os.Rename(current, previous); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.Rename(next, current), f.recoverCommit())
}

// recoverCommit undoes a commit that was cut short, or clears up after one that was not.
func (f *Folder) recoverCommit() error {
	current, previous := filepath.Join(f.Dir, dataDir), f.WorkPath(previousDir)
	if _, err := os.Stat(current); !errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(previous)
	}
	if err := os.Rename(previous, current); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// link gives a file a second name, or copies it on a file system without links.
func link(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if os.Link(from, to) == nil {
		return nil
	}
	src, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = src.Close() }()
	dst, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return errors.Join(err, dst.Close())
}
