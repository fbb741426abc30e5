package store

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
)

// Each implements [data.Transcripts]. It holds one part per core in memory.
func (f *Folder) Each(ctx context.Context, trials []data.Trial, visit func(i int, t *data.Transcript) error) error {
	byPart, err := f.locate(trials)
	if err != nil {
		return err
	}
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, part := range slices.Sorted(maps.Keys(byPart)) {
		readers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			wanted, err := f.readPart(part, trials, byPart[part])
			if err != nil {
				return err
			}
			for _, i := range byPart[part] {
				var t data.Transcript
				if found := wanted[trials[i].ID]; found != nil {
					t = *found
				}
				t.Trial = trials[i]
				if err := visit(i, &t); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return readers.Wait()
}

// Transcript reads everything about one trial.
func (f *Folder) Transcript(ctx context.Context, trial data.Trial) (t *data.Transcript, err error) {
	err = f.Each(ctx, []data.Trial{trial}, func(_ int, found *data.Transcript) error {
		t = found
		return nil
	})
	return t, err
}

// locate lists the places in trials by the part that holds them, or by "".
func (f *Folder) locate(trials []data.Trial) (map[string][]int, error) {
	var index []Placement
	var err error
	switch path := filepath.Join(f.data, indexFile); {
	case len(trials) == 1:
		index, err = readByID(path, trials[0].ID, func(p *Placement) string { return p.TrialID })
	case len(trials) > 1:
		index, err = readRows[Placement](path)
	}
	partOf := make(map[string]string, len(index))
	for _, p := range index {
		partOf[p.TrialID] = p.Part
	}
	byPart := map[string][]int{}
	for i := range trials {
		part := partOf[trials[i].ID]
		byPart[part] = append(byPart[part], i)
	}
	return byPart, err
}

type transcriptSet map[string]*data.Transcript

func (f *Folder) readPart(part string, trials []data.Trial, places []int) (transcriptSet, error) {
	if part == "" {
		return nil, nil
	}
	set := make(transcriptSet, len(places))
	for _, i := range places {
		set[trials[i].ID] = &data.Transcript{}
	}
	return set, errors.Join(
		gather(f.partPath(threadsTable, part), set, func(r *data.Thread) string { return r.TrialID }, func(t *data.Transcript) *[]data.Thread { return &t.Threads }),
		gather(f.partPath(stepsTable, part), set, func(r *data.Step) string { return r.TrialID }, func(t *data.Transcript) *[]data.Step { return &t.Steps }),
		gather(f.partPath(callsTable, part), set, func(r *data.Call) string { return r.TrialID }, func(t *data.Transcript) *[]data.Call { return &t.Calls }),
		gather(f.partPath(skillEventsTable, part), set, func(r *data.SkillEvent) string { return r.TrialID }, func(t *data.Transcript) *[]data.SkillEvent { return &t.SkillEvents }),
		gather(f.partPath(documentsTable, part), set, func(r *data.Document) string { return r.TrialID }, func(t *data.Transcript) *[]data.Document { return &t.Documents }),
	)
}

// gather hands the rows of one file to the transcripts that they belong to.
func gather[T any](path string, set transcriptSet, id func(*T) string, field func(*data.Transcript) *[]T) error {
	return withFile(path, func(file *parquet.File) error {
		for _, group := range file.RowGroups() {
			rows, err := appendGroup[T](nil, group)
			if err != nil {
				return err
			}
			for len(rows) > 0 {
				run := 1
				for run < len(rows) && id(&rows[run]) == id(&rows[0]) {
					run++
				}
				if t := set[id(&rows[0])]; t != nil {
					if into := field(t); *into == nil {
						*into = rows[:run:run]
					} else {
						*into = append(*into, rows[:run]...)
					}
				}
				rows = rows[run:]
			}
		}
		return nil
	})
}
