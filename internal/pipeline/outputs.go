package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/report"
)

// ledgerFile is where a study's work folder keeps its [ledger].
const ledgerFile = "report.json"

// A ledger records what the last report wrote, so that the next can tell its
// own files from the user's, and whether there is anything to do.
type ledger struct {
	// Basis fingerprints all that the report followed from. It is empty while
	// files are being written.
	Basis string `json:"basis"`
	// Files maps slash-separated paths in the study to the hashes of their content.
	Files   map[string]uint64 `json:"files"`
	Summary report.Summary    `json:"summary"`
}

// readLedger returns an empty ledger if there is none that can be read.
func (r *Run) readLedger() ledger {
	var l ledger
	if text, err := os.ReadFile(r.Folder.WorkPath(ledgerFile)); err != nil || json.Unmarshal(text, &l) != nil {
		return ledger{}
	}
	return l
}

func (r *Run) writeLedger(l ledger) error {
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return store.WriteFile(r.Folder.WorkPath(ledgerFile), text)
}

// intact reports whether a file of the last report is as it was written.
func (r *Run) intact(name string, hash uint64) bool {
	found, err := hashFile(filepath.Join(r.Folder.Dir, name))
	return err == nil && found == hash
}

// current reports whether l describes the report that basis would give.
func (r *Run) current(l ledger, basis string) bool {
	if l.Basis != basis {
		return false
	}
	for name, hash := range l.Files {
		if !r.intact(name, hash) {
			return false
		}
	}
	return true
}

// publish replaces the last report's files by these. A file that the user
// added stays, and so does one that they edited and this report does not write.
func (r *Run) publish(files []report.File, basis string, summary report.Summary) error {
	next := ledger{Files: map[string]uint64{}, Summary: summary}
	for _, f := range files {
		next.Files[f.Name] = xxh3.Hash(f.Content)
	}
	for name, hash := range r.readLedger().Files {
		if _, kept := next.Files[name]; !kept && report.Writes(name) && r.intact(name, hash) {
			if err := os.Remove(filepath.Join(r.Folder.Dir, name)); err != nil {
				return err
			}
		}
	}
	if err := r.writeLedger(next); err != nil {
		return err
	}
	for _, f := range files {
		if err := store.WriteFile(filepath.Join(r.Folder.Dir, f.Name), f.Content); err != nil {
			return err
		}
	}
	next.Basis = basis
	return r.writeLedger(next)
}

// basis fingerprints the program, the settings, the committed data and the
// files outside the study that settings name.
func (r *Run) basis(options ReportOptions) (string, error) {
	stored, err := r.Folder.Settings()
	if err != nil {
		return "", err
	}
	sum := xxh3.New()
	_, _ = fmt.Fprintln(sum, stored, r.Settings, options.TwoColumn)
	program, _ := os.Executable()
	for _, path := range []string{program, r.Settings.Gold, r.Settings.Library, r.Settings.Taxonomy} {
		stamp(sum, path)
	}
	// Tables count by content, since a stage may commit the same rows again.
	// The index of parts stands for the transcripts, as a part is named by its content.
	for _, pattern := range []string{"data/*.*", "data/*/all.parquet", keptFile} {
		names, _ := fs.Glob(os.DirFS(r.Folder.Dir), pattern)
		for _, name := range names {
			hash, err := hashFile(filepath.Join(r.Folder.Dir, name))
			if err != nil {
				return "", err
			}
			_, _ = fmt.Fprintln(sum, name, hash)
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64()), nil
}

// stamp writes the size and time of every file at or under root, which need not exist.
func stamp(w io.Writer, root string) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil || root == "." {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err != nil {
			return nil
		}
		if !info.IsDir() {
			_, _ = fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano())
		} else if entry.Type() == fs.ModeSymlink {
			// Libraries often link to their skills. One level is followed, so no loop is.
			if info, err := os.Stat(filepath.Join(path, "SKILL.md")); err == nil {
				_, _ = fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
}

func hashFile(path string) (uint64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	sum := xxh3.New()
	_, err = io.Copy(sum, f)
	return sum.Sum64(), errors.Join(err, f.Close())
}
