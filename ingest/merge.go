package ingest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest/manifest"
	"github.com/trajstat/trajstat/ingest/source"
)

// An entry is a record while it is merged.
type entry struct {
	*source.Record
	batch   *batch
	reading *reading
	// stored is nil for a record with no transcript.
	stored *stored
	edit   store.Edit
	// trial is the record's trial as the study will hold it; nil once dropped.
	trial *data.Trial
	// worth ranks the copies of one run, and separate marks a row of a table that is no copy.
	worth    int64
	separate bool
}

// place is the part of the trial's path that may name its arm and factors:
// all but the trial's own folder.
func (e *entry) place() string {
	if e.reading.Folder && e.trial.Source == source.Name(e.reading.Root, e.reading.Path) {
		return path.Dir(e.trial.Source)
	}
	return e.trial.Source
}

// merged is all readings made into one study.
type merged struct {
	readings []*reading
	all      []entry
	kept     []*entry // in the order of trials
	trials   []data.Trial
	intake   data.Intake
	problems []data.Problem

	// What manifests stated: the arm of so many trials, and the pools of these.
	armsByManifest int
	uses           []data.Selection
}

func merge(batches []*batch, problems []data.Problem, settings data.Settings, manifests manifest.Set) (*merged, error) {
	m := &merged{problems: slices.Clone(problems)}
	m.collect(batches)
	m.intake.Clashes = separateTables(m.all, settings.ArmBy)
	m.intake.Duplicates = dropDuplicates(m.all)
	m.keep()
	markRepeatedCalls(m.kept)
	if len(m.kept) == 0 && !slices.ContainsFunc(m.readings, func(r *reading) bool { return len(r.Selections) > 0 }) {
		return nil, &NothingFound{settings.Inputs, m.problems}
	}
	m.applyManifests(manifests)
	if err := assignFactors(m.kept, settings.Factors); err != nil {
		return nil, err
	}
	if err := assignArms(m.kept, settings, &m.intake); err != nil {
		return nil, err
	}
	m.creditManifests()
	if m.intake.ArmField != data.FactorBenchmark {
		qualifyTasks(m.kept)
	}
	for i := range m.trials {
		m.trials[i].Outcome = m.trials[i].OutcomeAt(settings.PassAt)
	}
	m.intake.Factors = designFactors(m.trials, settings, m.intake.ArmField)
	return m, nil
}

// collect lists the records of all fresh readings in the order of their paths.
func (m *merged) collect(batches []*batch) {
	batchOf, records := map[*reading]*batch{}, 0
	for _, b := range batches {
		for _, r := range b.Inputs {
			if !r.stale {
				m.readings, batchOf[r] = append(m.readings, r), b
				records += len(r.Records)
			}
		}
	}
	slices.SortFunc(m.readings, func(a, b *reading) int { return strings.Compare(a.Path, b.Path) })
	absorbed := absorbedReadings(m.readings)
	m.all = make([]entry, 0, records)
	for _, r := range m.readings {
		next := 0
		for i := range r.Records {
			e := entry{Record: &r.Records[i], batch: batchOf[r], reading: r, edit: store.Edit{Drop: absorbed[r]}}
			if e.Trial.Digest != "" {
				e.stored = &r.Stored[next]
				next++
			}
			m.all = append(m.all, e)
		}
	}
	m.readings = slices.DeleteFunc(m.readings, func(r *reading) bool { return absorbed[r] })
	for _, r := range m.readings {
		m.problems = append(m.problems, r.Problems...)
		m.intake.Superseded += r.Superseded
	}
	slices.SortFunc(m.problems, func(a, b data.Problem) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), strings.Compare(a.Cause, b.Cause))
	})
	m.problems = slices.Compact(m.problems)
}

// keep copies out the trials that were not dropped, sorted by their final IDs.
func (m *merged) keep() {
	for i := range m.all {
		if !m.all[i].edit.Drop {
			m.kept = append(m.kept, &m.all[i])
		}
	}
	slices.SortFunc(m.kept, func(a, b *entry) int {
		return strings.Compare(cmp.Or(a.edit.ID, a.Trial.ID), cmp.Or(b.edit.ID, b.Trial.ID))
	})
	m.trials = make([]data.Trial, len(m.kept))
	for i, e := range m.kept {
		m.trials[i], e.trial = e.Trial, &m.trials[i]
		e.trial.ID = cmp.Or(e.edit.ID, e.Trial.ID)
	}
}

// study returns the tables to commit, once edits have been applied.
func (m *merged) study() (*data.Study, []store.Placement) {
	s := &data.Study{Intake: m.intake, Trials: m.trials, Problems: m.problems, Selections: m.uses}
	var index []store.Placement
	for _, e := range m.kept {
		if e.stored != nil {
			index = append(index, store.Placement{TrialID: e.trial.ID, Part: e.batch.Part})
			if e.stored.Usage != nil {
				e.trial.Usage = *e.stored.Usage
			}
		}
	}
	groups, selections := map[string]bool{}, map[string]bool{}
	linked := m.linkedSelections()
	for _, r := range m.readings {
		// What an earlier input has already stated is a copy.
		s.Groups = appendNew(s.Groups, r.Groups, groups, func(g *data.Group) string { return g.ID })
		s.Labels = appendNew(s.Labels, r.Labels, groups, func(l *data.Label) string { return l.GroupID })
		s.Contrasts = appendNew(s.Contrasts, r.Contrasts, groups, func(c *data.Contrast) string { return c.GroupID })
		s.Selections = appendNew(s.Selections, linked[r], selections, func(s *data.Selection) string { return s.ID })
		for i := range r.Groups {
			groups[r.Groups[i].ID] = true
		}
		for i := range linked[r] {
			selections[linked[r][i].ID] = true
		}
	}
	s.Groups = design.Groups(s.Trials, s.Intake, s.Groups)
	return s, index
}

// linkedSelections returns each reading's selections, with those made in a
// trial following it to its final ID and task, or dropped with it.
func (m *merged) linkedSelections() map[*reading][]data.Selection {
	type place struct {
		reading *reading
		id      string
	}
	trials, linked := map[place]*data.Trial{}, map[*reading][]data.Selection{}
	for _, e := range m.kept {
		if len(e.reading.Selections) > 0 {
			trials[place{e.reading, e.Trial.ID}] = e.trial
		}
	}
	for _, r := range m.readings {
		for _, s := range r.Selections {
			if t := trials[place{r, s.TrialID}]; t != nil {
				s.ID, s.TrialID, s.Task = s.Measure+":"+t.ID, t.ID, t.Task
			} else if s.TrialID != "" {
				continue
			}
			linked[r] = append(linked[r], s)
		}
	}
	return linked
}

func appendNew[T any](list, more []T, seen map[string]bool, id func(*T) string) []T {
	for i := range more {
		if !seen[id(&more[i])] {
			list = append(list, more[i])
		}
	}
	return list
}
