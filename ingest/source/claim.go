package source

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/trajstat/trajstat/internal/textio"
)

// headSize is how much of a file [Head.Bytes] shows.
const headSize = 16 << 10

// A Head is a file offered to [Format.ClaimFile].
type Head struct {
	Path string
	Size int64
	// Bytes is the start of the file, decompressed and without a byte-order mark.
	Bytes []byte
}

// ReadHead reads the start of a file.
func ReadHead(path string) (*Head, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	h := &Head{Path: path, Size: info.Size()}
	h.Bytes, err = h.More(headSize)
	return h, err
}

// More returns the first n bytes, for a format that Bytes cannot settle.
func (h *Head) More(n int64) ([]byte, error) {
	r, err := textio.Open(h.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return textio.ReadAll(io.LimitReader(r, n), min(n, h.Size))
}

// Head returns the start of a file in the folder, or nil if it cannot be read.
func (d *Dir) Head(name string) []byte {
	if !d.Has(name) {
		return nil
	}
	h, err := ReadHead(filepath.Join(d.Path, name))
	if err != nil {
		return nil
	}
	return h.Bytes
}

// Sessions sorts files of one format into the sets that are read together.
// Sets keep the order of their first files. Within a set, the files of the
// top session come first and parents before their children.
func Sessions(files []File) [][]File {
	parents := make(map[string]string, len(files))
	for _, f := range files {
		if f.Session != "" {
			parents[f.Session] = cmp.Or(parents[f.Session], f.Parent)
		}
	}
	var sets [][]File
	setOf, depth := map[string]int{}, map[string]int{}
	for _, f := range files {
		if f.Session == "" {
			sets = append(sets, []File{f})
			continue
		}
		line := ancestry(f.Session, parents)
		top := line[len(line)-1]
		depth[f.Session] = len(line)
		if _, ok := setOf[top]; !ok {
			setOf[top] = len(sets)
			sets = append(sets, nil)
		}
		sets[setOf[top]] = append(sets[setOf[top]], f)
	}
	for _, set := range sets {
		slices.SortStableFunc(set, func(a, b File) int {
			return cmp.Or(depth[a.Session]-depth[b.Session], cmp.Compare(a.Started, b.Started))
		})
	}
	return sets
}

// ancestry lists a session and those of its ancestors that are present.
func ancestry(session string, parents map[string]string) []string {
	line := []string{session}
	for {
		session = parents[session]
		if _, present := parents[session]; !present || slices.Contains(line, session) {
			return line
		}
		line = append(line, session)
	}
}
