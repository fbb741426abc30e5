package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// armsGrid has no rows for a study in which nothing is scored or split.
func (s *Summary) armsGrid() Grid {
	g := Grid{
		Name: "arms", Title: "Success by arm", Note: "Arms: " + strings.TrimSuffix(s.ArmsFrom, ".") + ".",
		Columns: []string{"arm", "success", "95% interval", "passed", "lost"},
	}
	for _, arm := range s.Arms {
		if arm.Pass+arm.Fail+arm.Unscored == 0 || (len(s.Arms) == 1 && arm.Success == nil) {
			continue
		}
		inArm, scored := Tag{TagArm, arm.Name}, arm.Pass+arm.Fail
		rate, passed, lost := valueCell(arm.Success, percent), number(float64(arm.Pass), amount), number(float64(arm.Unscored), amount)
		passed.Text += " of " + textio.Thousands(scored)
		if e := arm.Success; e != nil {
			rate.Bar, rate.Pick = e.Value, Pick{inArm}
			if e.Denominator != nil && *e.Denominator > scored {
				passed.Text = totals(e)
				g.Note += fmt.Sprintf(" The %s of %s count once in each group that they serve.", textio.Count(scored, "trial"), arm.Name)
			}
		}
		if arm.Unscored > 0 {
			lost.Pick = Pick{inArm, {TagOutcome, string(data.Unscored)}}
		}
		g.Rows = append(g.Rows, []cell{text(arm.Name).picking(inArm), rate, text(interval(arm.Success, percent)), passed, lost})
	}
	return g.withoutEmptyColumns()
}

// pair names the two arms of a difference.
func pair(e *data.Estimate) string { return e.Arm + " − " + e.Baseline }

func pCell(p *float64) cell {
	if p == nil {
		return cell{}
	}
	return number(*p, pValue)
}

// countCell shows an estimate's plain count.
func countCell(e *data.Estimate) cell {
	if e == nil || e.Count == nil {
		return cell{}
	}
	c := number(float64(*e.Count), amount)
	c.Hint = totals(e)
	return c
}

func (r *Report) differencesGrid() Grid {
	g := Grid{
		Name: "differences", Title: "Paired differences in success",
		Note:    "In percentage points, with 95% intervals. A task is helped when its success is higher in the first arm, and harmed when lower.",
		Columns: []string{"comparison", "difference", "p", "adjusted p", "tasks", "helped", "harmed", "normalized gain"},
	}
	for _, e := range r.headlines() {
		g.Rows = append(g.Rows, []cell{
			text(pair(e) + aside(sliceName(e.Slice))), intervalCell(e, points), pCell(e.P), pCell(e.PHolm), number(float64(e.Tasks), amount),
			countCell(r.find.beside(e, data.TasksHelped)), countCell(r.find.beside(e, data.TasksHarmed)),
			valueCell(r.find.beside(e, data.NormalizedGain), percent),
		})
	}
	return g.withoutEmptyColumns()
}

// A measure is one row of a table that has a column for each arm, and one for
// each arm's difference from the baseline.
type measure struct {
	name        cell
	level       string
	slice       data.Slice
	value, diff data.Metric
	// write and writeDiff write the value and the difference.
	write, writeDiff func(float64) string
	// pick selects the trials behind an arm's value, and gives it a bar.
	pick Pick
}

// byArm lays measures out, leaving out those that no arm has.
func (r *Report) byArm(g Grid, corner string, measures []measure) Grid {
	arms := r.study.Intake.Arms
	treated := arms[min(1, len(arms)):]
	g.Columns = append([]string{corner}, arms...)
	for _, arm := range treated {
		g.Columns = append(g.Columns, arm+" − "+arms[0])
	}
	value := valueCell
	if len(arms) == 1 {
		value = intervalCell
	}
	for _, m := range measures {
		row := []cell{m.name}
		for _, arm := range arms {
			e := r.find.byKey[key{metric: m.value, arm: arm, level: m.level, slice: m.slice}]
			c := value(e, m.write)
			if e != nil && e.Value > 0 && m.pick != nil {
				c.Bar, c.Pick = e.Value, slices.Concat(m.pick, Pick{{TagArm, arm}})
			}
			row = append(row, c)
		}
		for _, arm := range treated {
			row = append(row, intervalCell(r.find.byKey[key{m.diff, arm, arms[0], m.level, m.slice}], m.writeDiff))
		}
		if slices.ContainsFunc(row[1:], func(c cell) bool { return c.Text != "" }) {
			g.Rows = append(g.Rows, row)
		}
	}
	return g.withoutEmptyColumns()
}

var sensitivityNames = map[string]string{
	data.LevelUnscoredAsFail: "Success, lost trials as failures",
	data.LevelAnsweredOnly:   "Success, without trials that the model never answered",
}

// measuresGrid shows success counted in other ways.
func (r *Report) measuresGrid() Grid {
	measures := []measure{{name: text("Mean reward"), value: data.MeanReward, diff: data.RewardDiff, write: reward, writeDiff: signed(reward)}}
	for _, level := range r.levels(data.SuccessRateSensitivity) {
		measures = append(measures, measure{
			name: text(sensitivityNames[level]), level: level,
			value: data.SuccessRateSensitivity, diff: data.SuccessDiffSensitivity, write: percent, writeDiff: points,
		})
	}
	for _, m := range []struct {
		metric data.Metric
		name   string
	}{{data.PassAtK, "pass@"}, {data.PassPowK, "pass^"}} {
		for _, k := range r.levels(m.metric) {
			if k != "1" {
				measures = append(measures, measure{name: text(m.name + k), level: k, value: m.metric, write: percent})
			}
		}
	}
	return r.byArm(Grid{Name: "measures", Title: "Success, counted in other ways"}, "measure", measures)
}

var usageNames = map[string]string{"cost_usd": "Cost in US dollars"}

func (r *Report) usageGrid() Grid {
	var measures []measure
	for _, level := range r.levels(data.UsageMean) {
		name, known := usageNames[level]
		if !known {
			name = sentence(level)
		}
		measures = append(measures, measure{name: text(name), level: level, value: data.UsageMean, diff: data.UsageDiff, write: amount, writeDiff: signed(amount)})
	}
	return r.byArm(Grid{Name: "usage", Title: "Spending per trial", Note: "On the tasks where every arm has the measure. Input includes cached input."}, "measure", measures)
}

// levels lists a metric's levels for the whole study.
func (r *Report) levels(metric data.Metric) []string { return distinct(r.find.whole(metric), levelOf) }
