package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

// TestLiveLabelAndInduce goes through a real server, which test/live/run starts.
// Its model is far too small to judge well, so only the protocol is checked.
func TestLiveLabelAndInduce(t *testing.T) {
	url := liveURL(t, "TRAJSTAT_LIVE_CHAT_URL")
	root := t.TempDir()
	jobs, dir, induced := filepath.Join(root, "jobs"), filepath.Join(root, "study"), filepath.Join(root, "induced.yaml")
	writeHarborTrial(t, filepath.Join(jobs, "raw", "a"), "sum", 0, "Add up the prices in the file.", "I multiplied the prices by mistake.")
	writeHarborTrial(t, filepath.Join(jobs, "skill", "b"), "sum", 1, "Add up the prices in the file.", "I added the prices and checked the total.")
	writeHarborTrial(t, filepath.Join(jobs, "raw", "c"), "build", 0, "Compile the program.", "The compiler is not installed.")
	writeHarborTrial(t, filepath.Join(jobs, "skill", "d"), "build", 0, "Compile the program.", "I could not find a compiler.")
	trajstat(t, "ingest", jobs, "-o", dir)
	live := func(t *testing.T, args ...string) string {
		printed := trajstat(t, append(args, "--judge", "openai:live", "--base-url", url, "--workers", "1", "--tries", "6", "--max-output-tokens", "500")...)
		t.Log(printed)
		return printed
	}

	t.Run("label", func(t *testing.T) {
		live(t, "label", dir)
		study := loadStudyAt(t, dir)
		t.Logf("%+v", study.Labels)
		if !slices.ContainsFunc(study.Labels, func(l data.Label) bool { return l.Mode != data.Undetermined && len(l.Evidence) > 0 }) {
			t.Error("no trial got a mode with evidence")
		}
		if again := spendOf(t, live(t, "label", dir, "--json")); again.Calls > 0 {
			t.Errorf("a second run made %d calls", again.Calls)
		}
	})
	t.Run("induce", func(t *testing.T) {
		live(t, "induce", dir, "--modes", "1-6", "-o", induced)
		if _, err := taxonomy.Load(induced); err != nil {
			t.Error(err)
		}
		t.Logf("%+v", inducedCodes(t, filepath.Join(root, "induced.codes.jsonl")))
	})
}
