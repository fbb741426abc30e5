package export

import (
	"io"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/tabular"
)

// csvEncoder writes lists as JSON in a cell.
type csvEncoder struct {
	out    io.Writer
	fields []field
	table  *tabular.Writer
	cells  []data.Cell
}

func (e *csvEncoder) start(fields []field) {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	e.fields, e.table, e.cells = fields, tabular.NewWriter(e.out, names), make([]data.Cell, len(fields))
}

func (e *csvEncoder) row(values [][]store.Value) error {
	for i, f := range e.fields {
		if kind := f.leaves[0].Kind; f.isList() {
			e.cells[i] = data.Text(string(appendField(nil, &f, values)))
		} else {
			e.cells[i] = data.Cell{Text: tabular.FormatValue(kind, values[f.first][0]), Numeric: kind != store.KindText}
		}
	}
	return e.table.Write(e.cells)
}

func (e *csvEncoder) finish() error { return e.table.Flush() }

type jsonEncoder struct {
	out    io.Writer
	fields []field
	line   []byte
}

func (e *jsonEncoder) start(fields []field) { e.fields = fields }
func (e *jsonEncoder) finish() error        { return nil }

func (e *jsonEncoder) row(values [][]store.Value) error {
	e.line = appendItems(e.line[:0], "{}", len(e.fields), func(b []byte, i int) []byte {
		return appendField(appendName(b, e.fields[i].name), &e.fields[i], values)
	})
	_, err := e.out.Write(append(e.line, '\n'))
	return err
}

func appendField(b []byte, f *field, values [][]store.Value) []byte {
	item := func(b []byte, i int) []byte {
		if !f.isStruct() {
			return appendValue(b, f.leaves[0].Kind, values[f.first][i])
		}
		return appendItems(b, "{}", len(f.leaves), func(b []byte, k int) []byte {
			return appendValue(appendName(b, f.leaves[k].Path[1]), f.leaves[k].Kind, values[f.first+k][i])
		})
	}
	if !f.isList() {
		return item(b, 0)
	}
	return appendItems(b, "[]", len(values[f.first]), item)
}

func appendItems(b []byte, brackets string, n int, item func(b []byte, i int) []byte) []byte {
	b = append(b, brackets[0])
	for i := range n {
		if i > 0 {
			b = append(b, ',')
		}
		b = item(b, i)
	}
	return append(b, brackets[1])
}

func appendName(b []byte, name string) []byte {
	return append(appendValue(b, store.KindText, store.Value{Text: name}), ':')
}

func appendValue(b []byte, kind store.Kind, v store.Value) []byte {
	text := tabular.FormatValue(kind, v)
	switch {
	case v.Null:
		return append(b, "null"...)
	case kind == store.KindText, kind == store.KindTime:
		quoted, _ := jsonio.Marshal(text) // a string cannot fail to encode
		return append(b, quoted...)
	}
	return append(b, text...)
}
