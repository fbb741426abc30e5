package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
)

// skippingRun writes a Claude Code log in which the skill deploy is loaded and its script is skipped.
func skippingRun(t *testing.T) string {
	say := func(id string, context int, block string) string {
		return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"model":"m","content":[%s],"usage":{"input_tokens":%d,"output_tokens":10}}}`, id, block, context)
	}
	return writeFile(t, filepath.Join(t.TempDir(), "s.jsonl"), strings.Join([]string{
		`{"type":"user","sessionId":"s","message":{"role":"user","content":"Put it live."}}`,
		`{"type":"attachment","attachment":{"type":"skill_listing","content":"- deploy: Release the site.\n- idle: Water the plants."}}`,
		say("a", 1000, `{"type":"tool_use","id":"1","name":"Skill","input":{"skill":"deploy"}}`),
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"Launching skill: deploy"}]}}`,
		`{"type":"user","isMeta":true,"sourceToolUseID":"1","message":{"content":"Base directory for this skill: /h/.claude/skills/deploy\nYou must run ` + "`python3 scripts/backup.py`" + ` first."}}`,
		say("b", 1060, `{"type":"tool_use","id":"2","name":"Bash","input":{"command":"rsync -a site/ live/"}}`),
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"2","content":""}]}}`,
		say("c", 1090, `{"type":"text","text":"It is live."}`),
	}, "\n"))
}

func (r *result) findingKinds() string {
	var kinds []string
	for _, f := range r.summary.Findings {
		kinds = append(kinds, f.Kind)
	}
	slices.Sort(kinds)
	return strings.Join(kinds, " ")
}

func TestAuditSaysWhatWasSkipped(t *testing.T) {
	log := skippingRun(t)
	r := resultOf(t, "audit", log)
	wantEqual(t, "findings", r.findingKinds(), "not_followed")
	wantMatch(t, fmt.Sprintf("%+v", r.summary.Findings[0]), `skipped backup\.py.*TrialID:s Quote:\{Step:5`)
	wantMatch(t, reportIn(t, r.dir)["tables/skills.csv"], `(?m)^skill,version,builtin,offered,loaded,.*\ndeploy,v\w+,no,1,1,.*\nidle,,no,1,0,`)
	wantMatch(t, reportIn(t, r.dir)["tables/skills.csv"], `^.*,not_followed,passed,failed,effect,body_tokens,carried_tokens,dead_tokens\r?\n`)
	wantMatch(t, trajstat(t, "audit", log, "-o", r.dir, "--skill", "deploy"), "You must run")
	wantFailure(t, exitUsage, "they have deploy, idle", "audit", log, "-o", r.dir, "--skill", "other")
}

func TestASkillIsPassedOverOnlyWhenItsWorkIsAskedFor(t *testing.T) {
	for request, want := range map[string]string{
		"Please water the plants.":                      "not_followed passed_over",
		"Put it live, and do not water the plants.":     "not_followed",
		"Put it live. We can water the plants later on": "not_followed",
	} {
		log, err := os.ReadFile(skippingRun(t))
		if err != nil {
			t.Fatal(err)
		}
		text := strings.NewReplacer("Put it live.", request, "Water the plants.", `Use for \"water the plants\".`).Replace(string(log))
		wantEqual(t, request, resultOf(t, "audit", writeFile(t, filepath.Join(t.TempDir(), "s.jsonl"), text)).findingKinds(), want)
	}
}

func TestAModelCanClearOrRefineAFinding(t *testing.T) {
	for verdict, want := range map[string]string{"no_fault": `^\[\]$`, "skill_at_fault": `Say why\. \(the model openai:mock\)`} {
		server := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Text: `{"evidence":[{"step":6,"quote":"rsync -a site/ live/"}],"verdict":"` + verdict + `","edit":"Say why."}`}
		})
		r := resultOf(t, "audit", skippingRun(t), "--judge", "openai:mock", "--base-url", server.URL)
		wantMatch(t, fmt.Sprint(r.summary.Findings), want)
	}
}

func TestAuditChecksALibrary(t *testing.T) {
	dir := t.TempDir()
	for name, rest := range map[string]string{
		"deploy":  "description: Release the site to the live server.\n---\n1. Build.\n2. Copy.\n3. Restart.",
		"release": "description: Release the site to the live server now.\n---\n" + strings.Repeat("Mind the details. ", 1500),
		"idle":    "description: Water the plants.\ncontext: fork\n---\nWe prefer rain water.",
		"bare":    "---\nNothing to see.",
	} {
		writeFile(t, filepath.Join(dir, name, "SKILL.md"), "---\nname: "+name+"\n"+rest)
	}
	r := resultOf(t, "audit", skippingRun(t), "--library", dir)
	r.summary.Findings = slices.DeleteFunc(r.summary.Findings, func(f data.Finding) bool { return f.Concern != data.ConcernLibrary })
	wantEqual(t, "findings", r.findingKinds(), "descriptions_collide invalid_front_matter long_body needless_fork never_listed never_used no_contract")
}
