package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
	"github.com/trajstat/trajstat/internal/skillfile"
)

// library writes three tasks, their skills, a copy of one, and distractors. It returns the flags that name them.
func library(t *testing.T) []string {
	skills := "name,description\nsorting,Sort the rows of a table by a column\nsorting-copy,Sort the rows of a table by a column\n" +
		"merging,Merge the rows of two tables\nplotting,Draw a chart of prices over time\nmailing,Send an email to a list of people\n"
	for _, chore := range strings.Fields("bake paint sweep knit weld juggle") {
		skills += fmt.Sprintf("%s,Learn how to %[1]s\n", chore)
	}
	dir := t.TempDir()
	return []string{
		"--skills", writeFile(t, filepath.Join(dir, "skills.csv"), skills),
		"--tasks", writeFile(t, filepath.Join(dir, "tasks.csv"), "task,instruction,gold_skills\n"+
			"sort,Sort this table by its second column.,sorting;merging\nplot,Chart these prices.,plotting\nmail,Email the list of guests.,mailing\n"),
	}
}

func TestPoolsAreNestedAndHoldOneGoldSkill(t *testing.T) {
	for seed := range 5 {
		var pools []struct {
			Task, Regime string
			Size         int      `json:"pool_size"`
			Gold         []string `json:"gold_skills"`
			Pool         []string
		}
		args := append([]string{"retrieval", "pools", "--sizes", "2,4,8", "--seed", fmt.Sprint(seed), "--json"}, library(t)...)
		check(t, json.Unmarshal([]byte(trajstat(t, args...)), &pools))
		wantEqual(t, "pools", len(pools), 3*3*3)
		smaller := map[string][]string{}
		for _, p := range pools {
			lacks := func(skill string) bool { return !slices.Contains(p.Pool, skill) }
			wantEqual(t, p, len(slices.Compact(slices.Sorted(slices.Values(p.Pool)))), p.Size)
			wantEqual(t, p, len(p.Gold) == 1 && !lacks(p.Gold[0]) && !slices.ContainsFunc(smaller[p.Task+p.Regime], lacks), true)
			if smaller[p.Task+p.Regime] = p.Pool; p.Task == "sort" {
				wantEqual(t, p, len(slices.DeleteFunc([]string{"sorting", "sorting-copy", "merging"}, lacks)), 1)
			}
		}
	}
}

func TestRankEmbedsEachTextOnce(t *testing.T) {
	server, dir := llmtest.New(t, nil), filepath.Join(t.TempDir(), "study")
	args := append([]string{"retrieval", "rank", "-o", dir, "--sizes", "3", "--regimes", "dissimilar", "--ranker", "openai:mock", "--base-url", server.URL}, library(t)...)
	r := resultIn(t, dir, args...)
	r.wantValue(row{metric: data.Precision, level: "rank@3"}, 1.0/3)
	r.wantValue(row{metric: data.Recall, level: "rank@3"}, 1)
	r.wantValue(row{metric: data.ChancePrecision, level: "rank@1"}, 1.0/3)
	trajstat(t, args...)
	wantEqual(t, "texts embedded", len(server.Embedded()), 3+11)
}

func TestSelectScoresWhatAModelChooses(t *testing.T) {
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Prompt, "Chart these") {
			return llmtest.Reply{Text: `{"skills":["plotting","bake"]}`}
		}
		return llmtest.Reply{Text: `{"skills":[]}`}
	})
	r := resultOf(t, append([]string{"retrieval", "select", "--sizes", "all", "--model", "openai:mock", "--base-url", server.URL}, library(t)...)...)
	for metric, want := range map[data.Metric]float64{data.Precision: 0.5 / 3, data.Recall: 1.0 / 3, data.NothingChosen: 2.0 / 3} {
		r.wantValue(row{metric: metric, level: data.MeasureSelection}, want)
	}
}

// attempts makes a study of two attempts at a task, in which the given one passes.
func attempts(t *testing.T, passing int) string {
	jobs := filepath.Join(t.TempDir(), "raw")
	for i, command := range []string{"sort -n rows.txt", "sort -r rows.txt"} {
		trial, reward, claim := filepath.Join(jobs, fmt.Sprint("try-", i)), 0, "I failed."
		if i == passing {
			reward, claim = 1, "All tests pass."
		}
		writeHarborTrial(t, trial, "sort", reward, "", "")
		writeFile(t, filepath.Join(trial, "verifier", "test-stdout.txt"), claim)
		writeFile(t, filepath.Join(trial, "agent", "trajectory.json"), fmt.Sprintf(`{"schema_version":"ATIF-v1.6","steps":[{"source":"user","message":"Sort the rows."},
			{"source":"agent","tool_calls":[{"function_name":"bash","arguments":{"command":%q}}]},{"source":"agent","message":%q}]}`, command, claim))
	}
	return resultOf(t, "analyze", jobs).dir
}

