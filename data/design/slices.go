package design

import (
	"maps"
	"slices"

	"github.com/trajstat/trajstat/data"
)

// A Slice is the rows of a layout that count for some values of factors.
type Slice struct {
	Factors data.Factors
	// Rows index the layout's, in order.
	Rows []int32
}

// Whole is the slice of all rows.
func (l *Layout) Whole() Slice {
	rows := make([]int32, len(l.Rows))
	for i := range rows {
		rows[i] = int32(i)
	}
	return Slice{Rows: rows}
}

// Slices divides the rows by the crossing of some factors. An arm that serves
// every value of a factor joins each slice with the rows that have a pair there.
func (l *Layout) Slices(names []string) []Slice {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	s := slicer{Layout: l, by: l.columnsOf(names), serving: make([][]bool, len(l.Arms)), found: map[string]*[]int32{}}
	for arm := range s.serving {
		for i, c := range s.by {
			s.serving[arm] = append(s.serving[arm], l.serves(arm, names[i], c))
		}
	}
	for first, task := range runs(l.Rows, func(r Row) int32 { return r.Task }) {
		s.divide(first, task)
	}
	var all []Slice
	for _, k := range slices.Sorted(maps.Keys(s.found)) {
		all = append(all, Slice{factorsOf(k, names, s.by), *s.found[k]})
	}
	return all
}

type slicer struct {
	*Layout
	by      []*column
	serving [][]bool // by arm and factor
	found   map[string]*[]int32

	// The rest is reused from task to task.
	key   []byte
	homes []*[]int32
	hosts []host
}

// A host is a row with all the factors, whose slice serving rows may join.
type host struct {
	Row
	slice *[]int32
}

// divide adds the rows of one task to their slices.
func (s *slicer) divide(first int, task []Row) {
	s.homes, s.hosts = s.homes[:0], s.hosts[:0]
	for _, r := range task {
		home := s.home(r)
		s.homes = append(s.homes, home)
		last := len(s.hosts) - 1
		if home != nil && (last < 0 || s.hosts[last].slice != home || s.hosts[last].Arm != r.Arm || s.hosts[last].Cell != r.Cell) {
			s.hosts = append(s.hosts, host{r, home})
		}
	}
	for i, r := range task {
		join := func(slice *[]int32) {
			if row, n := int32(first+i), len(*slice); n == 0 || (*slice)[n-1] != row {
				*slice = append(*slice, row)
			}
		}
		if s.homes[i] != nil {
			join(s.homes[i])
		}
		if slices.Contains(s.serving[r.Arm], true) {
			for _, h := range s.hosts {
				if h.Arm != r.Arm && s.paired(r, h.Row) && s.agrees(r, h.Row) {
					join(h.slice)
				}
			}
		}
	}
}

// home returns the slice of a row's own values, or nil if it lacks one.
func (s *slicer) home(r Row) *[]int32 {
	if slices.ContainsFunc(s.by, func(c *column) bool { return c.codes[r.Item] == 0 }) {
		return nil
	}
	s.key = key(s.key[:0], s.by, r.Item)
	home := s.found[string(s.key)]
	if home == nil {
		home = new([]int32)
		s.found[string(s.key)] = home
	}
	return home
}

// agrees reports whether a row has a host's values of the factors that it does not serve.
func (s *slicer) agrees(r, host Row) bool {
	for i, c := range s.by {
		if !s.serving[r.Arm][i] && c.codes[r.Item] != c.codes[host.Item] {
			return false
		}
	}
	return true
}

// serves reports whether an arm's records stand for every value of a factor.
func (l *Layout) serves(arm int, name string, c *column) bool {
	if l.paired == nil {
		return false
	}
	unguided := arm == 0 || l.Arms[arm] == data.ArmRaw
	return len(c.byArm[arm]) == 0 || len(c.byArm[arm]) == 1 && unguided && !identifies(name)
}

// identifies reports whether a factor says who did the work, and so must agree
// in a pair even if neither arm varies over it.
func identifies(name string) bool {
	return name == data.FactorAgent || name == data.FactorModel || name == data.FactorGuidance
}
