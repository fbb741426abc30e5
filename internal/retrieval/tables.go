package retrieval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// maxConfusions is how many pairs of skills are listed for each measure.
const maxConfusions = 100

// confusingMeasures are those in which each chosen skill was meant. The rest fill a quota or take any mention.
var confusingMeasures = []string{MeasureRank + "1", data.MeasureSelection, data.MeasureUse}

// A confusion is a wrong skill that was chosen in queries for a gold skill.
type confusion struct {
	gold, wrong     string
	instead, beside int
	// task is the first by name in which it happened.
	task string
}

// confusedSkills lists which skills were taken for which.
func confusedSkills(selections []data.Selection) data.Table {
	table := data.Table{
		Name: "confused_skills", Title: "Which skills are confused with which",
		Note: fmt.Sprintf("Of the queries for a gold skill, those in which another was chosen instead of it, and beside it. "+
			"Up to %d pairs for each measure, with a task as an example.", maxConfusions),
		Columns: []string{"measure", "skill", "confused_with", "instead", "beside", "queries", "task"},
	}
	for _, measure := range confusingMeasures {
		found, queries := confusions(selections, measure)
		for _, c := range found[:min(maxConfusions, len(found))] {
			table.Rows = append(table.Rows, []data.Cell{
				data.Text(measure), data.Text(c.gold), data.Text(c.wrong), data.Int(c.instead), data.Int(c.beside), data.Int(queries[c.gold]), data.Text(c.task),
			})
		}
	}
	return table
}

// confusions returns those of one measure, the commonest first, and the number of queries for each gold skill.
func confusions(selections []data.Selection, measure string) ([]confusion, map[string]int) {
	pairs, queries := map[[2]string]confusion{}, map[string]int{}
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	for i := range selections {
		s := &selections[i]
		if s.Measure != measure {
			continue
		}
		wrong := slices.DeleteFunc(set(s.Chosen), func(skill string) bool { return slices.Contains(s.Gold, skill) })
		for _, gold := range set(s.Gold) {
			queries[gold]++
			for _, skill := range wrong {
				c := pairs[[2]string{gold, skill}]
				if c.gold, c.wrong, c.task = gold, skill, min(cmp.Or(c.task, s.Task), s.Task); slices.Contains(s.Chosen, gold) {
					c.beside++
				} else {
					c.instead++
				}
				pairs[[2]string{gold, skill}] = c
			}
		}
	}
	return slices.SortedFunc(maps.Values(pairs), func(a, b confusion) int {
		return cmp.Or(b.instead-a.instead, b.beside-a.beside, strings.Compare(a.gold, b.gold), strings.Compare(a.wrong, b.wrong))
	}), queries
}

// goldUse counts, for each gold skill, the runs that loaded it and how those and the others ended.
func goldUse(runs []run) data.Table {
	type tally struct{ runs, logged, mentioned, loaded, passedWith, failedWith, passedWithout, failedWithout int }
	one := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	tallies := map[string]tally{}
	for _, r := range runs {
		passed, failed := r.trial.Outcome == data.Pass, r.trial.Outcome == data.Fail
		for _, skill := range r.gold {
			t, loaded := tallies[skill], slices.Contains(r.loaded, skill)
			tallies[skill] = tally{
				t.runs + 1, t.logged + one(r.trial.Steps > 0), t.mentioned + one(slices.Contains(r.mentioned, skill)), t.loaded + one(loaded),
				t.passedWith + one(loaded && passed), t.failedWith + one(loaded && failed), t.passedWithout + one(!loaded && passed), t.failedWithout + one(!loaded && failed),
			}
		}
	}
	table := data.Table{
		Name: "gold_skills", Title: "Use of each gold skill",
		Note:    "Runs in which the skill was gold. Agents choose whether to load it, so the outcomes with and without it are no experiment.",
		Columns: []string{"skill", "runs", "mentioned", "loaded", "loaded_pass", "loaded_fail", "not_loaded_pass", "not_loaded_fail"},
	}
	for _, skill := range slices.Sorted(maps.Keys(tallies)) {
		t, mentioned := tallies[skill], data.Cell{}
		if t.logged > 0 {
			mentioned = data.Int(t.mentioned)
		}
		table.Rows = append(table.Rows, []data.Cell{
			data.Text(skill), data.Int(t.runs), mentioned, data.Int(t.loaded),
			data.Int(t.passedWith), data.Int(t.failedWith), data.Int(t.passedWithout), data.Int(t.failedWithout),
		})
	}
	return table
}