func TestNoOutcomeReachesANoHintPrompt(t *testing.T) {
	var hinted, unhinted [2]string
	for passing := range 2 {
		server := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Text: `{"name":"Sort Rows!","description":"Use to sort: rows.","steps":["Sort."],"pitfalls":[],"checks":[]}`}
		})
		out := filepath.Join(t.TempDir(), "guidance")
		trajstat(t, "distill", attempts(t, passing), "-o", out, "--mixtures", "1s1f", "--no-hint", "--model", "openai:mock", "--base-url", server.URL, "--workers", "1")
		sent := server.Requests()
		wantEqual(t, "calls", len(sent), 2)
		hinted[passing], unhinted[passing] = sent[0].System+sent[0].Prompt, sent[1].System+sent[1].Prompt

		skills, err := skillfile.Walk(filepath.Join(out, "guidance"))
		check(t, err)
		wantEqual(t, "skills", len(skills), 2)
		for _, s := range skills {
			wantEqual(t, "faults of "+s.Name, fmt.Sprint(s.Faults()), "[]")
		}
		wantMatch(t, filesIn(t, out)["guidance/workflow/1s1f/sort/instruction.md"], `passed\n\n1\. \$ sort -`+"nr"[passing:passing+1])
	}
	wantMatch(t, unhinted[0], "sort -n")
	wantEqual(t, "the no-hint prompt when the outcomes are swapped", unhinted[1], unhinted[0])
	wantEqual(t, "the skill prompt follows the outcomes", hinted[0] != hinted[1], true)
}

func TestRunsOfAnExperimentGetTheirArmAndPool(t *testing.T) {
	out := filepath.Join(t.TempDir(), "pools")
	trajstat(t, append([]string{"retrieval", "pools", "-o", out, "--sizes", "3", "--regimes", "similar"}, library(t)...)...)
	writeHarborTrial(t, filepath.Join(out, "jobs", "raw", "2026", "a"), "plot", 0, "Chart.", "No.")
	writeHarborTrial(t, filepath.Join(out, "jobs", "similar", "k3", "2026", "b"), "plot", 1, "Chart.", "See skills/plotting/SKILL.md.")
	r := resultOf(t, "analyze", filepath.Join(out, "jobs"))
	r.wantPassed(data.ArmSkill, 1, 1)
	wantEqual(t, "pool size", r.Trial("b").Factor(data.FactorPoolSize), "3")
	r.wantValue(row{metric: data.Recall, level: data.MeasureUse}, 0)
	r.wantValue(row{metric: data.Recall, level: data.MeasureMentioned}, 1)
}

func TestTwoSelectingModelsAreScoredApart(t *testing.T) {
	dir, skills := filepath.Join(t.TempDir(), "study"), library(t)
	var r *result
	for model, reply := range map[string]string{"openai:idle": `{"skills":[]}`, "openai:keen": `{"skills":["plotting"]}`} {
		server := llmtest.New(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: reply} })
		r = resultIn(t, dir, append([]string{"retrieval", "select", "-o", dir, "--sizes", "all", "--model", model, "--base-url", server.URL}, skills...)...)
	}
	r.wantValue(row{metric: data.Recall, level: data.MeasureSelection, arm: "openai:idle"}, 0)
	r.wantValue(row{metric: data.Recall, level: data.MeasureSelection, arm: "openai:keen"}, 1.0/3)
}

func TestEachTaskKeepsTheScriptsOfItsOwnSkill(t *testing.T) {
	tasks, out := t.TempDir(), filepath.Join(t.TempDir(), "pools")
	for task, skill := range map[string]string{"one": "sorting", "two": "sorting", "three": "mailing"} {
		writeFile(t, filepath.Join(tasks, task, "instruction.md"), "Do "+task+".")
		folder := filepath.Join(tasks, task, "environment", "skills", skill)
		writeFile(t, filepath.Join(folder, "SKILL.md"), "---\nname: "+skill+"\ndescription: For "+skill+".\n---\nStart "+skill+" with run.sh.")
		writeFile(t, filepath.Join(folder, "run.sh"), task)
	}
	trajstat(t, "retrieval", "pools", "--tasks", tasks, "--skills", tasks, "--sizes", "2", "--regimes", "random", "-o", out)
	for _, task := range []string{"one", "two"} {
		scripts, err := doublestar.FilepathGlob(filepath.Join(out, "**", task, "**", "sorting", "run.sh"))
		check(t, err)
		wantEqual(t, "scripts of "+task, len(scripts), 1)
		text, err := os.ReadFile(scripts[0])
		check(t, err)
		wantEqual(t, "the script", string(text), task)
	}
}
