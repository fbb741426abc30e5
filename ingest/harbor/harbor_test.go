package harbor_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/agentlog/codex"
	"github.com/trajstat/trajstat/ingest/atif"
	"github.com/trajstat/trajstat/ingest/harbor"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, harbor.Format, atif.Format, codex.Exec) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, harbor.Format, atif.Format, codex.Exec) }
