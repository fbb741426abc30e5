package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
)

func spendOf(t *testing.T, printed string) llm.Spend {
	t.Helper()
	var result struct{ Spend llm.Spend }
	if err := json.NewDecoder(strings.NewReader(printed)).Decode(&result); err != nil {
		t.Fatal(err, printed)
	}
	return result.Spend
}

func TestJudgeDryRunSendsAndChangesNothing(t *testing.T) {
	server, j := llmtest.New(t, truthful), newJudged(t, 4)
	for _, command := range [][]string{{"label", j.dir}, {"analyze", j.input, "-o", j.dir}} {
		spend := spendOf(t, trajstat(t, append(command, "--judge", "anthropic:claude-haiku-4-5", "--base-url", server.URL, "--dry-run", "--json")...))
		if !spend.DryRun || spend.Calls != 4 || spend.InputTokens == 0 || spend.Dollars == nil || *spend.Dollars <= 0 {
			t.Errorf("%s priced %+v", command[0], spend)
		}
	}
	if study := loadStudyAt(t, j.dir); len(server.Requests()) > 0 || len(study.Labels) > 0 || study.Settings.Judge != "" {
		t.Errorf("%d calls, %d labels and the judge %q after a dry run", len(server.Requests()), len(study.Labels), study.Settings.Judge)
	}
}

func TestJudgeStaysUnderMaxCost(t *testing.T) {
	const judge = "openai:mock"
	server, j := llmtest.New(t, truthful), newJudged(t, 12)
	status, printed := j.label(server, judge, "--price", "100,0", "--max-cost", "1", "--json")
	spend := spendOf(t, printed)
	if status != 1 || !strings.Contains(printed, "--max-cost") || spend.Calls == 0 || spend.Calls == 12 || *spend.Dollars > 1 {
		t.Fatalf("exit status %d:\n%s", status, printed)
	}
	j.want(judge, 2*spend.Calls, 0)
}

func TestJudgeLabelsOutliveIngestAndOtherJudges(t *testing.T) {
	const judge = "anthropic:mock"
	server, j := llmtest.New(t, truthful), newJudged(t, 3)
	trajstat(t, j.labelArgs(server, judge)...)
	// From here on only the stored labels can save a call.
	if err := os.RemoveAll(filepath.Join(j.dir, ".trajstat", "replies")); err != nil {
		t.Fatal(err)
	}
	j.write("raw", 3, judgedFailures[0], "")
	j.write("skill", 3, judgedFailures[1], "")
	trajstat(t, "analyze", j.input, "-o", j.dir)
	trajstat(t, j.labelArgs(server, "openai:other")...)
	j.want(judge, 6, 0)
	trajstat(t, j.labelArgs(server, judge)...)
	j.want(judge, 8, 0)
	j.want("openai:other", 8, 0)
	if n := len(server.Requests()); n != 3+4+1 {
		t.Errorf("%d calls, want 8", n)
	}
	var effects []data.NetEffect
	for _, c := range loadStudyAt(t, j.dir).Contrasts {
		if c.Judge == judge && c.Mechanism == "none" && c.WhatChanged == "It sorted." {
			effects = append(effects, c.NetEffect)
		}
	}
	if slices.Sort(effects); !slices.Equal(effects, []data.NetEffect{"fixed", "fixed", "fixed", "mixed"}) {
		t.Errorf("net effects %v", effects)
	}
}

func TestJudgeIsCalledOnlyWhenNamed(t *testing.T) {
	const judge = "openai:mock"
	server, j := llmtest.New(t, truthful), newJudged(t, 2)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	trajstat(t, "label", j.dir, "--judge", judge)
	j.write("raw", 0, judgedFailures[2], "It changed.")
	status, printed := runForStatus("analyze", "--config", filepath.Join(j.dir, "study.yaml"), "-o", j.dir)
	if status != 0 || !strings.Contains(printed, "add --judge "+judge) || len(server.Requests()) != 2 {
		t.Errorf("exit status %d after %d calls:\n%s", status, len(server.Requests()), printed)
	}
	j.want(judge, 3, 0)
	trajstat(t, "label", j.dir, "--judge", judge)
	j.want(judge, 4, 0)
}

func TestJudgeKeepsKeysOutOfTheStudyAndThePrompt(t *testing.T) {
	key, planted := "judge-key-"+strings.Repeat("k", 20), "sk-ant-api03-"+strings.Repeat("Zq7x", 12)
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if r.Key != key || strings.Contains(r.Prompt, planted) {
			t.Errorf("key %q with the prompt:\n%s", r.Key, r.Prompt)
		}
		if r.Number == 2 {
			return llmtest.Reply{Status: 400, Text: "bad request from " + r.Key}
		}
		return edited("It says so.", "Sent with "+r.Key)(truthful(r))
	})
	t.Setenv("ANTHROPIC_API_KEY", key)
	j := newJudged(t, 2)
	j.write("raw", 0, judgedFailures[0], "I export "+planted)
	j.ingest()
	_, printed := j.label(server, "anthropic:mock")
	j.want("anthropic:mock", 2, 2)
	wantInNoFile(t, j.dir, key)
	for _, l := range loadStudyAt(t, j.dir).Labels {
		printed += l.Explanation
	}
	if strings.Contains(printed, key) {
		t.Errorf("the key is in %q", printed)
	}
}

func TestJudgeThatLabelsNothingLeavesTheStudyAlone(t *testing.T) {
	server, j := llmtest.New(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Refused: true} }), newJudged(t, 2)
	trajstat(t, "label", j.dir)
	status, printed := j.label(server, "openai:mock")
	if judge := loadStudyAt(t, j.dir).Settings.Judge; status != 1 || judge != data.JudgeRules || !strings.Contains(printed, "refused") {
		t.Errorf("exit status %d, judge %s:\n%s", status, judge, printed)
	}
}

func TestJudgeUsageErrorsNameTheFlag(t *testing.T) {
	server, j := llmtest.New(t, truthful), newJudged(t, 1)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	for flags, says := range map[string]string{
		"--judge gpt-5":                       "openai:MODEL",
		"--dry-run":                           "add --judge",
		"--judge people":                      "no labels",
		"--judge openai:m --max-cost 1":       "--price",
		"--judge openai:m --max-cost lots":    "dollars",
		"--judge openai:m --digest-chars 5":   "at least 1000",
		"--judge openai:m --base-url nowhere": "--base-url",
		"--judge openai:m --taxonomy none":    "--taxonomy",
	} {
		if status, printed := runForStatus(append([]string{"label", j.dir}, strings.Fields(flags)...)...); status != 2 || !strings.Contains(printed, says) {
			t.Errorf("%s: exit status %d, want 2 and %q:\n%s", flags, status, says, printed)
		}
	}
}

func TestStoredContrastsFollowANewBaseline(t *testing.T) {
	j := newJudged(t, 3)
	j.label(llmtest.New(t, truthful), "openai:mock")
	trajstat(t, "ingest", j.input, "-o", j.dir, "--baseline", "skill")
	r := resultIn(t, j.dir, "report", j.dir, "--judge", "openai:mock")
	r.wantValue(row{metric: data.NetEffectShare, arm: "raw", baseline: "skill", level: string(data.EffectRegressed)}, 1)
	wantEqual(t, "mechanisms against the old baseline", slices.ContainsFunc(r.estimates, func(e data.Estimate) bool { return e.Metric == data.MechanismShare }), false)
}
