package stats

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/measure"
)

// A topicTable lays related metrics side by side, with a row for each slice,
// arm, baseline and level.
type topicTable struct {
	name, title, note string
	// level heads the column of levels.
	level string
	// The first metric is shown with its interval, tests and totals, and the others by their estimate.
	metrics []data.Metric
}

var topics = []topicTable{
	{"success", "Success by arm", "Rates are averaged over tasks; count and denominator are plain totals.", "",
		[]data.Metric{data.SuccessRate, data.MeanReward}},
	{"differences", "Differences in success", "Arm minus baseline, on the tasks that both have.", "",
		[]data.Metric{data.SuccessDiff, data.RewardDiff, data.NormalizedGain, data.TasksHelped, data.TasksHarmed, data.DetectableDiff}},
	{"sensitivity", "Differences in success under other readings", "With unscored trials as failures, or without those in which the model never answered.", "reading",
		[]data.Metric{data.SuccessDiffSensitivity}},
	{"attempts", "Success in k attempts", "The chance that one of k attempts passes, and that all do.", "k",
		[]data.Metric{data.PassAtK, data.PassPowK}},
	{"modes", "Modes by arm", "Shares of the scored trials put to the judge, passes included.", "mode",
		[]data.Metric{data.ModeShare, data.ModeShareCorrected}},
	{"mode_changes", "Modes between arms", "The difference in share, and the shares of groups in which the mode was fixed and introduced.", "mode",
		[]data.Metric{data.ModeDiff, data.ModeFixed, data.ModeIntroduced}},
	{"mechanisms", "Mechanisms by arm", "Shares of the guided trials that were read against a baseline.", "mechanism",
		[]data.Metric{data.MechanismShare}},
	{"usage", "Spending per trial", "On the tasks where every arm has it.", "measure", []data.Metric{data.UsageMean}},
	{"retrieval", "Retrieval", "F1 is of the mean precision and the mean recall.", "measure",
		[]data.Metric{data.Precision, data.Recall, data.F1, data.NothingChosen, data.ChancePrecision, data.ChanceRecall}},
}

