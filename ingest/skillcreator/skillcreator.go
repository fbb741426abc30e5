// Package skillcreator reads the evaluation workspaces of Anthropic's
// skill-creator. A model writes most of their files, so names and layouts vary.
package skillcreator

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

const (
	gradingFile   = "grading.json"
	timingFile    = "timing.json"
	benchmarkFile = "benchmark.json"
	outputsDir    = "outputs"
)

// Format reads a run's folder, a grading kept as NAME-grading.json, or the
// benchmark.json of an iteration whose runs were not kept.
var Format = &source.Format{
	Name:      "skill-creator",
	Looks:     "skill-creator workspaces (grading.json, benchmark.json)",
	ClaimDir:  claimDir,
	ClaimFile: claimFile,
	Read:      read,
}

func claimDir(dir *source.Dir) bool {
	if !dir.Has(gradingFile) && !dir.Has(timingFile) && !dir.Has(outputsDir) {
		return false
	}
	// A grading beside the folders of runs sums them up or repeats one.
	for _, entry := range dir.Entries {
		if name := entry.Name(); entry.IsDir() && (isRun(name) || isArm(name)) {
			return false
		}
	}
	if dir.Has(gradingFile) {
		head := dir.Head(gradingFile)
		return looksGraded(head) || inArm(dir.Path) && !dir.Has(harness.ResultFile)
	}
	if !inArm(dir.Path) || dir.Has(harness.ResultFile) {
		return false
	}
	_, err := os.Stat(filepath.Join(dir.Path, outputsDir, gradingFile))
	return err == nil || dir.Has(timingFile)
}

func looksGraded(head []byte) bool {
	has := func(key string) bool { return harness.HasKey(head, key) }
	return slices.ContainsFunc([]string{"expectations", "assertions", "assertion_results"}, has) || has("pass_rate") && has("passed")
}

func claimFile(file *source.Head) (source.Identity, bool) {
	name := filepath.Base(file.Path)
	if name == benchmarkFile {
		return source.Identity{}, harness.HasKey(file.Bytes, "runs") && harness.HasKey(file.Bytes, "configuration")
	}
	// A plain grading.json is offered only if the user named it, or if its folder was passed over.
	return source.Identity{}, isGrading(name) && looksGraded(file.Bytes)
}

func isGrading(name string) bool { return strings.HasSuffix(name, gradingFile) }

func read(in *source.Input) error {
	name := filepath.Base(in.Path)
	switch {
	case len(in.Files) == 0:
		return readFolder(in)
	case name == benchmarkFile || name == gradingFile:
		// Both repeat what the runs below them say, if those are there.
		isRuns := func(path string) bool { return path != in.Path && filepath.Base(path) != benchmarkFile }
		keep := func(e fs.DirEntry) bool { return e.IsDir() && e.Name() != "node_modules" || isGrading(e.Name()) }
		if in.Path != in.Root && slices.ContainsFunc(harness.Files(in, filepath.Dir(in.Path), keep), isRuns) {
			return nil
		}
		if name == benchmarkFile {
			return readBenchmark(in)
		}
		return readGrading(in, in.Path, run{place: locate(filepath.Dir(in.Path))})
	}
	prefix := strings.TrimSuffix(in.Path, gradingFile)
	r := run{place: locate(strings.TrimRight(prefix, "-_."))}
	for _, file := range []string{prefix + "config.json", prefix + timingFile} {
		harness.Present(in, file, harness.ReadJSON(in, file, &r.spent))
	}
	return readGrading(in, in.Path, r)
}

func readFolder(in *source.Input) error {
	r := run{place: locate(in.Path), dir: in.Path}
	timing := filepath.Join(in.Path, timingFile)
	harness.Present(in, timing, harness.ReadJSON(in, timing, &r.spent))
	for _, dir := range []string{"", outputsDir} {
		if err := readGrading(in, filepath.Join(in.Path, dir, gradingFile), r); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	r.describe(in)
	r.record(in) // not yet graded
	return nil
}

// readGrading records the run of a grading, or one for each arm if it holds several.
func readGrading(in *source.Input, path string, r run) error {
	if err := harness.ReadJSON(in, path, &r.grading); err != nil {
		return err
	}
	r.describe(in)
	if r.reward() != nil {
		r.record(in)
		return nil
	}
	var byArm map[string]grading
	_ = harness.ReadJSON(in, path, &byArm) // it has just been parsed
	arms := sortedArms(byArm)
	for _, arm := range arms {
		one := run{place: r.place, prompt: r.prompt, grading: byArm[arm]}
		one.arm = arm
		one.record(in)
	}
	if len(arms) == 0 {
		r.record(in)
		return &fs.PathError{Op: "parse", Path: path, Err: errors.New("has no expectations with a verdict, and no pass_rate")}
	}
	return nil
}

func sortedArms(byArm map[string]grading) []string {
	var arms []string
	for arm, g := range byArm {
		if isArm(arm) && g.reward() != nil {
			arms = append(arms, arm)
		}
	}
	slices.Sort(arms)
	return arms
}

// readBenchmark records the runs that an iteration's summary lists.
func readBenchmark(in *source.Input) error {
	var benchmark struct {
		Runs []struct {
			grading
			EvalID        any    `json:"eval_id"`
			Configuration string `json:"configuration"`
			Number        any    `json:"run_number"`
			Result        struct {
				score
				Seconds *float64 `json:"time_seconds"`
			} `json:"result"`
		} `json:"runs"`
	}
	if err := harness.ReadJSON(in, in.Path, &benchmark); err != nil {
		return err
	}
	for _, listed := range benchmark.Runs {
		eval := cmp.Or(listed.EvalName, "eval-"+label(listed.EvalID))
		r := run{grading: listed.grading, spent: spent{Seconds: listed.Result.Seconds}}
		r.place = place{home: filepath.Dir(in.Path), eval: eval, arm: listed.Configuration, number: cmp.Or(label(listed.Number), "1")}
		if r.Summary.share() == nil {
			r.Summary = listed.Result.score
		}
		r.record(in)
	}
	return nil
}
