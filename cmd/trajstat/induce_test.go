package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/internal/corpus"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/induce"
)

var listedCode = regexp.MustCompile(`(?m)^(run\d+) \((\w+)\): (\w*)`)

// inducing is a mock whose modes are those that the records name, and six more.
// Its first merge has too few modes.
func inducing(r llmtest.Request) llmtest.Reply {
	drafts := func(ids ...string) (list []map[string]any) {
		for _, id := range ids {
			list = append(list, map[string]any{"title": strings.ToUpper(id), "definition": "When it holds.", "runs": 1})
		}
		return list
	}
	modes := map[string]any{"failure_modes": drafts(judgedFailures...), "success_modes": drafts("autonomous clean success")}
	switch {
	case strings.HasPrefix(r.Prompt, "=== Record"):
		said := ownMode.FindStringSubmatch(r.Prompt)
		return llmtest.Reply{Text: fmt.Sprintf(`{"evidence":[{"step":2,"quote":%q}],"summary":%[1]q,"code":%q}`, said[0], said[1])}
	case strings.HasPrefix(r.Prompt, "=== run"):
		return truthful(r)
	case strings.Contains(r.Prompt, "there must be 9 to 14"):
		modes["success_modes"] = drafts("autonomous clean success", "a", "b", "c", "d", "e", "f")
	case !strings.Contains(string(r.Schema), "failure_modes"):
		clear(modes)
		for _, run := range listedCode.FindAllStringSubmatch(r.Prompt, -1) {
			if modes[run[1]] = run[3]; !strings.Contains(string(r.Schema), `"`+run[3]+`"`) || !strings.Contains(run[3], "_") {
				modes[run[1]] = map[string]string{"pass": "a", "fail": judgedFailures[0]}[run[2]]
			}
		}
	}
	return llmtest.JSON(modes)
}

func inducedCodes(t *testing.T, path string) (codes []induce.Code) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		var code induce.Code
		if err := json.Unmarshal([]byte(line), &code); err != nil || code.Mode == "" || seen[code.TrialID] {
			t.Fatalf("%q is not a trial's one assignment: %v", line, err)
		}
		codes, seen[code.TrialID] = append(codes, code), true
	}
	return codes
}

func TestInduceWritesATaxonomyThatLabelTakes(t *testing.T) {
	server, j := llmtest.New(t, inducing), newJudged(t, 15)
	out := filepath.Join(t.TempDir(), "ours.yaml")
	args := []string{"induce", j.dir, "--judge", "openai:mock", "--base-url", server.URL, "--sample", "24", "--batch-size", "12", "-o", out}
	const calls = 24 + 2 + 1 + 2
	if spend := spendOf(t, trajstat(t, append(args, "--dry-run", "--json")...)); spend.Calls != calls || len(server.Requests()) > 0 {
		t.Errorf("the dry run priced %d calls and made %d", spend.Calls, len(server.Requests()))
	}
	trajstat(t, args...)
	trajstat(t, args...)
	if n := len(server.Requests()); n != calls+1 {
		t.Errorf("%d calls, want %d and a second merge", n, calls)
	}
	codes := inducedCodes(t, strings.Replace(out, ".yaml", ".codes.jsonl", 1))
	for _, code := range codes {
		if code.Mode != code.Phrase {
			t.Errorf("%+v has another trial's mode", code)
		}
	}
	if induced, err := taxonomy.Load(out); err != nil || induced.Name != "ours" || len(induced.Modes) != 10 || len(codes) != 24 {
		t.Fatalf("%d codes and the taxonomy %+v: %v", len(codes), induced, err)
	}
	trajstat(t, j.labelArgs(server, "openai:mock", "--taxonomy", out)...)
	j.want("openai:mock", 30, 0)

	if err := os.WriteFile(out, []byte("modes: [edited]"), 0o644); err != nil {
		t.Fatal(err)
	}
	if status, printed := runForStatus(args...); status != 2 || !strings.Contains(printed, "--force") {
		t.Errorf("exit status %d over an edited file:\n%s", status, printed)
	}
	trajstat(t, append(args, "--force")...)
}

func TestCorpusInduceFromThePapersOpenCodes(t *testing.T) {
	codes, dir := corpus.Path(t, "paper/open_codes"), t.TempDir()
	server := llmtest.New(t, inducing)
	trajstat(t, "induce", "--codes", codes, "--judge", "anthropic:mock", "--base-url", server.URL, "-o", filepath.Join(dir, "paper.yaml"))
	// One of the 240 rows records an error in place of a code.
	if n := len(inducedCodes(t, filepath.Join(dir, "paper.codes.jsonl"))); n != 239 {
		t.Errorf("%d trials assigned, want 239", n)
	}
}
