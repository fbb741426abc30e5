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
	// borrowed holds the factors that each arm lacks. Its trials then count under every value of them.
	borrowed map[armFactor]bool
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
	s.findBorrowed()
	return s
}

type armFactor struct{ arm, factor string }

// findBorrowed finds the arms whose slices by a factor hold more trials than the arm has.
func (s *study) findBorrowed() {
	s.borrowed = map[armFactor]bool{}
	for _, own := range s.of(data.SuccessRate).split(func(r row) string { return r.Arm + "\x00" + r.Source }) {
		trials := map[string]int64{}
		for _, r := range own {
			if r.Denominator != nil && len(r.factors) < 2 {
				trials[strings.Join(names(r.factors), "")] += *r.Denominator
			}
		}
		for factor, n := range trials {
			if whole := trials[""]; whole > 0 && n > whole {
				s.borrowed[armFactor{own[0].Arm, factor}] = true
			}
		}
	}
}

// ranThere reports whether a row's arm ran under each factor of its slice.
func (s *study) ranThere(r row) bool {
	return !slices.ContainsFunc(r.factors, func(f data.Factor) bool { return s.borrowed[armFactor{r.Arm, f.Name}] })
}

// withoutBorrowed drops the rows that would show an arm where it never ran.
// The baseline stays, as the reference.
func (s *study) withoutBorrowed(rs rows) rows {
	return rs.where(func(r row) bool { return r.Arm == s.baseline || s.ranThere(r) })
}

func (s *study) rates() rows { return s.withoutBorrowed(s.of(data.SuccessRate)) }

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
