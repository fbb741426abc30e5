package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data/store"
)

func TestOneCoreAndTwoWriteTheSameBytes(t *testing.T) {
	jobs := smallJobs(t, 4)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var written [2]map[string]string
	for i := range written {
		runtime.GOMAXPROCS(i + 1)
		written[i] = filesIn(t, resultOf(t, "analyze", jobs).dir)
		maps.DeleteFunc(written[i], func(name, _ string) bool { return strings.HasPrefix(name, ".") })
	}
	wantSame(t, written[0], written[1])
}

func TestRerunsFollowAJobThatIsStillBeingWritten(t *testing.T) {
	jobs := filepath.Join(t.TempDir(), "jobs")
	study := filepath.Join(jobs, "study") // inside the input, where it must not be read
	file := func(names ...string) string { return filepath.Join(append([]string{jobs}, names...)...) }
	for _, name := range []string{"a", "b", "c"} {
		writeHarborTrial(t, file(name), name, 1, "Do it.", "Done.")
	}
	writeFile(t, file("b", "config.json"), `{"trial_name":"b","task":{}}`)
	check(t, os.Remove(file("b", "result.json")))
	check(t, os.Truncate(file("c", "agent", "trajectory.json"), 90))
	r := resultIn(t, study, "analyze", jobs, "-o", study)
	r.wantOutcomes(2, 0, 0)
	wantMatch(t, fmt.Sprint(r.Problems), `jobs/b: .*still running.*jobs/c/agent/trajectory.json: cut-off`)

	for _, change := range []func(){
		func() { writeHarborTrial(t, file("b"), "b", 0, "Do it.", "Not done.") },
		func() { writeHarborTrial(t, file("c"), "c", 1, "Do it.", "Done at last.") },
		func() { check(t, os.CopyFS(file("copy"), os.DirFS(file("a")))) },
		func() { check(t, os.RemoveAll(file("a"))) },
	} {
		change()
		r = resultIn(t, study, "analyze", jobs, "-o", study)
		r.wantOutcomes(2, 1, 0)
		wantSameStudy(t, study, resultOf(t, "analyze", jobs).dir)
	}
	_, printed := runForStatus("ingest", jobs, "-o", study)
	wantMatch(t, printed, "Read 0 of 3 inputs")
	wantFailure(t, exitUsage, "--add .* --replace", "analyze", file("b"), "-o", study)
}

func TestALongTableIsReadAgainOnlyWhenNeeded(t *testing.T) {
	dir := t.TempDir()
	table := writeFile(t, filepath.Join(dir, "long.csv"), "task,arm,reward\n"+strings.Repeat("a,raw,0\na,skill,0.5\n", 11_000))
	ingest := func(flags ...string) string {
		_, printed := runForStatus(append([]string{"ingest", table, "-o", filepath.Join(dir, "study")}, flags...)...)
		return printed
	}
	wantMatch(t, ingest(), "^22,000 trials.*: 0 pass")
	wantMatch(t, ingest(), "^Read 0 of 1 input.*\n22,000 trials")
	wantMatch(t, ingest("--pass-at", "0.5"), "^22,000 trials.*: 11,000 pass")
}

func TestAMovedStudyAndItsBundleRedrawTheSameBytes(t *testing.T) {
	jobs := smallJobs(t, 3)
	original := resultOf(t, "analyze", jobs).dir
	want, moved, bundle := reportIn(t, original), copyOf(t, original), filepath.Join(t.TempDir(), "published.zip")
	check(t, os.RemoveAll(jobs))
	for _, name := range []string{"figures", "tables", "report.html", ".trajstat"} {
		check(t, os.RemoveAll(filepath.Join(moved, name)))
	}
	wantMatch(t, trajstat(t, "report", moved, "--cluster", "none"), "Drawn with --cluster none")
	trajstat(t, "report", moved)
	wantSame(t, reportIn(t, moved), want)

	trajstat(t, "export", moved, "--bundle", bundle)
	trajstat(t, "report", bundle)
	unpacked := strings.TrimSuffix(bundle, ".zip")
	wantSame(t, reportIn(t, unpacked), want)
	wantEqual(t, "steps in a bundle", rowsIn(t, unpacked)["steps"], "")
	wantNowhere(t, unpacked, filepath.Dir(jobs))
}

// testdata/studies holds a synthetic study in each released format, with its rows as they were then.
func TestStudiesOfReleasedFormatsOpenWhole(t *testing.T) {
	for version := 1; version <= store.Version; version++ {
		stored := fmt.Sprintf("testdata/studies/format-%d", version)
		dir := copyOf(t, stored)
		rows := rowsIn(t, dir)
		for name, want := range filesIn(t, stored+"-rows") {
			wantEqual(t, name, rows[strings.TrimSuffix(name, ".jsonl")], want)
		}
		r := resultIn(t, dir, "report", dir)
		r.wantOutcomes(2, 2, 0)
		wantMatch(t, trajstat(t, "show", dir, r.Trials[0].ID), "Your job is to")
		wantMatch(t, trajstat(t, "agree", dir), "rules against people")
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	dir := copyOf(t, "testdata/studies/format-1")
	writeFile(t, filepath.Join(dir, "data", "manifest.json"), `{"format_version": 99}`)
	before := filesIn(t, dir)
	wantFailure(t, exitFailed, "format version 99", "report", dir)
	wantFailure(t, exitFailed, "format version 99", "analyze", smallJobs(t, 1), "-o", dir, "--replace")
	wantSame(t, filesIn(t, dir), before)
}
