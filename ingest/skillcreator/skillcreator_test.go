package skillcreator_test

import (
	"testing"

	"github.com/trajstat/trajstat/ingest/skillcreator"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func TestRead(t *testing.T) { sourcetest.Cases(t, skillcreator.Format) }

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, skillcreator.Format) }
