package chart

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-pdf/fpdf"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/font/sfnt"
)

// A subset is a typeface cut down to some characters, ready to embed in a PDF.
type subset struct {
	name   string
	glyphs map[rune]sfnt.GlyphIndex
	// widths is in PDF's syntax; font and toUnicode are deflated.
	widths          string
	font, toUnicode []byte
	size            int
}

// beyondASCII are the other characters that charts themselves write. With them
// in every subset, most figures share one.
const beyondASCII = "·×“”…→−"

// subsetFor returns a subset that has ASCII and all else that the labels set in this typeface.
func (f *typeface) subsetFor(labels []label) (*subset, error) {
	chars := []rune(beyondASCII)
	for char := ' '; char <= '~'; char++ {
		chars = append(chars, char)
	}
	for _, l := range labels {
		for _, char := range l.text {
			if char > '~' && l.typeface() == f {
				chars = append(chars, char)
			}
		}
	}
	slices.Sort(chars)
	key := string(slices.Compact(chars))
	cut, _ := f.subsets.LoadOrStore(key, sync.OnceValues(func() (*subset, error) { return f.cut(key) }))
	return cut.(func() (*subset, error))()
}

func (f *typeface) cut(chars string) (*subset, error) {
	// The library writes to the bytes that it is given.
	ttf := fpdf.UTF8CutFont(bytes.Clone(f.ttf), chars)
	parsed, err := sfnt.Parse(ttf)
	if err != nil {
		return nil, fmt.Errorf("cut the font: %w", err)
	}
	family, err := f.font.Name(nil, sfnt.NameIDPostScript)
	if err != nil {
		return nil, fmt.Errorf("name the font: %w", err)
	}
	// PDF asks for six capitals that tell one subset of a font from another.
	tag, sum := make([]byte, 6), crc32.ChecksumIEEE(ttf)
	for i := range tag {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	cut := &subset{name: string(tag) + "+" + family, glyphs: map[rune]sfnt.GlyphIndex{}, font: deflate(ttf), size: len(ttf)}
	var widths, meanings strings.Builder
	for _, char := range chars {
		glyph, err := parsed.GlyphIndex(nil, char)
		if err != nil || glyph == 0 {
			return nil, fmt.Errorf("cut the font: %q was lost", char)
		}
		cut.glyphs[char] = glyph
		width, _ := f.advance(char)
		fmt.Fprintf(&widths, "%d[%s]", glyph, short(1000*width))
		fmt.Fprintf(&meanings, "1 beginbfchar <%04X> <%s> endbfchar\n", glyph, utf16Hex(string(char)))
	}
	cut.widths, cut.toUnicode = widths.String(), deflate(fmt.Appendf(nil, toUnicodeMap, meanings.String()))
	return cut, nil
}

// toUnicodeMap lets readers search and copy a PDF's text.
const toUnicodeMap = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
%sendcmap CMapName currentdict /CMap defineresource pop end end`

// embed writes the subset as a TrueType font whose codes are its glyphs, and returns a reference to it.
func (c *subset) embed(w *pdfWriter) string {
	file := w.stream(fmt.Sprintf("/Length1 %d", c.size), c.font)
	descriptor := w.object("<</Type/FontDescriptor/FontName/%s/Flags 4/FontBBox[-544 -377 1303 1034]/ItalicAngle 0"+
		"/Ascent 905/Descent -212/CapHeight 688/StemV 80/FontFile2 %s>>", c.name, file)
	glyphs := w.object("<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"+
		"/FontDescriptor %s/CIDToGIDMap/Identity/W[%s]>>", c.name, descriptor, c.widths)
	return w.object("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%s]/ToUnicode %s>>",
		c.name, glyphs, w.stream("", c.toUnicode))
}

func (c *subset) encode(text string) []byte {
	codes := make([]byte, 0, 2*len(text))
	for _, char := range text {
		codes = append(codes, byte(c.glyphs[char]>>8), byte(c.glyphs[char]))
	}
	return codes
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, 2)
	return compressor
}}

// deflating returns the zlib stream of all that write gives its writer, which never fails.
func deflating(write func(*zlib.Writer)) []byte {
	var packed bytes.Buffer
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	write(compressor)
	_ = compressor.Close()
	return packed.Bytes()
}

func deflate(plain []byte) []byte {
	return deflating(func(w *zlib.Writer) { _, _ = w.Write(plain) })
}
