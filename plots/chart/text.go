package chart

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/trajstat/trajstat/internal/textio"
)

// A typeface is one weight of Liberation Sans, whose widths are those of Arial
// and Helvetica: SVG can then be measured here and set in the reader's font.
type typeface struct {
	ttf  []byte
	font *sfnt.Font
	// ascii holds the widths of the commonest characters.
	ascii [unicode.MaxASCII]float64
	// subsets maps characters to a function that cuts the font to them, once.
	subsets sync.Map
}

var (
	regular = sync.OnceValue(func() *typeface { return parseTypeface(liberationsansregular.TTF) })
	bold    = sync.OnceValue(func() *typeface { return parseTypeface(liberationsansbold.TTF) })
)

func parseTypeface(ttf []byte) *typeface {
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		panic("chart: built-in font: " + err.Error())
	}
	f := &typeface{ttf: ttf, font: parsed}
	for r := range f.ascii {
		f.ascii[r], _ = f.lookUp(rune(r))
	}
	return f
}

func (s style) typeface() *typeface {
	if s.bold {
		return bold()
	}
	return regular()
}

// advance returns a character's width in ems, and whether the font can show it.
func (f *typeface) advance(r rune) (float64, bool) {
	if int(r) < len(f.ascii) {
		return f.ascii[r], true
	}
	return f.lookUp(r)
}

func (f *typeface) lookUp(r rune) (float64, bool) {
	glyph, err := f.font.GlyphIndex(nil, r)
	// The font has Hebrew, but setting it from left to right would garble it.
	if err != nil || glyph == 0 || unicode.In(r, unicode.Hebrew, unicode.Cf) {
		return 0, false
	}
	em := fixed.Int26_6(f.font.UnitsPerEm())
	width, err := f.font.GlyphAdvance(nil, glyph, em, font.HintingNone)
	return float64(width) / float64(em), err == nil
}

// foreignWidth is the room, in ems, left for a character from a reader's own fonts.
const foreignWidth = 1.25

// spell returns text as the scene shows it: with the code point of each
// character that the font lacks, unless the reader's fonts will supply it.
func (s *scene) spell(text string, st style) string {
	if s.readerFonts {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if _, ok := st.typeface().advance(r); ok {
			b.WriteRune(r)
		} else {
			s.spelled = true
			fmt.Fprintf(&b, "[U+%04X]", r)
		}
	}
	return b.String()
}

// measure returns the width of one line.
func (s *scene) measure(text string, st style) float64 {
	face, ems := st.typeface(), 0.0
	for _, r := range text {
		switch width, ok := face.advance(r); {
		case ok:
			ems += width
		case s.readerFonts:
			ems += foreignWidth
		default:
			ems += s.measure(s.spell(string(r), st), st) / st.size
		}
	}
	return ems * st.size
}

// wrap breaks text into lines no wider than width.
func (s *scene) wrap(text string, st style, width float64) []string {
	var lines []string
	for text != "" {
		end := s.lineEnd(text, st, width)
		lines, text = append(lines, strings.TrimRight(text[:end], " ")), text[end:]
	}
	return lines
}

// lineEnd returns where to break: after a space if that leaves the line a third
// full, else after any separator, and within a word if it must.
func (s *scene) lineEnd(text string, st style, width float64) int {
	space, separator, used := 0, 0, 0.0
	for i, r := range text {
		if used += s.measure(string(r), st); r != ' ' && i > 0 && used > width+1e-6 {
			return cmp.Or(space, separator, i)
		}
		if strings.ContainsRune(" -_/", r) {
			separator = i + 1
		}
		if r == ' ' && used > width/3 {
			space = i + 1
		}
	}
	return len(text)
}

// widest returns the width of the longest of some lines.
func (s *scene) widest(lines []string, st style) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, s.measure(line, st))
	}
	return width
}

// visible makes users' text one line in which control codes are spelled out.
func visible(text string) string { return norm.NFC.String(textio.OneLine(text)) }

// name wraps a user's name. One that needs more than maxNameLines loses its
// middle to an ellipsis, since names tend to differ at their ends.
func (s *scene) name(text string, st style, width float64) []string {
	runes := []rune(visible(text))
	for keep := min(len(runes), maxName); ; keep = keep * 9 / 10 {
		text = string(runes)
		if keep < len(runes) {
			text = string(runes[:keep/2]) + "…" + string(runes[len(runes)-keep/2:])
		}
		if lines := s.wrap(text, st, width); len(lines) <= maxNameLines {
			if keep < len(runes) {
				s.remark("Long names are shortened at “…”.")
			}
			return lines
		}
	}
}
