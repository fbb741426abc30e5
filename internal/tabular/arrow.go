package tabular

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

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
	info, err := file.Stat()
	if err != nil {
		return err
	}
	stream := bufio.NewReaderSize(file, maxArrowSchema)
	vetSchema(stream)
	r, err := ipc.NewReader(stream, ipc.WithBodySizeLimit(info.Size()), ipc.WithAllocator(boundedAllocator{memory.DefaultAllocator}))
	if err != nil {
		return err
	}
	defer r.Release()
	for r.Next() {
		if err := s.arrowBatch(r.RecordBatch()); err != nil {
			return err
		}
	}
	if errors.Is(r.Err(), io.EOF) {
		return nil
	}
	return r.Err()
}

func (s *scan) arrowBatch(batch arrow.RecordBatch) error {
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
	// Rows without values take no room, so a damaged file may claim any number.
	if !slices.ContainsFunc(columns, func(c arrow.Array) bool { return c.DataType().ID() != arrow.NULL }) {
		return errors.New("it has no column with values")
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
