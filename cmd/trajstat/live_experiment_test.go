package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
	"github.com/trajstat/trajstat/internal/skillfile"
)

// liveURL returns the address of a server that test/live/run has started, or skips the test.
func liveURL(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skip(variable + " is not set; see make test-live")
	}
	llmtest.ClearEnv(t)
	return os.Getenv(variable)
}

func TestLiveRank(t *testing.T) {
	url := liveURL(t, "TRAJSTAT_LIVE_EMBED_URL")
	r := resultOf(t, append([]string{"retrieval", "rank", "--sizes", "all", "--all-gold", "--ranker", "openai:live", "--base-url", url}, library(t)...)...)
	r.wantValue(row{metric: data.Precision, level: "rank@1"}, 1)
}

func liveModel(t *testing.T) []string {
	return []string{"--model", "openai:live", "--base-url", liveURL(t, "TRAJSTAT_LIVE_CHAT_URL"), "--workers", "1", "--tries", "6", "--max-output-tokens", "500"}
}

func TestLiveSelect(t *testing.T) {
	r := resultOf(t, append(append([]string{"retrieval", "select", "--sizes", "3", "--regimes", "dissimilar"}, liveModel(t)...), library(t)...)...)
	if t.Logf("%+v", r.Selections); len(r.Selections) == 0 {
		t.Error("no pool got an answer")
	}
}

func TestLiveDistill(t *testing.T) {
	model, out := liveModel(t), filepath.Join(t.TempDir(), "guidance")
	t.Log(trajstat(t, append([]string{"distill", attempts(t, 0), "-o", out, "--mixtures", "1s1f", "--no-hint", "--baselines"}, model...)...))
	skills, err := skillfile.Walk(filepath.Join(out, "guidance"))
	if err != nil || len(skills) == 0 || len(skills[0].Faults()) > 0 {
		t.Errorf("want a valid skill, got %+v, %v", skills, err)
	}
}
