package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/trajstat/trajstat/data"
)

// Kind is the type of a [Column].
type Kind int

// The kinds of column.
const (
	KindText Kind = iota
	KindInt
	KindFloat
	KindBool
	KindTime
)

// A Column is one leaf of a Parquet schema.
type Column struct {
	// Path has more than one name for a field of a struct.
	Path []string
	Kind Kind
	// List says that a row has any number of values.
	List bool
}

// A Value is null, or has the field for its column's kind set. Int holds
// booleans as 0 or 1, and times as milliseconds since the Unix epoch.
type Value struct {
	Null  bool
	Text  string
	Int   int64
	Float float64
}

// A Scanner takes the content of Parquet files whose columns it does not know.
type Scanner interface {
	// Columns comes before the rows of each file.
	Columns(columns []Column) error
	// Row has the values of each column. The slices are reused.
	Row(values [][]Value) error
}

// Scan passes every row of a stored table to s.
func (f *Folder) Scan(table string, s Scanner) error {
	if !slices.Contains(Tables, table) {
		return data.BadSetting("there is no table %q; the tables are %s", table, strings.Join(Tables, ", "))
	}
	files, err := os.ReadDir(filepath.Join(f.data, table))
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := ScanFile(filepath.Join(f.data, table, file.Name()), s); err != nil {
			return err
		}
	}
	return nil
}

// ScanFile passes every row of any Parquet file to s.
func ScanFile(path string, s Scanner) error {
	return withFile(path, func(file *parquet.File) error {
		leaves := leavesOf(file.Schema())
		columns := make([]Column, len(leaves))
		for i := range leaves {
			columns[i] = leaves[i].Column
		}
		if err := s.Columns(columns); err != nil {
			return err
		}
		for _, group := range file.RowGroups() {
			rows := group.Rows()
			if err := errors.Join(scanRows(rows, leaves, s), rows.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}

type leaf struct {
	Column
	// divisor turns a stored number into the value: a decimal's scale, or a time's ticks per millisecond.
	divisor int64
	// itemLevel is the least definition level at which a list has an item.
	itemLevel int
}

func leavesOf(schema *parquet.Schema) []leaf {
	var leaves []leaf
	var walk func(node parquet.Node, l leaf, level int)
	walk = func(node parquet.Node, l leaf, level int) {
		if !node.Required() {
			level++
		}
		if node.Repeated() && !l.List {
			l.List, l.itemLevel = true, level
		}
		if node.Leaf() {
			l.Kind, l.divisor = kindOf(node.Type())
			leaves = append(leaves, l)
		}
		for _, field := range node.Fields() {
			child := l
			// A list wraps its items in two groups, whose names mean nothing.
			if wrapper := len(node.Fields()) == 1 && len(l.Path) > 0 && (field.Repeated() || node.Repeated()); !wrapper {
				child.Path = append(slices.Clip(l.Path), field.Name())
			}
			walk(field, child, level)
		}
	}
	for _, field := range schema.Fields() {
		walk(field, leaf{Column: Column{Path: []string{field.Name()}}}, 0)
	}
	return leaves
}

func scanRows(rows parquet.Rows, leaves []leaf, s Scanner) error {
	buffer, values := make([]parquet.Row, 64), make([][]Value, len(leaves))
	for {
		n, err := rows.ReadRows(buffer)
		for _, row := range buffer[:n] {
			row.Range(func(column int, stored []parquet.Value) bool {
				values[column] = leaves[column].values(values[column][:0], stored)
				return true
			})
			if err := s.Row(values); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("rows: %w", err)
		}
	}
}
