package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/trajstat/trajstat/data"
)

// inputs writes files, given as names and contents in turn, and returns their folder.
func inputs(t *testing.T, files ...string) string {
	dir := filepath.Join(t.TempDir(), "in")
	for i := 0; i < len(files); i += 2 {
		writeFile(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return dir
}

func TestRowsCountOnceOnlyIfTheyAreOneRun(t *testing.T) {
	const head = "trial_id,task,arm,seed,reward\n"
	for name, c := range map[string]struct {
		files                []string
		pass, fail, unscored int
	}{
		"a copy that goes on":      {[]string{"a.csv", head + "x,a,raw,1,1\n", "b.csv", head + "x,a,raw,1,1\ny,b,raw,1,0\n"}, 1, 1, 0},
		"a copy with no score":     {[]string{"a.csv", head + "x,a,raw,1,\n", "b.csv", head + "x,a,raw,1,1\n"}, 1, 0, 0},
		"another seed":             {[]string{"a.csv", head + "x,a,raw,1,1\n", "b.csv", head + "x,a,raw,2,1\n"}, 2, 0, 0},
		"tables that disagree":     {[]string{"a.csv", head + "x,a,raw,1,1\ny,b,raw,1,1\n", "b.csv", head + "x,a,raw,1,1\ny,b,raw,1,0\n"}, 3, 1, 0},
		"an id that is the task":   {[]string{"a.csv", "id,task,passed\na,a,yes\na,a,no\n"}, 1, 1, 0},
		"timeouts":                 {[]string{"a.csv", "task,reward,status,error\na,,timeout,\nb,,,Timeout\nc,,,AgentTimeoutError: 900 s\nd,,success,\n"}, 0, 3, 1},
		"passed as a count":        {[]string{"a.csv", "task,passed,total,pass_rate\na,4,4,1\nb,3,4,0.75\n"}, 1, 1, 0},
		"arms in the files' names": {[]string{"no_skill.csv", "trial_id,task,reward,seconds\nx,a,0,900\n", "with_skill.csv", "trial_id,task,reward,seconds\nx,a,1,900\n"}, 1, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := resultOf(t, "analyze", inputs(t, c.files...))
			if r.wantOutcomes(c.pass, c.fail, c.unscored); name == "tables that disagree" {
				wantMatch(t, r.check("tables_share_ids").Message, "2 rows")
			}
		})
	}
}

func TestSelectionsCountOnceOnlyInCopiesOfATable(t *testing.T) {
	const right, wrong = "id,task,arm,gold_skills,selected_skills\nq,a,one,x,x\n", "id,task,arm,gold_skills,selected_skills\nq,a,two,x,y\n"
	r := resultOf(t, "analyze", inputs(t, "a.csv", right, "b.csv", wrong, "copy.csv", right))
	wantEqual(t, "selections", len(r.Selections), 2)
	r.wantValue(row{metric: data.Recall, arm: "one", level: data.MeasureSelection}, 1)
	r.wantValue(row{metric: data.Recall, arm: "two", level: data.MeasureSelection}, 0)
}

func TestTasksThatOnlyShareANameStayApart(t *testing.T) {
	tasks := func(files ...string) (names []string) {
		for _, trial := range resultOf(t, "analyze", inputs(t, files...)).Trials {
			names = append(names, trial.Task)
		}
		slices.Sort(names)
		return names
	}
	wantEqual(t, "numbers", fmt.Sprint(tasks("a.csv", "dataset,task,reward\nmaths,1,1\ncode,1,0\nmaths,sum,1\ncode,sum,1\n")), "[code/1 maths/1 sum sum]")
	eval := func(workspace, prompt string) []string {
		dir := workspace + "/iteration-1/eval-basic/"
		return []string{dir + "eval_metadata.json", `{"prompt":"` + prompt + `"}`, dir + "with_skill_run1/grading.json", `{"expectations":[{"text":"ok","passed":true}]}`}
	}
	wantEqual(t, "two skills", fmt.Sprint(tasks(append(eval("pdf", "Read."), eval("mail", "Send.")...)...)), "[mail/eval-basic pdf/eval-basic]")
	wantEqual(t, "two models", fmt.Sprint(tasks(append(eval("big", "Read."), eval("small", "Read.")...)...)), "[eval-basic eval-basic]")
}

func TestModelsAreComparedUnderTheSameGuidance(t *testing.T) {
	r := resultOf(t, "analyze", inputs(t, "a.csv", "task,arm,model,reward\na,raw,m1,0\na,skill,m1,1\na,raw,m2,0\n"), "--arm-by", "model")
	r.wantValue(row{metric: data.SuccessDiff, arm: "m2", baseline: "m1"}, 0)
}

func TestCheckRepeatsTheStudysWarnings(t *testing.T) {
	dir := inputs(t, "a.csv", "task,arm,reward\na,raw,1\nb,raw,1\na,skill,1\nb,skill,\n", "gate.csv", "metric,arm,bound\nsuccess_diff,skill,estimate >= 0\n")
	r := resultOf(t, "analyze", filepath.Join(dir, "a.csv"))
	wantMatch(t, trajstat(t, "check", r.dir, filepath.Join(dir, "gate.csv")), "(?s)holds.*Warning: No score came from 1 of 2 trials in skill")
}
