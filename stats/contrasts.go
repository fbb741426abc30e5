package stats

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/stats/measure"
)

var netEffects = []string{
	string(data.EffectFixed), string(data.EffectRegressed), string(data.EffectUnchanged),
	string(data.EffectMixed), string(data.EffectNotComparable),
}

// contrastJobs estimates net effects and the modes fixed and introduced, as
// shares of the groups in which two arms were compared.
func (a *analysis) contrastJobs(asked []crossing) []job {
	if len(a.labels.contrasts) == 0 {
		return nil
	}
	layout, pairs := a.arrangeContrasts()
	effects, fixed, introduced := newTags(len(layout.Rows)), newTags(len(layout.Rows)), newTags(len(layout.Rows))
	for row, r := range layout.Rows {
		c := a.labels.contrasts[r.Item]
		effects.set(row, string(c.NetEffect))
		fixed.set(row, c.Fixed...)
		introduced.set(row, c.Introduced...)
	}
	judge := a.study.Settings.Judge
	failures := modeIDs(a.study.Taxonomy, func(m data.Mode) bool { return m.Outcome != data.Pass })
	quantities := slices.Concat(
		effects.shares(data.NetEffectShare, "", judge, netEffects),
		fixed.shares(data.ModeFixed, "", judge, failures),
		introduced.shares(data.ModeIntroduced, "", judge, failures))

	parts := []design.Slice{layout.Whole()}
	for _, c := range crossings(layout, a.study.Intake.Factors, asked) {
		if !c.brief {
			parts = append(parts, layout.Slices(c.factors)...)
		}
	}
	var jobs []job
	for _, slice := range parts {
		jobs = append(jobs, func() []data.Estimate {
			part := a.trials.Part(layout, nil, slice)
			var rows []data.Estimate
			for i, pair := range pairs {
				if slice.Factors.Get(data.FactorIteration) != "" || len(layout.Values(data.FactorIteration, i)) < 2 {
					rows = append(rows, pairShares(part, quantities, i, pair)...)
				}
			}
			return rows
		})
	}
	return jobs
}

func pairShares(part *measure.Part, quantities []measure.Quantity, index int, pair [2]string) []data.Estimate {
	var rows []data.Estimate
	for _, q := range quantities {
		for _, e := range part.MeanIn(q, index) {
			e.Arm, e.Baseline = pair[0], pair[1]
			rows = append(rows, e)
		}
	}
	return rows
}

// arrangeContrasts lays the contrasts out with each pair of arms as an arm. Two
// trials that meet in several groups count once, unless those were imported.
func (a *analysis) arrangeContrasts() (*design.Layout, [][2]string) {
	contrasts := a.labels.contrasts
	imported := map[string]data.Factors{}
	for i := range a.study.Groups {
		if g := &a.study.Groups[i]; g.Imported {
			imported[g.ID] = g.Cell.Factors()
		}
	}
	// Imported contrasts keep their direction whichever arm is the baseline.
	var pairs [][2]string
	index, names := map[[2]string]int{}, []string{}
	for _, p := range a.trials.Pairs {
		arm, baseline := a.trials.Arms[p.Arm], a.trials.Arms[p.Baseline]
		for _, pair := range [][2]string{{arm, baseline}, {baseline, arm}} {
			index[pair], pairs, names = len(pairs), append(pairs, pair), append(names, strconv.Itoa(len(pairs)))
		}
	}
	met := make(map[[2]*data.Trial]bool, len(contrasts))
	return design.Arrange(design.Records{
		Len: len(contrasts), Arms: names, Factors: append(slices.Clone(a.study.Intake.Factors), data.FactorIteration),
		Task: func(i int) string { return contrasts[i].treated.Task },
		Arm: func(i int) int {
			c := contrasts[i]
			at, compared := index[[2]string{c.treated.Arm, c.baseline.Arm}]
			_, stated := imported[c.GroupID]
			if trials := [2]*data.Trial{c.treated, c.baseline}; compared && (stated || !met[trials]) {
				met[trials] = true
				return at
			}
			return -1
		},
		Factor: func(i int, name string) string {
			c := contrasts[i]
			guided, other := c.treated, c.baseline
			if guided.Arm == data.ArmRaw {
				guided, other = other, guided
			}
			return cmp.Or(imported[c.GroupID].Get(name), guided.Factor(name), other.Factor(name))
		},
	}), pairs
}
