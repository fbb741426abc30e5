package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest/source"
)

// Bounds on the input bytes of one batch. Small batches keep all cores busy
// on a small study; the upper bound keeps the look-up of one trial quick.
const (
	minBatchBytes = 2 << 20
	maxBatchBytes = 16 << 20
)

// A batch is some inputs that were read into one part of the store.
type batch struct {
	// Part is empty if no input had a transcript.
	Part   string
	Inputs []*reading

	file string // where the batch is cached
}

// A reading is what one claim gave.
type reading struct {
	Key  string
	Root string
	Path string
	// Folder says that a folder was claimed, and Files which files otherwise.
	Folder bool
	Files  []string
	source.Found
	// Watch stands in for Found.Watched.
	Watch watch
	// Stored has an entry for each record that has a transcript, in order.
	Stored []stored
	// Hollow says that the cache kept only what tells whether the input changed.
	Hollow bool

	stale bool // changed, gone, or held by another batch
}

// stored is a record's place in its part, and what was done to it there.
type stored struct {
	store.Edited
	Applied store.Edit
}

// split shares claims out into batches, whatever the number of cores.
func split(claims []claim) [][]claim {
	var total int64
	for i := range claims {
		total += claims[i].size()
	}
	limit := min(max(total/8, minBatchBytes), maxBatchBytes)
	var batches [][]claim
	start, size := 0, int64(0)
	for i := range claims {
		if size += claims[i].size(); size >= limit || i == len(claims)-1 {
			batches = append(batches, claims[start:i+1])
			start, size = i+1, 0
		}
	}
	return batches
}

// read reads claims on all cores and caches each batch as it is finished.
func (j *job) read(ctx context.Context, claims []claim) ([]*batch, error) {
	shares := split(claims)
	batches := make([]*batch, len(shares))
	j.progress.Start(len(claims))
	defer j.progress.Finish()
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, share := range shares {
		readers.Go(func() (err error) {
			if batches[i], err = j.readBatch(ctx, share); err != nil {
				return err
			}
			return j.cache.save(batches[i])
		})
	}
	return batches, readers.Wait()
}

func (j *job) readBatch(ctx context.Context, claims []claim) (*batch, error) {
	b, part := &batch{}, j.folder.NewPart()
	var err error
	for i := 0; i < len(claims) && err == nil; i++ {
		c := &claims[i]
		r := &reading{Key: c.key(), Root: c.root, Path: c.path, Folder: len(c.files) == 0}
		in := source.Input{Path: c.path, Files: c.files, Root: c.root, Format: c.format, Settings: j.settings, Formats: formats, Sink: part}
		_, _ = in.Stat(c.path) // watched even if the reader gives up before opening it
		for _, f := range c.files {
			r.Files = append(r.Files, f.Path)
			_, _ = in.Stat(f.Path)
		}
		before := len(part.Extents)
		err = errors.Join(ctx.Err(), in.Run())
		r.Found, r.Watch = in.Found, newWatch(r.Path, in.Found.Watched)
		r.Watched = nil
		for _, extent := range part.Extents[before:] {
			r.Stored = append(r.Stored, stored{Edited: store.Edited{Extent: extent}})
		}
		b.Inputs = append(b.Inputs, r)
		j.progress.Step()
	}
	name, closeErr := part.Close()
	if err = errors.Join(err, closeErr); err != nil {
		return nil, fmt.Errorf("store what was read: %w", err)
	}
	b.Part = name
	return b, nil
}
