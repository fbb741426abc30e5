package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/trajstat/trajstat/internal/textio"
)

// maxSeparators bounds the cells of a row, each of which takes memory even if it is empty.
const maxSeparators = 4_000_000

var errLongRow = fmt.Errorf("a row is %w of %d MiB or %s separators; is a quote left open?", textio.ErrTooLarge, textio.MaxLine>>20, textio.Thousands(maxSeparators))

// tidyLines ends every line with a newline and no spaces, and bounds the size of a row.
type tidyLines struct {
	lines     *bufio.Scanner
	buf       bytes.Buffer
	separator byte
	// bytes and separators count what was scanned since a row began.
	bytes, separators int
}

func newTidyLines(text io.Reader, separator byte) *tidyLines {
	lines := textio.NewScanner(text, nil)
	lines.Split(func(text []byte, atEOF bool) (int, []byte, error) {
		// A carriage return with something other than a newline after it ends a line too.
		if end := bytes.IndexAny(text, "\r\n"); end >= 0 && end+1 < len(text) && text[end] == '\r' && text[end+1] != '\n' {
			return end + 1, text[:end], nil
		}
		// What is left when reading fails is part of a row, and could be misread.
		return bufio.ScanLines(text, atEOF && lines.Err() == nil)
	})
	return &tidyLines{lines: lines, separator: separator}
}

// Read passes on one line at most, so that what it counts belongs to the row being read.
func (t *tidyLines) Read(p []byte) (int, error) {
	if t.buf.Len() > 0 {
		return t.buf.Read(p)
	}
	if !t.lines.Scan() {
		if errors.Is(t.lines.Err(), bufio.ErrTooLong) {
			return 0, errLongRow
		}
		return 0, cmp.Or(t.lines.Err(), io.EOF)
	}
	line := bytes.TrimRight(t.lines.Bytes(), " ")
	t.bytes += len(line) + 1
	t.separators += bytes.Count(line, []byte{t.separator})
	if t.bytes > textio.MaxLine || t.separators > maxSeparators {
		return 0, errLongRow
	}
	t.buf.Write(line)
	t.buf.WriteByte('\n')
	return t.buf.Read(p)
}
