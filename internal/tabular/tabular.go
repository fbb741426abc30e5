// Package tabular reads tables as people and programs save them, and writes
// CSV that a spreadsheet shows as it is.
//
// It reads separated text (commas, semicolons, tabs or bars), JSON lines, a
// JSON array of objects, Parquet and Arrow, and tells them apart by content.
// Text may be compressed with gzip or zstd. Column names match whatever their
// letter case, spacing and punctuation.
package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/trajstat/trajstat/internal/textio"
)

// headSize is how much of a file is examined for its form and header.
const headSize = 256 << 10

// A Row is one row of a table. It is reused after the visit; its cells are not.
type Row struct {
	// Line is where the row starts in a text file, or its number from 1.
	Line int
	// Header is the same for rows with the same columns. Objects in JSON may differ.
	Header *Header
	// Cells has one cell for each of Header.Names.
	Cells []Cell
}

// Get returns the cell of the first named column that the row has, or an empty cell.
func (r *Row) Get(names ...string) Cell { return r.At(r.Header.Index(names...)) }

// At returns the cell at a [Header.Index], or an empty cell for -1.
func (r *Row) At(i int) Cell {
	if i < 0 {
		return Cell{}
	}
	return r.Cells[i]
}

// A Header names the columns of a row.
type Header struct {
	// Names are as the file spells them. Fields of nested objects are joined by dots.
	Names []string
	index map[string]int
}

func newHeader(names []string) *Header {
	h := &Header{Names: make([]string, len(names)), index: make(map[string]int, len(names))}
	for i := len(names) - 1; i >= 0; i-- {
		h.Names[i] = strings.Clone(Cell{text: names[i]}.Text())
		h.index[Key(names[i])] = i
	}
	return h
}

// Index returns the place of the first of the names that is a column, or -1.
func (h *Header) Index(names ...string) int {
	for _, name := range names {
		i, ok := h.index[name]
		if !ok {
			i, ok = h.index[Key(name)]
		}
		if ok {
			return i
		}
	}
	return -1
}

// Key reduces a name or keyword to its lower-case letters and digits.
func Key(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(s))
}

// A Reader reads tables of one kind.
type Reader struct {
	// Known are the names, in any spelling, that such a table's columns may
	// have. The line with the most of them is the header.
	Known []string
	// Bad is told of a row that is broken or that the visit refused, and reading
	// goes on. If it is nil, reading stops with an error that names the line.
	Bad func(line int, cause error)
}

// Read is [Reader.Read] for a table in which every row must be right.
func Read(path string, known []string, visit func(*Row) error) error {
	err := Reader{Known: known}.Read(path, visit)
	if err != nil && !strings.Contains(err.Error(), path) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// ErrStop, returned by a visit, ends reading without an error.
var ErrStop = errors.New("enough rows")

// Read calls visit for each row that is not empty.
func (r Reader) Read(path string, visit func(*Row) error) error {
	file, err := textio.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return (&scan{Reader: r, visit: visit}).read(file, path)
}

// read goes back to path for the formats that are not text.
func (s *scan) read(file io.Reader, path string) (err error) {
	text := bufio.NewReaderSize(file, headSize)
	head, _ := text.Peek(headSize)
	switch start := jsonStart(head); {
	case bytes.HasPrefix(head, []byte("PAR1")):
		err = s.parquet(path)
	case bytes.HasPrefix(head, []byte("ARROW1")), bytes.HasPrefix(head, []byte("\xff\xff\xff\xff")):
		err = s.arrow(path)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("a workbook or archive, not a table; save the sheet as CSV")
	case start >= 0:
		err = s.json(text, head, start)
	default:
		err = s.separated(text, head)
	}
	if errors.Is(err, ErrStop) {
		return nil
	}
	return err
}

// A scan is one reading of a table.
type scan struct {
	Reader
	visit func(*Row) error
	row   Row
}

// emit passes on s.row.
func (s *scan) emit(line int) error {
	s.row.Line = line
	return s.refuse(line, s.visit(&s.row))
}

// refuse deals with what is wrong with a row, if anything.
func (s *scan) refuse(line int, cause error) error {
	switch {
	case cause == nil || errors.Is(cause, ErrStop):
		return cause
	case s.Bad == nil:
		return fmt.Errorf("line %d: %w", line, cause)
	}
	s.Bad(line, cause)
	return nil
}
