package ingest

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
)

// absorbedReadings finds the files that another input has read as its own,
// such as a subagent's trajectory beside its parent's.
func absorbedReadings(readings []*reading) map[*reading]bool {
	owner := map[string]*reading{}
	for _, r := range readings {
		for _, file := range r.Files {
			owner[file] = r
		}
	}
	by := map[*reading]*reading{}
	for _, r := range readings {
		for path := range r.watched() {
			other := owner[path]
			if other == nil || by[other] != nil || len(other.Records) == 0 {
				continue
			}
			top := r
			for top != other && by[top] != nil {
				top = by[top]
			}
			if top != other { // files that refer to each other must not all vanish
				by[other] = r
			}
		}
	}
	absorbed := map[*reading]bool{}
	for r := range by {
		absorbed[r] = true
	}
	return absorbed
}

// separateTables finds the tables that give one row's identity to different
// results. They cannot be copies, so none of their rows is dropped: dropping
// just those that happen to agree would bias the rates. It returns how many
// rows of a stated arm recur in them.
func separateTables(entries []entry, armBy string) (clashes int) {
	if len(entries) == 0 || entries[0].reading == entries[len(entries)-1].reading {
		return 0
	}
	first, apart := map[uint64]*entry{}, map[*reading]bool{}
	for i := range entries {
		e := &entries[i]
		if other := first[e.Row]; other == nil {
			first[e.Row] = e
		} else if a, b := &e.Trial, &other.Trial; e.Row != 0 && a.Reward != nil && b.Reward != nil &&
			(*a.Reward != *b.Reward || differ(a.Seconds, b.Seconds) || differ(a.InputTokens, b.InputTokens)) {
			apart[e.reading], apart[other.reading] = true, true
		}
	}
	for i := range entries {
		e := &entries[i]
		if e.separate = apart[e.reading]; e.separate && e.Row != 0 && first[e.Row] != e && (e.Trial.Arm != "" || e.Trial.Factor(armBy) != "") {
			clashes++
		}
	}
	return clashes
}

func differ[N comparable](a, b *N) bool { return a != nil && b != nil && *a != *b }

// byWorth orders entries so that of several copies the most telling comes first:
// one that is scored, then the longest, then one whose path names an arm.
func byWorth(entries []entry) []*entry {
	order, named := make([]*entry, 0, len(entries)), map[string]bool{}
	for i := range entries {
		if e := &entries[i]; !e.edit.Drop {
			order = append(order, e)
			folder := path.Dir(e.Trial.Source)
			if _, seen := named[folder]; !seen {
				named[folder] = slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return meaningOf(words(name)).strength >= weakName })
			}
			e.worth = 2 * int64(e.Trial.Steps)
			if named[folder] {
				e.worth++
			}
			if e.Trial.Reward != nil {
				e.worth += 1 << 40
			}
		}
	}
	slices.SortStableFunc(order, func(a, b *entry) int { return cmp.Compare(b.worth, a.worth) })
	return order
}

// dropDuplicates drops all but one of each run that was stored several times
// and returns how many it dropped. Different runs with one ID get qualified IDs.
func dropDuplicates(entries []entry) (dropped int) {
	order := byWorth(entries)
	first, rivals := make(map[string]*entry, len(order)), map[string][]*entry{}
	fingerprints := map[string]bool{}
	for _, e := range order {
		holder := first[e.Trial.ID]
		same := func(other *entry) bool {
			return other != nil && !e.LocalID && !other.LocalID && (!e.separate || !other.separate) &&
				(e.Row == other.Row || e.Row == 0 || other.Row == 0) && sameRun(&e.Trial, &other.Trial)
		}
		switch {
		case fingerprints[e.Fingerprint] || same(holder) || slices.ContainsFunc(rivals[e.Trial.ID], same):
			e.edit.Drop = true
			dropped++
			continue
		case holder == nil:
			first[e.Trial.ID] = e
		default:
			rivals[e.Trial.ID] = append(rivals[e.Trial.ID], e)
		}
		if e.Fingerprint != "" {
			fingerprints[e.Fingerprint] = true
		}
	}
	for id, others := range rivals {
		for _, e := range append([]*entry{first[id]}, others...) {
			qualified := id + "@" + e.Trial.Source
			e.edit.ID = qualified
			for n := 2; first[e.edit.ID] != nil; n++ {
				e.edit.ID = qualified + "#" + strconv.Itoa(n)
			}
			first[e.edit.ID] = e
		}
	}
	return dropped
}

