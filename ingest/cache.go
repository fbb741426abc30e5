package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A cache keeps each batch's small records, so that a rerun, or a run after a
// kill, reads only what changed. Losing it costs only time.
type cache struct {
	folder *store.Folder
	// recipe fingerprints the program and the settings that readers see.
	recipe string
}

func fingerprint(parts ...any) string {
	text, _ := jsonio.Marshal(parts) // plain data cannot fail to encode
	return fmt.Sprintf("%016x", xxh3.Hash(text))
}

func (c cache) dir() string { return c.folder.WorkPath("read") }

// maxCachedRecords bounds the rows of a table that are cached. A longer table
// is read faster than its copy would be.
const maxCachedRecords = 20_000

func (c cache) save(b *batch) error {
	saved := batch{Part: b.Part, Inputs: slices.Clone(b.Inputs)}
	for i, r := range b.Inputs {
		if len(r.Stored) == 0 && len(r.Records) > maxCachedRecords {
			saved.Inputs[i] = &reading{Key: r.Key, Path: r.Path, Watch: r.Watch, Hollow: true}
		}
	}
	packed, err := store.Pack(&saved)
	if err != nil {
		return err
	}
	b.file = fmt.Sprintf("%s-%016x", c.recipe, xxh3.Hash(packed))
	return store.WriteFile(filepath.Join(c.dir(), b.file), packed)
}

// load returns the cached batches. A reading is stale unless it is of one of
// the claims and its files are as they were.
func (c cache) load(claims []claim) []*batch {
	wanted := keysOf(claims)
	names, _ := fs.Glob(os.DirFS(c.dir()), c.recipe+"-*")
	batches := make([]*batch, len(names))
	var loaders errgroup.Group
	loaders.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		loaders.Go(func() error {
			batches[i] = c.loadBatch(name, wanted)
			return nil
		})
	}
	_ = loaders.Wait()
	return slices.DeleteFunc(batches, func(b *batch) bool { return b == nil })
}

func (c cache) loadBatch(name string, wanted map[string]bool) *batch {
	b := &batch{file: name}
	if store.Unpack(filepath.Join(c.dir(), name), b) != nil || (b.Part != "" && !c.folder.HasPart(b.Part)) {
		return nil
	}
	for _, r := range b.Inputs {
		r.stale = !wanted[r.Key] || r.changed()
		r.Records, r.Stored = slices.Clone(r.Records), slices.Clone(r.Stored) // the decoder leaves room for several
	}
	return b
}

// keepOnly removes all but the given batches.
func (c cache) keepOnly(batches []*batch) error {
	keep := map[string]bool{}
	for _, b := range batches {
		keep[b.file] = true
	}
	entries, err := os.ReadDir(c.dir())
	for _, entry := range entries {
		if !keep[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(c.dir(), entry.Name())))
		}
	}
	return errors.Join(err, c.folder.ClearStaged())
}

// match gives each claim to the first batch that holds a fresh reading of it.
// It returns the batches that still serve and the claims left to read.
func match(batches []*batch, claims []claim) ([]*batch, []claim) {
	open := keysOf(claims)
	batches = slices.DeleteFunc(batches, func(b *batch) bool {
		serves := false
		for _, r := range b.Inputs {
			if r.stale = r.stale || !open[r.Key]; !r.stale {
				delete(open, r.Key)
				serves = true
			}
		}
		return !serves
	})
	return batches, slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !open[c.key()] })
}

// markHollow marks for reading again the inputs whose records were not
// cached, and reports whether there are any.
func markHollow(batches []*batch) (found bool) {
	for _, b := range batches {
		for _, r := range b.Inputs {
			if r.Hollow && !r.stale {
				r.stale, found = true, true
			}
		}
	}
	return found
}

func keysOf(claims []claim) map[string]bool {
	keys := make(map[string]bool, len(claims))
	for i := range claims {
		keys[claims[i].key()] = true
	}
	return keys
}
