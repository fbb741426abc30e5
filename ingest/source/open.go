package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// ErrOutside is returned for a path or link that leads out of the inputs.
var ErrOutside = errors.New("lies outside the inputs, so it was not read")

// A Stamp is the state of a file or folder when it was read.
type Stamp struct {
	Path string
	// Size is -1 for a path that was missing or could not be reached.
	Size     int64
	Modified int64
	Mode     fs.FileMode
}

// StampOf returns the present state of a path.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	return stamp(path, info, err)
}

func stamp(path string, info fs.FileInfo, err error) Stamp {
	if err != nil {
		return Stamp{Path: path, Size: -1}
	}
	return Stamp{path, info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// Stat describes a regular file or folder inside the inputs, and has a rerun watch it.
func (in *Input) Stat(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
	if isLink {
		info, err = os.Stat(path)
	}
	if !in.watched[path] {
		if in.watched == nil {
			in.watched, in.realDirs = map[string]bool{}, map[string]string{}
		}
		in.watched[path] = true
		in.Found.Watched = append(in.Found.Watched, stamp(path, info, err))
	}
	switch {
	case err != nil:
		return nil, err
	case !in.allows(path, isLink):
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrOutside}
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	return info, nil
}

// allows reports whether a path, its links followed, was claimed or lies in
// the claimed folder or under one of the study's inputs.
func (in *Input) allows(path string, isLink bool) bool {
	if path == in.Path || slices.ContainsFunc(in.Files, func(f File) bool { return f.Path == path }) {
		return true
	}
	target := filepath.Join(in.real(filepath.Dir(path)), filepath.Base(path))
	if isLink {
		target = in.real(path)
	}
	holds := func(dir string) bool {
		rel, err := filepath.Rel(in.real(dir), target)
		return err == nil && filepath.IsLocal(rel)
	}
	return holds(in.Path) || holds(in.Root) || slices.ContainsFunc(in.Settings.Inputs, holds)
}

// real follows the links in a path, or returns "" if that fails.
func (in *Input) real(path string) string {
	resolved, ok := in.realDirs[path]
	if ok {
		return resolved
	}
	// Most paths are no link, and lie in a folder that is already known.
	if info, err := os.Lstat(path); err == nil && info.IsDir() && in.realDirs[filepath.Dir(path)] != "" {
		resolved = filepath.Join(in.realDirs[filepath.Dir(path)], filepath.Base(path))
	} else {
		resolved, _ = filepath.EvalSymlinks(path)
	}
	in.realDirs[path] = resolved
	return resolved
}

// ReadDir lists a folder by name.
func (in *Input) ReadDir(path string) ([]fs.DirEntry, error) {
	if _, err := in.Stat(path); err != nil {
		return nil, err
	}
	return os.ReadDir(path)
}

// Open opens a file as [textio.Open] does.
func (in *Input) Open(path string) (io.ReadCloser, error) {
	if _, err := in.Stat(path); err != nil {
		return nil, err
	}
	return textio.Open(path)
}

var fileBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ReadFile passes a whole file, as [textio.ReadFile] reads it, to use. The
// bytes are valid only during the call.
func (in *Input) ReadFile(path string, use func(text []byte) error) error {
	info, err := in.Stat(path)
	if err != nil {
		return err
	}
	buf := fileBuffers.Get().(*bytes.Buffer)
	defer fileBuffers.Put(buf)
	text, err := textio.ReadFileInto(buf, path, info.Size())
	if err == nil {
		err = use(text)
	}
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return err
}

// ReadJSON parses a file that holds one JSON value.
func (in *Input) ReadJSON(path string, v any) error {
	return in.ReadFile(path, func(text []byte) error { return jsonio.Unmarshal(text, v) })
}

// Lines calls visit for each line of a file that is not blank. An error from
// visit becomes a problem with that line, and reading goes on.
func (in *Input) Lines(path string, visit func(number int, line []byte) error) error {
	r, err := in.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return textio.Lines(r, func(number int, line []byte) error {
		if err := visit(number, line); err != nil {
			in.Problem(path, number, err)
		}
		return nil
	})
}

func (in *Input) head(path string) (*Head, error) {
	if _, err := in.Stat(path); err != nil {
		return nil, err
	}
	return ReadHead(path)
}
