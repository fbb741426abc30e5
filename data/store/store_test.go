package store

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, dir string) *Folder {
	t.Helper()
	f := must(Create(context.Background(), dir, func() { t.Error("waited for the lock") }))
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func sample(id string) *data.Transcript {
	t := &data.Transcript{
		Trial: data.Trial{
			ID: id, Arm: "raw", Outcome: data.Fail, Reward: new(0.0), Started: 1_700_000_000_000, Steps: 2,
			SkillsLoaded: []string{"pdf"}, SkillsFailed: []string{}, SkillsMentioned: []string{},
			Factors: data.Factors{{Name: "setting", Value: "3s2f"}},
		},
		Threads: []data.Thread{{TrialID: id, ID: data.MainThread, Kind: data.ThreadMain}},
		Steps: []data.Step{
			{TrialID: id, ThreadID: data.MainThread, Step: 1, Kind: data.StepUser, Text: "count " + id},
			{TrialID: id, ThreadID: data.MainThread, Step: 2, Kind: data.StepToolResult, Action: data.ActionShell, CallStep: 1, Failed: true, Time: 5},
		},
		Calls: []data.Call{
			{TrialID: id, ThreadID: data.MainThread, Step: 1, InputTokens: new(int64(900)), CachedTokens: new(int64(0))},
			{TrialID: id, ThreadID: data.MainThread, Step: 2, InputTokens: new(int64(50))},
		},
		SkillEvents: []data.SkillEvent{
			{TrialID: id, Skill: "pdf", Event: data.SkillOffered, Description: new("")},
			{TrialID: id, Skill: "pdf", Event: data.SkillLoaded, Body: "Use pdftotext."},
		},
		Documents: []data.Document{{TrialID: id, Kind: data.DocVerifier, Text: "1 failed"}},
	}
	t.SumUsage()
	return t
}

func commit(t *testing.T, f *Folder, part string, trials ...data.Trial) {
	t.Helper()
	var index []Placement
	for _, trial := range trials {
		index = append(index, Placement{trial.ID, part})
	}
	c := must(f.Change())
	c.SetTrials(trials)
	c.SetTranscripts(index)
	check(t, c.Commit())
}

func writePart(t *testing.T, f *Folder, ids ...string) (string, []Extent) {
	t.Helper()
	w := f.NewPart()
	for _, id := range ids {
		check(t, w.Write(sample(id)))
	}
	return must(w.Close()), w.Extents
}

func TestRoundTripKeepsZeroApartFromUnknown(t *testing.T) {
	f := create(t, t.TempDir())
	part, _ := writePart(t, f, "a1", "b2")
	commit(t, f, part, sample("a1").Trial, sample("b2").Trial)
	check(t, f.ClearStaged())

	reader := must(Open(f.Dir))
	got := must(reader.Transcript(context.Background(), must(reader.Trial("b"))))
	if want := sample("b2"); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEditPartDropsRenamesAndRemovesCalls(t *testing.T) {
	f := create(t, t.TempDir())
	part, extents := writePart(t, f, "same", "same", "resumed")
	part, edited, err := f.EditPart(part, extents, []Edit{{Drop: true}, {ID: "renamed"}, {Repeats: []int32{0}}})
	check(t, err)
	if u := edited[2].Usage; *u.ModelCalls != 1 || *u.InputTokens != 50 || *u.PeakContext != 50 {
		t.Errorf("usage after removing a call: %d calls, %d input, peak %d", *u.ModelCalls, *u.InputTokens, *u.PeakContext)
	}
	commit(t, f, part, data.Trial{ID: "renamed"}, data.Trial{ID: "resumed"})
	var ids []string
	for _, step := range must(readRows[data.Step](f.partPath(stepsTable, part))) {
		ids = append(ids, step.TrialID)
	}
	if got := strings.Join(ids, " "); got != "renamed renamed resumed resumed" {
		t.Errorf("steps belong to %s", got)
	}
}

func TestCommitCutShortLeavesThePreviousStudy(t *testing.T) {
	f := create(t, t.TempDir())
	part, _ := writePart(t, f, "a")
	commit(t, f, part, sample("a").Trial)
	check(t, f.Close())
	check(t, os.Rename(filepath.Join(f.Dir, dataDir), f.WorkPath(previousDir)))

	if study := must(must(Open(f.Dir)).Load()); len(study.Trials) != 1 {
		t.Errorf("a reader found %d trials", len(study.Trials))
	}
	create(t, f.Dir)
	must(os.Stat(filepath.Join(f.Dir, dataDir, manifestFile)))
}

func TestNewerFormatIsRefusedByName(t *testing.T) {
	dir := t.TempDir()
	check(t, WriteFile(filepath.Join(dir, dataDir, manifestFile), []byte(`{"format_version": 99, "intake": 3}`)))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "format version 99") {
		t.Errorf("got %v", err)
	}
}
