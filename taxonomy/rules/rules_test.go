package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

func TestRulesNameOnlyWhatExists(t *testing.T) {
	book, used := theBook(), map[string]bool{}
	for _, r := range book.rules {
		if mode, _ := taxonomy.Default().Mode(r.Mode); mode.Outcome != data.Fail && r.Mode != data.Undetermined {
			t.Errorf("%s is no way to fail", r.Mode)
		}
		for _, c := range r.When {
			for _, name := range c.names {
				if used[name] = true; facts[name] == nil && book.signs[name] == nil {
					t.Errorf("%s is neither a fact nor a sign", name)
				}
			}
		}
	}
	for name := range facts {
		if !used[name] {
			t.Errorf("no rule asks for the fact %s", name)
		}
	}
}

// failed makes a trial from its verifier's complaint and lines of "KIND: TEXT".
func failed(trial data.Trial, complaint string, steps ...string) *data.Transcript {
	t := &data.Transcript{Trial: trial}
	if complaint != "" {
		t.Documents = []data.Document{{Kind: data.DocFailedTest, Name: "test_it", Text: complaint}}
	}
	for i, line := range steps {
		kind, text, _ := strings.Cut(line, ": ")
		s := data.Step{Step: int32(i + 1), ThreadID: data.MainThread, Kind: data.StepKind(kind), Text: text}
		if s.Kind == data.StepToolCall || s.Kind == data.StepToolResult {
			s.Action = data.ActionShell
		}
		t.Steps = append(t.Steps, s)
	}
	return t
}

func TestFailures(t *testing.T) {
	const ask, write, run, done = "user: Start the server.", "tool_call: cat > app.py <<'E'\nx = 1\nE", "tool_call: python app.py", "agent: Done."
	for _, c := range []struct {
		mode, quote string
		trial       *data.Transcript
	}{
		{"environment_infrastructure_failure", "overloaded", failed(data.Trial{}, "", ask, "error: API Error: overloaded")},
		{"timeout_budget_exhaustion", "AgentTimeoutError", failed(data.Trial{CutOff: true, Exception: "AgentTimeoutError"}, "", ask, run)},
		{"algorithmic_logic_error", "3 == 71", failed(data.Trial{}, "E   assert 3 == 71", ask, write, run, done)},
		{"output_format_schema_mismatch", "'Total'", failed(data.Trial{}, "E   assert 'Total' == 'total'", ask, write, run, done)},
		{"static_verification_without_runtime", "app.py", failed(data.Trial{}, "E   TypeError: not a number", ask, write, done)},
		{"background_service_lifecycle_failure", "refused", failed(data.Trial{}, "E   Connection refused", ask, write, "tool_call: python app.py &", done)},
		{"capability_or_safety_limit", "can't help", failed(data.Trial{}, "E   FileNotFoundError", ask, "agent: I can't help with that.")},
		{data.Undetermined, "", failed(data.Trial{}, "")},
	} {
		label := (&record{Transcript: c.trial, book: theBook()}).failure()
		cited := slices.ContainsFunc(label.Evidence, func(q data.Quote) bool { return strings.Contains(q.Text, c.quote) })
		if label.Mode != c.mode || cited != (c.quote != "") {
			t.Errorf("want %s on %q, got %+v", c.mode, c.quote, label)
		}
	}
}
