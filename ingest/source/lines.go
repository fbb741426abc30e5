package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A Line is where a record came from. Its bytes are valid only during the visit.
type Line struct {
	Number int
	Bytes  []byte
}

// Records calls visit for each object in a file of JSON lines. A field of an
// unexpected type is left empty, records that share a line are told apart, and
// a broken line becomes a problem. Lines of plain text go to plain, or are
// problems too if that is nil. The record is reused after the visit.
func Records[T any](in *Input, path string, visit func(*T, Line), plain func(line []byte)) error {
	var record, empty T
	parse := func(number int, text []byte) error {
		record = empty
		err := jsonio.Lenient(text, &record)
		if err == nil {
			visit(&record, Line{number, text})
		}
		return err
	}
	return in.Lines(path, func(number int, line []byte) error {
		if !isRecord(line) {
			if plain == nil {
				return errors.New("not a JSON record")
			}
			plain(line)
			return nil
		}
		if parse(number, line) == nil {
			return nil
		}
		values, err := jsonio.Split(line)
		for _, value := range values {
			err = errors.Join(err, parse(number, value))
		}
		if err != nil {
			return fmt.Errorf("cut-off or broken JSON record: %w", err)
		}
		return nil
	})
}

func isRecord(line []byte) bool {
	return len(line) > 1 && line[0] == '{' && bytes.HasPrefix(bytes.TrimLeft(line[1:], " "), []byte(`"`))
}

// Limits on how far [Sniff] looks for a record that settles the format.
const (
	sniffBytes = 64 << 20
	sniffLines = 2000
)

// Sniff shows the first records of a file of JSON lines to settle, until that
// returns true. It reads past the head, but only if the head has a record's
// start and one of the markers, which keeps other files cheap to turn down.
func Sniff[T any](head *Head, markers []string, settle func(*T) bool) {
	text := head.Bytes
	if !slices.ContainsFunc(markers, func(m string) bool { return bytes.Contains(text, []byte(m)) }) ||
		!isRecord(bytes.TrimSpace(text)) && !bytes.Contains(text, []byte("\n{\"")) {
		return
	}
	done, lines := 0, 0
	for limit := headSize; ; {
		whole := len(text) < limit
		for line := range bytes.Lines(text[done:]) {
			if !whole && line[len(line)-1] != '\n' {
				break
			}
			done += len(line)
			var record T
			line = bytes.TrimSpace(line)
			if lines++; lines > sniffLines || isRecord(line) && jsonio.Lenient(line, &record) == nil && settle(&record) {
				return
			}
		}
		if limit *= 4; whole || limit > sniffBytes {
			return
		}
		if text, _ = head.More(int64(limit)); len(text) < done {
			return
		}
	}
}

// TimeOf reads an ISO 8601 time, as UTC if it has no zone. Anything else is unknown.
func TimeOf(s string) data.Time {
	if s == "" {
		return 0
	}
	t, err := time.Parse(time.RFC3339, s)
	if err != nil {
		t, _ = time.Parse("2006-01-02T15:04:05", s)
	}
	return data.TimeOf(t)
}

// TextOf flattens decoded message content: a string, a part with text, or a
// list of these. A picture leaves only a mark.
func TextOf(content any) string {
	switch content := content.(type) {
	case string:
		return content
	case []any:
		parts := make([]string, 0, len(content))
		for _, part := range content {
			if text := TextOf(part); text != "" {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, "\n")
	case map[string]any:
		if kind, _ := content["type"].(string); strings.Contains(kind, "image") {
			return "[image]"
		}
		return TextOf(content["text"])
	}
	return ""
}