// sameRun reports whether nothing that both records state tells them apart.
func sameRun(a, b *data.Trial) bool {
	agree := func(x, y string) bool { return x == y || x == "" || y == "" }
	return agree(a.Task, b.Task) && agree(a.Arm, b.Arm) && agree(a.Agent, b.Agent) && agree(a.Model, b.Model) &&
		(a.Reward == nil || b.Reward == nil || *a.Reward == *b.Reward)
}

// markRepeatedCalls gives each model call to the trial that made it: the one
// that started first or, where a resumed log copies its times, the shorter.
// Attempts at a task keep all their calls, since a harness runs each afresh and
// mock models reuse IDs.
func markRepeatedCalls(entries []*entry) {
	order := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return len(e.Keyed) == 0 || e.Trial.Task != "" })
	slices.SortStableFunc(order, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.Trial.Started, b.Trial.Started), cmp.Compare(len(a.Keyed), len(b.Keyed)), strings.Compare(a.trial.ID, b.trial.ID))
	})
	seen := map[uint64]struct{}{}
	for _, e := range order {
		for _, call := range e.Keyed {
			if _, repeat := seen[call.Key]; repeat {
				e.edit.Repeats = append(e.edit.Repeats, call.Index)
			}
			seen[call.Key] = struct{}{}
		}
	}
}

// markOutdated marks for reading again the inputs whose parts hold an edit
// that no longer applies, and reports whether there are any.
func (m *merged) markOutdated() (found bool) {
	for i := range m.all {
		e := &m.all[i]
		if e.stored != nil && !e.stored.Applied.Equal(store.Edit{}) && !e.stored.Applied.Equal(e.edit) {
			e.reading.stale, found = true, true
		}
	}
	return found
}

// applyEdits rewrites the parts that hold stale inputs or trials that merging changed.
func (j *job) applyEdits(m *merged, batches []*batch) error {
	wanted := map[*stored]store.Edit{}
	for i := range m.all {
		if e := &m.all[i]; e.stored != nil && !e.stored.Applied.Equal(e.edit) {
			wanted[e.stored] = e.edit
		}
	}
	var editors errgroup.Group
	editors.SetLimit(runtime.GOMAXPROCS(0))
	for _, b := range batches {
		editors.Go(func() error { return j.editBatch(b, wanted) })
	}
	return editors.Wait()
}

func (j *job) editBatch(b *batch, wanted map[*stored]store.Edit) error {
	var places []*stored
	var extents []store.Extent
	var edits []store.Edit
	for _, r := range b.Inputs {
		for i := range r.Stored {
			edit := wanted[&r.Stored[i]]
			edit.Drop = edit.Drop || r.stale
			places, extents, edits = append(places, &r.Stored[i]), append(extents, r.Stored[i].Extent), append(edits, edit)
		}
	}
	inputs := len(b.Inputs)
	b.Inputs = slices.DeleteFunc(b.Inputs, func(r *reading) bool { return r.stale })
	isEdit := func(e store.Edit) bool { return !e.Equal(store.Edit{}) }
	if b.Part != "" && slices.ContainsFunc(edits, isEdit) {
		part, edited, err := j.folder.EditPart(b.Part, extents, edits)
		if err != nil {
			return err
		}
		for i, place := range places {
			if isEdit(edits[i]) {
				*place = stored{edited[i], edits[i]}
			}
		}
		b.Part = part
		// A part with no trial left is not committed, so nothing may refer to it.
		if !slices.ContainsFunc(places, func(s *stored) bool { return !s.Applied.Drop }) {
			b.Part = ""
		}
	} else if len(b.Inputs) == inputs {
		return nil
	}
	return j.cache.save(b)
}
