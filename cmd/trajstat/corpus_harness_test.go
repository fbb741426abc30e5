package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/corpus"
	"github.com/trajstat/trajstat/internal/report"
)

var skillAgainstRaw = row{metric: data.SuccessDiff, arm: data.ArmSkill, baseline: data.ArmRaw}

func TestCorpusHarnesses(t *testing.T) {
	for name, holds := range map[string]func(*testing.T, *result){
		"harbor/predev --arm-by model": func(t *testing.T, r *result) {
			worse, better := r.Intake.Arms[0], r.Intake.Arms[1]
			r.wantPassed(worse, 37, 89)
			r.wantPassed(better, 50, 89)
			diff := row{metric: data.SuccessDiff, arm: better, baseline: worse}
			r.wantValue(diff, 0.1461)
			wantNear(t, "p", *r.estimate(diff).P, 0.0106, 0.00006)
			r.wantCount(row{metric: data.TasksHelped, arm: better, baseline: worse}, 18)
			r.wantCount(row{metric: data.TasksHarmed, arm: better, baseline: worse}, 5)
		},
		"harbor/hive":    func(_ *testing.T, r *result) { r.wantOutcomes(91, 425, 44) },
		"harbor/refresh": func(_ *testing.T, r *result) { r.wantOutcomes(5, 63, 17) },
		"harbor/codex-skills": func(t *testing.T, r *result) {
			r.wantPassed(data.ArmSkill, 2, 3)
			r.wantPassed(data.ArmRaw, 1, 3)
			wantMatch(t, r.check("skill_never_offered").Message, "3 of 3 trials")
		},
		"harbor/umple": func(t *testing.T, r *result) {
			wantEqual(t, "trials", len(r.Trials), 21)
			wantEqual(t, "agents' trials", len(slices.DeleteFunc(slices.Clone(r.Trials), func(t data.Trial) bool { return t.Control })), 13)
			r.Trials = slices.DeleteFunc(r.Trials, func(t data.Trial) bool { return !t.Scored() })
			r.wantOutcomes(0, 6, 0)
		},
		"harbor/all-errors": func(t *testing.T, r *result) {
			r.wantOutcomes(0, 0, 12)
			wantMatch(t, r.summary.Answer[0].String(), `no success rate.*Error ×\d`)
		},
		"benchflow/skill-lift": func(t *testing.T, r *result) {
			r.wantOutcomes(1, 1, 4)
			r.wantPassed(data.ArmSkill, 1, 1)
			r.wantPassed(data.ArmRaw, 0, 1)
			passed := r.Trials[slices.IndexFunc(r.Trials, func(t data.Trial) bool { return t.Outcome == data.Pass })]
			wantEqual(t, "input tokens", *passed.InputTokens, 330_692)
		},
		"skill-creator/pm-skills": func(_ *testing.T, r *result) {
			r.wantPassed(data.ArmSkill, 10, 10)
			r.wantPassed(data.ArmRaw, 7, 10)
		},
		"skill-creator/advertorial": func(t *testing.T, r *result) {
			r.wantPassed(data.ArmSkill, 3, 3)
			r.wantPassed(data.ArmRaw, 0, 3)
			wantNear(t, "p", *r.estimate(skillAgainstRaw).P, 0.25, 1e-9)
		},
	} {
		t.Run(name, func(t *testing.T) {
			words := strings.Fields(name)
			holds(t, resultOf(t, append([]string{"analyze", corpus.Path(t, words[0])}, words[1:]...)...))
		})
	}
}

func TestCorpusTerminusLoadsEqualTheHarnesssRecord(t *testing.T) {
	r := resultOf(t, "analyze", corpus.Path(t, "harbor/terminus-skills"))
	wantEqual(t, "trials", len(r.Trials), 13)
	byFile := 0
	for _, trial := range r.Trials {
		var stated struct {
			Result struct {
				Metadata struct {
					Loaded []string `json:"skills_loaded"`
				}
			} `json:"agent_result"`
		}
		text, err := os.ReadFile(corpus.Path(t, "harbor/"+trial.Source+"/result.json"))
		if err != nil || json.Unmarshal(text, &stated) != nil {
			t.Fatal(trial.Source, err)
		}
		// The harness counts only its own tool, and two agents also printed a SKILL.md.
		var byTool []string
		for _, e := range r.transcript(trial.ID).SkillEvents {
			if e.Event == data.SkillLoaded && e.Route == data.RouteTool {
				byTool = append(byTool, e.Skill)
			} else if e.Event == data.SkillLoaded {
				byFile++
			}
		}
		slices.Sort(byTool)
		wantEqual(t, trial.Source, strings.Join(slices.Compact(byTool), " "), strings.Join(slices.Sorted(slices.Values(stated.Result.Metadata.Loaded)), " "))
	}
	wantEqual(t, "loads by reading the file", byFile, 2)
}

func TestCorpusRulesAgreeWithTheReference(t *testing.T) {
	dir := resultOf(t, "analyze", corpus.Path(t, "harbor")).dir
	var agreement report.Agreement
	if err := json.Unmarshal([]byte(trajstat(t, "agree", dir, corpus.Path(t, "reference/failure_labels.jsonl"), "--json")), &agreement); err != nil {
		t.Fatal(err)
	}
	r := result{t: t}
	for _, e := range agreement.Estimates {
		r.estimates = append(r.estimates, *e)
	}
	for of, least := range map[row]float64{{metric: data.JudgeCoverage}: 0.75, {metric: data.Agreement, level: data.LevelNamed}: 0.8, {metric: data.Kappa}: 0.6} {
		e := r.estimate(of)
		if t.Logf("%s %s: %.3f of %d", e.Metric, e.Level, e.Value, *e.Denominator); e.Value < least {
			t.Errorf("want at least %v", least)
		}
	}
	wantEqual(t, "labels", *r.estimate(row{metric: data.Kappa}).Denominator, 53)
}

func TestCorpusDistillMakesWorkflowMemories(t *testing.T) {
	out := filepath.Join(t.TempDir(), "guidance")
	var done struct {
		Conditions map[string]int
		Missing    []json.RawMessage
	}
	printed := trajstat(t, "distill", resultOf(t, "analyze", corpus.Path(t, "harbor/hive")).dir, "-o", out, "--json")
	if err := json.Unmarshal([]byte(printed), &done); err != nil {
		t.Fatal(err)
	}
	if t.Log(done.Conditions); done.Conditions["workflow/0s5f"] == 0 || done.Conditions["workflow/1s4f"] == 0 || len(done.Missing) == 0 {
		t.Errorf("want memories for some tasks and what the others lack, got %s", printed)
	}
}
