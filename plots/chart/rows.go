package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A rowLayout is what bars, stacks and heat maps share: names down the left,
// and beside them as many panels as fit, in bands.
type rowLayout struct {
	// least is the narrowest that a panel may be.
	least float64
	// height is what a row needs, and pad the space between rows.
	height func(row Key) float64
	pad    float64
	// head, if set, draws over a panel's rows, and returns where it ends.
	head func(left, right, top float64) float64
	// body draws a panel's rows and what lies under them, and returns where that ends.
	body func(panel Key, rows []placedRow, area box) float64
	// title stands under the last band, centred but for the inset on the right.
	title string
	inset float64
}

type placedRow struct {
	Key
	top, bottom float64
}

func (r placedRow) middle() float64 { return (r.top + r.bottom) / 2 }

func (s *scene) rows(t *table, l rowLayout, top float64) float64 {
	room := min(0.44*(s.right()-margin), 150)
	names := 0.0
	for _, row := range t.rows[:min(len(t.rows), maxHeight/6)] {
		names = max(names, s.widest(s.name(row.Name, bodyText, room), bodyText))
	}
	left := margin + names + gap
	if need := left + l.least + margin; need > s.width+1e-6 {
		s.width = max(need, twoColumn)
		return top
	}
	columns := columnsFor(len(t.panels), s.right()-left, l.least)
	omitted := 0
	for band := range slices.Chunk(t.panels, columns) {
		rows := slices.DeleteFunc(slices.Clone(t.rows), func(row Key) bool {
			return !slices.ContainsFunc(band, func(panel Key) bool { return t.at[place{panel.ID, row.ID}] != nil })
		})
		if top > maxHeight-200 || len(rows) == 0 {
			omitted += len(rows)
			continue
		}
		start := s.headings(band, columns, left, top)
		for i, under := 0, start; i < len(band) && l.head != nil; i++ {
			from, to := column(i, columns, left, s.right())
			start = max(start, l.head(from, to, under))
		}
		placed := s.rowNames(rows, l, names, start)
		omitted += len(rows) - len(placed)
		for i, panel := range band {
			from, to := column(i, columns, left, s.right())
			top = max(top, l.body(panel, placed, box{from, start, to, placed[len(placed)-1].bottom + l.pad/2})+gap)
		}
	}
	s.leftOut(omitted, "rows")
	return s.paragraph(l.title, axisText, left, max(s.right()-l.inset/float64(columns), left+min(130, s.right()-left)), top-gap+1, atCentre)
}

// rowNames sets the names of as many rows as the page can hold, and at least one.
func (s *scene) rowNames(rows []Key, l rowLayout, width, y float64) []placedRow {
	var placed []placedRow
	group := ""
	for _, row := range rows {
		if y > maxHeight && placed != nil {
			break
		}
		if row.Group != group {
			group = row.Group
			y = s.block(s.name(group, headingText, s.right()-margin), headingText, margin, s.right(), y+2, atLeft) + 1
		}
		lines := s.name(row.Name, bodyText, width+1e-3)
		r := placedRow{row, y + l.pad/2, y + l.pad/2 + max(l.height(row), bodyText.depth(lines))}
		s.block(lines, bodyText, margin, margin+width, r.middle()-bodyText.depth(lines)/2, atRight)
		placed, y = append(placed, r), r.bottom+l.pad/2
	}
	return placed
}

// valueAxis draws the grid behind rows, broken at headings, labels it, and returns where the labels end.
func (s *scene) valueAxis(sc scale, rows []placedRow, pad float64, area, room box) float64 {
	for i := 0; i < len(rows); {
		first := rows[i]
		for i < len(rows) && rows[i].Group == first.Group {
			i++
		}
		s.uprightGrid(sc, box{area.left, first.top - pad/2, area.right, rows[i-1].bottom + pad/2})
	}
	return s.ticksBelow(sc, area, box{room.left - gap, room.top, room.right + gap/2, room.bottom})
}

// categories names equal parts of a width, and returns where the names end. If
// a word would be broken, it numbers the parts and explains them in the footer.
func (s *scene) categories(keys []Key, left, right, top float64) float64 {
	pitch := (right - left) / float64(len(keys))
	numbered := slices.ContainsFunc(keys, func(k Key) bool {
		words := strings.Fields(visible(k.Name))
		return len(words) > 3 || s.widest(words, tickText) > pitch-1
	})
	var explained []string
	bottom := top
	for i, k := range keys {
		lines := []string{strconv.Itoa(i + 1)}
		if numbered {
			explained = append(explained, fmt.Sprintf("%d, %s", i+1, strings.Join(s.name(k.Name, noteText, twoColumn), " ")))
		} else {
			lines = s.wrap(visible(k.Name), tickText, pitch-1)
		}
		from := left + float64(i)*pitch
		bottom = max(bottom, s.block(lines, tickText, from, from+pitch, top, atCentre))
	}
	if numbered {
		s.remark("From left to right: %s.", strings.Join(explained, "; "))
	}
	return bottom
}

// overhang is the room beyond the end of an axis for its last label.
const overhang = 7.0

// leastCategory is the width in which categories can set a number.
const leastCategory = 8.5
