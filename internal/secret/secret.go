// Package secret masks keys, tokens and passwords in text.
//
// It knows a secret by its issuer's prefix or by what introduces it, never by
// randomness alone, which would take hashes and IDs as well. Each search skips
// to a rare byte or a long word and looks closely only there.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// mark takes a secret's place.
const mark = "[masked]"

// A span is where a secret lies in a text.
type span struct{ start, end int }

// Mask replaces each secret in s by "[masked]". Text without one is returned
// as it is, and masking twice changes nothing more.
func Mask(s string) string {
	if len(s) < len("pwd=abcd") {
		return s
	}
	spans := findTokens(s, nil)
	spans = findAssigned(s, ':', spans)
	spans = findAssigned(s, '=', spans)
	spans = findIntroduced(s, spans)
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	b.Grow(len(s))
	done := 0
	for _, found := range spans {
		if found.start >= done {
			b.WriteString(s[done:found.start])
			b.WriteString(mark)
		}
		done = max(done, found.end)
	}
	b.WriteString(s[done:])
	return b.String()
}

// A class is a set of bytes.
type class [256]bool

func classOf(members string) *class {
	var c class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

const (
	lowers = "abcdefghijklmnopqrstuvwxyz"
	uppers = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

var (
	word = classOf(lowers + uppers + digits + "_-")
	// encoded are the bytes of tokens, base 64 and percent-encoding.
	encoded = classOf(lowers + uppers + digits + "_-.~+/=%")
)

// end returns where the run of members that starts at i ends.
func (c *class) end(s string, i int) int {
	for i < len(s) && c[s[i]] {
		i++
	}
	return i
}

// start returns where the run of members that ends before i starts.
func (c *class) start(s string, i int) int {
	for i > 0 && c[s[i-1]] {
		i--
	}
	return i
}

// looksRandom reports whether text mixes kinds of character as generated keys
// do and names seldom do.
func looksRandom(text string) bool {
	changes, last := 0, 0
	for i := range len(text) {
		kind := 0
		switch c := text[i]; {
		case c >= '0' && c <= '9':
			kind = 1
		case c >= 'a' && c <= 'z':
			kind = 2
		case c >= 'A' && c <= 'Z':
			kind = 3
		}
		// A capital that opens a word, as in camel case, is one change and not two.
		if kind != 0 && last != 0 && kind != last && (last != 3 || kind != 2) {
			changes++
		}
		last = kind
	}
	return changes >= 2 && (strings.ContainsAny(text, digits) || changes*5 >= len(text))
}
