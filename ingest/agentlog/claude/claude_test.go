package claude_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/agentlog/claude"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, claude.Sessions, claude.Stream) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, claude.Sessions, claude.Stream) }
