package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"
)

type xy struct{ x, y float64 }

// A box is an upright rectangle.
type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) centre() xy      { return xy{(b.left + b.right) / 2, (b.top + b.bottom) / 2} }

func (b box) overlaps(c box) bool {
	const touching = 1e-6
	return min(b.right, c.right)-max(b.left, c.left) > touching && min(b.bottom, c.bottom)-max(b.top, c.top) > touching
}

func (b box) holds(c box) bool {
	return c.left >= b.left && c.right <= b.right && c.top >= b.top && c.bottom <= b.bottom
}

func around(p xy, radius float64) box {
	return box{p.x - radius, p.y - radius, p.x + radius, p.y + radius}
}

// A scene is a figure laid out, which each format then writes. Labels lie over shapes.
type scene struct {
	width, height float64
	shapes        []shape
	labels        []label
	// subject is what the shapes and labels now being added stand for.
	subject *Subject
	// readerFonts is set if characters that the font lacks can stay as they are.
	readerFonts bool
	// spelled records that such a character was met and replaced.
	spelled bool
	// remarks are what a chart has to tell the reader in the footer.
	remarks []string
}

type shapeKind int

const (
	polyline shapeKind = iota
	polygon
	// rectangle and circle have the two corners of their box as points.
	rectangle
	circle
)

type shape struct {
	kind    shapeKind
	points  []xy
	colour  color.RGBA
	width   float64
	dashed  bool
	subject *Subject
}

var dashes = []float64{3, 2}

func (s shape) box() box { return box{s.points[0].x, s.points[0].y, s.points[1].x, s.points[1].y} }

// An anchor is the share of a label's width that lies left of its position.
type anchor float64

const (
	atLeft   anchor = 0
	atCentre anchor = 0.5
	atRight  anchor = 1
)

// A label is one line of text in its measured box.
type label struct {
	text string
	style
	box
	anchor  anchor
	subject *Subject
}

func (l label) baseline() float64 { return l.top + 0.94*l.size }

// about ties all that draw adds to a subject.
func (s *scene) about(subject *Subject, draw func()) {
	s.subject = subject
	draw()
	s.subject = nil
}

func (s *scene) add(sh shape) {
	sh.subject = s.subject
	s.shapes = append(s.shapes, sh)
}

func (s *scene) line(c color.RGBA, width float64, points ...xy) {
	s.add(shape{kind: polyline, points: points, colour: c, width: width})
}

// trace joins points in the manner of a series.
func (s *scene) trace(l Look, points ...xy) {
	s.add(shape{kind: polyline, points: points, colour: l.Colour, width: thickLine, dashed: l.Stroke == Dashed})
}

func (s *scene) fill(c color.RGBA, b box) {
	corners := []xy{{min(b.left, b.right), min(b.top, b.bottom)}, {max(b.left, b.right), max(b.top, b.bottom)}}
	s.add(shape{kind: rectangle, points: corners, colour: c})
}

func (s *scene) mark(l Look, at xy, radius float64) {
	if l.Marker == nil {
		b := around(at, radius)
		s.add(shape{kind: circle, points: []xy{{b.left, b.top}, {b.right, b.bottom}}, colour: l.Colour})
		return
	}
	points := make([]xy, len(l.Marker))
	for i, p := range l.Marker {
		points[i] = xy{at.x + p.x*radius, at.y + p.y*radius}
	}
	s.add(shape{kind: polygon, points: points, colour: l.Colour})
}

// textBox is where a line would lie whose middle is level with at.
func (s *scene) textBox(text string, st style, at xy, a anchor) box {
	width := s.measure(text, st)
	left := at.x - float64(a)*width
	return box{left, at.y - st.leading()/2, left + width, at.y + st.leading()/2}
}

// text sets one line, whose middle is level with at.
func (s *scene) text(text string, st style, at xy, a anchor) {
	if text != "" {
		s.labels = append(s.labels, label{s.spell(text, st), st, s.textBox(text, st, at, a), a, s.subject})
	}
}

// block sets lines between left and right from top down, and returns where they end.
func (s *scene) block(lines []string, st style, left, right, top float64, a anchor) float64 {
	for _, line := range lines {
		s.text(line, st, xy{left + float64(a)*(right-left), top + st.leading()/2}, a)
		top += st.leading()
	}
	return top
}

// paragraph is block for text that is yet to be wrapped.
func (s *scene) paragraph(text string, st style, left, right, top float64, a anchor) float64 {
	return s.block(s.wrap(visible(text), st, right-left), st, left, right, top, a)
}

// remark tells the reader something in the footer, once.
func (s *scene) remark(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.remarks, text) {
		s.remarks = append(s.remarks, text)
	}
}

// whisker draws an interval with a cap at each end.
func (s *scene) whisker(c color.RGBA, from, to xy, reach float64) {
	across := xy{0, reach}
	if from.x == to.x && from.y != to.y {
		across = xy{reach, 0}
	}
	s.line(c, thinLine, from, to)
	for _, end := range []xy{from, to} {
		s.line(c, thinLine, xy{end.x - across.x, end.y - across.y}, xy{end.x + across.x, end.y + across.y})
	}
}

// columnsFor returns how many panels go side by side so that none is narrower
// than least and the last row is as full as it can be.
func columnsFor(panels int, width, least float64) int {
	fit := max(1, math.Floor((width+gutter)/(least+gutter)))
	rows := math.Ceil(float64(panels) / fit)
	return int(math.Ceil(float64(panels) / rows))
}

// column returns the edges of the ith of n columns between left and right.
func column(i, n int, left, right float64) (float64, float64) {
	pitch := (right - left + gutter) / float64(n)
	left += float64(i) * pitch
	return left, left + pitch - gutter
}
