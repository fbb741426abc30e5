package tabular

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Cell is one value of a row. The zero Cell is empty.
type Cell struct {
	text string
	// decimal is the file's decimal mark, or zero if it is not known.
	decimal byte
	// list is set where the format has lists of its own.
	list *list
}

// CellOf makes a cell of text that came from no table.
func CellOf(text string) Cell { return Cell{text: text} }

type list struct {
	texts   []string
	numbers []float32
}

// Text returns the cell without the space around it. Bytes that are not UTF-8
// are spelled out, as in caf\xe9, so that different names stay different.
// The result may share memory with the rest of its row.
func (c Cell) Text() string {
	if c.list != nil {
		return strings.Join(c.list.texts, ", ")
	}
	text := strings.TrimSpace(c.text)
	if !utf8.ValidString(text) {
		quoted := strconv.QuoteToGraphic(text)
		text = quoted[1 : len(quoted)-1]
	}
	return strings.ReplaceAll(norm.NFC.String(text), "\u00a0", " ")
}

// Part returns a piece of the cell's text as a cell of the same file.
func (c Cell) Part(text string) Cell { return Cell{text: text, decimal: c.decimal} }

// missing are the ways in which programs and people write that there is no value.
var missing = []string{"", "-", "–", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nil", `\n`}

// Missing reports whether the cell is empty or says that it has no value, as
// NA, null and "-" do.
func (c Cell) Missing() bool {
	if c.list != nil {
		return false
	}
	text := strings.TrimSpace(c.text)
	return len(text) <= 4 && slices.ContainsFunc(missing, func(m string) bool { return strings.EqualFold(m, text) })
}

// Is reports whether the cell is one of the words, whatever its case and punctuation.
func (c Cell) Is(words ...string) bool {
	key := Key(c.text)
	return key != "" && slices.ContainsFunc(words, func(word string) bool { return Key(word) == key })
}

var truths = map[string]bool{
	"true": true, "t": true, "yes": true, "y": true, "wahr": true, "vrai": true, "verdadero": true,
	"false": false, "f": false, "no": false, "n": false, "falsch": false, "faux": false, "falso": false,
}

// Bool returns the truth of a yes or no, or of 1 or 0; nil if the cell is missing.
func (c Cell) Bool() (*bool, error) {
	if c.Missing() {
		return nil, nil
	}
	if truth, ok := truths[Key(c.text)]; ok {
		return &truth, nil
	}
	if x, _ := c.Float(); x != nil && (*x == 0 || *x == 1) {
		return new(*x == 1), nil
	}
	return nil, c.isNot("true or false")
}

// IsList reports whether the cell is a list in its format, or is written in brackets.
func (c Cell) IsList() bool {
	text := strings.TrimSpace(c.text)
	return c.list != nil || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// List returns the items of a list as JSON or Python write it, or of text
// separated by commas, semicolons, bars or lines.
func (c Cell) List() []string {
	var items []string
	var values []jsonio.Raw
	switch text := strings.TrimSpace(c.text); {
	case c.list != nil:
		items = slices.Clone(c.list.texts)
	case c.Missing():
	case c.IsList() && jsonio.Unmarshal([]byte(text), &values) == nil:
		for _, value := range values {
			items = append(items, jsonText(value))
		}
	default:
		if c.IsList() { // NumPy puts only spaces between quoted items
			text = strings.ReplaceAll(text[1:len(text)-1], "' '", ",")
		}
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
			items = append(items, strings.Trim(item, ` '"`))
		}
	}
	for i, item := range items {
		items[i] = strings.Clone(Cell{text: item}.Text())
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// Vector returns a list of numbers, or nil if the cell is missing.
func (c Cell) Vector() ([]float32, error) {
	if c.Missing() {
		return nil, nil
	} else if c.list != nil && c.list.texts == nil {
		return c.list.numbers, nil
	}
	text := strings.Trim(c.Text(), "[]")
	vector := make([]float32, 0, strings.Count(text, ",")+1)
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r <= ' ' }) {
		x, err := strconv.ParseFloat(item, 32)
		if err != nil || x-x != 0 {
			return nil, Cell{text: item}.isNot("a number")
		}
		vector = append(vector, float32(x))
	}
	return vector, nil
}

func (c Cell) isNot(what string) error {
	return fmt.Errorf("%q is not %s", textio.Clip(c.Text(), 40), what)
}
