package stats

import (
	"cmp"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/measure"
)

// labels estimates the shares of what the reported judge said of each trial.
type labels struct {
	modes *tags
	// multiLabel says that having no mode is itself an answer.
	multiLabel bool
	// families has the modes, the categories and the mechanisms.
	families [][]measure.Quantity
	// contrasts are the judge's, between trials that the study holds.
	contrasts []contrast
}

// A contrast is a judge's comparison with its trials.
type contrast struct {
	*data.Contrast
	treated, baseline *data.Trial
}

func newLabels(study *data.Study, s *measure.Study) *labels {
	l := &labels{modes: newTags(len(s.Rows))}
	taxonomy, judge := study.Taxonomy, study.Settings.Judge
	if taxonomy == nil || len(study.Labels)+len(study.Contrasts) == 0 {
		return l
	}
	rowsOf := indexRows(s)
	l.multiLabel = taxonomy.MultiLabel
	l.readModes(study, s, rowsOf)
	mechanisms := newTags(len(s.Rows))
	id := taxonomy.ID()
	for i := range study.Contrasts {
		c := &study.Contrasts[i]
		if c.Judge != judge || c.Taxonomy != id {
			continue
		}
		treated, baseline := rowsOf[c.TrialID], rowsOf[c.BaselineTrialID]
		if len(treated) == 0 || len(baseline) == 0 {
			continue
		}
		l.contrasts = append(l.contrasts, contrast{c, s.Trial(int(treated[0])), s.Trial(int(baseline[0]))})
		for _, row := range treated {
			if group := s.Group(int(row)); c.Mechanism != "" && (group == "" || group == c.GroupID) {
				mechanisms.set(int(row), c.Mechanism)
			}
		}
	}
	categories := l.modes.mapped(func(id string) string {
		mode, _ := taxonomy.Mode(id)
		return mode.Category
	})
	modes := append(modeIDs(taxonomy, func(data.Mode) bool { return true }), data.Undetermined, data.Unlabelled)
	l.families = [][]measure.Quantity{
		l.modes.shares(data.ModeShare, data.ModeDiff, judge, modes),
		categories.shares(data.CategoryShare, data.CategoryDiff, judge, termIDs(taxonomy.Categories)),
		mechanisms.shares(data.MechanismShare, data.MechanismDiff, judge, termIDs(taxonomy.Mechanisms)),
	}
	return l
}

// indexRows finds the rows of each trial by its ID.
func indexRows(s *measure.Study) map[string][]int32 {
	rowsOf, rows := make(map[string][]int32, len(s.Rows)), s.Whole().Rows
	for row := range rows {
		id := s.Trial(row).ID
		if s.Group(row) == "" {
			rowsOf[id] = rows[row : row+1 : row+1]
		} else {
			rowsOf[id] = append(rowsOf[id], int32(row))
		}
	}
	return rowsOf
}

// readModes tags each scored row with its trial's modes. A label made in an
// imported group holds for that group alone.
func (l *labels) readModes(study *data.Study, s *measure.Study, rowsOf map[string][]int32) {
	id := study.Taxonomy.ID()
	for i := range study.Labels {
		label := &study.Labels[i]
		if label.Judge != study.Settings.Judge || label.Taxonomy != id {
			continue
		}
		for _, row := range rowsOf[label.TrialID] {
			group := s.Group(int(row))
			if !s.Trial(int(row)).Scored() || group != "" && cmp.Or(label.GroupID, group) != group {
				continue
			}
			if had := l.modes.of(int(row)); len(had) == 0 {
				l.modes.set(int(row), label.Mode)
			} else if !slices.Contains(had, label.Mode) {
				l.modes.set(int(row), append(slices.Clip(had), label.Mode)...)
			}
		}
	}
}

// estimates has shares and their differences. The levels of one family in one
// pair of arms are adjusted together.
func (l *labels) estimates(p *measure.Part) []data.Estimate {
	var rows []data.Estimate
	named := map[string]bool{} // the arms in which some trial has a mode
	for _, family := range l.families {
		var diffs []data.Estimate
		for _, q := range family {
			shares := p.Means(q)
			if rows = append(rows, shares...); q.Level == data.Undetermined || q.Level == data.Unlabelled {
				continue
			}
			diffs = append(diffs, p.Diffs(q)...)
			for _, e := range shares {
				named[e.Arm] = named[e.Arm] || e.Value > 0 || l.multiLabel
			}
		}
		// An arm of which the judge could say nothing is not an arm without those modes.
		diffs = slices.DeleteFunc(diffs, func(e data.Estimate) bool { return !named[e.Arm] || !named[e.Baseline] })
		measure.Holm(diffs, func(e *data.Estimate) [2]string { return [2]string{e.Arm, e.Baseline} })
		rows = append(rows, diffs...)
	}
	return rows
}
