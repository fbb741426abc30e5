package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestArmsComeFromTheNamesOfFolders(t *testing.T) {
	for _, c := range [][3]string{
		{"with-skills without-skills", "", "skill raw"},
		{"noskills withskills", "", "raw skill"},
		{"tasks tasks-no-skills", "", "skill raw"},
		{"Control Treatment", "", "raw skill"},
		{"opus opus-skills", "", "raw skill"},
		{"raw workflow/3s2f skill/3s2f skill-no-hint/3s2f", "", "raw workflow skill skill-no-hint"},
		{"with-vs-without-skills/a with-vs-without-skills/b", "", "all all"},
		{"no-skills gold-skills random-skills", "", "raw skill-gold skill-random"},
		{"without-any-skills with-skills with-skills-retry2", "", "raw skill skill"},
		{"no-skills skills-v1 skills-v2", "", "raw skill skill"},
		{"no-skills/tasks-no-skills workflow/tasks-no-skills skill/tasks", "", "raw workflow skill"},
		{"raw monday", "", "all all"},
		{"drawings controller", "", "all all"},
		{"v1-old v2-new", "--arm before=*-old --arm after=*-new", "before after"},
		{"monday tuesday", "--arm-by job", "monday tuesday"},
	} {
		jobs, dir := filepath.Join(t.TempDir(), "jobs"), filepath.Join(t.TempDir(), "study")
		for i, folder := range strings.Fields(c[0]) {
			writeHarborTrial(t, filepath.Join(jobs, folder, fmt.Sprint("raw-workflow__", i)), "raw-workflow", 1, "Do it.", "Done.")
		}
		trajstat(t, append([]string{"ingest", jobs, "-o", dir}, strings.Fields(c[1])...)...)
		var arms []string
		for _, trial := range loadStudyAt(t, dir).Trials {
			arms = append(arms, trial.Arm)
		}
		wantEqual(t, c[0], strings.Join(arms, " "), c[2])
	}
}

func TestACallThatTwoLogsShareCountsOnce(t *testing.T) {
	logs, dir := t.TempDir(), filepath.Join(t.TempDir(), "study")
	log := func(session string, calls int) {
		var text string
		for i := range calls {
			text += fmt.Sprintf(`{"type":"assistant","sessionId":%q,"message":{"role":"assistant","id":"msg_%020d","content":[{"type":"text","text":"Hi."}],`+
				`"usage":{"input_tokens":100,"output_tokens":1}}}`+"\n", session, i)
		}
		writeFile(t, filepath.Join(logs, session+".jsonl"), text)
	}
	tokens := func() (all []int64) {
		for _, trial := range resultIn(t, dir, "audit", logs, "-o", dir).Trials {
			all = append(all, *trial.InputTokens)
		}
		return all
	}
	log("resumed", 5)
	wantEqual(t, "alone", fmt.Sprint(tokens()), "[500]")
	log("first", 2)
	wantEqual(t, "with the log that it resumed", fmt.Sprint(tokens()), "[200 300]")
	log("first", 1)
	wantEqual(t, "after that log changed", fmt.Sprint(tokens()), "[100 400]")
}
