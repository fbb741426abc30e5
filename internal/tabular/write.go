package tabular

import (
	"bytes"
	"encoding/csv"
	"io"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// startsFormula reports whether a spreadsheet would run the text, once any
// apostrophes before it were gone.
func startsFormula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0]))
}

// unguard undoes what a [Writer] does to text.
func unguard(text string) string {
	if strings.HasPrefix(text, "'") && startsFormula(text) {
		return text[1:]
	}
	return text
}

// A Writer writes CSV. It puts an apostrophe before text that a spreadsheet
// would take for a formula, which reading removes again.
type Writer struct {
	csv   *csv.Writer
	texts []string
}

// NewWriter starts a table with its header.
func NewWriter(out io.Writer, columns []string) *Writer {
	w := &Writer{csv: csv.NewWriter(out)}
	header := make([]data.Cell, len(columns))
	for i, name := range columns {
		header[i] = data.Text(name)
	}
	_ = w.Write(header) // Flush reports it
	return w
}

// Write adds a row.
func (w *Writer) Write(row []data.Cell) error {
	w.texts = w.texts[:0]
	for _, cell := range row {
		if !cell.Numeric && startsFormula(cell.Text) {
			cell.Text = "'" + cell.Text
		}
		w.texts = append(w.texts, cell.Text)
	}
	return w.csv.Write(w.texts)
}

// Flush completes the table.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// CSV returns a whole table as a [Writer] writes it.
func CSV(columns []string, rows [][]data.Cell) []byte {
	var b bytes.Buffer // writing to it cannot fail
	w := NewWriter(&b, columns)
	for _, row := range rows {
		_ = w.Write(row)
	}
	_ = w.Flush()
	return b.Bytes()
}
