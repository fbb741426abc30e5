package view

import (
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/internal/textio"
)

// A needle finds a text whatever its letter case. The empty needle finds nothing.
type needle struct {
	text string
	// firsts are the bytes with which a match can start.
	firsts string
}

func newNeedle(text string) needle {
	if text == "" {
		return needle{}
	}
	return needle{text, strings.ToLower(text)[:1] + strings.ToUpper(text)[:1]}
}

// index returns where the needle first is in s, or -1. It allocates nothing,
// as it runs over every transcript.
func (n needle) index(s string) int {
	for at := 0; n.text != "" && at+len(n.text) <= len(s); at++ {
		if (s[at] == n.firsts[0] || s[at] == n.firsts[1]) && strings.EqualFold(s[at:at+len(n.text)], n.text) {
			return at
		}
	}
	return -1
}

func (n needle) in(s string) bool { return n.index(s) >= 0 }

// A passage is some of a text, safe to show, with its matches set apart.
type passage struct {
	Runs []run
	// Cut says that the text has more.
	Cut bool
}

// A run is plain text and the match, if any, that follows it.
type run struct{ Plain, Match string }

// passage returns about limit bytes of s: its start, or what is around the
// first match if that comes later. It shares no memory with s.
func (n needle) passage(s string, limit int) passage {
	start, end := 0, min(len(s), limit)
	if at := n.index(s); at >= 0 && at+len(n.text) > end {
		start, end = max(0, at-limit/2), min(len(s), at+len(n.text)+limit/2)
	}
	for start > 0 && !utf8.RuneStart(s[start]) {
		start--
	}
	for end < len(s) && !utf8.RuneStart(s[end]) {
		end++
	}
	p, text := passage{Cut: end-start < len(s)}, s[start:end]
	if start > 0 {
		text = "… " + text
	}
	if end < len(s) {
		text += " …"
	}
	for at := n.index(text); at >= 0; at = n.index(text) {
		p.Runs = append(p.Runs, run{textio.Printable(text[:at]), textio.Printable(text[at : at+len(n.text)])})
		text = text[at+len(n.text):]
	}
	p.Runs = append(p.Runs, run{Plain: textio.Printable(text)})
	return p
}
