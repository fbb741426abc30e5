//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on the size of files fails writes midway, as a full disk does.
func TestFailedWritesLeaveTheStudyWhole(t *testing.T) {
	start, _, more := newWorkplace(t)
	args := []string{"analyze", more, "-o", "study", "--add"}
	calm := copyOf(t, start)
	runIn(t, calm, args...)
	for _, blocks := range []int{0, 2, 8, 16, 64} {
		dir := copyOf(t, start)
		cmd := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d; exec trajstat "$@"`, blocks), "sh"}, args...)...)
		cmd.Dir = dir
		printed, _ := cmd.CombinedOutput()
		wantEqual(t, "exit status", cmd.ProcessState.ExitCode(), exitFailed)
		wantMatch(t, string(printed), "study.*file too large")
		rowsIn(t, filepath.Join(dir, "study"))
		runIn(t, dir, args...)
		wantSame(t, outputsIn(t, dir), outputsIn(t, calm))
	}
}

func TestUnreadableInputsCostOnlyThemselves(t *testing.T) {
	dir, err := os.MkdirTemp("", "trajstat-")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	for _, name := range []string{"a", "b", "c"} {
		writeHarborTrial(t, filepath.Join(dir, "jobs", name), name, 1, "Do it.", "Done.")
	}
	program, err := exec.LookPath("trajstat")
	check(t, err)
	binary, err := os.ReadFile(program)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "trajstat"), binary, 0o755))
	check(t, os.Chmod(dir, 0o777))
	ingest := func(mode os.FileMode) string {
		check(t, os.Chmod(filepath.Join(dir, "jobs", "a"), mode))
		check(t, os.Chmod(filepath.Join(dir, "jobs", "b", "agent", "trajectory.json"), mode))
		cmd := exec.Command("./trajstat", "ingest", "jobs")
		if cmd.Dir = dir; os.Getuid() == 0 { // root can read anything
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		printed, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
		return string(printed)
	}
	wantMatch(t, ingest(0), `(?s)^2 trials.*jobs/a: permission denied.*jobs/b/agent/trajectory.json: permission denied`)
	wantMatch(t, ingest(0o755), `(?m)^3 trials.*\nArms.*\n\z`)
}

func TestLinksAndPipesNeitherLoopNorBlock(t *testing.T) {
	jobs := filepath.Join(t.TempDir(), "jobs")
	writeHarborTrial(t, filepath.Join(jobs, "a"), "a", 1, "Do it.", "Done.")
	for link, target := range map[string]string{"up": "..", "self": "self", "again": "a", "a/agent/sessions": ".."} {
		check(t, os.Symlink(target, filepath.Join(jobs, link)))
	}
	check(t, syscall.Mkfifo(filepath.Join(jobs, "pipe.jsonl"), 0o644))
	check(t, syscall.Mkfifo(filepath.Join(jobs, "a", "instruction.md"), 0o644))
	resultOf(t, "analyze", jobs).wantOutcomes(1, 0, 0)
}

func TestRecordsCannotLeadOutsideTheInputs(t *testing.T) {
	const private = "kept from every study"
	root := t.TempDir()
	outside, trial := filepath.Join(root, "outside"), filepath.Join(root, "jobs", "a")
	writeHarborTrial(t, outside, "a", 1, private, private)
	writeFile(t, filepath.Join(outside, "instruction.md"), private)
	writeFile(t, filepath.Join(outside, "SKILL.md"), private)
	writeFile(t, filepath.Join(trial, "result.json"), fmt.Sprintf(`{"trial_name":"a","task_name":"../../outside","task_id":{"path":%q},
		"config":{"agent":{"skills":[%[1]q,"../../outside"]}},"verifier_result":{"rewards":{"reward":0}}}`, outside))
	writeFile(t, filepath.Join(trial, "agent", "trajectory.json"), `{"schema_version":"ATIF-v1.6","continued_trajectory_ref":"../../../outside/agent/trajectory.json",
		"steps":[{"step_id":1,"source":"agent","message":"Own words."}]}`)
	check(t, os.Symlink(outside, filepath.Join(trial, "skills")))
	check(t, os.MkdirAll(filepath.Join(trial, "verifier"), 0o755))
	check(t, os.Symlink(filepath.Join(outside, "instruction.md"), filepath.Join(trial, "verifier", "test-stdout.txt")))
	r := resultOf(t, "analyze", filepath.Join(root, "jobs"))
	wantMatch(t, fmt.Sprint(r.Problems), "lies outside the inputs")
	wantMatch(t, rowsIn(t, r.dir)["steps"], "Own words")
	wantNowhere(t, r.dir, private)
}
