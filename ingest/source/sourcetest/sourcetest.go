// Package sourcetest runs readers in memory, for their tests.
package sourcetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// Result is everything that one input gave.
type Result struct {
	source.Found
	// Transcripts are those of the trials that went through a recorder.
	Transcripts []data.Transcript

	steps []data.Step
}

// Write implements [source.Sink].
func (r *Result) Write(rows *data.Transcript) error {
	r.steps = append(r.steps, rows.Steps...)
	if rows.Trial.ID != "" {
		whole := *rows
		whole.Steps, r.steps = r.steps, nil
		r.Transcripts = append(r.Transcripts, whole)
	}
	return nil
}

// Files writes files, by slash-separated name, into a new folder and returns it.
func Files(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Read reads a folder, or the files of one session, under root with the first
// format; the others serve it for agent logs. It reads files that the format
// would not claim as well, which suits fuzzing.
func Read(t testing.TB, formats []*source.Format, root string, names ...string) *Result {
	t.Helper()
	result := &Result{}
	in := source.Input{Root: root, Format: formats[0], Formats: formats, Settings: data.DefaultSettings(), Sink: result}
	in.Path = filepath.Join(root, names[0])
	for _, name := range names {
		if head, err := source.ReadHead(filepath.Join(root, name)); err == nil && in.Format.ClaimFile != nil {
			id, _ := in.Format.ClaimFile(head)
			in.Files = append(in.Files, source.File{Path: head.Path, Size: head.Size, Identity: id})
		}
	}
	if in.Format.Read == nil && len(in.Files) == 0 {
		return result
	}
	if err := in.Run(); err != nil {
		t.Fatal(err)
	}
	result.Found = in.Found
	return result
}
