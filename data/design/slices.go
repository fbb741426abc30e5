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
// every value of a factor joins each of its slices, on the tasks found there.
func (l *Layout) Slices(names []string) []Slice {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	columns := l.columnsOf(names)
	serves := make([][]bool, len(l.Arms)) // by arm and factor
	for arm := range serves {
		for i, c := range columns {
			serves[arm] = append(serves[arm], l.serves(arm, names[i], c))
		}
	}
	type found struct {
		item int32 // one that has the slice's values
		task int32 // the last that had any
		rows []int32
	}
	byKey := map[string]*found{}
	var buffer []byte
	var own, inTask []*found
	for first, task := range runs(l.Rows, func(r Row) int32 { return r.Task }) {
		own, inTask = own[:0], inTask[:0]
		for _, r := range task {
			var f *found
			if !slices.ContainsFunc(columns, func(c *column) bool { return c.codes[r.Item] == 0 }) {
				buffer = key(buffer[:0], columns, r.Item)
				if f = byKey[string(buffer)]; f == nil {
					f = &found{item: r.Item}
					byKey[string(buffer)] = f
				}
				if f.task != r.Task {
					f.task, inTask = r.Task, append(inTask, f)
				}
			}
			own = append(own, f)
		}
		for i, r := range task {
			candidates := own[i : i+1]
			if slices.Contains(serves[r.Arm], true) {
				candidates = inTask
			}
			for _, f := range candidates {
				if f != nil && agree(columns, serves[r.Arm], r.Item, f.item) {
					f.rows = append(f.rows, int32(first+i))
				}
			}
		}
	}
	var all []Slice
	for _, k := range slices.Sorted(maps.Keys(byKey)) {
		all = append(all, Slice{factorsOf(k, names, columns), byKey[k].rows})
	}
	return all
}

func agree(columns []*column, except []bool, a, b int32) bool {
	for i, c := range columns {
		if !except[i] && c.codes[a] != c.codes[b] {
			return false
		}
	}
	return true
}

// serves reports whether an arm's records stand for every value of a factor.
func (l *Layout) serves(arm int, name string, c *column) bool {
	if l.baseline < 0 {
		return false
	}
	unguided := arm == l.baseline || l.Arms[arm] == data.ArmRaw
	return len(c.byArm[arm]) == 0 || len(c.byArm[arm]) == 1 && unguided && !identifies(name)
}

// identifies reports whether a factor says who did the work, and so must agree
// in a pair even if neither arm varies over it.
func identifies(name string) bool { return name == data.FactorAgent || name == data.FactorModel }
