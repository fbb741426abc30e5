package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Unit says how values are written.
type Unit int

// The units.
const (
	// Amount is a plain number, with k or M when it is large.
	Amount Unit = iota
	// Percent is a fraction.
	Percent
	// Change is a signed difference of fractions, in percentage points.
	Change
)

var magnitudes = []struct {
	size   float64
	suffix string
}{{1e12, "T"}, {1e9, "B"}, {1e6, "M"}, {1e3, "k"}}

// tick writes a round value with no more digits than it has.
func (u Unit) tick(v float64) string { return u.write(v, 6, -1) }

// Format writes an estimate.
func (u Unit) Format(v float64) string {
	if u == Amount {
		return u.write(v, 3, -1)
	}
	return u.write(v, 6, 1)
}

// write rounds to some significant digits, then writes some decimals, or all if that is -1.
func (u Unit) write(v float64, digits, decimals int) string {
	suffix := ""
	if u != Amount {
		v *= 100
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	for _, m := range magnitudes {
		if math.Abs(v) >= m.size {
			v, suffix = v/m.size, m.suffix
			break
		}
	}
	text := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	if len(text) > digits+2 {
		text = strconv.FormatFloat(math.Abs(v), 'g', digits, 64)
	}
	switch {
	case strings.Trim(text, "0.") == "":
	case v < 0:
		text = "−" + text
	case u == Change:
		text = "+" + text
	}
	if u == Percent {
		suffix += "%"
	}
	return text + suffix
}

// An Axis says how a quantity is scaled. Its range is that of the data, widened
// to round numbers.
type Axis struct {
	Title string
	Unit  Unit
	// Include lists values that must be in range, such as zero.
	Include []float64
	// Log is ignored unless all values are positive.
	Log bool
}

// AmountAxis starts at zero.
func AmountAxis(title string) Axis { return Axis{Title: title, Include: []float64{0}} }

// ShareAxis starts at 0%.
func ShareAxis(title string) Axis { return Axis{Title: title, Unit: Percent, Include: []float64{0}} }

// RateAxis runs from 0% to 100%.
func RateAxis(title string) Axis { return Axis{Title: title, Unit: Percent, Include: []float64{0, 1}} }

// ChangeAxis shows differences of rates around zero.
func ChangeAxis(title string) Axis {
	return Axis{Title: title + ", percentage points", Unit: Change, Include: []float64{0}}
}

// A scale is an axis fitted to data.
type scale struct {
	Axis
	low, high float64
	ticks     []float64
}

// logScale has a tick at each value if they are few, and else at powers of ten.
func (a Axis) logScale(values []float64) scale {
	slices.Sort(values)
	ticks := slices.Compact(values)
	if len(ticks) > 8 {
		first, last := math.Floor(math.Log10(ticks[0])), math.Ceil(math.Log10(ticks[len(ticks)-1]))
		ticks = nil
		for power, step := first, math.Ceil((last-first)/6); power < last+step; power += step {
			ticks = append(ticks, math.Pow(10, power))
		}
	}
	return scale{a, ticks[0], ticks[len(ticks)-1], ticks}
}

// fit returns a scale that holds the values and has at most the given number of steps.
func (a Axis) fit(values []float64, steps int) scale {
	values = slices.Concat(values, a.Include)
	low, high := slices.Min(values), slices.Max(values)
	if a.Log = a.Log && low > 1/largest && high > 1.01*low; a.Log {
		return a.logScale(values)
	}
	if pad := max(math.Abs(low)/10, 0.01); high-low <= pad*1e-4 {
		if high += pad; low != 0 {
			low -= pad
		}
	}
	const slack = 1e-9
	for power := math.Pow(10, math.Floor(math.Log10((high-low)/float64(steps)))); ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 2.5 * power, 5 * power} {
			first, last := math.Floor(low/step+slack), math.Ceil(high/step-slack)
			if last-first > float64(max(steps, 2)) {
				continue
			}
			s := scale{Axis: a, low: first * step, high: last * step}
			for i := range int(last-first) + 1 {
				s.ticks = append(s.ticks, (first+float64(i))*step)
			}
			return s
		}
	}
}

// at places a value between the positions of the two ends.
func (s scale) at(v, from, to float64) float64 {
	share := (v - s.low) / (s.high - s.low)
	if s.Log {
		share = math.Log(v/s.low) / math.Log(s.high/s.low)
	}
	return from + share*(to-from)
}

func (s scale) labels() []string {
	labels := make([]string, len(s.ticks))
	for i, t := range s.ticks {
		labels[i] = s.Unit.tick(t)
	}
	return labels
}

// gridLine draws the line of a tick, darker at zero.
func (s *scene) gridLine(tick float64, from, to xy) {
	if tick == 0 {
		s.line(muted, hairline, from, to)
	} else {
		s.line(rule, hairline, from, to)
	}
}

// ticksBelow labels a scale under an area, within the edges of room, and returns
// where the labels end. It labels every tick, or every second or third if that is all that fits.
func (s *scene) ticksBelow(sc scale, area, room box) float64 {
	labels, y := sc.labels(), area.bottom+2+tickText.leading()/2
	for every := 1; ; every++ {
		var places []xy
		edge, fits := math.Inf(-1), true
		first := max(0, slices.Index(sc.ticks, 0)) % every
		for i := first; i < len(labels); i += every {
			half := s.measure(labels[i], tickText) / 2
			x := min(max(sc.at(sc.ticks[i], area.left, area.right), room.left+half), room.right-half)
			fits, edge = fits && x-half >= edge+2, x+half
			places = append(places, xy{x, y})
		}
		if fits {
			for i, at := range places {
				s.text(labels[first+i*every], tickText, at, atCentre)
			}
			return y + tickText.leading()/2
		}
	}
}

// ticksBeside draws the level grid of an area, and labels it on the left if asked to.
func (s *scene) ticksBeside(sc scale, area box, labelled bool) {
	below := math.Inf(1)
	for i, text := range sc.labels() {
		y := sc.at(sc.ticks[i], area.bottom, area.top)
		s.gridLine(sc.ticks[i], xy{area.left, y}, xy{area.right, y})
		if labelled && below-y >= tickText.leading() {
			below = y
			s.text(text, tickText, xy{area.left - gap/2, y}, atRight)
		}
	}
}

// uprightGrid draws a line through an area at each tick.
func (s *scene) uprightGrid(sc scale, area box) {
	for _, tick := range sc.ticks {
		x := sc.at(tick, area.left, area.right)
		s.gridLine(tick, xy{x, area.top}, xy{x, area.bottom})
	}
}
