package codex_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/agentlog/codex"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, codex.Rollouts, codex.Exec) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, codex.Rollouts, codex.Exec) }
