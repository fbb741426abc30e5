package chart

import (
	"image/color"
	"math"
)

// Lengths are in points, from the top left corner of a figure.
const (
	oneColumn = 3.25 * 72
	twoColumn = 6.75 * 72
	margin    = 5.0
	// gutter separates panels, and gap separates text from what it names.
	gutter = 10.0
	gap    = 4.0

	hairline   = 0.4
	thinLine   = 0.7
	thickLine  = 1.1
	markRadius = 2.1
)

// Past these limits a chart says what it left out.
const (
	maxSeries = 40
	maxPanels = 36
	// maxHeight is below the longest page that PDF allows.
	maxHeight = 12000.0
	// maxName is in characters.
	maxName      = 240
	maxNameLines = 6
	// largest bounds the values that can be drawn.
	largest = 1e18
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

var (
	white = rgb(0xffffff)
	ink   = rgb(0x1a1a1a)
	muted = rgb(0x595959)
	rule  = rgb(0xe2e2e2)
	alert = rgb(0xa83c00)
)

// Okabe and Ito's colours, which colour-blind readers can tell apart, with two of
// Paul Tol's for their yellow and black. Greys are for baselines and unknowns.
var (
	Blue      = rgb(0x0072b2)
	Orange    = rgb(0xe69f00)
	Green     = rgb(0x009e73)
	Purple    = rgb(0xcc79a7)
	Sky       = rgb(0x56b4e9)
	Vermilion = rgb(0xd55e00)
	Indigo    = rgb(0x332288)
	Sand      = rgb(0xddcc77)
	Grey      = rgb(0x707070)
	Pale      = rgb(0xcfcfcf)

	palette = []color.RGBA{Blue, Orange, Green, Purple, Sky, Vermilion, Indigo, Sand}
)

// tint mixes a colour with white: strength 0 is white and 1 the colour.
func tint(c color.RGBA, strength float64) color.RGBA {
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - strength*float64(255-v))) }
	return color.RGBA{mix(c.R), mix(c.G), mix(c.B), 0xff}
}

// inkOn is the colour of text that reads well on a background.
func inkOn(c color.RGBA) color.RGBA {
	if color.GrayModel.Convert(c).(color.Gray).Y < 125 {
		return white
	}
	return ink
}

// A Marker is the outline of a point at unit radius. The nil Marker is a disc.
type Marker []xy

// The markers.
var (
	Square   = Marker{{-.88, -.88}, {.88, -.88}, {.88, .88}, {-.88, .88}}
	Triangle = Marker{{0, -1.25}, {1.15, .85}, {-1.15, .85}}
	Diamond  = Marker{{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}}
	Wedge    = Marker{{0, 1.25}, {1.15, -.85}, {-1.15, -.85}}
	markers  = []Marker{nil, Square, Triangle, Diamond, Wedge}
)

// A Stroke says how [Lines] draws a series.
type Stroke int

// The strokes.
const (
	// Joined is markers on a line.
	Joined Stroke = iota
	// Plain is a line alone.
	Plain
	// Dashed is a reference. With one point it is level across its panel.
	Dashed
	// Loose is markers alone.
	Loose
)

// A Look is how a series is drawn. Markers repeat what colours say, for print
// in grey.
type Look struct {
	Colour color.RGBA
	Marker Marker
	Stroke Stroke
}

// NthLook differs for each of the first 40 series.
func NthLook(n int) Look {
	return Look{Colour: palette[n%len(palette)], Marker: markers[n%len(markers)]}
}

// A style is how text is set.
type style struct {
	size   float64
	bold   bool
	colour color.RGBA
}

var (
	titleText   = style{8.5, true, ink}
	markText    = style{7, true, alert}
	headingText = style{7, true, ink}
	bodyText    = style{7, false, ink}
	axisText    = style{7, false, muted}
	tickText    = style{6.5, false, muted}
	valueText   = style{6, false, ink}
	noteText    = style{6, false, muted}
)

// leading is the height of one line.
func (s style) leading() float64 { return s.size * 1.2 }

// depth is the height of some lines.
func (s style) depth(lines []string) float64 { return float64(len(lines)) * s.leading() }
