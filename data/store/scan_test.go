package store

import (
	"math/rand/v2"
	"path/filepath"
	"testing"
)

// collector keeps the first value of each column of each row.
type collector struct{ rows [][]Value }

func (*collector) Columns([]Column) error { return nil }

func (c *collector) Row(values [][]Value) error {
	row := make([]Value, len(values))
	for i := range values {
		row[i] = values[i][0]
	}
	c.rows = append(c.rows, row)
	return nil
}

// Go reads a null and a stored zero alike, so only the file's own levels show the difference.
func TestUnknownIsStoredAsNull(t *testing.T) {
	type row struct {
		Text   string `parquet:"text,optional"`
		Number int32  `parquet:"number,optional"`
	}
	r, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "t.parquet")
	rows := make([]row, 64*500)
	for start := 0; start < len(rows); start += 64 {
		from := start + r.IntN(8)
		for i := range r.IntN(8) {
			rows[from+i] = row{"x", 1}
		}
	}
	check(t, writeRows(path, rows))
	var c collector
	check(t, ScanFile(path, &c))
	for i, want := range rows {
		if null := want.Number == 0; c.rows[i][0].Null != null || c.rows[i][1].Null != null {
			t.Fatalf("row %d, %+v, is stored as %+v", i, want, c.rows[i])
		}
	}
}
