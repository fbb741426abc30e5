package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var awkward = []string{
	"raw", "0s5f", "WWWWWWWW", "a-rather-long-skill-name-with_many/parts", "two words", "技能库の名前", "🙂👍🏽", "naïve Ωμέγα Жук", "שלום",
	`<script>alert("x")</script>&amp;`, "\x1b[31mred\x00", "line\nbreak", "\u202eevil", "\xff", strings.Repeat("W", 90), strings.Repeat("long name ", 40),
}

func someKeys(t *rapid.T, what string, most int) []Key {
	keys := make([]Key, rapid.IntRange(1, most).Draw(t, what))
	names := awkward[:rapid.SampledFrom([]int{2, 5, len(awkward)}).Draw(t, "variety")]
	for i := range keys {
		keys[i] = Key{ID: fmt.Sprint(i), Name: rapid.SampledFrom(names).Draw(t, "name")}
		if what == "rows" && i > 2 {
			keys[i].Group = names[i/3%len(names)]
		}
	}
	return keys
}

func someValue(t *rapid.T, size float64) Value {
	v := Value{At: size * float64(rapid.IntRange(-20, 100).Draw(t, "value")) / 100}
	if spread := size * float64(rapid.IntRange(0, 3).Draw(t, "spread")) / 10; spread > 0 {
		v.Low, v.High = new(v.At-spread), new(v.At+spread)
	}
	return v
}

func somePage(t *rapid.T) Page {
	d := Data{Rows: someKeys(t, "rows", 9), Series: someKeys(t, "series", 8), Panels: someKeys(t, "panels", 4)}
	size := rapid.SampledFrom([]float64{1, 1, 1e-7, 3e6, 1e17}).Draw(t, "size")
	text := rapid.SampledFrom(append([]string{"", "", "", "", "", "", "", ""}, awkward...))
	own := text.Draw(t, "text")
	for _, row := range d.Rows {
		for _, series := range d.Series {
			for _, panel := range d.Panels {
				if rapid.IntRange(0, 4).Draw(t, "present") < 4 {
					subject := &Subject{Attributes: []Attribute{{"skill", row.Name}}, Tip: series.Name}
					d.Points = append(d.Points, Point{row.ID, series.ID, panel.ID, someValue(t, size), someValue(t, size), own, subject})
				}
			}
		}
	}
	axis := Axis{Title: text.Draw(t, "axis"), Unit: Unit(rapid.IntRange(0, 2).Draw(t, "unit")), Log: rapid.Bool().Draw(t, "log")}
	numeric := d
	numeric.Points = slices.Clone(d.Points)
	for i := range numeric.Points {
		numeric.Points[i].Row = ""
	}
	charts := []Chart{
		Bars{d, axis}, Forest{d, axis}, Stacks{d, axis}, Heat{d, axis.Unit, axis.Title},
		Lines{d, axis, axis, 0}, Lines{numeric, axis, axis, 2}, Scatter{numeric, axis, axis, false}, Scatter{numeric, axis, axis, true},
	}
	return Page{
		Title: "Title " + text.Draw(t, "title"), Mark: text.Draw(t, "mark"), Notes: []string{text.Draw(t, "note")},
		Chart: charts[rapid.IntRange(0, len(charts)-1).Draw(t, "kind")], Wide: rapid.Bool().Draw(t, "wide"),
	}
}

// faults returns the first way in which a scene is unfit to print.
func (s *scene) faults() error {
	page := box{0, 0, s.width, s.height}
	for i, l := range s.labels {
		if !page.holds(l.box) {
			return fmt.Errorf("%q at %v leaves the page %v", l.text, l.box, page)
		}
		for _, other := range s.labels[:i] {
			if l.overlaps(other.box) {
				return fmt.Errorf("%q at %v overlaps %q at %v", l.text, l.box, other.text, other.box)
			}
		}
	}
	for _, sh := range s.shapes {
		for _, p := range sh.points {
			if !page.holds(around(p, 0)) {
				return fmt.Errorf("a shape at %v leaves the page %v", p, page)
			}
		}
	}
	return nil
}

func (s *scene) words() string {
	var b strings.Builder
	for _, l := range s.labels {
		b.WriteString(l.text + " ")
	}
	return b.String()
}

func TestNothingOverlapsOrLeavesThePage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page := somePage(t)
		for _, readerFonts := range []bool{false, true} {
			if err := page.layOut(readerFonts).faults(); err != nil {
				t.Fatalf("%T: %v", page.Chart, err)
			}
		}
	})
}

func TestSVGHoldsOnlyItsOwnElementsWhateverTheNames(t *testing.T) {
	allowed := []string{"svg", "title", "desc", "g", "rect", "circle", "path", "text"}
	rapid.Check(t, func(t *rapid.T) {
		page := somePage(t)
		decoder := xml.NewDecoder(bytes.NewReader(page.layOut(true).svg(page.Title, page.Mark)))
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			element, ok := token.(xml.StartElement)
			if ok && !slices.Contains(allowed, element.Name.Local) {
				t.Fatalf("element %s", element.Name.Local)
			}
			for _, a := range element.Attr {
				// With an id, a class or a style, two figures in one page could change each other.
				if name := a.Name.Local; name == "id" || name == "class" || name == "style" || strings.HasPrefix(name, "on") {
					t.Fatalf("attribute %s", name)
				}
			}
		}
	})
}

