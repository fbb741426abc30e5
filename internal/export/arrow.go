package export

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/trajstat/trajstat/data/store"
)

// batchBytes is about how much goes into one record batch.
const batchBytes = 16 << 20

var arrowTypes = map[store.Kind]arrow.DataType{
	store.KindText:  arrow.BinaryTypes.String,
	store.KindInt:   arrow.PrimitiveTypes.Int64,
	store.KindFloat: arrow.PrimitiveTypes.Float64,
	store.KindBool:  arrow.FixedWidthTypes.Boolean,
	store.KindTime:  arrow.FixedWidthTypes.Timestamp_ms,
}

// arrowEncoder writes Arrow's stream format, which needs no seeking.
type arrowEncoder struct {
	out     io.Writer
	fields  []field
	batch   *array.RecordBuilder
	pending int
	stream  *ipc.Writer
}

func (e *arrowEncoder) start(fields []field) {
	columns := make([]arrow.Field, len(fields))
	for i, f := range fields {
		kind := arrowTypes[f.leaves[0].Kind]
		if f.isStruct() {
			members := make([]arrow.Field, len(f.leaves))
			for k, leaf := range f.leaves {
				members[k] = arrow.Field{Name: leaf.Path[1], Type: arrowTypes[leaf.Kind], Nullable: true}
			}
			kind = arrow.StructOf(members...)
		}
		if f.isList() {
			kind = arrow.ListOf(kind)
		}
		columns[i] = arrow.Field{Name: f.name, Type: kind, Nullable: true}
	}
	schema := arrow.NewSchema(columns, nil)
	e.fields, e.batch, e.stream = fields, array.NewRecordBuilder(memory.DefaultAllocator, schema), ipc.NewWriter(e.out, ipc.WithSchema(schema))
}

func (e *arrowEncoder) row(values [][]store.Value) error {
	for i, f := range e.fields {
		column := e.batch.Field(i)
		if list, ok := column.(*array.ListBuilder); ok {
			list.Append(true)
			column = list.ValueBuilder()
		}
		for item, v := range values[f.first] {
			members, ok := column.(*array.StructBuilder)
			if !ok {
				e.add(column, v)
				continue
			}
			members.Append(true)
			for k := range f.leaves {
				e.add(members.FieldBuilder(k), values[f.first+k][item])
			}
		}
	}
	if e.pending < batchBytes {
		return nil
	}
	return e.flush()
}

func (e *arrowEncoder) add(column array.Builder, v store.Value) {
	if e.pending += 8 + len(v.Text); v.Null {
		column.AppendNull()
		return
	}
	switch column := column.(type) {
	case *array.StringBuilder:
		column.Append(v.Text)
	case *array.Int64Builder:
		column.Append(v.Int)
	case *array.Float64Builder:
		column.Append(v.Float)
	case *array.BooleanBuilder:
		column.Append(v.Int != 0)
	case *array.TimestampBuilder:
		column.Append(arrow.Timestamp(v.Int))
	}
}

func (e *arrowEncoder) flush() error {
	record := e.batch.NewRecordBatch()
	defer record.Release()
	e.pending = 0
	return e.stream.Write(record)
}

func (e *arrowEncoder) finish() error { return errors.Join(e.flush(), e.stream.Close()) }