func topicTables(estimates []data.Estimate) []data.Table {
	var tables []data.Table
	for _, t := range topics {
		if table := t.fill(estimates); len(table.Rows) > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}

func (t *topicTable) fill(estimates []data.Estimate) data.Table {
	type key struct{ slice, arm, baseline, level string }
	table := data.Table{Name: t.name, Title: t.title, Note: t.note, Columns: []string{
		"slice", "arm", "baseline", t.level, string(t.metrics[0]), "low", "high", "p", "p_holm", "count", "denominator", "tasks", "source",
	}}
	lead := len(table.Columns)
	for _, m := range t.metrics[1:] {
		table.Columns = append(table.Columns, string(m))
	}
	rows := map[key][]data.Cell{}
	for i := range estimates {
		e := &estimates[i]
		at := slices.Index(t.metrics, e.Metric)
		if at < 0 {
			continue
		}
		k := key{string(e.Slice), e.Arm, e.Baseline, e.Level}
		row := rows[k]
		if row == nil {
			row = make([]data.Cell, len(table.Columns))
			copy(row, []data.Cell{data.Text(k.slice), data.Text(k.arm), data.Text(k.baseline), data.Text(k.level)})
			rows[k], table.Rows = row, append(table.Rows, row)
		}
		if at > 0 {
			row[lead+at-1] = decimal(&e.Value)
			continue
		}
		copy(row[4:], []data.Cell{
			decimal(&e.Value), decimal(e.Low), decimal(e.High), probability(e.P), probability(e.PHolm),
			whole(e.Count), whole(e.Denominator), data.Int(e.Tasks), data.Text(e.Source),
		})
	}
	return withoutEmptyColumns(table)
}

func decimal(x *float64) data.Cell {
	if x == nil {
		return data.Cell{}
	}
	return data.Float(*x, 4)
}

func probability(p *float64) data.Cell {
	if p == nil {
		return data.Cell{}
	}
	return data.Cell{Text: strconv.FormatFloat(*p, 'g', 3, 64), Numeric: true}
}

func whole(n *int64) data.Cell {
	if n == nil {
		return data.Cell{}
	}
	return data.Int(*n)
}

func withoutEmptyColumns(t data.Table) data.Table {
	for column := len(t.Columns) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(t.Rows, func(row []data.Cell) bool { return row[column].Text != "" }) {
			t.Columns = slices.Delete(t.Columns, column, column+1)
			for i, row := range t.Rows {
				t.Rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	return t
}

// A taskRow is a row of the table of tasks, and the difference that orders it.
type taskRow struct {
	cells []data.Cell
	lead  float64
}

// taskTable has each task's success in every arm, and whether each arm helped
// or harmed it. The tasks that the leading arm harmed most come first.
func (a *analysis) taskTable() []data.Table {
	arms := a.trials.Arms
	table := data.Table{
		Name: "tasks", Title: "Tasks helped and harmed", Columns: []string{"task", data.FactorIteration},
		Note: "Success rates, and paired differences from the baseline. One task's difference may well be chance.",
	}
	for _, arm := range arms {
		table.Columns = append(table.Columns, arm, arm+" trials")
	}
	for i := 1; i < len(arms); i++ {
		table.Columns = append(table.Columns, arms[i]+" − "+arms[0], arms[i]+" effect")
	}
	parts := []*measure.Part{a.whole}
	if a.trials.Varies(data.FactorIteration) {
		parts = a.trials.By(data.FactorIteration)
	}
	for _, part := range parts {
		rows := slices.DeleteFunc(a.taskRows(part.ByTask(), len(table.Columns)), func(r taskRow) bool { return len(r.cells) == 0 || r.cells[0].Text == "" })
		slices.SortFunc(rows, func(a, b taskRow) int {
			if a.lead != b.lead {
				return cmp.Compare(a.lead, b.lead)
			}
			return cmp.Compare(a.cells[0].Text, b.cells[0].Text)
		})
		for _, row := range rows {
			table.Rows = append(table.Rows, row.cells)
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []data.Table{withoutEmptyColumns(table)}
}

var effects = [...]string{"harmed", "same", "helped"}

// taskRows returns a row for each of the layout's tasks, with no cells if the part lacks it.
func (a *analysis) taskRows(part *measure.Part, width int) []taskRow {
	rows, iteration := make([]taskRow, len(a.trials.Tasks)), part.Slice.Factors().Get(data.FactorIteration)
	written := map[float64]data.Cell{} // few rates are distinct
	rate := func(x float64) data.Cell {
		if _, ok := written[x]; !ok {
			written[x] = data.Float(x, 3)
		}
		return written[x]
	}
	arms := len(a.trials.Arms)
	for arm := range arms {
		s := part.Sample(a.outcomes.passed, arm)
		for i, task := range s.Tasks {
			row := &rows[task]
			if row.cells == nil {
				row.cells = make([]data.Cell, width)
				row.cells[0], row.cells[1] = data.Text(a.trials.Tasks[task]), data.Text(iteration)
			}
			row.cells[2+2*arm], row.cells[3+2*arm] = rate(s.Values[i]), data.Int(s.Sizes[i])
		}
	}
	leading := max(1, slices.Index(a.trials.Arms, data.ArmSkill))
	for _, s := range part.Paired(a.outcomes.passed) {
		if s.Pair.Baseline != 0 {
			continue
		}
		for i, d := range s.Differences() {
			row, at := &rows[s.Tasks[i]], 2*(arms+s.Pair.Arm)
			row.cells[at], row.cells[at+1] = rate(d), data.Text(effects[1+cmp.Compare(d, 0)])
			if s.Pair.Arm == leading {
				row.lead = d
			}
		}
	}
	return rows
}
