package agentlog_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/agentlog"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/corpus"
)

type discard struct{}

func (discard) Write(*data.Transcript) error { return nil }

// BenchmarkRead recognises and reads the corpus's logs on one core, and stores nothing.
func BenchmarkRead(b *testing.B) {
	root := corpus.Path(b, "logs")
	var paths []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var size int64
		finder := source.Input{Path: root, Root: root, Formats: agentlog.Formats}
		for _, log := range finder.FindLogs(paths...) {
			in := source.Input{Path: log.Files[0].Path, Files: log.Files, Root: root, Format: log.Format, Sink: discard{}}
			if err := in.Run(); err != nil {
				b.Fatal(err)
			}
			for _, file := range log.Files {
				size += file.Size
			}
		}
		b.SetBytes(size)
	}
}
