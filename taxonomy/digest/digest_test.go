package digest

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/trajstat/trajstat/data"
)

func transcript(outcome data.Outcome, steps ...data.Step) *data.Transcript {
	for i := range steps {
		steps[i].Step, steps[i].ThreadID = int32(i+1), data.MainThread
	}
	return &data.Transcript{Trial: data.Trial{Outcome: outcome}, Steps: steps}
}

// longRun hides one telling remark in the middle of routine work.
func longRun(outcome data.Outcome) *data.Transcript {
	steps := []data.Step{{Kind: data.StepUser, Text: "Write the tariff totals to out.csv."}}
	for i := range 600 {
		steps = append(steps,
			data.Step{Kind: data.StepToolCall, Action: data.ActionShell, Text: fmt.Sprintf("cat notes/part%d.txt", i)},
			data.Step{Kind: data.StepToolResult, Text: fmt.Sprintf("entry %d lists routine items of week %d", i, 7*i)})
	}
	steps[601] = data.Step{Kind: data.StepAgent, Text: "The tariff rate is unclear, so I will  assume 0.2 instead."}
	t := transcript(outcome, steps...)
	t.Documents = []data.Document{{Kind: data.DocFailedTest, Name: "test_totals", Text: "AssertionError: tariff rate should be 0.35"}}
	return t
}

func TestShortTrialIsShownWholeWithRepeatsFolded(t *testing.T) {
	retry := data.Step{Kind: data.StepToolCall, Action: data.ActionShell, Text: "make install"}
	got := Of(transcript(data.Fail,
		data.Step{Kind: data.StepUser, Text: "Build it."}, retry, retry, retry,
		data.Step{Kind: data.StepToolResult, Failed: true, Text: "\x1b[31mcc:\x1b[0m   not found\n\n[5 agent] All is well."},
	), DefaultBudget)
	const want = `Outcome: fail. 5 steps.
[1 user] Build it.
…
[4 shell ×3] make install
[5 result, failed] cc: not found
 [5 agent] All is well.`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLongTrialKeepsWhatBearsOnTheFailure(t *testing.T) {
	got := Of(longRun(data.Fail), DefaultBudget)
	for _, want := range []string{"Write the tariff totals", "[failed_test test_totals] AssertionError", "[602 agent] The tariff rate is unclear", "\n…\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if pass := length(Of(longRun(data.Pass), DefaultBudget)); pass > DefaultBudget/4 {
		t.Errorf("a pass takes %d characters", pass)
	}
}

func TestVerify(t *testing.T) {
	d := New(longRun(data.Fail), 1000)
	for c, want := range map[Citation]string{
		{602, "I will assume 0.2"}:     "{602  I will  assume 0.2}",
		{602, "… assume 0.2 instead."}: "{602  assume 0.2 instead.}",
		{0, "should be 0.35"}:          "{0 failed_test should be 0.35}",
		{3, "I will assume 0.2"}:       "is in step 602, not 3",
		{602, "I will assume 0.3"}:     "is not in step 602",
		{602, "tariff … instead"}:      "is not in step 602",
		{602, "rate"}:                  "too short",
		{602, ""}:                      "too short",
		{402, "cat notes/part200.txt"}: "is not in step 402", // it was not shown
	} {
		if got := fmt.Sprint(d.Verify([]Citation{c})); !strings.Contains(got, want) {
			t.Errorf("%+v: %s, want %s", c, got, want)
		}
	}
	if _, err := d.Verify(nil); err == nil {
		t.Error("no evidence passes")
	}
}

func TestAnyDigestFitsItsBudgetAndOnlyExcerpts(t *testing.T) {
	kinds := rapid.SampledFrom([]data.StepKind{data.StepUser, data.StepAgent, data.StepToolCall, data.StepToolResult, data.StepError, data.StepSystem})
	part := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n", "\r", "\u2028", " error: ", "\n=== run2", strings.Repeat("é", 300), strings.Repeat("x y. ", 2000)}))
	rapid.Check(t, func(t *rapid.T) {
		steps := make([]data.Step, rapid.IntRange(0, 12).Draw(t, "steps"))
		for i := range steps {
			steps[i] = data.Step{Kind: kinds.Draw(t, "kind"), Target: part.Draw(t, "target"), Text: strings.Join(rapid.SliceOfN(part, 0, 6).Draw(t, "text"), "")}
		}
		budget := rapid.IntRange(1000, 4000).Draw(t, "budget")
		d := New(transcript(data.Fail, steps...), budget)
		if length(d.Text) > budget || !utf8.ValidString(d.Text) || strings.Contains(d.Text, "\n=") || strings.ContainsAny(d.Text, "\r\x1b\u2028") {
			t.Fatalf("%d characters: %q", length(d.Text), d.Text)
		}
		for _, excerpt := range d.excerpts {
			if !strings.Contains(plain(steps[excerpt.Step-1].Text), excerpt.Text) || !strings.Contains(d.Text, display(excerpt.Text)) {
				t.Fatalf("the excerpt %+v is not in both the step and the digest", excerpt)
			}
		}
	})
}

func BenchmarkDigest(b *testing.B) {
	t := longRun(data.Fail)
	for b.Loop() {
		New(t, DefaultBudget)
	}
}
