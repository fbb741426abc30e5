package retrieval

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// armsWithoutSkills had nothing to retrieve, so they are not scored.
var armsWithoutSkills = []string{data.ArmRaw, data.ArmWorkflow, data.ArmShortPlan, data.ArmTestFirst}

// A run is a trial whose gold skills are known, and what became of skills in it.
type run struct {
	trial      *data.Trial
	gold, pool []string
	// offered is nil where the log does not show it, and mentioned where there is no transcript.
	offered, loaded, mentioned []string
}

// ScoreUse replaces the study's selections from real runs by scored ones: for
// each trial with gold skills, those that it loaded and those that it mentioned.
// The gold of a trial's own pool goes before the map, which may be nil.
func ScoreUse(ctx context.Context, study *data.Study, transcripts data.Transcripts, gold *Gold) (data.Results, error) {
	if gold == nil {
		gold = &Gold{}
	}
	runs, others := findRuns(study, gold)
	var logged []data.Trial
	var places []int
	for i, r := range runs {
		if r.trial.Steps > 0 {
			logged, places = append(logged, *r.trial), append(places, i)
		} else {
			runs[i].loaded = newSpeller(&r, gold.Aliases).all(r.loaded)
		}
	}
	if len(logged) > 0 {
		err := transcripts.Each(ctx, logged, func(i int, t *data.Transcript) error {
			runs[places[i]].read(t, gold.Aliases)
			return nil
		})
		if err != nil {
			return data.Results{}, fmt.Errorf("score the use of skills: %w", err)
		}
	}
	study.Selections = others
	for i := range runs {
		study.Selections = append(study.Selections, runs[i].selections()...)
	}
	results := data.Results{Checks: goldChecks(study, runs, gold)}
	for _, table := range []data.Table{confusedSkills(study.Selections), goldUse(runs)} {
		if len(table.Rows) > 0 {
			results.Tables = append(results.Tables, table)
		}
	}
	return results, nil
}

// findRuns returns the runs to score, and the selections that stay as they are.
func findRuns(study *data.Study, gold *Gold) (runs []run, others []data.Selection) {
	stated := map[string]*data.Selection{}
	for i, s := range study.Selections {
		if len(s.Gold) == 0 {
			s.Gold = gold.Of(s.Task)
		}
		switch t := study.Trial(s.TrialID); {
		case t == nil || (s.Measure != data.MeasureUse && t.Steps == 0):
			others = append(others, s)
		case s.Measure == data.MeasureUse:
			stated[t.ID] = &study.Selections[i]
		}
	}
	// With no transcript, an empty list means "none" only in an input that lists loads at all.
	listsLoads := map[string]bool{}
	for i := range study.Trials {
		if t := &study.Trials[i]; t.Steps == 0 && len(t.SkillsLoaded) > 0 {
			listsLoads[t.Source] = true
		}
	}
	for i := range study.Trials {
		t := &study.Trials[i]
		r, known := run{trial: t, loaded: t.SkillsLoaded}, t.Steps > 0 || listsLoads[t.Source]
		if s := stated[t.ID]; s != nil {
			// A manifest states the pool of a trial that may have left no log; a table states what was loaded.
			r.gold, r.pool, r.loaded, known = s.Gold, s.Pool, s.Chosen, known || s.Source != data.SourceLogs
		}
		if len(r.gold) == 0 && len(gold.Skills) > 0 && !slices.Contains(armsWithoutSkills, t.Arm) {
			r.gold = gold.Of(t.Task)
		}
		if known && len(r.gold) > 0 && !t.Control && !t.Unanswered {
			runs = append(runs, r)
		}
	}
	return runs, others
}

func (r *run) selections() []data.Selection {
	t := r.trial
	var factors data.Factors
	for _, name := range data.DesignFactors {
		factors = factors.With(name, t.Factor(name))
	}
	pool := r.pool
	if len(pool) == 0 {
		pool = r.offered
	}
	row := func(measure string, chosen []string) data.Selection {
		return data.Selection{
			ID: measure + ":" + t.ID, Measure: measure, Task: t.Task, Factors: factors.Slice(), TrialID: t.ID,
			PoolSize: int32(len(pool)), Pool: pool, Gold: r.gold, Chosen: chosen, Source: data.SourceLogs, Ingested: true,
		}
	}
	if t.Steps == 0 {
		return []data.Selection{row(data.MeasureUse, r.loaded)}
	}
	return []data.Selection{row(data.MeasureUse, r.loaded), row(data.MeasureMentioned, r.mentioned)}
}

// goldChecks doubts a map that does not fit the runs, since a name spelled
// another way would otherwise read as a skill that nobody loads.
func goldChecks(study *data.Study, runs []run, gold *Gold) (checks []data.Check) {
	unmapped, unoffered := map[string]bool{}, map[string]bool{}
	var examples []string
	for i := range study.Trials {
		if t := &study.Trials[i]; len(gold.Skills) > 0 && t.Task != "" && gold.Of(t.Task) == nil {
			unmapped[t.Task] = true
		}
	}
	for _, r := range runs {
		delete(unmapped, r.trial.Task)
		missing := slices.DeleteFunc(slices.Clone(r.gold), func(skill string) bool {
			return r.offered == nil || slices.Contains(r.offered, skill) || slices.Contains(r.loaded, skill)
		})
		for _, skill := range missing {
			unoffered[skill] = true
		}
		if len(missing) > 0 {
			examples = append(examples, r.trial.ID)
		}
	}
	if len(unmapped) > 0 {
		checks = append(checks, data.Check{
			ID: "gold_missing", Serious: len(runs) == 0, Mend: "Add them to the map under these names.",
			Message: fmt.Sprintf("--gold gives no skill to %s, whose use of skills is not scored: %s.", textio.Count(len(unmapped), "task"), some(slices.Sorted(maps.Keys(unmapped)))),
		})
	} else if len(gold.Skills) > 0 && len(runs) == 0 && len(study.Trials) > 0 {
		checks = append(checks, data.Check{
			ID: "gold_unused", Message: "--gold scores nothing: no trial of an arm with skills shows what it loaded.",
			Mend: "Give the runs with their transcripts, or a column skills_loaded.",
		})
	}
	if len(examples) > 0 {
		checks = append(checks, data.Check{
			ID: "gold_not_offered", Serious: 2*len(examples) > len(runs), Trials: examples[:min(5, len(examples))],
			Message: fmt.Sprintf("In %d of %s a gold skill was not among those offered, and counts as missed: %s.", len(examples), textio.Count(len(runs), "run"), some(slices.Sorted(maps.Keys(unoffered)))),
			Mend:    "Check that the skills were installed, and that the map spells them as the agent does.",
		})
	}
	return checks
}
