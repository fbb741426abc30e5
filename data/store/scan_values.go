package store

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// kindOf returns the kind of a type and what divides its stored numbers.
func kindOf(t parquet.Type) (Kind, int64) {
	if logical := t.LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DecimalType:
			return KindFloat, int64(math.Pow10(int(min(max(logical.Scale, 0), 18))))
		case *format.TimestampType:
			switch logical.Unit.Value.(type) {
			case *format.MicroSeconds:
				return KindTime, 1e3
			case *format.NanoSeconds:
				return KindTime, 1e6
			}
			return KindTime, 1
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return KindBool, 1
	case parquet.Int32, parquet.Int64:
		return KindInt, 1
	case parquet.Float, parquet.Double:
		return KindFloat, 1
	}
	return KindText, 1
}

// values appends the values that one row has in the column.
func (l *leaf) values(list []Value, stored []parquet.Value) []Value {
	list = slices.Grow(list, len(stored))
	for i := range stored {
		switch v := &stored[i]; {
		case v.DefinitionLevel() < l.itemLevel:
		case l.List && v.Kind() == parquet.Float: // an embedding, which may be most of a file
			list = list[:len(list)+1]
			list[len(list)-1].Null, list[len(list)-1].Float = false, float64(v.Float())
		default:
			list = append(list, l.value(*v))
		}
	}
	return list
}

func (l *leaf) value(v parquet.Value) Value {
	switch {
	case v.IsNull():
		return Value{Null: true}
	case l.Kind == KindText:
		return Value{Text: v.String()}
	case l.Kind == KindFloat:
		return Value{Float: l.float(v)}
	case v.Kind() == parquet.Int32:
		return Value{Int: int64(v.Int32())}
	}
	return Value{Int: v.Int64() / l.divisor}
}

func (l *leaf) float(v parquet.Value) float64 {
	switch v.Kind() {
	case parquet.Double:
		return v.Double()
	case parquet.Float:
		// Widened as it is, a reward of 0.7 would fall short of --pass-at 0.7.
		x, _ := strconv.ParseFloat(v.String(), 64)
		return x
	case parquet.Int32:
		return float64(v.Int32()) / float64(l.divisor)
	case parquet.Int64:
		return float64(v.Int64()) / float64(l.divisor)
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	x, _ := n.Float64()
	return x / float64(l.divisor)
}
