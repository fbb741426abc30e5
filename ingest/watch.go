package ingest

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/ingest/source"
)

// A watch tells whether the files behind a reading have changed. Every reading
// holds one throughout an ingest, so it is kept small.
type watch struct {
	// Paths each end in a zero byte. One that goes on from the reading's own has [ownPath] in its place.
	Paths string
	Sum   uint64
}

const ownPath = "\x01"

func newWatch(own string, stamps []source.Stamp) watch {
	var w watch
	var paths []byte
	for _, s := range stamps {
		rest, within := strings.CutPrefix(s.Path, own)
		if within {
			paths = append(paths, ownPath...)
		}
		paths, w.Sum = append(append(paths, rest...), 0), addStamp(w.Sum, s)
	}
	w.Paths = string(paths)
	return w
}

func addStamp(sum uint64, s source.Stamp) uint64 {
	var b [24]byte
	binary.LittleEndian.PutUint64(b[:], uint64(s.Size))
	binary.LittleEndian.PutUint64(b[8:], uint64(s.Modified))
	binary.LittleEndian.PutUint64(b[16:], uint64(s.Mode))
	return xxh3.HashSeed(b[:], sum)
}

// watched yields the files and folders that the reading depends on.
func (r *reading) watched() iter.Seq[string] {
	return func(yield func(string) bool) {
		for path := range strings.FieldsFuncSeq(r.Watch.Paths, func(c rune) bool { return c == 0 }) {
			if rest, within := strings.CutPrefix(path, ownPath); within {
				path = r.Path + rest
			}
			if !yield(path) {
				return
			}
		}
	}
}

func (r *reading) changed() bool {
	var sum uint64
	for path := range r.watched() {
		sum = addStamp(sum, source.StampOf(path))
	}
	return sum != r.Watch.Sum
}
