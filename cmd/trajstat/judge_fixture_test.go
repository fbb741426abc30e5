package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
)

// A judged is a small synthetic study of raw and skill runs. Each transcript
// names its own right mode, so that a mock can answer and a test can tell a
// label that went to the wrong trial.
type judged struct {
	t          *testing.T
	input, dir string
	modes      map[string]string
}

var judgedFailures = []string{"algorithmic_logic_error", "shell_code_corruption", "output_format_schema_mismatch"}

func newJudged(t *testing.T, tasks int) *judged {
	root := t.TempDir()
	j := &judged{t, filepath.Join(root, "jobs"), filepath.Join(root, "study"), map[string]string{}}
	for task := range tasks {
		j.write("raw", task, judgedFailures[task%len(judgedFailures)], "")
		j.write("skill", task, "autonomous_clean_success", "")
	}
	j.ingest()
	return j
}

func (j *judged) ingest() { trajstat(j.t, "ingest", j.input, "-o", j.dir) }

// write makes or replaces a trial, whose last step is the remark and its mode.
func (j *judged) write(arm string, task int, mode, remark string) {
	id, reward := fmt.Sprintf("%s-%d", arm, task), 0
	if strings.HasSuffix(mode, "success") {
		reward = 1
	}
	j.modes[fmt.Sprintf("task%d/%s", task, arm)] = mode
	writeHarborTrial(j.t, filepath.Join(j.input, arm, id), fmt.Sprint("task", task), reward,
		"Sort the rows of table "+strconv.Itoa(task)+".", fmt.Sprintf("%s\nThe run %s shows %s", remark, id, mode))
}

// writeHarborTrial writes a trial of one request and one answer.
func writeHarborTrial(t *testing.T, dir, task string, reward int, request, answer string) {
	t.Helper()
	quoted := func(s string) []byte { text, _ := json.Marshal(s); return text }
	for name, content := range map[string]string{
		"result.json": fmt.Sprintf(`{"id":%q,"trial_name":%[1]q,"task_name":%q,"agent_info":{"name":"toy"},"verifier_result":{"rewards":{"reward":%d}}}`, filepath.Base(dir), task, reward),
		"agent/trajectory.json": fmt.Sprintf(`{"schema_version":"ATIF-v1.2","session_id":%q,"agent":{"name":"toy","version":"1"},"steps":[
			{"step_id":1,"source":"user","message":%s},{"step_id":2,"source":"agent","message":%s}]}`, filepath.Base(dir), quoted(request), quoted(answer)),
	} {
		if err := store.WriteFile(filepath.Join(dir, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
}

func (j *judged) labelArgs(server *llmtest.Server, judge string, flags ...string) []string {
	return append([]string{"label", j.dir, "--judge", judge, "--base-url", server.URL}, flags...)
}

// label returns the exit status and all that was printed.
func (j *judged) label(server *llmtest.Server, judge string, flags ...string) (int, string) {
	return runForStatus(j.labelArgs(server, judge, flags...)...)
}

func runForStatus(args ...string) (int, string) {
	var printed strings.Builder
	return run(context.Background(), args, &printed, &printed), printed.String()
}

func loadStudyAt(t *testing.T, dir string) *data.Study {
	t.Helper()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	study, err := folder.Load()
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// count fails the test on any wrong label, and counts the right ones and the unlabelled.
func (j *judged) count(judge string) (right, unlabelled int) {
	j.t.Helper()
	study := loadStudyAt(j.t, j.dir)
	for _, l := range study.Labels {
		switch trial := study.Trial(l.TrialID); {
		case l.Judge != judge || trial == nil:
		case l.Mode == data.Unlabelled && l.Explanation != "":
			unlabelled++
		case l.Mode == j.modes[trial.Task+"/"+trial.Arm] && len(l.Evidence) == 1 && strings.HasSuffix(l.Evidence[0].Text, l.Mode):
			right++
		default:
			j.t.Errorf("wrong label stored: %+v", l)
		}
	}
	return right, unlabelled
}

func (j *judged) want(judge string, right, unlabelled int) {
	j.t.Helper()
	if r, u := j.count(judge); r != right || u != unlabelled {
		j.t.Errorf("%d right and %d unlabelled, want %d and %d", r, u, right, unlabelled)
	}
}

var (
	recordHeading = regexp.MustCompile(`(?m)^=== (run\d+),`)
	ownMode       = regexp.MustCompile(`The run \S+ shows (\w+)`)
)

// truthful answers a judge's prompt with the modes that the records name.
func truthful(r llmtest.Request) llmtest.Reply {
	parts := []string{`"run2_vs_run1":{"what_changed":"It sorted.","mechanism_reason":"Unused.","mechanism":"none"}`}
	for _, at := range recordHeading.FindAllStringSubmatchIndex(r.Prompt, -1) {
		said := ownMode.FindStringSubmatch(r.Prompt[at[0]:])
		parts = append(parts, fmt.Sprintf(`%q:{"evidence":[{"step":2,"quote":%q}],"explanation":"It says so.","mode":%q,"confidence":"high"}`, r.Prompt[at[2]:at[3]], said[0], said[1]))
	}
	return llmtest.Reply{Text: "{" + strings.Join(parts, ",") + "}"}
}

// wantInNoFile fails the test if a file under dir holds the text.
func wantInNoFile(t *testing.T, dir, text string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			t.Errorf("%s holds %q", path, text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
