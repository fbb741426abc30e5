package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/corpus"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/digest"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// quotedTrial is a failed trial with the passages that its reference label cites.
type quotedTrial struct {
	ID       string `json:"trial_id"`
	Path     string
	Evidence []struct{ Where, Quote string }
}

func TestCorpusDigestsHoldTheReferenceQuotes(t *testing.T) {
	text, err := os.ReadFile(corpus.Path(t, "reference/failure_labels.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "study")
	args := []string{"ingest", "-o", dir}
	var reference []quotedTrial
	for line := range strings.Lines(string(text)) {
		var r quotedTrial
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		reference, args = append(reference, r), append(args, corpus.Path(t, r.Path))
	}
	trajstat(t, args...)
	held, quotes := 0, 0
	for _, r := range reference {
		shown := digest.Of(storedTranscript(t, dir, r.ID), digest.DefaultBudget)
		if n := utf8.RuneCountInString(shown); n > digest.DefaultBudget {
			t.Errorf("the digest of %s has %d characters", r.ID, n)
		}
		for _, e := range r.Evidence {
			if quotes++; strings.Contains(textio.OneLine(shown), textio.OneLine(e.Quote)) {
				held++
			}
		}
	}
	t.Logf("the digests of %d trials hold %d of %d quotes", len(reference), held, quotes)
	if quotes == 0 || 100*held < 60*quotes {
		t.Error("want at least 60%")
	}
}

// Triples are made of real trials, two failing and one passing. They are
// padded to the dearest case: three arms, guidance in the one that passed, and
// an OpenAI-compatible server, which is also sent an outline of the schema.
func TestCorpusTriplePromptsAverageHalfThePapers(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "study")
	trajstat(t, "ingest", corpus.Path(t, "harbor/predev"), corpus.Path(t, "harbor/hive"), corpus.Path(t, "harbor/refresh"),
		corpus.Path(t, "harbor/terminus-skills"), corpus.Path(t, "harbor/codex-skills"), "-o", dir)
	byOutcome := map[data.Outcome][]data.Trial{}
	for _, trial := range loadStudyAt(t, dir).Trials {
		if trial.Scored() && trial.Steps > 0 {
			byOutcome[trial.Outcome] = append(byOutcome[trial.Outcome], trial)
		}
	}
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	work := taxonomy.Work{Taxonomy: taxonomy.Default(), Arms: []string{data.ArmRaw, data.ArmWorkflow, data.ArmSkill}, Transcripts: withSkillOnPasses{folder}}
	failed, passed := byOutcome[data.Fail], byOutcome[data.Pass]
	for i := range min(len(failed)/2, len(passed)) {
		group := data.Group{ID: strconv.Itoa(i)}
		for k, trial := range []data.Trial{failed[2*i], failed[2*i+1], passed[i]} {
			trial.Arm = work.Arms[k]
			work.Trials, group.Members = append(work.Trials, trial), append(group.Members, data.Member{Arm: trial.Arm, TrialID: trial.ID})
		}
		work.Groups = append(work.Groups, group)
	}
	data.SortTrials(work.Trials)
	server := llmtest.New(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Refused: true} })
	client, err := llm.New("openai:mock", t.TempDir(), llm.Options{BaseURL: server.URL, Batch: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := model.New("mock", client, model.Options{}).Judge(context.Background(), work); err != nil {
		t.Fatal(err)
	}
	text, schema, n := 0, 0, len(server.Requests())
	for _, r := range server.Requests() {
		text, schema = text+utf8.RuneCountInString(r.System+r.Prompt), schema+utf8.RuneCount(r.Schema)
	}
	if n < 50 || n != len(work.Groups) {
		t.Fatalf("%d prompts for %d triples", n, len(work.Groups))
	}
	t.Logf("%d prompts average %d characters, and their schemas %d", n, text/n, schema/n)
	if (text+schema)/n > 23_500 {
		t.Error("want at most 23,500 together")
	}
}

type withSkillOnPasses struct{ data.Transcripts }

func (w withSkillOnPasses) Each(ctx context.Context, trials []data.Trial, visit func(int, *data.Transcript) error) error {
	return w.Transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		if t.Trial.Outcome == data.Pass {
			t.SkillEvents = append(t.SkillEvents, data.SkillEvent{Skill: "padding", Event: data.SkillLoaded})
		}
		return visit(i, t)
	})
}

func storedTranscript(t *testing.T, dir, id string) *data.Transcript {
	t.Helper()
	folder, err := store.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	trial, err := folder.Trial(id)
	if err != nil {
		t.Fatal(err)
	}
	transcript, err := folder.Transcript(context.Background(), trial)
	if err != nil {
		t.Fatal(err)
	}
	return transcript
}
