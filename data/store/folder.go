// Package store keeps a study in a folder: settings in study.yaml and tables
// as Parquet under data/. A commit replaces data/ in one step, so a process
// that is killed leaves the previous study or the new one.
package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// Version is the format version that this package writes.
const Version = 1

const (
	settingsFile = "study.yaml"
	manifestFile = "manifest.json"
	dataDir      = "data"
	// workDir holds the lock, caches and unfinished work. It also marks a
	// folder as a study before its first commit.
	workDir = ".trajstat"
)

// ErrNoStudy is returned for a folder that holds no committed study.
var ErrNoStudy = errors.New("holds no study; make one with trajstat analyze PATH -o DIR")

// A Manifest describes the committed tables.
type Manifest struct {
	FormatVersion int         `json:"format_version"`
	Intake        data.Intake `json:"intake"`
	// Taxonomies are all those that labels refer to.
	Taxonomies []data.Taxonomy `json:"taxonomies"`
	// Stages fingerprints what each stage last worked from, so that it can
	// tell when there is nothing to do.
	Stages map[string]string `json:"stages"`
}

// A Folder is a study on disk.
type Folder struct {
	Dir string
	// Manifest is that of the last commit; its FormatVersion is zero before the first.
	Manifest Manifest

	data string // where the committed tables are
	lock *flock.Flock
}

// IsStudy reports whether a folder with these entries is a study.
func IsStudy(dir string, has func(name string) bool) bool {
	if has(workDir) {
		return true
	}
	_, err := os.Stat(filepath.Join(dir, dataDir, manifestFile))
	return has(settingsFile) && err == nil
}

// Open opens a committed study for reading.
func Open(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a study's folder; if it is a bundle, unpack it with trajstat report %[1]s", dir)
	}
	f := &Folder{Dir: dir}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	if !f.Committed() {
		return nil, cmp.Or(f.Complete(StageIngest), fmt.Errorf("%s %w", dir, ErrNoStudy))
	}
	return f, nil
}

// Create opens a study for writing, making the folder if need be. It refuses
// a folder that holds anything else. While another process writes the study,
// it calls waiting and waits.
func Create(ctx context.Context, dir string, waiting func()) (*Folder, error) {
	f, err := openLocked(ctx, dir, (*flock.Flock).TryLock, waiting)
	if err != nil {
		return nil, err
	}
	if err = f.recoverCommit(); err == nil {
		err = f.readManifest()
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Share is [Create] for a shard, which writes parts but never commits. Any
// number of shards can hold a study at once.
func Share(ctx context.Context, dir string, waiting func()) (*Folder, error) {
	return openLocked(ctx, dir, (*flock.Flock).TryRLock, waiting)
}

func openLocked(ctx context.Context, dir string, try func(*flock.Flock) (bool, error), waiting func()) (*Folder, error) {
	for waiting = sync.OnceFunc(waiting); ; waiting() {
		// Each try starts afresh, since the holder removes a folder in which it stored nothing.
		f, err := prepare(dir)
		if err != nil {
			return nil, err
		}
		f.lock = flock.New(f.WorkPath("lock"), flock.SetPermissions(0o666))
		if locked, err := try(f.lock); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("lock %s: %w", dir, err)
		} else if locked {
			if err := f.readManifest(); err != nil {
				return nil, errors.Join(err, f.Close())
			}
			return f, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// prepare makes dir a study's folder, unless it holds something else.
func prepare(dir string) (*Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	// Hidden files, such as a file manager leaves, do not make a folder someone's.
	used := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if used && !IsStudy(dir, has) {
		return nil, fmt.Errorf("%s holds something other than a study and was left alone; give -o a new or empty folder", dir)
	}
	f := &Folder{Dir: dir}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	return f, os.MkdirAll(f.WorkPath(), 0o755)
}

// Close releases the lock, if the folder holds it. A folder in which nothing
// was stored is removed again.
func (f *Folder) Close() error {
	if f.lock == nil {
		return nil
	}
	if entries, _ := os.ReadDir(f.WorkPath()); len(entries) == 1 && !f.Committed() && f.Writable() {
		for _, path := range []string{f.lock.Path(), f.WorkPath(), f.Dir} {
			_ = os.Remove(path) // fails on a folder that is not empty
		}
	}
	return f.lock.Close()
}

// Committed reports whether the study has tables.
func (f *Folder) Committed() bool { return f.Manifest.FormatVersion != 0 }

// Writable reports whether the folder was opened with [Create].
func (f *Folder) Writable() bool { return f.lock != nil && f.lock.Locked() }

// WorkPath is a path in the study's folder for caches and unfinished work.
func (f *Folder) WorkPath(names ...string) string {
	return filepath.Join(f.Dir, workDir, filepath.Join(names...))
}

func (f *Folder) readManifest() error {
	f.data = filepath.Join(f.Dir, dataDir)
	if _, err := os.Stat(f.data); errors.Is(err, fs.ErrNotExist) {
		f.data = f.WorkPath(previousDir) // a commit was cut short
	}
	path := filepath.Join(f.data, manifestFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	f.Manifest = Manifest{}
	err = json.Unmarshal(text, &f.Manifest)
	if v := f.Manifest.FormatVersion; v > Version {
		return fmt.Errorf("%s has study format version %d, and this trajstat reads up to %d; install a newer one", f.Dir, v, Version)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// Settings reads study.yaml, or returns the defaults if there is none.
func (f *Folder) Settings() (data.Settings, error) {
	s, err := ReadSettings(filepath.Join(f.Dir, settingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return data.DefaultSettings(), nil
	}
	return s, err
}

// ReadSettings reads a file in the form of study.yaml.
func ReadSettings(path string) (data.Settings, error) {
	s := data.DefaultSettings()
	text, err := textio.ReadFile(path)
	if err != nil {
		return s, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&s); err != nil && !errors.Is(err, io.EOF) {
		return s, fmt.Errorf("read %s: %w", path, textio.ExplainYAML(err))
	}
	return s, nil
}

// SaveSettings replaces study.yaml.
func (f *Folder) SaveSettings(s data.Settings) error {
	text, err := yaml.Marshal(s)
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(f.Dir, settingsFile), text)
}

// WriteFile replaces a file in one step, making its folder if need be.
func WriteFile(path string, content []byte) error { return writeFile(path, content, false) }

// WriteSynced is [WriteFile] for what cannot be made again: it is on the disk when this returns.
func WriteSynced(path string, content []byte) error { return writeFile(path, content, true) }

func writeFile(path string, content []byte, sync bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".tmp-*")
	if err != nil {
		return err
	}
	if _, err = tmp.Write(content); err == nil && sync {
		err = tmp.Sync()
	}
	if err = errors.Join(err, tmp.Chmod(0o644), tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
