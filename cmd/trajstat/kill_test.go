package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trajstat/trajstat/data"
)

var kills = flag.Int("kills", 2, "how often to kill each writing command")

// A workplace is a folder with a study that holds a person's label, beside
// all that the writing commands read.
func newWorkplace(t *testing.T) (dir, jobs, more string) {
	dir, all := t.TempDir(), smallJobs(t, 3)
	jobs, more = filepath.Join(all, "raw"), filepath.Join(all, "skill")
	study := filepath.Join(dir, "study")
	trajstat(t, "analyze", jobs, "-o", study)
	trials := loadStudyAt(t, study).Trials
	for i, name := range []string{"people.csv", "second.csv"} {
		mode := map[data.Outcome]string{data.Pass: "autonomous_clean_success", data.Fail: "algorithmic_logic_error"}[trials[i].Outcome]
		writeFile(t, filepath.Join(dir, name), fmt.Sprintf("trial_id,mode\n%s,%s\n", trials[i].ID, mode))
	}
	trajstat(t, "agree", study, filepath.Join(dir, "people.csv"))
	writeFile(t, filepath.Join(dir, "tasks.csv"), "task,instruction,gold_skills\nsort,Sort the rows,sorting\nplot,Plot the rows,plotting\n")
	writeFile(t, filepath.Join(dir, "skills.csv"), "name,description\nsorting,Sort rows\nplotting,Plot rows\nmailing,Send mail\n")
	return dir, jobs, more
}

func copyOf(t *testing.T, dir string) string {
	copied := filepath.Join(t.TempDir(), "copy")
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func processIn(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("trajstat", args...)
	cmd.Dir = dir
	return cmd
}

func runIn(t *testing.T, dir string, args ...string) {
	t.Helper()
	if printed, err := processIn(dir, args...).CombinedOutput(); err != nil {
		t.Fatalf("trajstat %s: %v\n%s", strings.Join(args, " "), err, printed)
	}
}

// outputsIn reads all in a workplace that a user would: no caches, and rows in place of parts.
func outputsIn(t *testing.T, dir string) map[string]string {
	outputs := rowsIn(t, filepath.Join(dir, "study"))
	for name, content := range filesIn(t, dir) {
		if !strings.Contains(name, "/data/") && !strings.Contains("/"+name, "/.") && name != "new/study.yaml" {
			outputs[name] = content
		}
	}
	return outputs
}

func TestKilledCommandsLoseNothing(t *testing.T) {
	start, jobs, more := newWorkplace(t)
	pools := " --tasks tasks.csv --skills skills.csv --sizes 2,3"
	for _, command := range []string{
		"analyze MORE -o new", "analyze MORE -o study --add", "ingest MORE -o study --add", "audit JOBS MORE -o study --replace",
		"label study", "report study --seed 2", "agree study second.csv", "export study --bundle study.zip",
		"retrieval rank -o study" + pools, "retrieval pools -o pools" + pools, "distill study -o guidance --mixtures 1s0f,0s1f",
		"plot study/tables/estimates.csv", "demo -o new --tasks 1 --attempts 1",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			args := strings.Fields(command)
			for i := range args {
				args[i] = strings.NewReplacer("JOBS", jobs, "MORE", more).Replace(args[i])
			}
			calm, began := copyOf(t, start), time.Now()
			runIn(t, calm, args...)
			takes, want, random := time.Since(began), outputsIn(t, calm), rand.New(rand.NewPCG(1, 2))
			for range *kills {
				dir := copyOf(t, start)
				cmd := processIn(dir, args...)
				check(t, cmd.Start())
				time.Sleep(time.Duration(random.Float64() * float64(takes)))
				_ = cmd.Process.Kill() // it may have ended
				_ = cmd.Wait()
				study := loadStudyAt(t, filepath.Join(dir, "study"))
				if !slices.ContainsFunc(study.Labels, func(l data.Label) bool { return l.Judge == data.JudgePeople }) {
					t.Fatal("a person's label was lost")
				}
				runIn(t, dir, args...)
				wantSame(t, outputsIn(t, dir), want)
				check(t, os.RemoveAll(dir))
			}
		})
	}
}

func TestCommandsOnOneStudyTakeTurns(t *testing.T) {
	dir, _, more := newWorkplace(t)
	commands := [][]string{{"analyze", more, "-o", "study", "--add"}, {"agree", "study", "second.csv"}, {"label", "study"}, {"report", "study"}}
	calm := copyOf(t, dir)
	var running []*exec.Cmd
	for _, args := range commands {
		runIn(t, calm, args...)
	}
	for _, args := range commands {
		running = append(running, processIn(dir, args...))
		check(t, running[len(running)-1].Start())
	}
	for _, cmd := range running {
		check(t, cmd.Wait())
	}
	runIn(t, dir, "report", "study")
	wantSame(t, outputsIn(t, dir), outputsIn(t, calm))
}

func TestShardsGiveTheStudyOfOneProcess(t *testing.T) {
	jobs, dir := smallJobs(t, 6), t.TempDir()
	runIn(t, dir, "analyze", jobs, "-o", "whole")
	sharded := filepath.Join(dir, "sharded")
	for _, stage := range [][]string{{"ingest", jobs, "-o", "sharded"}, {"label", "sharded"}} {
		shard := func(i int) []string { return append(slices.Clip(stage), "--shard", fmt.Sprintf("%d/4", i)) }
		var running []*exec.Cmd
		for i := 1; i <= 4; i++ {
			running = append(running, processIn(dir, shard(i)...))
			check(t, running[i-1].Start())
			if i == 3 {
				check(t, running[2].Process.Kill())
			}
		}
		for i, cmd := range running {
			wantEqual(t, "shard failed", cmd.Wait() != nil, i == 2)
		}
		wantFailure(t, exitFailed, "lacks "+stage[0]+" shard 3/4;", "report", sharded)
		runIn(t, dir, shard(3)...)
	}
	runIn(t, dir, "report", "sharded")
	wantSameStudy(t, sharded, filepath.Join(dir, "whole"))
}
