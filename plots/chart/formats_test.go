package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func sampleFiles(t *testing.T) (Page, Files) {
	t.Helper()
	page := Page{Title: "Ωμέγα (a) \\ test", Chart: Bars{named("naïve − Жук"), RateAxis("Rate")}}
	files, err := page.Render("")
	if err != nil {
		t.Fatal(err)
	}
	return page, files
}

func TestPNGShowsTheScene(t *testing.T) {
	page, files := sampleFiles(t)
	img, err := png.Decode(bytes.NewReader(files.PNG))
	if err != nil {
		t.Fatal(err)
	}
	s := page.layOut(false)
	at := func(p xy) color.Color { return color.RGBAModel.Convert(img.At(pixel(p.x), pixel(p.y))) }
	if img.Bounds().Dx() != 3.25*dpi || at(xy{1, 1}) != white {
		t.Errorf("size %v, background %v", img.Bounds(), at(xy{1, 1}))
	}
	for _, sh := range s.shapes {
		if sh.kind == rectangle && sh.colour == Blue && at(sh.box().centre()) != Blue {
			t.Errorf("the bar is %v", at(sh.box().centre()))
		}
	}
	for _, l := range s.labels {
		inked := false
		for x := l.left; x < l.right; x += 0.3 {
			inked = inked || at(xy{x, l.centre().y}) != white
		}
		if !inked {
			t.Errorf("%q is not drawn", l.text)
		}
	}
}

func TestPDFIndexPointsAtItsObjects(t *testing.T) {
	_, files := sampleFiles(t)
	entries := regexp.MustCompile(`(\d{10}) 00000 n `).FindAllSubmatch(files.PDF, -1)
	if len(entries) == 0 {
		t.Fatal("no index")
	}
	for i, entry := range entries {
		if offset, _ := strconv.Atoi(string(entry[1])); !bytes.HasPrefix(files.PDF[offset:], fmt.Appendf(nil, "%d 0 obj", i+1)) {
			t.Errorf("object %d is not at %d", i+1, offset)
		}
	}
}

func TestPopplerReadsThePDFsText(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	page, files := sampleFiles(t)
	var complaints bytes.Buffer
	cmd := exec.Command("pdftotext", "-", "-")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(files.PDF), &complaints
	text, err := cmd.Output()
	if err != nil || complaints.Len() > 0 || !strings.Contains(string(text), page.Title) || !strings.Contains(string(text), "naïve − Жук") {
		t.Errorf("%v %s\n%s", err, &complaints, text)
	}
}

// deficiencies are the matrices of Machado, Oliveira and Fernandes (2009) for linear RGB, at full severity.
var deficiencies = map[string][3][3]float64{
	"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritanopia":   {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

// seen returns a colour in CIELAB as a reader with a deficiency sees it.
func seen(c color.RGBA, deficiency [3][3]float64) [3]float64 {
	apply := func(m [3][3]float64, v [3]float64) (w [3]float64) {
		for i, row := range m {
			w[i] = max(0, row[0]*v[0]+row[1]*v[1]+row[2]*v[2])
		}
		return w
	}
	linear := func(v uint8) float64 { return math.Pow(float64(v)/255, 2.2) }
	toXYZ := [3][3]float64{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}
	v := apply(toXYZ, apply(deficiency, [3]float64{linear(c.R), linear(c.G), linear(c.B)}))
	x, y, z := math.Cbrt(v[0]), math.Cbrt(v[1]), math.Cbrt(v[2])
	return [3]float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func TestColoursStayApartForColourBlindReaders(t *testing.T) {
	const plainlyDifferent = 10
	colours := append([]color.RGBA{Grey}, palette...)
	for name, deficiency := range deficiencies {
		for i, a := range colours {
			for _, b := range colours[:i] {
				p, q := seen(a, deficiency), seen(b, deficiency)
				if distance := math.Hypot(p[0]-q[0], math.Hypot(p[1]-q[1], p[2]-q[2])); distance < plainlyDifferent {
					t.Errorf("with %s, %s and %s are %.1f apart", name, hex(a), hex(b), distance)
				}
			}
		}
	}
}
