package atif_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/atif"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, atif.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, atif.Format) }
