package tabular

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/trajstat/trajstat/data/store"
)

// damaged turns the panic of a decoder that met a broken file into an error.
func damaged(format string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("damaged %s file: %v", format, cause)
	}
}

func (s *scan) parquet(path string) (err error) {
	defer damaged("Parquet", &err)
	return store.ScanFile(path, &parquetScan{scan: s})
}

type parquetScan struct {
	*scan
	columns []store.Column
}

func (p *parquetScan) Columns(columns []store.Column) error {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = strings.Join(c.Path, ".")
	}
	p.columns, p.row = columns, Row{Header: newHeader(names), Cells: make([]Cell, len(columns))}
	return nil
}

func (p *parquetScan) Row(values [][]store.Value) error {
	for i, c := range p.columns {
		cell := Cell{decimal: '.'}
		switch {
		case !c.List:
			cell.text = FormatValue(c.Kind, values[i][0])
		case c.Kind == store.KindFloat:
			cell.list = &list{numbers: make([]float32, len(values[i]))}
			for k, v := range values[i] {
				cell.list.numbers[k] = float32(v.Float)
			}
		default:
			cell.list = &list{}
			for _, v := range values[i] {
				cell.list.texts = append(cell.list.texts, FormatValue(c.Kind, v))
			}
		}
		p.row.Cells[i] = cell
	}
	return p.emit(p.row.Line + 1)
}

// FormatValue writes a stored value as text, and null as nothing.
func FormatValue(kind store.Kind, v store.Value) string {
	switch {
	case v.Null:
		return ""
	case kind == store.KindInt:
		return strconv.FormatInt(v.Int, 10)
	case kind == store.KindFloat:
		return strconv.FormatFloat(v.Float, 'f', -1, 64)
	case kind == store.KindBool:
		return strconv.FormatBool(v.Int != 0)
	case kind == store.KindTime:
		return time.UnixMilli(v.Int).UTC().Format(time.RFC3339Nano)
	}
	return v.Text
}
