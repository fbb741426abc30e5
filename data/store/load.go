package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
)

type factorRow struct {
	TrialID string `parquet:"trial_id"`
	Factor  string `parquet:"factor,dict"`
	Value   string `parquet:"value,dict"`
}

type memberRow struct {
	GroupID  string     `parquet:"group_id"`
	TrialID  string     `parquet:"trial_id"`
	Arm      string     `parquet:"arm,dict"`
	Task     string     `parquet:"task,dict"`
	Cell     data.Slice `parquet:"cell,optional,dict"`
	Attempt  int32      `parquet:"attempt"`
	Imported bool       `parquet:"imported"`
}

func factorRows(trials []data.Trial) []factorRow {
	n := 0
	for i := range trials {
		n += len(trials[i].Factors)
	}
	rows := make([]factorRow, 0, n)
	for i := range trials {
		for _, f := range trials[i].Factors {
			rows = append(rows, factorRow{trials[i].ID, f.Name, f.Value})
		}
	}
	return rows
}

// attachFactors joins rows to trials; both are sorted by trial ID.
func attachFactors(trials []data.Trial, rows []factorRow) {
	all := make(data.Factors, 0, len(rows))
	for i := range trials {
		start := len(all)
		for ; len(rows) > 0 && rows[0].TrialID <= trials[i].ID; rows = rows[1:] {
			if rows[0].TrialID == trials[i].ID {
				all = append(all, data.Factor{Name: rows[0].Factor, Value: rows[0].Value})
			}
		}
		trials[i].Factors = slices.Clip(all[start:])
	}
}

func memberRows(groups []data.Group) []memberRow {
	n := 0
	for i := range groups {
		n += len(groups[i].Members)
	}
	rows := make([]memberRow, 0, n)
	for _, g := range groups {
		for _, m := range g.Members {
			rows = append(rows, memberRow{g.ID, m.TrialID, m.Arm, g.Task, g.Cell, g.Attempt, g.Imported})
		}
	}
	return rows
}

func groupsOf(rows []memberRow) []data.Group {
	var groups []data.Group
	for _, row := range rows {
		if len(groups) == 0 || groups[len(groups)-1].ID != row.GroupID {
			groups = append(groups, data.Group{ID: row.GroupID, Task: row.Task, Cell: row.Cell, Attempt: row.Attempt, Imported: row.Imported})
		}
		last := &groups[len(groups)-1]
		last.Members = append(last.Members, data.Member{Arm: row.Arm, TrialID: row.TrialID})
	}
	return groups
}

func (f *Folder) smallPath(table string) string { return filepath.Join(f.data, table, wholeFile) }

// get reads a small table in the background. A study with no commit has no rows.
func get[T any](f *Folder, readers *errgroup.Group, table string, into *[]T) {
	if f.Committed() {
		readers.Go(func() (err error) {
			*into, err = readRows[T](f.smallPath(table))
			return err
		})
	}
}

// Load reads all of the study but its transcripts. The caller chooses its Taxonomy.
func (f *Folder) Load() (*data.Study, error) {
	settings, err := f.Settings()
	if err != nil {
		return nil, err
	}
	s := &data.Study{Settings: settings, Intake: f.Manifest.Intake}
	var factors []factorRow
	var members []memberRow
	var readers errgroup.Group
	get(f, &readers, trialsTable, &s.Trials)
	get(f, &readers, factorsTable, &factors)
	get(f, &readers, groupsTable, &members)
	get(f, &readers, labelsTable, &s.Labels)
	get(f, &readers, contrastsTable, &s.Contrasts)
	get(f, &readers, selectionsTable, &s.Selections)
	get(f, &readers, problemsTable, &s.Problems)
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	attachFactors(s.Trials, factors)
	s.Groups = groupsOf(members)
	return s, nil
}

// Labels reads the labels and contrasts of all judges.
func (f *Folder) Labels() (labels []data.Label, contrasts []data.Contrast, err error) {
	var readers errgroup.Group
	get(f, &readers, labelsTable, &labels)
	get(f, &readers, contrastsTable, &contrasts)
	err = readers.Wait()
	return labels, contrasts, err
}

// Selections reads the retrieval selections.
func (f *Folder) Selections() (selections []data.Selection, err error) {
	var readers errgroup.Group
	get(f, &readers, selectionsTable, &selections)
	err = readers.Wait()
	return selections, err
}

// Trial finds a trial by its ID, or by a start of its ID that no other has.
func (f *Folder) Trial(id string) (data.Trial, error) {
	trials, err := readByID(f.smallPath(trialsTable), id, func(t *data.Trial) string { return t.ID })
	switch {
	case err != nil:
		return data.Trial{}, err
	case len(trials) == 0:
		return data.Trial{}, fmt.Errorf("%s has no trial %q; trajstat export %[1]s trials lists them", f.Dir, id)
	case len(trials) > 1 && trials[0].ID != id:
		return data.Trial{}, fmt.Errorf("%d trials start with %q, such as %q and %q; give more of the ID", len(trials), id, trials[0].ID, trials[1].ID)
	}
	factors, err := readByID(f.smallPath(factorsTable), trials[0].ID, func(r *factorRow) string { return r.TrialID })
	attachFactors(trials[:1], factors)
	return trials[0], err
}

// readByID reads the rows whose first column starts with prefix, passing over
// the row groups that cannot hold one.
func readByID[T any](path, prefix string, id func(*T) string) (found []T, err error) {
	err = withFile(path, func(file *parquet.File) error {
		for i, group := range file.RowGroups() {
			bounds := file.Metadata().RowGroups[i].Columns[0].MetaData.Statistics
			low, high := string(bounds.MinValue), string(bounds.MaxValue)
			if high != "" && (high < prefix || (low > prefix && !strings.HasPrefix(low, prefix))) {
				continue
			}
			rows, err := appendGroup[T](nil, group)
			if err != nil {
				return err
			}
			for i := range rows {
				if strings.HasPrefix(id(&rows[i]), prefix) {
					found = append(found, rows[i])
				}
			}
		}
		return nil
	})
	return found, err
}
