package inspect_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/inspect"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, inspect.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, inspect.Format) }
