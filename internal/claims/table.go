package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/tabular"
)

// A table finds estimates by the names that people give them.
type table struct {
	// spellings has the columns of each estimate's row, as they are and loosely.
	spellings [][2][5]string
	arms      []string
	exact     map[Row][]*data.Estimate
	loose     map[Row][]*data.Estimate
}

// loosely spells a row so that letter case does not count, nor the punctuation of its metric and level.
func loosely(r Row) Row {
	return Row{data.Metric(tabular.Key(string(r.Metric))), strings.ToLower(r.Arm), strings.ToLower(r.Baseline), tabular.Key(r.Level), data.Slice(strings.ToLower(string(r.Slice))).Factors().Slice()}
}

func newTable(estimates []data.Estimate, study *data.Study) table {
	t := table{nil, study.Intake.Arms, map[Row][]*data.Estimate{}, map[Row][]*data.Estimate{}}
	add := func(e *data.Estimate) {
		row := rowOf(e)
		t.exact[row], t.loose[loosely(row)] = append(t.exact[row], e), append(t.loose[loosely(row)], e)
	}
	for i := range estimates {
		e := &estimates[i]
		t.spellings = append(t.spellings, [2][5]string{columns(rowOf(e)), columns(loosely(rowOf(e)))})
		if add(e); slices.Contains(reversible, e.Metric) {
			add(report.Reversed(e))
		}
	}
	// A way to succeed has a row among the modes fixed or introduced only if
	// some label names it there. Where it has none, its count is zero.
	for _, e := range estimates {
		if e.Metric != data.ModeFixed && e.Metric != data.ModeIntroduced {
			continue
		}
		for _, mode := range study.Taxonomy.Modes {
			zero := data.Estimate{Metric: e.Metric, Arm: e.Arm, Baseline: e.Baseline, Level: mode.ID, Slice: e.Slice,
				Count: new(int64(0)), Denominator: e.Denominator, Tasks: e.Tasks, Source: e.Source}
			if mode.Outcome == data.Pass && t.exact[rowOf(&zero)] == nil {
				add(&zero)
			}
		}
	}
	return t
}

// reversible are the metrics that change only their sign when the arms change places.
var reversible = []data.Metric{data.SuccessDiff, data.RewardDiff, data.SuccessDiffSensitivity, data.ModeDiff, data.CategoryDiff, data.UsageDiff}

// find lets a claim leave out the study's baseline, and its arm if it has only one.
func (t table) find(r Row) []*data.Estimate {
	readings := []Row{r}
	if r.Baseline == "" && len(t.arms) > 1 {
		readings = append(readings, Row{r.Metric, r.Arm, t.arms[0], r.Level, r.Slice})
	}
	if r.Arm == "" && len(t.arms) == 1 {
		readings = append(readings, Row{r.Metric, t.arms[0], r.Baseline, r.Level, r.Slice})
	}
	for _, reading := range readings {
		if rows := t.exact[reading]; rows != nil {
			return rows
		}
		if rows := t.loose[loosely(reading)]; rows != nil {
			return rows
		}
	}
	return nil
}

func columns(r Row) [5]string {
	return [5]string{string(r.Metric), r.Arm, r.Baseline, r.Level, string(r.Slice)}
}

// nearest names the first column at which a row parts from the table, and what the table has there.
func (t table) nearest(r Row) string {
	want, depth := columns(loosely(r)), 0
	var choices []string
	for _, spelling := range t.spellings {
		has, same := spelling[1], 0
		for same < len(want)-1 && (has[same] == want[same] || (same == 2 && r.Baseline == "")) {
			same++
		}
		if same > depth {
			depth, choices = same, nil
		}
		if choice := cmp.Or(spelling[0][same], "(empty)"); same == depth && len(choices) <= shownChoices && !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	if len(choices) > shownChoices {
		choices[shownChoices] = "…"
	}
	if depth == 0 {
		return "the study has no such metric, only " + cmp.Or(strings.Join(choices, ", "), "none")
	}
	return fmt.Sprintf("its %s can be %s", [5]string{"metric", "arm", "baseline", "level", "slice"}[depth], cmp.Or(strings.Join(choices, ", "), "nothing"))
}

const shownChoices = 6
