package induce

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

func TestSampleEvensOutStrataAndTasks(t *testing.T) {
	trials := []data.Trial{{ID: "unscored", Outcome: data.Unscored, Digest: "d"}, {ID: "bare", Outcome: data.Fail}}
	for i := range 206 {
		trial := data.Trial{ID: fmt.Sprint(i), Task: fmt.Sprint(i / 20), Arm: []string{"raw", "skill"}[i%2], Outcome: data.Pass, Digest: "d"}
		if i >= 200 {
			trial.Outcome = data.Fail
		}
		trials = append(trials, trial)
	}
	sample := Sample(trials, 26, 1)
	sizes, tasks := map[string]int{}, map[string]bool{}
	for _, trial := range sample {
		sizes[trial.Arm+" "+string(trial.Outcome)]++
		tasks[trial.Arm+trial.Task] = true
	}
	if got := fmt.Sprint(sizes); got != "map[raw fail:3 raw pass:10 skill fail:3 skill pass:10]" || len(tasks) != 22 {
		t.Errorf("%s, of %d tasks and arms", got, len(tasks))
	}
	if slices.Reverse(trials); !reflect.DeepEqual(sample, Sample(trials, 26, 1)) || reflect.DeepEqual(sample, Sample(trials, 26, 2)) {
		t.Error("the sample must follow from the seed, and not from the order of trials")
	}
	if n := len(Sample(trials, 1000, 1)); n != 206 {
		t.Errorf("%d trials, want all that are scored and have a transcript", n)
	}
}

func readText(t *testing.T, text string) ([]Code, int, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "codes.txt"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return ReadCodes(dir)
}

const nestedCodes = `{"trial_id":"b","error":"no reply"}
{"trial_id":"a","status":"failure","labels":{"primary_mode_candidate":"wrong unit","freeform_reasoning_short":"It used\nfeet."}}`

func TestReadCodes(t *testing.T) {
	want := []Code{{TrialID: "a", Outcome: data.Fail, Phrase: "wrong unit", Summary: "It used feet."}}
	for _, text := range []string{
		nestedCodes,
		"\ufeffTrial ID;Outcome;Code;Notes\r\na;pass;old;\r\nb;fail;;\r\na;FAILED;wrong unit;It used feet.\r\n",
	} {
		if got, skipped, err := readText(t, text); err != nil || skipped != 1 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %d skipped, %v", text, got, skipped, err)
		}
	}
	for text, says := range map[string]string{"trial_id,mode\na,b\n": "no open codes", "outcome,code\nmaybe,x\n": `not "maybe"`} {
		if _, _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), t.Name()) {
			t.Errorf("%q: %v, want the path and %q", text, err, says)
		}
	}
}

func FuzzReadCodes(f *testing.F) {
	f.Add(nestedCodes)
	f.Add("code,outcome\nx,pass\n")
	f.Fuzz(func(t *testing.T, text string) {
		if codes, _, err := readText(t, text); err == nil && strings.Count(listing(codes), "\n") != len(codes) {
			t.Errorf("a code takes more than its line: %+v", codes)
		}
	})
}
