package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/corpus"
)

func TestCorpusPaperLabels(t *testing.T) {
	r := resultOf(t, "analyze", corpus.Path(t, "paper/pair_labels_v1.jsonl"))
	wantEqual(t, "trials and groups", [2]int{len(r.Trials), len(r.Groups)}, [2]int{1144, 528})
	for arm, want := range map[string][4]int64{"raw": {312, 197, 4, 9}, "workflow": {295, 176, 2, 56}, "skill": {327, 124, 53, 23}} {
		r.wantPassed(arm, want[0], 528)
		r.wantCount(row{metric: data.CategoryShare, arm: arm, level: "SC2"}, want[1])
		r.wantCount(row{metric: data.ModeShare, arm: arm, level: "skill_guidance_misapplied_or_ignored"}, want[2])
		r.wantCount(row{metric: data.ModeShare, arm: arm, level: "timeout_budget_exhaustion"}, want[3])
	}
	for _, want := range []struct {
		arm, baseline       string
		value, low, high, p float64
	}{{"skill", "workflow", 0.0606, -0.003, 0.125, 0.08}, {"skill", "raw", 0.0284, -0.076, 0.134, 0.62}, {"workflow", "raw", -0.0322, -0.140, 0.077, 0.58}} {
		of := row{metric: data.SuccessDiff, arm: want.arm, baseline: want.baseline}
		r.wantValue(of, want.value)
		wantNear(t, of, *r.estimate(of).Low, want.low, 0.008)
		wantNear(t, of, *r.estimate(of).High, want.high, 0.008)
		wantNear(t, of, *r.estimate(of).P, want.p, 0.015)
	}
	wantMatch(t, r.check("several_modes").Message, "27 of 88 raw")
	wantMatch(t, r.check("baseline_skill_modes").Message, "59 labels of raw, all in skillsbench")

	wantMatch(t, trajstat(t, "check", r.dir, "--published", "--cluster", "none"), `All \d+ claims hold`)
	status, printed := runForStatus("check", r.dir, "--published")
	wantEqual(t, "exit status over tasks", status, exitClaim)
	wantMatch(t, printed, ": 6 failed")
	wantEqual(t, "failed ends of intervals", strings.Count(printed, ": low = ")+strings.Count(printed, ": high = "), 6)
}

func TestCorpusPaperRuns(t *testing.T) {
	r := resultOf(t, "analyze", corpus.Path(t, "paper/runs/sb_baselines_n5.jsonl"), "--arm-by", "noise_mode", "--baseline", "noskill")
	r.wantOutcomes(29+37, 140-29-37, 60)
	wantEqual(t, "superseded rows", r.Intake.Superseded, 98)
	r.wantPassed("noskill", 29, 70)
	r.wantPassed("gtonly", 37, 70)

	r = resultOf(t, "analyze", corpus.Path(t, "paper/runs/smoke10_n5.jsonl"), "--by", "pool_size")
	for size, want := range map[int]float64{5: 0.4267, 10: 0.3983, 20: 0.3667, 50: 0.4, 100: 0.4267} {
		r.wantValue(row{metric: data.SuccessRate, arm: r.Intake.Arms[0], slice: data.Slice(fmt.Sprint("pool_size=", size))}, want)
	}
}

func TestCorpusPaperSelections(t *testing.T) {
	r := resultOf(t, "analyze", corpus.Path(t, "paper/selection/sb_passrate.jsonl"),
		"--column", "gold_skills=gt_names", "--column", "selected_skills=all_selected", "--by", "n_noise")
	for slice, recall := range map[data.Slice]float64{"n_noise=0": 0.8011, "n_noise=5": 0.7956, "n_noise=50": 0.7497} {
		r.wantValue(row{metric: data.Precision, level: data.MeasureSelection, slice: slice}, 0.9773)
		r.wantValue(row{metric: data.Recall, level: data.MeasureSelection, slice: slice}, recall)
	}
}

func TestCorpusPaperEmbeddings(t *testing.T) {
	r := resultOf(t, "retrieval", "rank", "--sizes", "all", "--all-gold",
		"--tasks", corpus.Path(t, "paper/embedding/tasks.jsonl"), "--skills", corpus.Path(t, "paper/embedding/skills.jsonl"))
	for level, want := range map[string][2]float64{"rank@1": {0.8068, 0.4278}, "rank@3": {0.5341, 0.7007}, "rank@5": {0.3932, 0.8091}} {
		r.wantValue(row{metric: data.Precision, level: level}, want[0])
		r.wantValue(row{metric: data.Recall, level: level}, want[1])
	}
}

func TestCorpusSimilarDistractorsAreHardest(t *testing.T) {
	r := resultOf(t, "retrieval", "rank", "--tasks", corpus.Path(t, "skillsbench/tasks"))
	of := func(regime data.Slice) data.Estimate {
		return r.estimate(row{metric: data.Precision, level: "rank@1", slice: "regime=" + regime})
	}
	if similar := of("similar"); *similar.High >= min(of("random").Value, of("dissimilar").Value) {
		t.Errorf("precision among similar skills reaches %v; among random ones it is %v", *similar.High, of("random").Value)
	}
}
