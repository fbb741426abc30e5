//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/corpus"
)

// A block of a page is commands if it is marked sh, and a file if a name follows its language.
var block = regexp.MustCompile("(?s)```(\\w+) ?(\\S*)\n(.*?)```")

// harborStandIn writes a made-up pass and failure for each attempt at each task, and runs no agent.
const harborStandIn = `#!/bin/sh
tasks="task-1 task-2"
while [ $# -gt 0 ]; do
	case $1 in
	--jobs-dir) jobs=$2 ;;
	-a) agent=$2 ;;
	-k) attempts=$2 ;;
	--include-task-name=*) tasks=${1#*=} ;;
	--skill | --extra-instruction-path) test -e "$2" || exit ;;
	esac
	shift
done
for task in $tasks; do
	for i in $(seq $((attempts > 5 ? attempts : 2))); do
		trial=$jobs/$agent/${task}__$i
		mkdir -p "$trial/agent"
		echo '{"id":"'"$trial"'","trial_name":"'"$task$i"'","task_name":"'"$task"'","agent_info":{"name":"'"$agent"'"},"verifier_result":{"rewards":{"reward":'$((i % 2))'}}}' >"$trial/result.json"
		echo '{"schema_version":"ATIF-v1.6","steps":[{"source":"user","message":"Do it."},{"source":"agent","tool_calls":[{"function_name":"bash","arguments":{"command":"make"}}]}]}' >"$trial/agent/trajectory.json"
	done
done
`

// workspace makes a folder, which is also the home folder, with what the pages take for granted.
func workspace(t *testing.T, jobs string) string {
	dir := t.TempDir()
	check(t, os.Symlink(jobs, filepath.Join(dir, "jobs")))
	check(t, os.CopyFS(filepath.Join(dir, ".claude", "projects"), os.DirFS(filepath.Dir(skippingRun(t)))))
	skill := func(dir, name string) {
		writeFile(t, filepath.Join(dir, name, "SKILL.md"), fmt.Sprintf("---\nname: %s\ndescription: How to do %[1]s.\n---\nDo %[1]s.", name))
	}
	skill(filepath.Join(dir, ".claude", "skills"), "deploy")
	for i := 1; i <= 5; i++ {
		task := filepath.Join(dir, "tasks", fmt.Sprint("task-", i))
		writeFile(t, filepath.Join(task, "instruction.md"), "Do it.")
		skill(filepath.Join(task, "environment", "skills"), fmt.Sprint("skill-", i))
	}
	check(t, os.Chmod(writeFile(t, filepath.Join(dir, "bin", "harbor"), harborStandIn), 0o755))
	return dir
}

// runnable returns a documented command as it can be run here, or "" once its flags have been checked.
func runnable(t *testing.T, line string) string {
	line, _, _ = strings.Cut(line, "  #")
	switch {
	case strings.HasPrefix(line, "trajstat view"):
		cmd, args, err := newRoot(&console.Console{}).Find(strings.Fields(line)[1:])
		check(t, err)
		check(t, cmd.ParseFlags(args))
		return ""
	case strings.Contains(line, "skill-no-hint/"): // made only by a model
		return ""
	case strings.Contains(line, " anthropic:"), strings.Contains(line, " openai:"):
		return line + " --dry-run"
	}
	return line
}

// runPage runs the blocks of a page that need the paper's labels, or those that do not.
func runPage(t *testing.T, name, dir string, paper bool) {
	for _, b := range block.FindAllStringSubmatch(page(t, name), -1) {
		language, file, text := b[1], b[2], b[3]
		if file != "" {
			writeFile(t, filepath.Join(dir, file), text)
		}
		if language != "sh" || paper != strings.Contains(text, "pair_labels") {
			continue
		}
		for line := range strings.Lines(text) {
			shell := exec.Command("sh", "-c", runnable(t, strings.TrimSpace(line)))
			shell.Dir, shell.Env = dir, []string{"HOME=" + dir, "PATH=" + filepath.Join(dir, "bin") + ":" + os.Getenv("PATH")}
			if printed, err := shell.CombinedOutput(); err != nil {
				t.Fatalf("%s%v\n%s", line, err, printed)
			}
		}
	}
}

// TestDocsCommandsRun runs each page from top to bottom. Calls of a model are only priced.
func TestDocsCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("runs some fifty commands")
	}
	jobs := smallJobs(t, 20)
	for _, name := range pages(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runPage(t, name, workspace(t, jobs), false)
		})
	}
}

func TestCorpusDocsCommandsRun(t *testing.T) {
	const labels = "pair_labels_v1.jsonl"
	dir := t.TempDir()
	check(t, os.Symlink(corpus.Path(t, "paper/"+labels), filepath.Join(dir, labels)))
	runPage(t, "docs/reviewers.md", dir, true)
}
