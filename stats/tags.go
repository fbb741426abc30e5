package stats

import (
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// tags gives each row of a layout a set of names, such as its modes, or leaves
// it unknown. Each distinct set is stored once.
type tags struct {
	codes []int32 // by row; 0 is unknown
	sets  [][]string
	index map[string]int32
}

func newTags(rows int) *tags {
	return &tags{codes: make([]int32, rows), sets: [][]string{nil}, index: map[string]int32{}}
}

func (t *tags) set(row int, names ...string) {
	key := strings.Join(names, "\x00")
	code, ok := t.index[key]
	if !ok {
		code = int32(len(t.sets))
		t.index[key], t.sets = code, append(t.sets, slices.Clone(names))
	}
	t.codes[row] = code
}

func (t *tags) of(row int) []string { return t.sets[t.codes[row]] }

// mapped returns the tags with every name replaced.
func (t *tags) mapped(replace func(string) string) *tags {
	m := &tags{codes: t.codes, sets: make([][]string, len(t.sets))}
	for i, set := range t.sets {
		for _, name := range set {
			m.sets[i] = append(m.sets[i], replace(name))
		}
	}
	return m
}

// shares returns a quantity for each of the given levels, and then for each
// other name that occurs. It returns none if no row is known.
func (t *tags) shares(metric, diff data.Metric, source string, levels []string) []measure.Quantity {
	if len(t.sets) == 1 {
		return nil
	}
	others := slices.DeleteFunc(slices.Concat(t.sets...), func(name string) bool { return name == "" || name == data.NoMode || slices.Contains(levels, name) })
	slices.Sort(others)
	var quantities []measure.Quantity
	for _, level := range slices.Concat(levels, slices.Compact(others)) {
		values := make([]float64, len(t.sets))
		for code, set := range t.sets {
			values[code] = measure.Bool(slices.Contains(set, level))
		}
		values[0] = measure.Unknown
		quantities = append(quantities, measure.Quantity{
			Metric: metric, Diff: diff, Level: level, Source: source, Range: estimate.Share, Counted: true,
			Of: func(row int) float64 { return values[t.codes[row]] },
		})
	}
	return quantities
}

func termIDs(terms []data.Term) []string {
	ids := make([]string, len(terms))
	for i, term := range terms {
		ids[i] = term.ID
	}
	return ids
}

// modeIDs lists the modes of a taxonomy that are kept.
func modeIDs(t *data.Taxonomy, keep func(data.Mode) bool) []string {
	var ids []string
	for _, m := range t.Modes {
		if keep(m) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}
