package pipeline

import (
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// shownProblems is how many problems are printed; the table has them all.
const shownProblems = 5

type intakeSummary struct {
	data.Intake
	Trials     int            `json:"trials"`
	Pass       int            `json:"pass"`
	Fail       int            `json:"fail"`
	Unscored   int            `json:"unscored"`
	Selections int            `json:"selections"`
	Problems   []data.Problem `json:"problems"`
}

// PrintIntake says what the study holds after an ingest.
func (r *Run) PrintIntake(asJSON bool) error {
	study, err := r.Folder.Load()
	if err != nil {
		return err
	}
	outcomes := map[data.Outcome]int{}
	for i := range study.Trials {
		outcomes[study.Trials[i].Outcome]++
	}
	s := intakeSummary{study.Intake, len(study.Trials), outcomes[data.Pass], outcomes[data.Fail], outcomes[data.Unscored], len(study.Selections), study.Problems}
	c := r.Console
	if asJSON {
		return c.JSON(s)
	}
	c.Print("%s in %s: %s pass, %s fail, %s unscored.", textio.Count(s.Trials, "trial"), r.Folder.Dir,
		textio.Thousands(s.Pass), textio.Thousands(s.Fail), textio.Thousands(s.Unscored))
	if s.Trials > 0 {
		c.Print("Arms (%s): %s.", s.ArmsFrom, textio.OneLine(strings.Join(s.Arms, ", ")))
	}
	if s.Selections > 0 {
		c.Print("%s.", textio.Count(s.Selections, "selection record"))
	}
	if s.Duplicates > 0 {
		c.Print("%s stored twice counted once.", textio.Count(s.Duplicates, "run"))
	}
	if s.Superseded > 0 {
		c.Print("%s replaced by a later row with the same ID.", textio.Count(s.Superseded, "row"))
	}
	if len(s.Problems) > 0 {
		c.Print("%s (all: trajstat export %s problems):", textio.Count(len(s.Problems), "problem"), r.Folder.Dir)
	}
	for _, p := range s.Problems[:min(shownProblems, len(s.Problems))] {
		c.Print("  %s", textio.OneLine(p.String()))
	}
	return nil
}
