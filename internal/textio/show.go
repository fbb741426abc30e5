package textio

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DrivesTerminal reports whether r is a control character other than newline
// and tab, or one that reorders text.
func DrivesTerminal(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Printable spells out the characters with which users' text could drive a terminal.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if DrivesTerminal(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// OneLine is [Printable] with each run of white space made one space.
func OneLine(s string) string { return Printable(strings.Join(strings.Fields(s), " ")) }

// Clip returns s if it has at most n characters, else its start and an
// ellipsis, n characters in all. The result shares no memory with s.
func Clip(s string, n int) string {
	end := 0
	for range n - 1 {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	if _, size := utf8.DecodeRuneInString(s[end:]); end+size == len(s) {
		return strings.Clone(s)
	}
	return s[:end] + "…"
}

// Count writes a number with its noun, adding an s unless it is 1.
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Thousands(n) + " " + noun
}

// Thousands writes a whole number with commas.
func Thousands[N ~int | ~int32 | ~int64](n N) string {
	switch {
	case n <= -1000:
		return fmt.Sprintf("%s,%03d", Thousands(n/1000), -(n % 1000))
	case n >= 1000:
		return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
	}
	return fmt.Sprint(n)
}

// Rough writes an estimated count to two or three figures, as in 720, 4.1k or 55M.
func Rough(n int64) string {
	x, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if x >= 999.5 {
			x, unit = x/1000, next
		}
	}
	if x < 9.95 && unit != "" {
		return fmt.Sprintf("%.1f%s", x, unit)
	}
	return fmt.Sprintf("%.0f%s", x, unit)
}

// FirstOf lists up to n items and counts the rest.
func FirstOf(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
}

// ExplainYAML adds the usual cause to the YAML parser's least helpful error.
func ExplainYAML(err error) error {
	if strings.Contains(err.Error(), "cannot start any token") {
		return fmt.Errorf("%w; indent with spaces, not tabs, and leave out code fences", err)
	}
	return err
}
