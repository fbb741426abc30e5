package source

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/trajstat/trajstat/data"
)

// A Sink takes the bulky rows of trials as they are read. A long trial
// comes in several writes, of which only the last has a Trial.
type Sink interface {
	Write(rows *data.Transcript) error
}

// An Input is one claimed folder, file or session, while it is read.
// All files are opened through it: that keeps reading inside the study's
// inputs, and tells a rerun which files to watch.
type Input struct {
	// Path is the claimed folder, or the first claimed file.
	Path string
	// Files are the claimed files; a folder has none.
	Files []File
	// Root is the path that the user gave, under which Path lies.
	Root     string
	Format   *Format
	Settings data.Settings
	// Formats are the formats that [Input.FindLogs] may find.
	Formats []*Format
	Sink    Sink

	// Found collects the small records. Readers append groups, labels,
	// contrasts and selections; trials and problems arrive through methods.
	Found Found

	open     *Recorder
	realDirs map[string]string
	watched  map[string]bool
	sinkErr  error
}

// Found is what one input gave, apart from what went to the [Sink].
type Found struct {
	Records    []Record
	Groups     []data.Group
	Labels     []data.Label
	Contrasts  []data.Contrast
	Selections []data.Selection
	Problems   []data.Problem
	// Superseded counts rows that a later row with their ID replaced.
	Superseded int
	// Watched are the files and folders whose change would change the above.
	Watched []Stamp
}

// Run reads the input. Faults of the input become problems; the error is the Sink's.
func (in *Input) Run() error {
	var err error
	if in.Format.Read != nil {
		err = in.Format.Read(in)
	} else {
		err = in.Format.ReadLog(in, in.Files, in.Begin(in.Files[0].Session))
	}
	in.endOpen()
	if err != nil {
		in.Problem(in.Path, 0, err)
	}
	return in.sinkErr
}

// Name shortens a path to start at the input's own name, with slashes, so
// that a study does not depend on where its inputs lay.
func (in *Input) Name(path string) string { return Name(in.Root, path) }

// Name is [Input.Name] for a path under root.
func Name(root, path string) string {
	rel, err := filepath.Rel(filepath.Dir(root), path)
	if err != nil {
		rel = filepath.Base(path)
	}
	return Clean(filepath.ToSlash(rel))
}

// Problem records that a file, or one line of it, could not be used.
func (in *Input) Problem(path string, line int, cause error) {
	in.Found.Problems = append(in.Found.Problems, NewProblem(in.Root, path, line, cause))
}

// NewProblem describes a fault in a file under root.
func NewProblem(root, path string, line int, cause error) data.Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		path, cause = pathErr.Path, pathErr.Err
	}
	return data.Problem{Path: Name(root, path), Line: int32(line), Cause: Clean(cause.Error())}
}

// A Log is one session among a harness's files.
type Log struct {
	Format *Format
	Files  []File
}

// FindLogs recognises agent logs among paths and sorts them into sessions.
// Paths that are missing or hold something else are passed over.
func (in *Input) FindLogs(paths ...string) []Log {
	claimed := map[*Format][]File{}
	for _, path := range paths {
		head, err := in.head(path)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				in.Problem(path, 0, err)
			}
			continue
		}
		for _, format := range in.Formats {
			if format.ReadLog == nil || format.ClaimFile == nil {
				continue
			}
			if id, ok := format.ClaimFile(head); ok {
				claimed[format] = append(claimed[format], File{path, head.Size, id})
				break
			}
		}
	}
	var logs []Log
	for _, format := range in.Formats {
		for _, files := range Sessions(claimed[format]) {
			logs = append(logs, Log{format, files})
		}
	}
	return logs
}

// ReadLogs adds logs to a harness's trial, in order.
func (in *Input) ReadLogs(rec *Recorder, logs ...Log) {
	for _, log := range logs {
		if err := log.Format.ReadLog(in, log.Files, rec); err != nil {
			in.Problem(log.Files[0].Path, 0, err)
		}
	}
}
