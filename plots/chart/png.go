package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"sync"

	"git.sr.ht/~sbinet/gg"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	pixelsPerPoint = 3
	dpi            = 72 * pixelsPerPoint
)

func pixel(length float64) int { return int(math.Round(length * pixelsPerPoint)) }

// canvases keeps the pixels of one figure for the next.
var canvases = sync.Pool{New: func() any { return new([]byte) }}

func (s *scene) png() ([]byte, error) {
	pixels := canvases.Get().(*[]byte)
	defer canvases.Put(pixels)
	bounds := image.Rect(0, 0, pixel(s.width), pixel(s.height))
	size := 4 * bounds.Dx() * bounds.Dy()
	*pixels = slices.Grow((*pixels)[:0], size)
	img := &image.RGBA{Pix: (*pixels)[:size], Stride: 4 * bounds.Dx(), Rect: bounds}
	// This context is not inverted, so that y runs down as it does in the scene.
	context := gg.NewContextForRGBA(img)
	context.SetLineCapButt()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(img, context), vgimg.UseDPI(dpi))
	for _, sh := range s.shapes {
		if b, ok := sh.upright(); ok {
			draw.Draw(img, b, image.NewUniform(sh.colour), image.Point{}, draw.Src)
		} else {
			sh.paint(canvas)
		}
	}
	for _, l := range s.labels {
		if err := l.paint(img); err != nil {
			return nil, err
		}
	}
	return encodePNG(img), nil
}

// upright returns the pixels of a bar or of a level or vertical line, which
// are sharper on whole pixels.
func (sh shape) upright() (image.Rectangle, bool) {
	if len(sh.points) != 2 || sh.dashed {
		return image.Rectangle{}, false
	}
	b := sh.box()
	r := image.Rect(pixel(b.left), pixel(b.top), pixel(b.right), pixel(b.bottom))
	switch {
	case sh.kind == polyline && b.height() == 0:
		r.Min.Y = pixel(b.top - sh.width/2)
		r.Max.Y = r.Min.Y + pixel(sh.width)
	case sh.kind == polyline && b.width() == 0:
		r.Min.X = pixel(b.left - sh.width/2)
		r.Max.X = r.Min.X + pixel(sh.width)
	case sh.kind != rectangle:
		return r, false
	}
	return r, true
}

func (sh shape) paint(canvas vg.Canvas) {
	point := func(p xy) vg.Point { return vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)} }
	var path vg.Path
	if sh.kind == circle {
		b := sh.box()
		path.Move(point(xy{b.right, b.centre().y}))
		path.Arc(point(b.centre()), vg.Length(b.width()/2), 0, 2*math.Pi)
	} else {
		path.Move(point(sh.points[0]))
		for _, p := range sh.points[1:] {
			path.Line(point(p))
		}
	}
	canvas.SetColor(sh.colour)
	if sh.kind != polyline {
		canvas.Fill(path)
		return
	}
	var pattern []vg.Length
	if sh.dashed {
		pattern = []vg.Length{vg.Length(dashes[0]), vg.Length(dashes[1])}
	}
	canvas.SetLineDash(pattern, 0)
	canvas.SetLineWidth(vg.Length(sh.width))
	canvas.Stroke(path)
}

// A glyph is a character at one size, shifted by quarters of a pixel.
type glyph struct {
	char     rune
	face     *typeface
	size     float64
	quarters int
}

// masks maps each glyph drawn so far to its *image.Alpha. The canvas would
// rasterise and resample a glyph anew each time, which takes most of a figure's time.
var masks sync.Map

func (g glyph) mask() (*image.Alpha, error) {
	if mask, ok := masks.Load(g); ok {
		return mask.(*image.Alpha), nil
	}
	face, err := opentype.NewFace(g.face.font, &opentype.FaceOptions{Size: g.size, DPI: dpi})
	if err != nil {
		return nil, err
	}
	bounds, coverage, from, _, ok := face.Glyph(fixed.Point26_6{X: fixed.Int26_6(16 * g.quarters)}, g.char)
	mask := image.NewAlpha(bounds)
	if ok {
		draw.Draw(mask, bounds, coverage, from, draw.Src)
	}
	masks.Store(g, mask)
	return mask, nil
}

func (l label) paint(img *image.RGBA) error {
	face, x, colour := l.typeface(), l.left, image.NewUniform(color.Color(l.colour))
	for _, char := range l.text {
		quarters := pixel(4 * x)
		mask, err := glyph{char, face, l.size, quarters & 3}.mask()
		if err != nil {
			return err
		}
		at := mask.Rect.Add(image.Pt(quarters>>2, pixel(l.baseline())))
		draw.DrawMask(img, at, colour, image.Point{}, mask, mask.Rect.Min, draw.Over)
		advance, _ := face.advance(char)
		x += advance * l.size
	}
	return nil
}

// encodePNG writes an opaque image. Package png tries five filters on every
// row, at ten times the cost, and cannot state the resolution.
func encodePNG(img *image.RGBA) []byte {
	const unfiltered, sameAsAbove = 0, 2
	width, height := img.Rect.Dx(), img.Rect.Dy()
	line, repeat := make([]byte, 1+3*width+1), make([]byte, 1+3*width)
	line[0], repeat[0] = unfiltered, sameAsAbove
	packed := deflating(func(w *zlib.Writer) {
		var above []byte
		for y := range height {
			pixels, out := img.Pix[y*img.Stride:][:img.Stride], repeat
			if !bytes.Equal(pixels, above) {
				for x := range width {
					binary.LittleEndian.PutUint32(line[1+3*x:], binary.LittleEndian.Uint32(pixels[4*x:]))
				}
				out = line[:len(repeat)]
			}
			_, _ = w.Write(out)
			above = pixels
		}
	})

	word := binary.BigEndian.AppendUint32
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, body []byte) {
		file = append(append(word(file, uint32(len(body))), name...), body...)
		file = word(file, crc32.ChecksumIEEE(file[len(file)-len(body)-len(name):]))
	}
	const bitDepth, trueColour, perMetre = 8, 2, 1
	density := uint32(math.Round(dpi / 0.0254))
	chunk("IHDR", append(word(word(nil, uint32(width)), uint32(height)), bitDepth, trueColour, 0, 0, 0))
	chunk("pHYs", append(word(word(nil, density), density), perMetre))
	chunk("IDAT", packed)
	chunk("IEND", nil)
	return file
}
