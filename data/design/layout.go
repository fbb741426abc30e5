// Package design says which records of a study are compared with which: their
// cells of factors, the pairs of arms, the slices and the groups.
package design

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/trajstat/trajstat/data"
)

// Records are things to lay out, such as trials or retrieval queries, numbered from zero.
type Records struct {
	Len int
	// Task may be "", which makes the record a task of its own.
	Task func(item int) string
	// Arm indexes Arms. A record with a negative one is left out.
	Arm    func(item int) int
	Factor func(item int, name string) string
	Arms   []string
	// Factors are those that divide a task and arm into cells.
	Factors []string
}

// A Row places one record. Its fields index the records, and the Tasks, Arms
// and Cells of its layout.
type Row struct{ Item, Task, Arm, Cell int32 }

// A Layout is records in the order of task, arm, cell and their own number.
type Layout struct {
	Rows  []Row
	Tasks []string
	Arms  []string
	// Cells hold the factors that have several values in the study.
	Cells []data.Factors

	// paired reports whether two rows of one task and different arms may be
	// compared. It is nil where arms are only described.
	paired func(a, b Row) bool
	factor func(item int, name string) string
	items  int
	// dividing lists the factors that cells hold.
	dividing []string

	mu      sync.Mutex
	columns map[string]*column
}

// A column is the value of one factor in every record.
type column struct {
	// values are in natural order, so that code 0 stands for "".
	values []string
	codes  []int32 // by item
	// byArm lists the codes other than 0 that each arm has, in order.
	byArm [][]int32
}

// Arrange lays records out.
func Arrange(r Records) *Layout {
	l := &Layout{Arms: r.Arms, items: r.Len, factor: r.Factor, columns: map[string]*column{}}
	l.Rows = make([]Row, 0, r.Len)
	for i := range r.Len {
		if arm := r.Arm(i); arm >= 0 {
			l.Rows = append(l.Rows, Row{Item: int32(i), Arm: int32(arm)})
		}
	}
	l.numberTasks(r.Task)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.Factors))) {
		if len(l.column(name).values) > 2 {
			l.dividing = append(l.dividing, name)
		}
	}
	l.numberCells()
	l.sortRows()
	return l
}

// number gives each row's text a code, in the order of compare, and returns the texts.
func number(rows []Row, text func(Row) string, compare func(a, b string) int, set func(row, code int32)) []string {
	seen := map[string]int32{"": 0}
	texts, codes := []string{""}, make([]int32, len(rows))
	var last int32
	for i, row := range rows {
		if s := text(row); s != texts[last] {
			var ok bool
			if last, ok = seen[s]; !ok {
				last = int32(len(texts))
				seen[s], texts = last, append(texts, s)
			}
		}
		codes[i] = last
	}
	order := make([]int32, len(texts))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return compare(texts[a], texts[b]) })
	rank, ordered := make([]int32, len(texts)), make([]string, len(texts))
	for i, code := range order {
		rank[code], ordered[i] = int32(i), texts[code]
	}
	for i, code := range codes {
		set(int32(i), rank[code])
	}
	return ordered
}

func (l *Layout) numberTasks(task func(int) string) {
	l.Tasks = number(l.Rows, func(r Row) string { return task(int(r.Item)) }, cmp.Compare[string],
		func(row, code int32) { l.Rows[row].Task = code })
	for i := range l.Rows {
		if l.Rows[i].Task == 0 {
			l.Rows[i].Task, l.Tasks = int32(len(l.Tasks)), append(l.Tasks, "")
		}
	}
}

// column reads a factor, once.
func (l *Layout) column(name string) *column {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.columns[name]; c != nil {
		return c
	}
	c := &column{codes: make([]int32, l.items), byArm: make([][]int32, len(l.Arms))}
	l.columns[name] = c
	c.values = number(l.Rows, func(r Row) string { return l.factor(int(r.Item), name) }, data.CompareNatural,
		func(row, code int32) { c.codes[l.Rows[row].Item] = code })
	seen := map[[2]int32]bool{}
	var last [2]int32
	for _, r := range l.Rows {
		if key := [2]int32{r.Arm, c.codes[r.Item]}; key[1] != 0 && key != last {
			seen[key], last = true, key
		}
	}
	for key := range seen {
		c.byArm[key[0]] = append(c.byArm[key[0]], key[1])
	}
	for _, codes := range c.byArm {
		slices.Sort(codes)
	}
	return c
}

// key appends an item's codes in some columns, in a form that sorts as they do.
func key(buffer []byte, columns []*column, item int32) []byte {
	for _, c := range columns {
		buffer = binary.BigEndian.AppendUint32(buffer, uint32(c.codes[item]))
	}
	return buffer
}

// factorsOf is the inverse of key.
func factorsOf(key string, names []string, columns []*column) data.Factors {
	var factors data.Factors
	for i, c := range columns {
		factors = factors.With(names[i], c.values[binary.BigEndian.Uint32([]byte(key[4*i:4*i+4]))])
	}
	return factors
}

func (l *Layout) numberCells() {
	l.Cells = []data.Factors{nil}
	if len(l.dividing) == 0 {
		return
	}
	columns := l.columnsOf(l.dividing)
	var buffer []byte
	keys := number(l.Rows, func(r Row) string {
		buffer = key(buffer[:0], columns, r.Item)
		return string(buffer)
	}, cmp.Compare[string], func(row, code int32) { l.Rows[row].Cell = code })
	for _, k := range keys[1:] {
		l.Cells = append(l.Cells, factorsOf(k, l.dividing, columns))
	}
}

func (l *Layout) columnsOf(names []string) []*column {
	columns := make([]*column, len(names))
	for i, name := range names {
		columns[i] = l.column(name)
	}
	return columns
}

// sortRows counts the rows into their tasks and sorts each task's.
func (l *Layout) sortRows() {
	next := make([]int32, len(l.Tasks)+1)
	for _, r := range l.Rows {
		next[r.Task+1]++
	}
	for i := range l.Tasks {
		next[i+1] += next[i]
	}
	rows := make([]Row, len(l.Rows))
	for _, r := range l.Rows {
		rows[next[r.Task]] = r
		next[r.Task]++
	}
	l.Rows = rows
	for _, task := range runs(rows, func(r Row) int32 { return r.Task }) {
		slices.SortFunc(task, func(a, b Row) int { return int(cmp.Or(a.Arm-b.Arm, a.Cell-b.Cell, a.Item-b.Item)) })
	}
}

// runs yields each stretch of rows that agree on a key, with its place.
func runs[K comparable](rows []Row, key func(Row) K) func(yield func(int, []Row) bool) {
	return func(yield func(int, []Row) bool) {
		for from, to := 0, 0; from < len(rows); from = to {
			for k := key(rows[from]); to < len(rows) && key(rows[to]) == k; {
				to++
			}
			if !yield(from, rows[from:to]) {
				return
			}
		}
	}
}

// Values lists the values that an arm has of a factor.
func (l *Layout) Values(name string, arm int) []string {
	c := l.column(name)
	values := make([]string, len(c.byArm[arm]))
	for i, code := range c.byArm[arm] {
		values[i] = c.values[code]
	}
	return values
}

// Varies reports whether some arm has several values of a factor.
func (l *Layout) Varies(name string) bool {
	return slices.ContainsFunc(l.column(name).byArm, func(codes []int32) bool { return len(codes) > 1 })
}

// Has reports whether any record has a factor.
func (l *Layout) Has(name string) bool { return len(l.column(name).values) > 1 }
