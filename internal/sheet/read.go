package sheet

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/secret"
	"github.com/trajstat/trajstat/internal/tabular"
)

var (
	idColumns   = []string{"trial_id", "trial", "id"}
	modeColumns = []string{"mode", "label", "modes", "labels", "failure_mode"}
	noteColumns = []string{"note", "notes", "why", "explanation", "comment"}
)

// Labels are what a file says of a study's trials.
type Labels struct {
	// Judge is people for a sheet that [Write] made, and else the file's name.
	Judge  string
	Labels []data.Label
	// Blank counts the rows with no mode, and Foreign those of other studies' trials.
	Blank, Foreign int
	// Problems are the rows that could not be used.
	Problems []data.Problem
}

// Read reads the labels in a table. Of several rows on one trial the last
// stands, or all do under a multi-label taxonomy. judge may be empty.
func Read(path string, study *data.Study, judge string) (Labels, error) {
	var found Labels
	byTrial, fromSheet, lacking := map[string][]data.Label{}, false, true
	reader := tabular.Reader{Known: slices.Concat(columns, idColumns, modeColumns), Bad: func(line int, cause error) {
		found.Problems = append(found.Problems, data.Problem{Path: path, Line: int32(line), Cause: cause.Error()})
	}}
	err := reader.Read(path, func(row *tabular.Row) error {
		lacking = lacking && (row.Header.Index(idColumns...) < 0 || row.Header.Index(modeColumns...) < 0)
		trial, said := study.Trial(row.Get(idColumns...).Text()), row.Get(modeColumns...)
		switch {
		case said.Text() == "" || said.Missing() && !study.Taxonomy.MultiLabel:
			found.Blank++
			return nil
		case trial == nil:
			found.Foreign++
			return nil
		}
		modes, err := modesOf(said, trial, study.Taxonomy)
		if err != nil {
			return err
		}
		if !study.Taxonomy.MultiLabel {
			delete(byTrial, trial.ID)
		}
		drawn := row.Get("sample")
		fromSheet = fromSheet || drawn.Is(Random, Stratified)
		for _, mode := range modes {
			byTrial[trial.ID] = append(byTrial[trial.ID], data.Label{
				TrialID: trial.ID, Taxonomy: study.Taxonomy.ID(), Mode: mode,
				Explanation: secret.Mask(row.Get(noteColumns...).Text()), RandomSample: drawn.Is(Random),
			})
		}
		return nil
	})
	if err == nil && lacking {
		err = errors.New("needs the columns trial_id and mode, and rows under them")
	}
	if err != nil {
		return found, fmt.Errorf("read labels from %s: %w", path, err)
	}
	if found.Judge, err = judgeName(judge, path, fromSheet); err != nil {
		return found, err
	}
	kind := data.KindImported
	if found.Judge == data.JudgePeople {
		kind = data.KindPeople
	}
	for _, labels := range byTrial {
		for _, l := range labels {
			l.Judge, l.JudgeKind = found.Judge, kind
			found.Labels = append(found.Labels, l)
		}
	}
	data.SortLabels(found.Labels, nil)
	found.Labels = slices.CompactFunc(found.Labels, func(a, b data.Label) bool { return a.TrialID == b.TrialID && a.Mode == b.Mode })
	return found, nil
}

// judgeName never gives the name of a judge whose labels come from elsewhere.
func judgeName(given, path string, fromSheet bool) (string, error) {
	name := given
	if name == "" && fromSheet {
		name = data.JudgePeople
	} else if name == "" {
		name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	if name == "" || name == data.JudgeRules || name == data.JudgeImported || llm.IsModel(name) {
		return "", data.BadSetting("labels from a file cannot be stored as %q; name them with --as", name)
	}
	return name, nil
}

// modesOf reads modes by their IDs or titles, and holds them against the outcome.
func modesOf(cell tabular.Cell, trial *data.Trial, taxonomy *data.Taxonomy) ([]string, error) {
	if !trial.Scored() {
		return nil, errors.New("the trial is not scored, so it has no mode")
	}
	find := func(c tabular.Cell) int {
		return slices.IndexFunc(taxonomy.Modes, func(m data.Mode) bool { return c.Is(m.ID) || m.Title != "" && c.Is(m.Title) })
	}
	names := []string{cell.Text()}
	if find(cell) < 0 {
		names = cell.List()
	}
	switch {
	case cell.Is(data.Undetermined):
		return []string{data.Undetermined}, nil
	case taxonomy.MultiLabel && (len(names) == 0 || cell.Missing() || cell.Is(data.NoMode)):
		return []string{data.NoMode}, nil
	case len(names) != 1 && !taxonomy.MultiLabel:
		return nil, fmt.Errorf("%q is not one mode", cell.Text())
	}
	for i, name := range names {
		at := find(tabular.CellOf(name))
		if at < 0 {
			return nil, fmt.Errorf("%q is no mode of the taxonomy %s", name, taxonomy.ID())
		}
		if mode := taxonomy.Modes[at]; !mode.Fits(trial.Outcome) {
			return nil, fmt.Errorf("%s does not fit the trial's outcome, %s", mode.ID, trial.Outcome)
		}
		names[i] = taxonomy.Modes[at].ID
	}
	return names, nil
}
