package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// An Edit is what merging changes about one trial of a part.
type Edit struct {
	// Drop removes the trial.
	Drop bool
	// ID renames the trial, unless it is empty.
	ID string
	// Repeats are the places, in order, of calls that another trial has counted.
	Repeats []int32
}

// Equal reports whether two edits do the same.
func (e Edit) Equal(other Edit) bool {
	return e.Drop == other.Drop && e.ID == other.ID && slices.Equal(e.Repeats, other.Repeats)
}

// An Edited is a trial after its edit.
type Edited struct {
	Extent Extent
	// Usage is set if calls were removed.
	Usage *data.Usage
}

// EditPart stages a copy of a part with one edit for each of its trials.
func (f *Folder) EditPart(part string, extents []Extent, edits []Edit) (string, []Edited, error) {
	dir, err := f.stage()
	if err != nil {
		return "", nil, err
	}
	e := editor{f, part, dir, extents, edits}
	edited, err := e.usage()
	if err == nil {
		err = errors.Join(
			editTable(e, stepsTable, func(x Extent) int { return x.Steps }, func(s *data.Step) *string { return &s.TrialID }),
			editTable(e, skillEventsTable, func(x Extent) int { return x.SkillEvents }, func(s *data.SkillEvent) *string { return &s.TrialID }),
			editTable(e, documentsTable, func(x Extent) int { return x.Documents }, func(d *data.Document) *string { return &d.TrialID }),
		)
	}
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	sum := xxh3.New()
	_, _ = fmt.Fprint(sum, part, edits)
	name, err := f.name(dir, sum)
	return name, edited, err
}

type editor struct {
	folder  *Folder
	part    string
	dir     string
	extents []Extent
	edits   []Edit
}

// usage edits the threads and calls, which are small enough to hold whole.
func (e editor) usage() ([]Edited, error) {
	threads, err := readRows[data.Thread](e.folder.partPath(threadsTable, e.part))
	if err != nil {
		return nil, err
	}
	calls, err := readRows[data.Call](e.folder.partPath(callsTable, e.part))
	if err != nil {
		return nil, err
	}
	edited := make([]Edited, len(e.edits))
	var kept data.Transcript
	for i, edit := range e.edits {
		extent := e.extents[i]
		if extent.Threads > len(threads) || extent.Calls > len(calls) {
			return nil, fmt.Errorf("part %s is shorter than its index says", e.part)
		}
		t := data.Transcript{Threads: threads[:extent.Threads], Calls: calls[:extent.Calls]}
		threads, calls = threads[extent.Threads:], calls[extent.Calls:]
		if edit.Drop {
			continue
		}
		if len(edit.Repeats) > 0 {
			removeCalls(&t, edit.Repeats)
			edited[i].Usage = &t.Trial.Usage
		}
		for j := 0; edit.ID != "" && j < len(t.Threads); j++ {
			t.Threads[j].TrialID = edit.ID
		}
		for j := 0; edit.ID != "" && j < len(t.Calls); j++ {
			t.Calls[j].TrialID = edit.ID
		}
		extent.Calls = len(t.Calls)
		edited[i].Extent = extent
		kept.Threads, kept.Calls = append(kept.Threads, t.Threads...), append(kept.Calls, t.Calls...)
	}
	return edited, errors.Join(
		writeRows(filepath.Join(e.dir, threadsTable), kept.Threads),
		writeRows(filepath.Join(e.dir, callsTable), kept.Calls),
	)
}

// removeCalls drops calls by place and sums the threads that lost one afresh.
func removeCalls(t *data.Transcript, places []int32) {
	var kept []data.Call
	lost := map[string]bool{}
	for i, call := range t.Calls {
		if _, repeat := slices.BinarySearch(places, int32(i)); repeat {
			lost[call.ThreadID] = true
		} else {
			kept = append(kept, call)
		}
	}
	t.Calls = kept
	zero := new(int64(0))
	for i := range t.Threads {
		if thread := &t.Threads[i]; lost[thread.ID] {
			thread.Usage = data.Usage{}
			if !slices.ContainsFunc(kept, func(c data.Call) bool { return c.ThreadID == thread.ID }) {
				thread.Usage = data.Usage{ModelCalls: zero, InputTokens: zero, CachedTokens: zero, OutputTokens: zero}
			}
		}
	}
	t.SumUsage()
}

// editTable drops and renames trials in one table, a row group at a time.
func editTable[T any](e editor, table string, count func(Extent) int, id func(*T) *string) error {
	from := e.folder.partPath(table, e.part)
	touched := false
	for i, edit := range e.edits {
		touched = touched || ((edit.Drop || edit.ID != "") && count(e.extents[i]) > 0)
	}
	if !touched {
		return link(from, filepath.Join(e.dir, table))
	}
	var out partFile[T]
	if err := out.create(e.dir, table); err != nil {
		return err
	}
	trial, left := -1, 0
	err := withFile(from, func(file *parquet.File) error {
		for _, group := range file.RowGroups() {
			rows, err := appendGroup[T](nil, group)
			if err != nil {
				return err
			}
			kept := rows[:0]
			for i := range rows {
				for ; left == 0 && trial+1 < len(e.edits); left = count(e.extents[trial]) {
					trial++
				}
				left--
				if edit := e.edits[trial]; !edit.Drop {
					if edit.ID != "" {
						*id(&rows[i]) = edit.ID
					}
					kept = append(kept, rows[i])
				}
			}
			if _, err := out.rows.Write(kept); err != nil {
				return err
			}
			if err := out.rows.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
	return errors.Join(err, out.close(xxh3.New()))
}