func named(names ...string) Data {
	var d Data
	for _, name := range names {
		d.Points = append(d.Points, Point{Row: name, Value: Value{At: 0.5}})
	}
	return d
}

func TestNoCharacterIsDropped(t *testing.T) {
	for _, test := range []struct{ name, printed, onScreen string }{
		{"技能", "[U+6280][U+80FD]", "技能"},
		{"ok🙂", "ok[U+1F642]", "ok🙂"},
		{"nai\u0308ve Жук", "naïve Жук", "naïve Жук"},
		{"\x1b[1m", `\u001b[1m`, `\u001b[1m`},
	} {
		page := Page{Chart: Bars{Data: named(test.name)}}
		if got := page.layOut(false).words(); !strings.Contains(got, test.printed) {
			t.Errorf("%q is printed as %q", test.name, got)
		}
		files, err := page.Render("")
		if err != nil || !bytes.Contains(files.SVG, []byte(">"+test.onScreen+"<")) {
			t.Errorf("%q: %v in\n%s", test.name, err, files.SVG)
		}
	}
}

func TestTwoHundredSkillsAreAllNamed(t *testing.T) {
	var d Data
	for i := range 200 {
		for _, stage := range []string{"offered", "loaded", "followed", "passed"} {
			name := fmt.Sprintf("a-skill-whose-name-takes-more-than-one-line-n%03d", i)
			d.Points = append(d.Points, Point{Row: name, Series: stage, Value: Value{At: float64(i)}})
		}
	}
	s := Page{Chart: Bars{Data: d}}.layOut(false)
	if err := s.faults(); err != nil {
		t.Fatal(err)
	}
	words := s.words()
	for i := range 200 {
		if !strings.Contains(words, fmt.Sprintf("n%03d", i)) {
			t.Fatalf("skill %d is missing", i)
		}
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	many := func(n int, set func(*Point, string)) (d Data) {
		for i := range n {
			d.Points = append(d.Points, Point{Value: Value{At: 1}})
			set(&d.Points[i], fmt.Sprint(i))
		}
		return d
	}
	rows := many(3000, func(p *Point, id string) { p.Row = id })
	for want, c := range map[string]Chart{
		"of the rows":                   Bars{Data: rows},
		"2952 of the values along":      Lines{Data: rows},
		"4 of the panels":               Lines{Data: many(40, func(p *Point, id string) { p.Panel = id })},
		"10 of the series":              Stacks{Data: many(50, func(p *Point, id string) { p.Series = id })},
		"2 of the values out of range":  Forest{Data: Data{Points: []Point{{Value: Value{At: math.NaN()}}, {Value: Value{At: 1e300}}, {}}}},
		"Long names are shortened at":   Bars{Data: named(strings.Repeat("name ", 100))},
		"written as code points":        Bars{Data: named("技")},
		"From left to right: 1, a-long": Lines{Data: named("a-long-name-that-has-no-spaces-in-it-anywhere", "b", "c")},
	} {
		s := Page{Chart: c}.layOut(false)
		if err := s.faults(); err != nil || !strings.Contains(s.words(), want) || s.height > 14400 {
			t.Errorf("%s: %v; height %g; remarks %q", want, err, s.height, s.remarks)
		}
	}
}

func TestBarsAndIntervalsLieWhereTheAxisSays(t *testing.T) {
	subject := &Subject{}
	point := Point{Row: "a", Value: Value{0.6, new(0.4), new(0.8)}, Subject: subject}
	s := Page{Chart: Bars{Data{Points: []Point{point}}, RateAxis("")}}.layOut(false)
	tick := func(text string) float64 {
		return s.labels[slices.IndexFunc(s.labels, func(l label) bool { return l.text == text })].centre().x
	}
	first := slices.IndexFunc(s.shapes, func(sh shape) bool { return sh.subject == subject })
	bar, interval := s.shapes[first].box(), s.shapes[first+1].box()
	for text, x := range map[string]float64{"60%": bar.right, "40%": interval.left, "80%": interval.right} {
		if math.Abs(x-tick(text)) > 0.01 {
			t.Errorf("%s is at %g, and its tick at %g", text, x, tick(text))
		}
	}
}

func TestLogAxisSpacesEqualRatiosEqually(t *testing.T) {
	sc := Axis{Log: true}.fit([]float64{5, 10, 20, 50, 100}, 5)
	step := func(a, b float64) float64 { return sc.at(b, 0, 1) - sc.at(a, 0, 1) }
	if math.Abs(step(5, 10)-step(50, 100)) > 1e-9 || strings.Join(sc.labels(), " ") != "5 10 20 50 100" {
		t.Errorf("steps %g and %g, ticks %q", step(5, 10), step(50, 100), sc.labels())
	}
}

func TestUnitsFormat(t *testing.T) {
	for _, test := range []struct {
		unit Unit
		v    float64
		want string
	}{
		{Percent, 0.61932, "61.9%"}, {Percent, 0, "0.0%"}, {Change, -0.0322, "−3.2"}, {Change, 0.0284, "+2.8"}, {Change, -0.00001, "0.0"},
		{Amount, 699084, "699k"}, {Amount, 999999, "1M"}, {Amount, 1234, "1.23k"}, {Amount, 12, "12"}, {Amount, 0.125, "0.125"},
	} {
		if got := test.unit.Format(test.v); got != test.want {
			t.Errorf("%g is written %q, want %q", test.v, got, test.want)
		}
	}
}
