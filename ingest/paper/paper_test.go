package paper_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/paper"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, paper.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, paper.Format) }
