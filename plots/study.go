package plots

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

// A study is the estimates, with the order, name and look that each arm and
// term keeps in every figure.
type study struct {
	metrics  map[data.Metric]rows
	taxonomy *data.Taxonomy
	arms     []chart.Key
	baseline string
	wide     bool
}

func newStudy(estimates []data.Estimate, options Options) *study {
	s := &study{metrics: map[data.Metric]rows{}, taxonomy: cmp.Or(options.Taxonomy, &data.Taxonomy{}), wide: options.TwoColumn}
	factors := map[data.Slice]data.Factors{}
	arms, compared := map[string]bool{}, map[string]bool{}
	for i := range estimates {
		e := &estimates[i]
		if _, ok := factors[e.Slice]; !ok {
			factors[e.Slice] = e.Slice.Factors()
		}
		s.metrics[e.Metric] = append(s.metrics[e.Metric], row{e, factors[e.Slice]})
		if e.Metric != data.Confusion && e.Arm != "" {
			arms[e.Arm] = true
			compared[e.Arm] = compared[e.Arm] || e.Baseline != ""
		}
	}
	order := slices.SortedFunc(maps.Keys(arms), data.CompareArms)
	// Without options, the baseline is the arm that others are compared with, or else the raw one.
	var baselines []string
	for _, r := range s.metrics[data.SuccessDiff] {
		if r.Baseline != "" && !compared[r.Baseline] {
			baselines = append(baselines, r.Baseline)
		}
	}
	slices.SortFunc(baselines, data.CompareArms)
	if s.baseline = slices.Concat(options.Arms, baselines, []string{data.ArmRaw})[0]; len(baselines) == 0 && s.baseline != data.ArmRaw {
		s.baseline = ""
	}
	s.arms = armKeys(slices.Concat(options.Arms, []string{s.baseline}, order), arms, s.baseline)
	return s
}

// usualLooks keep the paper's arms alike from one study to the next.
var usualLooks = map[string]int{
	data.ArmSkill: 0, data.ArmWorkflow: 1, data.ArmNoHint: 2, data.ArmShortPlan: 3, data.ArmTestFirst: 4,
}

// armKeys gives each arm that is present a look of its own, and the baseline a grey one.
func armKeys(order []string, present map[string]bool, baseline string) []chart.Key {
	taken := map[int]bool{}
	for arm, n := range usualLooks {
		taken[n] = present[arm] && arm != baseline
	}
	var keys []chart.Key
	next, left := 0, maps.Clone(present)
	for _, arm := range order {
		if !left[arm] {
			continue
		}
		left[arm] = false
		look := chart.Look{Colour: chart.Grey, Marker: chart.Wedge}
		if n, usual := usualLooks[arm]; usual && arm != baseline {
			look = chart.NthLook(n)
		} else if arm != baseline {
			for taken[next] {
				next++
			}
			look, taken[next] = chart.NthLook(next), true
		}
		keys = append(keys, chart.Key{ID: arm, Look: look})
	}
	return keys
}

// of returns the rows of some metrics.
func (s *study) of(metrics ...data.Metric) rows {
	var all rows
	for _, m := range metrics {
		all = append(all, s.metrics[m]...)
	}
	return all
}

// contrasts returns keys for [contrastOf], by baseline and then by arm, each in its arm's look.
func (s *study) contrasts(rs rows) []chart.Key {
	rank := make(map[string]int, len(s.arms))
	for i, k := range s.arms {
		rank[k.ID] = i
	}
	groups := rs.split(contrastOf)
	slices.SortStableFunc(groups, func(a, b rows) int {
		return cmp.Or(rank[a[0].Baseline]-rank[b[0].Baseline], rank[a[0].Arm]-rank[b[0].Arm])
	})
	keys := make([]chart.Key, len(groups))
	for i, g := range groups {
		keys[i].ID = contrastOf(g[0])
		if g[0].Arm != "" {
			keys[i].Look = s.arms[rank[g[0].Arm]].Look
		}
	}
	return keys
}

// againstBaseline keeps the comparisons with the study's baseline, if there are any.
func (s *study) againstBaseline(rs rows) rows {
	if kept := rs.where(func(r row) bool { return r.Baseline == s.baseline }); len(kept) > 0 {
		return kept
	}
	return rs
}

// term names a mode, category, mechanism or other level.
func (s *study) term(id string) string {
	if title := s.taxonomy.Title(id); title != id {
		return title
	}
	return sentence(id)
}

// sentence makes words of an identifier, with a capital.
func sentence(id string) string {
	if id != "" && 'a' <= id[0] && id[0] <= 'z' {
		id = strings.ToUpper(id[:1]) + id[1:]
	}
	return words(id)
}

func words(id string) string { return strings.ReplaceAll(id, "_", " ") }

// terms returns keys for the levels of some rows: the listed terms, then
// others, then the answers that are no label.
func (s *study) terms(listed []data.Term, rs rows) []chart.Key {
	var keys []chart.Key
	for _, t := range listed {
		keys = append(keys, chart.Key{ID: t.ID, Name: s.term(t.ID)})
	}
	for _, level := range rs.values(levelOf) {
		if !unknown(level) && !slices.ContainsFunc(listed, func(t data.Term) bool { return t.ID == level }) {
			keys = append(keys, chart.Key{ID: level, Name: s.term(level)})
		}
	}
	return append(keys,
		chart.Key{ID: data.Undetermined, Name: "Undetermined", Look: chart.Look{Colour: chart.Pale}},
		chart.Key{ID: data.Unlabelled, Name: "Unlabelled", Look: chart.Look{Colour: chart.Grey}})
}

func unknown(level string) bool { return level == data.Undetermined || level == data.Unlabelled }

// modes is terms for modes, under their categories.
func (s *study) modes(rs rows) []chart.Key {
	category := func(id string) (string, uint) {
		m, _ := s.taxonomy.Mode(id)
		return m.Category, uint(slices.IndexFunc(s.taxonomy.Categories, func(t data.Term) bool { return t.ID == m.Category }))
	}
	listed := make([]data.Term, len(s.taxonomy.Modes))
	for i, m := range s.taxonomy.Modes {
		listed[i] = m.Term
	}
	keys := s.terms(listed, rs)
	slices.SortStableFunc(keys, func(a, b chart.Key) int {
		_, i := category(a.ID)
		_, j := category(b.ID)
		return cmp.Compare(i, j)
	})
	grouped := slices.ContainsFunc(rs, func(r row) bool { id, _ := category(r.Level); return id != "" })
	for i, k := range keys {
		if id, _ := category(k.ID); grouped {
			keys[i].Group = s.term(cmp.Or(id, "other"))
		}
	}
	return keys
}

// keys makes plain keys.
func keys(ids []string) []chart.Key {
	list := make([]chart.Key, len(ids))
	for i, id := range ids {
		list[i].ID = id
	}
	return list
}

// describe names a combination of factors by their values, and by their names
// too where a value would say nothing alone.
func describe(factors data.Factors) string {
	parts := make([]string, len(factors))
	for i, f := range factors {
		parts[i] = f.Value
		if !slices.Contains([]string{data.FactorAgent, data.FactorModel, data.FactorBenchmark, data.FactorSetting}, f.Name) {
			parts[i] = words(f.Name) + " " + f.Value
		}
	}
	return strings.Join(parts, ", ")
}

// list joins words as a sentence does.
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
