package gemini_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/agentlog/gemini"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, gemini.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, gemini.Format) }
