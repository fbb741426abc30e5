package tabular

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	// numberForms are the ways to write a number, by decimal mark.
	numberForms = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?([eE][+-]?\d+)?$`),
		',': regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?$`),
	}
	spacedThousands = regexp.MustCompile(`(\d)[ '’](\d{3})`)
	// undecorate drops currency signs and makes every minus a plain one.
	undecorate = strings.NewReplacer("$", "", "€", "", "£", "", "−", "-", "–", "-")
)

// plain strips a number of all but its sign, digits, marks and exponent.
func plain(text string) string {
	text = strings.TrimSpace(undecorate.Replace(norm.NFKC.String(text)))
	for range 2 { // neighbouring groups share a digit
		text = spacedThousands.ReplaceAllString(text, "$1$2")
	}
	return text
}

// decimalMark returns the only decimal mark with which a cell is a number, or zero.
func decimalMark(cell string) byte {
	if len(cell) > 32 || !strings.ContainsAny(cell, ".,") || !strings.ContainsAny(cell, "0123456789") {
		return 0
	}
	cell = plain(strings.TrimSuffix(cell, "%"))
	switch point, comma := numberForms['.'].MatchString(cell), numberForms[','].MatchString(cell); {
	case point && !comma:
		return '.'
	case comma && !point:
		return ','
	}
	return 0
}

// Float returns a finite number, or nil if the cell is missing. It takes
// decimal commas, thousands separators, currency signs and percentages.
func (c Cell) Float() (*float64, error) {
	if c.decimal == '.' || !strings.Contains(c.text, ".") {
		if x, err := strconv.ParseFloat(c.text, 64); err == nil && x-x == 0 && !strings.ContainsAny(c.text, "xX_") {
			return &x, nil
		}
	}
	if c.Missing() {
		return nil, nil
	}
	text, percent := strings.CutSuffix(plain(c.text), "%")
	text = strings.TrimSpace(text)
	mark := decimalMark(text)
	if mark == 0 {
		mark = c.decimal
	}
	if !numberForms['.'].MatchString(text) && !numberForms[','].MatchString(text) {
		return nil, c.isNot("a number")
	} else if mark == 0 && strings.ContainsAny(text, ".,") {
		return nil, fmt.Errorf("%q may have a decimal mark or a thousands separator; write it with another number of decimals, or none", c.Text())
	}
	if mark == ',' {
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	}
	if percent {
		text += "e-2"
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if err != nil {
		return nil, c.isNot("a number")
	}
	return &x, nil
}

// Int returns a whole number, or nil if the cell is missing.
func (c Cell) Int() (*int64, error) {
	if c.decimal == 0 { // in a whole number, the mark of 1.234 separates thousands
		if c.decimal = '.'; strings.Contains(c.text, ".") {
			c.decimal = ','
		}
	}
	x, err := c.Float()
	if x == nil {
		return nil, err
	} else if *x != math.Trunc(*x) || math.Abs(*x) > 1<<53 {
		return nil, c.isNot("a whole number")
	}
	return new(int64(*x)), nil
}
