package tabular

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// nestedDepth is how many levels of nested objects become columns.
const nestedDepth = 2

// jsonOpening is the start of an object or an array of objects, below any comments and code fence.
var jsonOpening = regexp.MustCompile("^(?:\\s*(?://|#|```)[^\n]*\n)*\\s*(\\[\\s*\\]|\\[?\\s*\\{\\s*[\"}])")

// jsonStart returns where JSON starts in a file's head, or -1 if the file is not JSON.
func jsonStart(head []byte) int {
	if at := jsonOpening.FindSubmatchIndex(head); at != nil {
		return at[2]
	}
	return -1
}

// looseJSON matches a string, to step over it, or one of the two things that
// are usual in files and not JSON: Python's NaN, and a comma after the last item.
var looseJSON = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity|,\s*[}\]]`)

func mended(text []byte) []byte {
	if jsonio.Unmarshal(text, new(jsonio.Raw)) == nil {
		return text
	}
	return looseJSON.ReplaceAllFunc(text, func(match []byte) []byte {
		switch match[0] {
		case '"':
			return match
		case ',':
			return match[1:]
		}
		return []byte("null")
	})
}

type field struct{ name, text string }

// jsonScan turns objects into rows.
type jsonScan struct {
	*scan
	fields  []field
	headers map[string]*Header
}

func (s *scan) json(text io.Reader, head []byte, start int) error {
	j := &jsonScan{scan: s, headers: map[string]*Header{}}
	first, _, _ := bytes.Cut(head[start:], []byte("\n"))
	if first = bytes.TrimSpace(first); first[0] == '{' && len(first) > 1 {
		return textio.Lines(text, j.line)
	}
	whole, err := textio.ReadAll(text, 0)
	if err != nil {
		return err
	}
	values, err := jsonio.Split(mended(bytes.TrimRight(whole[start:], "`\r\n ")))
	if err == nil && len(values) == 1 && values[0][0] == '[' {
		array := values[0]
		values = nil
		err = jsonio.Unmarshal(array, &values)
	}
	if err != nil {
		return fmt.Errorf("broken JSON: %w", err)
	}
	for i, value := range values {
		if err := j.object(i+1, value); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonScan) line(number int, line []byte) error {
	if line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("```")) {
		return nil
	}
	line = bytes.TrimSuffix(line, []byte(","))
	if j.parse(line) == nil || j.parse(mended(line)) == nil {
		return j.emit(number)
	}
	values, broken := jsonio.Split(line)
	for _, value := range values {
		if err := j.object(number, value); err != nil {
			return err
		}
	}
	if broken != nil {
		return j.refuse(number, fmt.Errorf("cut-off or broken JSON: %w", broken))
	}
	return nil
}

func (j *jsonScan) object(number int, text []byte) error {
	if err := j.parse(text); err != nil {
		return j.refuse(number, err)
	}
	return j.emit(number)
}

// parse makes an object the current row.
func (j *jsonScan) parse(text []byte) error {
	j.fields = j.fields[:0]
	if err := j.flatten("", text, nestedDepth); err != nil {
		return err
	}
	slices.SortFunc(j.fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	if j.row.Header == nil || !slices.EqualFunc(j.fields, j.row.Header.Names, func(f field, name string) bool { return f.name == name }) {
		j.row.Header = j.header()
	}
	j.row.Cells = j.row.Cells[:0]
	for _, f := range j.fields {
		j.row.Cells = append(j.row.Cells, Cell{text: f.text, decimal: '.'})
	}
	return nil
}

func (j *jsonScan) header() *Header {
	names := make([]string, len(j.fields))
	for i, f := range j.fields {
		names[i] = f.name
	}
	key := strings.Join(names, "\x00")
	if j.headers[key] == nil {
		if len(j.headers) > 1000 {
			clear(j.headers)
		}
		j.headers[key] = newHeader(names)
	}
	return j.headers[key]
}

func (j *jsonScan) flatten(prefix string, text []byte, depth int) error {
	if len(text) == 0 || text[0] != '{' {
		return errors.New("not a JSON object")
	}
	var object map[string]jsonio.Raw
	if err := jsonio.Unmarshal(text, &object); err != nil {
		return err
	}
	for name, value := range object {
		if value = bytes.TrimSpace(value); depth == 0 || j.flatten(prefix+name+".", value, depth-1) != nil {
			j.fields = append(j.fields, field{prefix + name, jsonText(value)})
		}
	}
	return nil
}

// jsonText is the text of a string, nothing for null, and any other value as written.
func jsonText(value jsonio.Raw) string {
	if text, ok := jsonio.String(value); ok || string(value) == "null" {
		return text
	}
	return string(value)
}
