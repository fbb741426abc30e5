package openhands_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/agentlog/openhands"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, openhands.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, openhands.Format) }
