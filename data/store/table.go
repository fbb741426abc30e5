package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

// The names of the tables, each a folder under data/.
const (
	trialsTable      = "trials"
	factorsTable     = "factors"
	groupsTable      = "groups"
	labelsTable      = "labels"
	contrastsTable   = "contrasts"
	selectionsTable  = "selections"
	problemsTable    = "problems"
	threadsTable     = "threads"
	stepsTable       = "steps"
	callsTable       = "calls"
	skillEventsTable = "skill_events"
	documentsTable   = "documents"
)

// partTables hold transcripts, in one file per part. The others have one file.
var partTables = []string{threadsTable, stepsTable, callsTable, skillEventsTable, documentsTable}

// Tables lists the stored tables.
var Tables = append([]string{
	trialsTable, factorsTable, groupsTable, labelsTable, contrastsTable, selectionsTable, problemsTable,
}, partTables...)

// smallGroupRows is the row-group size of small tables, which bounds what
// looking up one trial has to read.
const smallGroupRows = 16 << 10

var codec = &zstd.Codec{Level: zstd.SpeedFastest}

// longText are the columns whose minimum and maximum would only bloat a file.
var longText = []string{"text", "body", "description"}

func newWriter[T any](w io.Writer, more ...parquet.WriterOption) *parquet.GenericWriter[T] {
	options := []parquet.WriterOption{
		parquet.Compression(codec),
		parquet.KeyValueMetadata("trajstat.format_version", strconv.Itoa(Version)),
		parquet.CreatedBy("trajstat", strconv.Itoa(Version), "format"),
	}
	for _, column := range longText {
		options = append(options, parquet.SkipPageBounds(column), parquet.SkipPageStatistics(column))
	}
	return parquet.NewGenericWriter[T](w, append(options, more...)...)
}

func writeRows[T any](path string, rows []T) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	w := newWriter[T](buffered, parquet.MaxRowsPerRowGroup(smallGroupRows))
	for chunk := range slices.Chunk(rows, 1024) {
		if _, err = w.Write(chunk); err != nil {
			break
		}
	}
	return errors.Join(err, w.Close(), buffered.Flush(), f.Close())
}

// withFile opens a Parquet file for the length of a call.
func withFile(path string, use func(*parquet.File) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(f, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err == nil {
		err = use(file)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

// appendGroup appends the rows of one row group.
func appendGroup[T any](rows []T, group parquet.RowGroup) ([]T, error) {
	r := parquet.NewGenericRowGroupReader[T](group)
	end := len(rows) + int(group.NumRows())
	rows = slices.Grow(rows, end-len(rows))
	for len(rows) < end {
		n, err := r.Read(rows[len(rows):min(end, len(rows)+512)])
		rows = rows[:len(rows)+n]
		if err != nil && (len(rows) < end || !errors.Is(err, io.EOF)) {
			return nil, errors.Join(err, r.Close())
		}
	}
	return rows, r.Close()
}

func readRows[T any](path string) (rows []T, err error) {
	err = withFile(path, func(file *parquet.File) error {
		rows = make([]T, 0, file.NumRows())
		for _, group := range file.RowGroups() {
			if rows, err = appendGroup(rows, group); err != nil {
				return err
			}
		}
		return nil
	})
	return rows, err
}
