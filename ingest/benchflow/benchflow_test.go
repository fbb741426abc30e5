package benchflow_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/benchflow"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, benchflow.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, benchflow.Format) }
