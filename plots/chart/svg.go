package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
)

// svgWriter writes SVG that can stand inside a page: no prologue, ids, styles,
// scripts or fonts. gonum's SVG canvas cannot give a shape attributes or a title.
type svgWriter struct {
	bytes.Buffer
	open *Subject
}

var svgAnchors = map[anchor]string{atCentre: ` text-anchor="middle"`, atRight: ` text-anchor="end"`}

func (s *scene) svg(title, description string) []byte {
	var w svgWriter
	w.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s" role="img"`+
		` font-family="'Liberation Sans',Arial,Helvetica,sans-serif" text-rendering="geometricPrecision" stroke-linejoin="round">`+"\n",
		short(s.width), short(s.height))
	w.printf("<title>%s</title>\n<desc>%s</desc>\n", escape(visible(title)), escape(visible(description)))
	w.printf(`<rect width="%s" height="%s" fill="#ffffff"/>`+"\n", short(s.width), short(s.height))
	for _, sh := range s.shapes {
		w.enter(sh.subject)
		w.shape(sh)
	}
	for _, l := range s.labels {
		w.enter(l.subject)
		weight := ""
		if l.bold {
			weight = ` font-weight="bold"`
		}
		w.printf(`<text x="%s" y="%s" font-size="%s" fill="%s"%s%s>%s</text>`+"\n", short(l.left+float64(l.anchor)*l.width()),
			short(l.baseline()), short(l.size), hex(l.colour), weight, svgAnchors[l.anchor], escape(l.text))
	}
	w.enter(nil)
	w.WriteString("</svg>\n")
	return w.Bytes()
}

// enter makes what follows part of a subject's group, or of none.
func (w *svgWriter) enter(next *Subject) {
	if next == w.open {
		return
	}
	if w.open != nil {
		w.WriteString("</g>\n")
	}
	if w.open = next; next == nil {
		return
	}
	w.WriteString("<g")
	for _, a := range next.Attributes {
		w.printf(` data-%s="%s"`, a.Name, escape(a.Value))
	}
	w.printf("><title>%s</title>\n", escape(visible(next.Tip)))
}

func (w *svgWriter) shape(sh shape) {
	switch sh.kind {
	case rectangle:
		b := sh.box()
		w.printf(`<rect x="%s" y="%s" width="%s" height="%s"`, short(b.left), short(b.top), short(b.width()), short(b.height()))
	case circle:
		b := sh.box()
		w.printf(`<circle cx="%s" cy="%s" r="%s"`, short(b.centre().x), short(b.centre().y), short(b.width()/2))
	default:
		w.WriteString(`<path d="M`)
		for _, p := range sh.points {
			w.WriteString(" " + short(p.x) + " " + short(p.y))
		}
		w.WriteByte('"')
	}
	if sh.dashed {
		w.printf(` stroke-dasharray="%g %g"`, dashes[0], dashes[1])
	}
	if sh.kind == polyline {
		w.printf(` fill="none" stroke="%s" stroke-width="%s"/>`+"\n", hex(sh.colour), short(sh.width))
	} else {
		w.printf(` fill="%s"/>`+"\n", hex(sh.colour))
	}
}

func (w *svgWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func short(length float64) string {
	return strconv.FormatFloat(math.Round(length*100)/100, 'f', -1, 64)
}

func hex(c color.RGBA) string {
	return fmt.Sprintf("#%06x", uint32(c.R)<<16|uint32(c.G)<<8|uint32(c.B))
}

func escape(text string) string {
	var b bytes.Buffer
	_ = xml.EscapeText(&b, []byte(text))
	return b.String()
}
