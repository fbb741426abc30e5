package main

import (
	"encoding/json"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/estimatefile"
	"github.com/trajstat/trajstat/internal/report"
)

// A result is all that a command which ends in a report has left.
type result struct {
	*data.Study
	t         *testing.T
	dir       string
	summary   report.Summary
	estimates []data.Estimate
}

// resultOf runs a command into a new study.
func resultOf(t *testing.T, args ...string) *result {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "study")
	return resultIn(t, dir, append(args, "-o", dir)...)
}

// resultIn runs a command on the study in dir.
func resultIn(t *testing.T, dir string, args ...string) *result {
	t.Helper()
	r := &result{t: t, dir: dir}
	err := json.Unmarshal([]byte(trajstat(t, append(args, "--json")...)), &r.summary)
	if err == nil {
		r.estimates, err = estimatefile.Read(filepath.Join(dir, "tables", "estimates.csv"))
	}
	if err != nil {
		t.Fatal(err)
	}
	r.Study = loadStudyAt(t, dir)
	return r
}

// A row names an estimate.
type row struct {
	metric               data.Metric
	arm, baseline, level string
	slice                data.Slice
}

func (r *result) estimate(of row) data.Estimate {
	r.t.Helper()
	i := slices.IndexFunc(r.estimates, func(e data.Estimate) bool { return of == row{e.Metric, e.Arm, e.Baseline, e.Level, e.Slice} })
	if i < 0 {
		r.t.Fatalf("no estimate %+v", of)
	}
	return r.estimates[i]
}

// wantValue holds an estimate to four decimals.
func (r *result) wantValue(of row, want float64) {
	r.t.Helper()
	wantNear(r.t, of, r.estimate(of).Value, want, 0.00006)
}

func (r *result) wantCount(of row, want int64) {
	r.t.Helper()
	wantEqual(r.t, of, *r.estimate(of).Count, want)
}

func (r *result) wantPassed(arm string, passed, scored int64) {
	r.t.Helper()
	e := r.estimate(row{metric: data.SuccessRate, arm: arm})
	wantEqual(r.t, arm, [2]int64{*e.Count, *e.Denominator}, [2]int64{passed, scored})
}

func (r *result) wantOutcomes(pass, fail, unscored int) {
	r.t.Helper()
	counts := map[data.Outcome]int{}
	for _, trial := range r.Trials {
		counts[trial.Outcome]++
	}
	wantEqual(r.t, "pass, fail, unscored", [3]int{counts[data.Pass], counts[data.Fail], counts[data.Unscored]}, [3]int{pass, fail, unscored})
}

func (r *result) check(id string) data.Check {
	r.t.Helper()
	i := slices.IndexFunc(r.summary.Checks, func(c data.Check) bool { return c.ID == id })
	if i < 0 {
		r.t.Fatalf("no check %s among %+v", id, r.summary.Checks)
	}
	return r.summary.Checks[i]
}

func (r *result) transcript(id string) *data.Transcript { return storedTranscript(r.t, r.dir, id) }

func wantEqual[T comparable](t testing.TB, what any, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%+v: got %+v, want %+v", what, got, want)
	}
}

func wantMatch(t testing.TB, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("no match of %q in:\n%s", pattern, text)
	}
}

func wantNear(t testing.TB, what any, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%+v: got %v, want %v ± %v", what, got, want, within)
	}
}
