package plots

import (
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A row is an estimate with its slice taken apart.
type row struct {
	*data.Estimate
	factors data.Factors
}

type rows []row

func (rs rows) where(keep func(row) bool) rows {
	var kept rows
	for _, r := range rs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// by returns the rows that are sliced by just these factors, named in order.
// With none, they are those of the whole study.
func (rs rows) by(factors ...string) rows {
	return rs.where(func(r row) bool {
		return slices.EqualFunc(r.factors, factors, func(f data.Factor, name string) bool { return f.Name == name })
	})
}

// having returns the rows that are sliced by a factor, and perhaps by others.
func (rs rows) having(factor string) rows {
	return rs.where(func(r row) bool { return r.factors.Get(factor) != "" })
}

func (rs rows) ofArm(arms ...string) rows {
	return rs.where(func(r row) bool { return slices.Contains(arms, r.Arm) })
}

func (rs rows) atLevel(level string) rows {
	return rs.where(func(r row) bool { return r.Level == level })
}

// values returns the distinct values of a key, in natural order.
func (rs rows) values(key func(row) string) []string {
	seen := map[string]bool{}
	for _, r := range rs {
		seen[key(r)] = true
	}
	return slices.SortedFunc(maps.Keys(seen), data.CompareNatural)
}

// split groups rows by a key, in the natural order of its values.
func (rs rows) split(key func(row) string) []rows {
	groups := map[string]rows{}
	for _, r := range rs {
		groups[key(r)] = append(groups[key(r)], r)
	}
	var ordered []rows
	for _, value := range slices.SortedFunc(maps.Keys(groups), data.CompareNatural) {
		ordered = append(ordered, groups[value])
	}
	return ordered
}

// slicings groups rows by the factors that slice them, the fewest first.
func (rs rows) slicings() []rows {
	groups := rs.split(func(r row) string { return strings.Join(names(r.factors), ";") })
	slices.SortStableFunc(groups, func(a, b rows) int { return len(a[0].factors) - len(b[0].factors) })
	return groups
}

func (rs rows) sum() (total float64) {
	for _, r := range rs {
		total += r.Value
	}
	return total
}

func armOf(r row) string    { return r.Arm }
func levelOf(r row) string  { return r.Level }
func sliceOf(r row) string  { return string(r.Slice) }
func metricOf(r row) string { return string(r.Metric) }
func sourceOf(r row) string { return r.Source }

func factorOf(name string) func(row) string {
	return func(r row) string { return r.factors.Get(name) }
}

// contrastOf names an arm with its baseline, if it has one.
func contrastOf(r row) string {
	if r.Baseline == "" {
		return r.Arm
	}
	return r.Arm + " vs " + r.Baseline
}

// without returns a row's factors but for some.
func (r row) without(factors ...string) data.Factors {
	rest := r.factors
	for _, name := range factors {
		rest = rest.With(name, "")
	}
	return rest
}

func names(factors data.Factors) []string {
	list := make([]string, len(factors))
	for i, f := range factors {
		list[i] = f.Name
	}
	return list
}

// each plans one figure from rows, or none if there are none. Where several
// sources estimate the same thing, as two judges do, each gets its own.
func (rs rows) each(figure func(rows) plan) []plan {
	if len(rs) == 0 {
		return nil
	}
	if !rs.repeat() {
		return []plan{figure(rs)}
	}
	var plans []plan
	for _, own := range rs.split(sourceOf) {
		p := figure(own)
		p.name += "_" + own[0].Source
		plans = append(plans, p)
	}
	return plans
}

func (rs rows) repeat() bool {
	seen := make(map[data.Estimate]bool, len(rs))
	for _, r := range rs {
		seen[data.Estimate{Metric: r.Metric, Arm: r.Arm, Baseline: r.Baseline, Level: r.Level, Slice: r.Slice}] = true
	}
	return len(seen) < len(rs)
}

// from returns the first row from a source, or else the first of all.
func (rs rows) from(source string) row {
	return rs[max(0, slices.IndexFunc(rs, func(r row) bool { return r.Source == source }))]
}
