package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// stagingDir holds the parts that no commit has taken yet.
const stagingDir = "parts"

// groupTextBytes is how much text goes into one row group. Within a row group
// a repeated text is stored once.
const groupTextBytes = 2 << 20

// An Extent counts the rows that one trial has in each table of its part.
type Extent struct{ Threads, Steps, Calls, SkillEvents, Documents int }

// A PartWriter writes the transcripts of some trials as one file per table.
// Its files join the study through [Change.SetTranscripts].
type PartWriter struct {
	// Extents has an entry for each trial written.
	Extents []Extent

	folder *Folder
	dir    string
	open   Extent
	*partFiles
}

type partFiles struct {
	threads     partFile[data.Thread]
	steps       partFile[data.Step]
	calls       partFile[data.Call]
	skillEvents partFile[data.SkillEvent]
	documents   partFile[data.Document]
}

// idleFiles are kept because growing their dictionaries costs as much as filling them.
var idleFiles = sync.Pool{New: func() any { return new(partFiles) }}

type partFile[T any] struct {
	file *os.File
	hash *xxh3.Hasher
	rows *parquet.GenericWriter[T]
	text int // bytes in the open row group
}

func (p *partFile[T]) create(dir, table string) (err error) {
	if p.file, err = os.Create(filepath.Join(dir, table)); err != nil {
		return err
	}
	if p.rows == nil {
		p.hash, p.rows = xxh3.New(), newWriter[T](nil)
	}
	p.text = 0
	p.hash.Reset()
	p.rows.Reset(io.MultiWriter(p.file, p.hash))
	return nil
}

func (p *partFile[T]) write(rows []T, count *int, textBytes func(*T) int) error {
	if len(rows) == 0 {
		return nil
	}
	if _, err := p.rows.Write(rows); err != nil {
		return err
	}
	*count += len(rows)
	for i := range rows {
		p.text += textBytes(&rows[i]) + 64
	}
	if p.text < groupTextBytes {
		return nil
	}
	p.text = 0
	return p.rows.Flush()
}

func (p *partFile[T]) close(sum io.Writer) error {
	if p.file == nil {
		return nil
	}
	err := errors.Join(p.rows.Close(), p.file.Close())
	_, _ = sum.Write(p.hash.Sum(nil))
	return err
}

// NewPart starts a part. It makes no file until it is written to.
func (f *Folder) NewPart() *PartWriter { return &PartWriter{folder: f} }

func (w *PartWriter) create() (err error) {
	w.partFiles = idleFiles.Get().(*partFiles)
	if w.dir, err = w.folder.stage(); err != nil {
		return err
	}
	return errors.Join(
		w.threads.create(w.dir, threadsTable),
		w.steps.create(w.dir, stepsTable),
		w.calls.create(w.dir, callsTable),
		w.skillEvents.create(w.dir, skillEventsTable),
		w.documents.create(w.dir, documentsTable),
	)
}

// Write appends rows. A trial may come in several writes, the last of which
// has its Trial set.
func (w *PartWriter) Write(t *data.Transcript) error {
	if w.dir == "" {
		if err := w.create(); err != nil {
			return err
		}
	}
	err := errors.Join(
		w.threads.write(t.Threads, &w.open.Threads, func(*data.Thread) int { return 0 }),
		w.steps.write(t.Steps, &w.open.Steps, func(s *data.Step) int { return len(s.Text) }),
		w.calls.write(t.Calls, &w.open.Calls, func(*data.Call) int { return 0 }),
		w.skillEvents.write(t.SkillEvents, &w.open.SkillEvents, func(e *data.SkillEvent) int { return len(e.Body) }),
		w.documents.write(t.Documents, &w.open.Documents, func(d *data.Document) int { return len(d.Text) }),
	)
	if t.Trial.ID != "" {
		w.Extents, w.open = append(w.Extents, w.open), Extent{}
	}
	return err
}

// Close finishes the part and returns its name, which follows from its
// content, or "" if nothing was written.
func (w *PartWriter) Close() (string, error) {
	if w.dir == "" {
		return "", nil
	}
	sum := xxh3.New()
	err := errors.Join(w.threads.close(sum), w.steps.close(sum), w.calls.close(sum), w.skillEvents.close(sum), w.documents.close(sum))
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(w.dir))
	}
	idleFiles.Put(w.partFiles)
	return w.folder.name(w.dir, sum)
}

// stage makes a folder for a part that has no name yet.
func (f *Folder) stage() (string, error) {
	if err := os.MkdirAll(f.WorkPath(stagingDir), 0o755); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(f.WorkPath(stagingDir), "tmp-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

// name turns a staged folder into a part.
func (f *Folder) name(dir string, sum *xxh3.Hasher) (string, error) {
	part := fmt.Sprintf("%016x", sum.Sum64())
	err := os.Rename(dir, f.WorkPath(stagingDir, part))
	if err != nil && f.HasPart(part) {
		err = os.RemoveAll(dir)
	}
	return part, err
}

// partPath is a part's file for one table, staged or committed.
func (f *Folder) partPath(table, part string) string {
	path := filepath.Join(f.data, table, filepath.Base(part)+".parquet")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	return f.WorkPath(stagingDir, filepath.Base(part), table)
}

// HasPart reports whether all files of a part are there, staged or committed.
func (f *Folder) HasPart(part string) bool {
	for _, table := range partTables {
		if _, err := os.Stat(f.partPath(table, part)); err != nil {
			return false
		}
	}
	return true
}

// ClearStaged removes the staged parts, once a commit has taken those it needs.
func (f *Folder) ClearStaged() error { return os.RemoveAll(f.WorkPath(stagingDir)) }
