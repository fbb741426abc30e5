package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// headerWithin is how many rows from the top the header may stand.
const headerWithin = 40

// A dialect is how a file of separated text is written.
type dialect struct {
	separator rune
	// bareQuotes says that quotes stand unescaped inside cells.
	bareQuotes bool
	// headerLine is the line on which the header starts.
	headerLine int
	// decimal is the decimal mark, or zero if nothing shows it.
	decimal byte
}

// A rowReader reads rows within the limits.
type rowReader struct {
	*csv.Reader
	lines *tidyLines
}

func (d dialect) reader(text io.Reader) rowReader {
	lines := newTidyLines(text, byte(d.separator))
	r := csv.NewReader(lines)
	r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.ReuseRecord = d.separator, d.bareQuotes, -1, true
	r.TrimLeadingSpace = d.separator != '\t'
	return rowReader{r, lines}
}

func (r rowReader) Read() ([]string, error) {
	r.lines.bytes, r.lines.separators = 0, 0
	return r.Reader.Read()
}

// sniff finds the separator and line that give the most known column names.
func sniff(head []byte, known []string) (best dialect, found bool) {
	wanted := newHeader(known)
	bestScore := 0
	for _, separator := range ",;\t|" {
		d := dialect{separator: separator}
		r := d.reader(bytes.NewReader(head))
		for range headerWithin {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				continue
			}
			hits := map[int]bool{}
			for _, cell := range cells {
				hits[wanted.Index(cell)] = true
			}
			delete(hits, -1)
			if len(hits) > bestScore {
				d.headerLine, _ = r.FieldPos(0)
				best, bestScore = d, len(hits)
			}
		}
	}
	if bestScore > 0 {
		best.study(head)
	}
	return best, bestScore > 0
}

// study learns from the first rows how numbers and quotes are written.
func (d *dialect) study(head []byte) {
	votes := map[byte]int{}
	for r := d.reader(bytes.NewReader(head)); ; {
		cells, err := r.Read()
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			d.bareQuotes = d.bareQuotes || parseErr.StartLine > d.headerLine && errors.Is(err, csv.ErrBareQuote)
		} else if err != nil {
			break
		}
		for _, cell := range cells {
			votes[decimalMark(cell)]++
		}
	}
	switch {
	case votes[','] > votes['.']:
		d.decimal = ','
	case votes['.'] > 0 || d.separator != ';':
		d.decimal = '.'
	}
}

func (s *scan) separated(text io.Reader, head []byte) error {
	d, found := sniff(head, s.Known)
	if len(bytes.TrimSpace(head)) == 0 {
		return errors.New("the file is empty")
	} else if !found {
		return fmt.Errorf("found no header row with a column such as %s", strings.Join(s.Known[:min(4, len(s.Known))], ", "))
	}
	// A row of totals is known only by being the last, so it waits for the next.
	var held []string
	var heldLine int
	for r := d.reader(text); ; {
		cells, err := r.Read()
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			if parseErr.StartLine > d.headerLine {
				cause := fmt.Errorf("%w, so the row up to line %d cannot be read", parseErr.Err, parseErr.Line)
				if err := s.refuse(parseErr.StartLine, cause); err != nil {
					return err
				}
			}
			continue
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		if line == d.headerLine {
			s.row.Header = newHeader(cells)
		} else if line > d.headerLine && s.row.Header == nil {
			return fmt.Errorf("a quote that is left open above line %d hides the header row", d.headerLine)
		}
		if line <= d.headerLine || s.isFiller(cells) {
			continue
		}
		if held != nil {
			if err := s.emitCells(heldLine, held, d); err != nil {
				return err
			}
		}
		if held = nil; isTotal(cells) {
			held, heldLine = slices.Clone(cells), line
		} else if err := s.emitCells(line, cells, d); err != nil {
			return err
		}
	}
}

func (s *scan) emitCells(line int, cells []string, d dialect) error {
	width := len(s.row.Header.Names)
	if len(cells) > width && slices.ContainsFunc(cells[width:], isFilled) {
		return s.refuse(line, fmt.Errorf("%d cells under %d columns; put quotes around a cell that holds %q", len(cells), width, d.separator))
	}
	s.row.Cells = slices.Grow(s.row.Cells[:0], width)[:width]
	clear(s.row.Cells)
	for i, cell := range cells[:min(width, len(cells))] {
		s.row.Cells[i] = Cell{text: unguard(cell), decimal: d.decimal}
	}
	return s.emit(line)
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

// isFiller reports whether a row is empty, closes a code fence, rules off a
// Markdown header, or repeats the header as joined files do.
func (s *scan) isFiller(cells []string) bool {
	drawsOnly := !slices.ContainsFunc(cells, func(cell string) bool { return isFilled(strings.Trim(cell, " \t`-:")) })
	return drawsOnly || slices.EqualFunc(cells, s.row.Header.Names, func(cell, name string) bool {
		return strings.Trim(cell, " \ufeff") == name
	})
}

// isTotal reports whether a row holds the word "total" and otherwise only numbers.
func isTotal(cells []string) bool {
	first := slices.IndexFunc(cells, isFilled)
	if len(cells[first]) > 16 || !strings.ContainsAny(cells[first], "lL") || !slices.Contains([]string{"total", "totals", "grandtotal"}, Key(cells[first])) {
		return false
	}
	return !slices.ContainsFunc(cells[first+1:], func(cell string) bool {
		return strings.Trim(cell, "0123456789.,+-eE% \u00a0") != ""
	})
}
