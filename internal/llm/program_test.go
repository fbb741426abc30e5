//go:build unix

package llm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// standIn makes a script the only program on the PATH, under the name claude.
// It notes its arguments, folder and input in the file that is returned.
func standIn(t *testing.T, stdout string, status int) (notes string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("STAND_IN_OUTPUT", stdout)
	script := fmt.Sprintf("#!/bin/sh\n{ printf '<%%s>' \"$@\"; echo \" in $PWD\" *; /bin/cat; } >>\"$0.notes\"\nprintf %%s \"$STAND_IN_OUTPUT\"\nexit %d\n", status)
	if err := os.WriteFile(filepath.Join(dir, "claude"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "claude.notes")
}

const goodResult = `{"type":"result","subtype":"success","structured_output":{"echo":"q0"},"total_cost_usd":0.25,"usage":{"input_tokens":9,"output_tokens":4}}`

func TestProgramRunsWithoutToolsInAnEmptyFolder(t *testing.T) {
	for _, stdout := range []string{goodResult, `[{"type":"system"},` + goodResult + `]`} {
		notes := standIn(t, stdout, 0)
		c := newClient(t, "claude:sonnet", t.TempDir(), Options{})
		wantEchoes(t, c, 1)
		wantEchoes(t, c, 1)
		seen, _ := os.ReadFile(notes)
		for _, want := range []string{"<-p>", "<--model><sonnet>", "<--tools><>", "<--no-session-persistence>", "trajstat-claude-", " *\nRequest:\n\nq0"} {
			if strings.Count(string(seen), want) != 1 {
				t.Errorf("want %q once in %s", want, seen)
			}
		}
		if *c.Spend().Dollars != 0.25 {
			t.Error(c.Spend())
		}
	}
}

func TestProgramFailuresGiveNoReply(t *testing.T) {
	for _, c := range []struct {
		stdout string
		status int
		says   string
		stops  bool
	}{
		{`{"type":"result","subtype":"success","is_error":true,"result":"Not logged in. Please run /login"}`, 1, "/login", true},
		{`{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Limit reached"}`, 0, "Limit reached", true},
		{`{"type":"result","subtype":"success","is_error":true,"api_error_status":529,"result":"Overloaded","structured_output":{"echo":"q0"}}`, 0, "Overloaded", false},
		{`{"type":"result","subtype":"success","result":"{\"echo\":\"q0\"}"}`, 0, "not one JSON value", false},
		{`{"type":"result","subtype":"success","stop_reason":"refusal"}`, 0, "refused", false},
		{goodResult, 1, "ended with", false},
		{"it crashed", 2, "it crashed", false},
	} {
		standIn(t, c.stdout, c.status)
		answers, err := newClient(t, "claude:sonnet", t.TempDir(), Options{}).Ask(context.Background(), questions(1))
		if answers[0].Reply != nil || (err != nil) != c.stops || !strings.Contains(fmt.Sprint(answers[0].Failure, err), c.says) {
			t.Errorf("%s: %+v, %v", c.stdout, answers[0], err)
		}
	}
}
