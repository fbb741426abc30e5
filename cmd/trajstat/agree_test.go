package main

import (
	"encoding/csv"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

func TestASheetMeasuresAndCorrectsTheJudge(t *testing.T) {
	const logic, format = "algorithmic_logic_error", "output_format_schema_mismatch"
	jobs := t.TempDir()
	for i := range 40 {
		trial := filepath.Join(jobs, strings.Repeat("t", i+1))
		writeHarborTrial(t, trial, filepath.Base(trial), 0, "Add the prices.", "Done.")
		writeFile(t, filepath.Join(trial, "verifier", "test-stdout.txt"), "E   AssertionError: assert 3 == 71")
	}
	r := resultOf(t, "analyze", jobs)
	r.wantValue(row{metric: data.ModeShare, arm: data.ArmAll, level: logic}, 1)

	rows, err := csv.NewReader(strings.NewReader(trajstat(t, "sample", r.dir, "-n", "20"))).ReadAll()
	check(t, err)
	wantEqual(t, "the judge's labels on the sheet", strings.Contains(strings.Join(rows[1], ""), logic), false)
	for i, row := range rows[1:] {
		row[4] = []string{"Logic error", logic, "ALGORITHMIC LOGIC ERROR", format}[i%4]
	}
	var filled strings.Builder
	w := csv.NewWriter(&filled)
	w.Comma = ';'
	check(t, w.WriteAll(rows))
	wantMatch(t, trajstat(t, "agree", r.dir, writeFile(t, filepath.Join(t.TempDir(), "sheet.csv"), filled.String())), "rules against people: they agree on 75.0%")

	r = resultIn(t, r.dir, "analyze", jobs, "-o", r.dir)
	r.wantValue(row{metric: data.Kappa}, 0)
	r.wantValue(row{metric: data.ModePrecision, level: logic}, 0.75)
	r.wantValue(row{metric: data.ModeRecall, level: format}, 0)
	r.wantCount(row{metric: data.Confusion, arm: format, level: logic}, 5)
	r.wantValue(row{metric: data.ModeShareCorrected, arm: data.ArmAll, level: format}, 0.25)
	wantMatch(t, reportIn(t, r.dir)["report.md"], `figures/confusion\S*\.svg`)
}

func TestAPersonsLabelIsSetAsideWhileTheOutcomeDoesNotFit(t *testing.T) {
	j := newJudged(t, 2)
	trajstat(t, "analyze", j.input, "-o", j.dir)
	trajstat(t, "agree", j.dir, writeFile(t, filepath.Join(t.TempDir(), "sheet.csv"), "trial_id,mode\nraw-0,algorithmic_logic_error\nskill-0,autonomous_clean_success\n"))
	for passAt, want := range map[string]int64{"0": 1, "1": 2} {
		r := resultIn(t, j.dir, "analyze", j.input, "-o", j.dir, "--pass-at", passAt)
		wantEqual(t, "labels compared at --pass-at "+passAt, *r.estimate(row{metric: data.Agreement}).Denominator, want)
	}
}
