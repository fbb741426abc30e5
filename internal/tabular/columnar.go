package tabular

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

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

func (s *scan) arrow(path string) (err error) {
	defer damaged("Arrow", &err)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// Arrow's file format is its stream format after eight bytes of magic.
	magic := make([]byte, 8)
	if _, err = io.ReadFull(file, magic); err == nil && magic[0] != 'A' {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return err
	}
	r, err := ipc.NewReader(file)
	if err != nil {
		return err
	}
	defer r.Release()
	for r.Next() {
		if err := s.arrowBatch(r.Record()); err != nil {
			return err
		}
	}
	if errors.Is(r.Err(), io.EOF) {
		return nil
	}
	return r.Err()
}

func (s *scan) arrowBatch(batch arrow.Record) error {
	var names []string
	var columns []arrow.Array
	var add func(name string, column arrow.Array)
	add = func(name string, column arrow.Array) {
		fields, nested := column.(*array.Struct)
		if !nested {
			names, columns = append(names, name), append(columns, column)
			return
		}
		for i, f := range fields.DataType().(*arrow.StructType).Fields() {
			add(name+"."+f.Name, fields.Field(i))
		}
	}
	for i, column := range batch.Columns() {
		add(batch.ColumnName(i), column)
	}
	s.row.Header, s.row.Cells = newHeader(names), make([]Cell, len(names))
	for row := range int(batch.NumRows()) {
		for i, column := range columns {
			s.row.Cells[i] = arrowCell(column, row)
		}
		if err := s.emit(s.row.Line + 1); err != nil {
			return err
		}
	}
	return nil
}

func arrowCell(column arrow.Array, row int) Cell {
	if column.IsNull(row) {
		return Cell{}
	}
	lists, isList := column.(array.ListLike)
	if !isList {
		return Cell{text: strings.Clone(column.ValueStr(row)), decimal: '.'}
	}
	start, end := lists.ValueOffsets(row)
	items := &list{}
	switch values := lists.ListValues().(type) {
	case *array.Float32:
		items.numbers = append(items.numbers, values.Float32Values()[start:end]...)
	case *array.Float64:
		for _, x := range values.Float64Values()[start:end] {
			items.numbers = append(items.numbers, float32(x))
		}
	default:
		for i := start; i < end; i++ {
			items.texts = append(items.texts, arrowCell(values, int(i)).text)
		}
	}
	return Cell{list: items}
}
