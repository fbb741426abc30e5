package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/corpus"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy/digest"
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
