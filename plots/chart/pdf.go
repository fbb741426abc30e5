package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"strings"
	"unicode/utf16"
)

// pdfWriter writes a PDF of one page. gonum's PDF canvas embeds whole fonts,
// garbles all but ASCII and stamps the time, and the library beneath it cuts the
// fonts anew for each file, which takes longer than all else in a figure.
type pdfWriter struct {
	bytes.Buffer
	offsets []int
}

// object writes the next object, and returns a reference to it.
func (w *pdfWriter) object(format string, args ...any) string {
	w.offsets = append(w.offsets, w.Len())
	fmt.Fprintf(w, "%d 0 obj\n%s\nendobj\n", len(w.offsets), fmt.Sprintf(format, args...))
	return fmt.Sprintf("%d 0 R", len(w.offsets))
}

// stream writes bytes that are already deflated.
func (w *pdfWriter) stream(entries string, deflated []byte) string {
	return w.object("<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", entries, len(deflated), deflated)
}

func (s *scene) pdf(title string) ([]byte, error) {
	var w pdfWriter
	w.WriteString("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
	var page bytes.Buffer
	fmt.Fprintf(&page, "1 0 0 -1 0 %s cm 1 j 1 g 0 0 %s %[1]s re f\n", short(s.height), short(s.width))
	for _, sh := range s.shapes {
		sh.print(&page)
	}
	fonts := ""
	for i, face := range []*typeface{regular(), bold()} {
		cut, err := face.subsetFor(s.labels)
		if err != nil {
			return nil, err
		}
		fonts += fmt.Sprintf("/F%d %s", i, cut.embed(&w))
		for _, l := range s.labels {
			if l.typeface() == face {
				fmt.Fprintf(&page, "BT/F%d %s Tf %s rg 1 0 0 -1 %s %s Tm<%X>Tj ET\n",
					i, short(l.size), pdfColour(l.colour), short(l.left), short(l.baseline()), cut.encode(l.text))
			}
		}
	}
	content := w.stream("", deflate(page.Bytes()))
	leaf := w.object("<</Type/Page/Parent %d 0 R/MediaBox[0 0 %s %s]/Resources<</Font<<%s>>>>/Contents %s>>",
		len(w.offsets)+2, short(s.width), short(s.height), fonts, content)
	root := w.object("<</Type/Catalog/Pages %s>>", w.object("<</Type/Pages/Kids[%s]/Count 1>>", leaf))
	info := w.object("<</Title<FEFF%s>/Producer(trajstat)>>", utf16Hex(visible(title)))

	index := w.Len()
	fmt.Fprintf(&w, "xref\n0 %d\n0000000000 65535 f \n", len(w.offsets)+1)
	for _, offset := range w.offsets {
		fmt.Fprintf(&w, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(&w, "trailer\n<</Size %d/Root %s/Info %s>>\nstartxref\n%d\n%%%%EOF\n", len(w.offsets)+1, root, info, index)
	return w.Bytes(), nil
}

func (sh shape) print(page *bytes.Buffer) {
	put := func(operator string, points ...xy) {
		for _, p := range points {
			page.WriteString(short(p.x) + " " + short(p.y) + " ")
		}
		page.WriteString(operator + "\n")
	}
	paint := "f"
	if sh.kind == polyline {
		pattern := "[]"
		if paint = "S"; sh.dashed {
			pattern = fmt.Sprint(dashes)
		}
		put(pdfColour(sh.colour) + " RG " + short(sh.width) + " w " + pattern + " 0 d")
	} else {
		put(pdfColour(sh.colour) + " rg")
	}
	switch sh.kind {
	case rectangle:
		b := sh.box()
		put("re", xy{b.left, b.top}, xy{b.width(), b.height()})
	case circle:
		// Four Bézier curves, with handles of this share of the radius, make a circle.
		const handle = 0.5523
		c, v := sh.box().centre(), xy{sh.box().width() / 2, 0}
		put("m", xy{c.x + v.x, c.y})
		for range 4 {
			u := xy{-v.y, v.x}
			put("c", xy{c.x + v.x + handle*u.x, c.y + v.y + handle*u.y}, xy{c.x + u.x + handle*v.x, c.y + u.y + handle*v.y}, xy{c.x + u.x, c.y + u.y})
			v = u
		}
	default:
		put("m", sh.points[0])
		for _, p := range sh.points[1:] {
			put("l", p)
		}
	}
	put(paint)
}

func pdfColour(c color.RGBA) string {
	return fmt.Sprintf("%.3f %.3f %.3f", float64(c.R)/255, float64(c.G)/255, float64(c.B)/255)
}

func utf16Hex(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&b, "%04X", unit)
	}
	return b.String()
}
