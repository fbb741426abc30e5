// Package export writes a stored table as CSV, JSON lines or an Arrow stream.
package export

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
)

// Formats lists the formats that [Table] writes.
var Formats = []string{"csv", "jsonl", "arrow"}

// An encoder writes one table in one format.
type encoder interface {
	start(fields []field)
	row(values [][]store.Value) error
	finish() error
}

// Table writes one table of the study in dir.
func Table(out io.Writer, dir, table, format string) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	var s scanner
	switch strings.ToLower(format) {
	case "csv":
		s.encoder = &csvEncoder{out: buffered}
	case "jsonl":
		s.encoder = &jsonEncoder{out: buffered}
	case "arrow":
		s.encoder = &arrowEncoder{out: buffered}
	default:
		return data.BadSetting("--format is %s, not %q", strings.Join(Formats, ", "), format)
	}
	folder, err := store.Open(dir)
	if err != nil {
		return err
	}
	if err := folder.Scan(table, &s); err != nil || !s.started {
		return err
	}
	return errors.Join(s.finish(), buffered.Flush())
}

// A field is a top-level column: a value, a list, or a list of structs.
type field struct {
	name string
	// leaves has one column, or one for each member of a struct. The first is at first in a row.
	leaves []store.Column
	first  int
}

func (f *field) isList() bool   { return f.leaves[0].List }
func (f *field) isStruct() bool { return len(f.leaves[0].Path) > 1 }

// scanner joins the files of a table, which all have the same columns.
type scanner struct {
	encoder
	started bool
}

func (s *scanner) Columns(columns []store.Column) error {
	if s.started {
		return nil
	}
	var fields []field
	for i, c := range columns {
		if len(fields) == 0 || fields[len(fields)-1].name != c.Path[0] {
			fields = append(fields, field{name: c.Path[0], first: i})
		}
		last := &fields[len(fields)-1]
		last.leaves = append(last.leaves, c)
	}
	s.started = true
	s.start(fields)
	return nil
}

func (s *scanner) Row(values [][]store.Value) error { return s.row(values) }
