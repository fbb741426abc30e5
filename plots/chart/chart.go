// Package chart lays out bars, stacks, heat maps, lines and scatter plots in one
// theme, and writes them as SVG, PNG and PDF. It knows nothing of studies.
//
// Text is measured before it is placed, and a page grows as tall as it must, so
// no label overlaps another or leaves the page. The same page gives the same
// bytes on every run.
package chart

import (
	"slices"
	"strings"
)

// A Chart is [Bars], [Forest], [Stacks], [Heat], [Lines] or [Scatter].
type Chart interface {
	data() Data
	// draw lays out a table from top down, and returns where it ends. It may widen the scene.
	draw(s *scene, t *table, top float64) float64
}

func (d Data) data() Data { return d }

// A Page is a chart with the words around it.
type Page struct {
	Title string
	// Mark stands out under the title, such as "Synthetic data".
	Mark  string
	Chart Chart
	// Notes are sentences for the footer.
	Notes []string
	// Wide draws for two columns of a paper, 6.75 inches, and not for one, 3.25.
	Wide bool
}

// Files are a page in three formats.
type Files struct{ SVG, PNG, PDF []byte }

// Render draws a page. The description is for readers who cannot see it.
func (p Page) Render(description string) (files Files, err error) {
	printed := p.layOut(false)
	screen := printed
	if printed.spelled {
		screen = p.layOut(true)
	}
	files.SVG = screen.svg(p.Title, description)
	if files.PNG, err = printed.png(); err != nil {
		return Files{}, err
	}
	files.PDF, err = printed.pdf(p.Title)
	return files, err
}

func (p Page) layOut(readerFonts bool) *scene {
	width := oneColumn
	if p.Wide {
		width = twoColumn
	}
	for {
		s := &scene{width: width, readerFonts: readerFonts}
		if p.place(s); s.width == width {
			return s
		}
		width = s.width
	}
}

func (p Page) place(s *scene) {
	y := s.paragraph(p.Title, titleText, margin, s.right(), margin, atLeft)
	y = s.paragraph(p.Mark, markText, margin, s.right(), y, atLeft) + gap
	if t := s.tabulate(p.Chart.data()); len(t.points) > 0 {
		y = p.Chart.draw(s, t, y) + gap
	}
	notes := strings.Join(slices.Concat(p.Notes, s.remarks), " ")
	if s.spell(visible(notes), noteText); s.spelled {
		notes += " Characters that the font lacks are written as code points; the SVG has them as they are."
	}
	s.height = s.paragraph(notes, noteText, margin, s.right(), y, atLeft) + margin
}

// right is where the page's content ends.
func (s *scene) right() float64 { return s.width - margin }

// legend names the series in lines from top down, and returns where they end.
func (s *scene) legend(series []Key, top float64, sample func(Look, box)) float64 {
	const sampleWidth = 12.0
	x, bottom := margin, top
	for _, k := range series {
		lines := s.name(k.Name, bodyText, s.right()-margin-sampleWidth-gap/2)
		if len(lines) == 0 {
			continue
		}
		width := sampleWidth + gap/2 + s.widest(lines, bodyText)
		if x > margin && x+width > s.right() {
			x, top = margin, bottom+1
		}
		sample(k.Look, box{x, top, x + sampleWidth, top + bodyText.leading()})
		bottom = max(bottom, s.block(lines, bodyText, x+sampleWidth+gap/2, x+width, top, atLeft))
		x += width + 1.5*gap
	}
	if x == margin {
		return top
	}
	return bottom + gap
}

func (s *scene) swatch(l Look, b box) {
	s.fill(l.Colour, box{b.left + 2, b.top + 1.5, b.right - 1, b.bottom - 1.5})
}

// sample shows a series as lines and scatter plots draw it.
func (s *scene) sample(l Look, b box) {
	if l.Stroke != Loose {
		s.trace(l, xy{b.left, b.centre().y}, xy{b.right, b.centre().y})
	}
	if l.Stroke == Joined || l.Stroke == Loose {
		s.mark(l, b.centre(), markRadius)
	}
}

func (s *scene) markerSample(l Look, b box) { s.mark(l, b.centre(), markRadius) }

// headings sets the names of panels side by side, and returns where the longest ends.
func (s *scene) headings(panels []Key, columns int, left, top float64) float64 {
	bottom := top
	for i, k := range panels {
		from, to := column(i, columns, left, s.right())
		if lines := s.name(k.Name, headingText, to-from); len(lines) > 0 {
			bottom = max(bottom, s.block(lines, headingText, from, to, top, atLeft)+2)
		}
	}
	return bottom
}
