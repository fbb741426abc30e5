package stats

import (
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/design"
	"github.com/trajstat/trajstat/internal/textio"
)

// A crossing is a sorted set of factors to slice by.
type crossing struct {
	factors []string
	// brief limits the trials' estimates to success and its differences.
	brief bool
}

// usualCrossings are those of the paper's tables and figures. Each is made
// where the study varies over all its factors.
var usualCrossings = [][]string{
	{data.FactorAgent, data.FactorSetting},
	{data.FactorBenchmark, data.FactorSetting},
	{data.FactorAgent, data.FactorBenchmark, data.FactorSetting},
	{data.FactorPoolSize, data.FactorRegime},
	{data.FactorAgent, data.FactorPoolSize},
	{data.FactorAgent, data.FactorPoolSize, data.FactorRegime},
	{data.FactorDistractors, data.FactorModel},
}

// transferCrossings are made wherever their factors occur, since one source
// and one target are already a study of transfer.
var transferCrossings = [][]string{
	{data.FactorAgent, data.FactorSourceAgent},
	{data.FactorAgent, data.FactorSetting, data.FactorSourceAgent},
}

// crossings lists the ways to slice a layout: by each factor found to vary, as
// the user asked, and as is usual.
func crossings(l *design.Layout, found []string, asked []crossing) []crossing {
	var all []crossing
	add := func(c crossing, applies func(string) bool) {
		known := slices.ContainsFunc(all, func(d crossing) bool { return slices.Equal(c.factors, d.factors) })
		if !known && !slices.ContainsFunc(c.factors, func(name string) bool { return !applies(name) }) {
			all = append(all, c)
		}
	}
	has := func(name string) bool { return slices.Contains(found, name) && l.Has(name) }
	varies := func(name string) bool { return slices.Contains(found, name) && l.Varies(name) }
	for _, name := range found {
		add(crossing{factors: []string{name}}, varies)
	}
	for _, c := range asked {
		add(c, l.Has)
	}
	for _, factors := range usualCrossings {
		add(crossing{factors, true}, varies)
	}
	for _, factors := range transferCrossings {
		add(crossing{factors, true}, has)
	}
	return all
}

// askedCrossings reads --by, whose factors some layout must have.
func askedCrossings(study *data.Study, layouts ...*design.Layout) ([]crossing, error) {
	var asked []crossing
	for _, by := range study.Settings.By {
		var factors []string
		for name := range strings.SplitSeq(by, ",") {
			if name = strings.TrimSpace(name); name == "" {
				continue
			}
			if !slices.ContainsFunc(layouts, func(l *design.Layout) bool { return l.Has(name) }) {
				return nil, data.BadSetting("--by %s: no record has the factor %q; they have %s", by, name, textio.FirstOf(factorNames(study), 20))
			}
			factors = append(factors, name)
		}
		if slices.Sort(factors); len(factors) > 0 {
			asked = append(asked, crossing{factors: slices.Compact(factors)})
		}
	}
	return asked, nil
}

// factorNames lists everything that a study could be sliced by.
func factorNames(study *data.Study) []string {
	names := map[string]bool{"task": true}
	note := func(factors data.Factors) {
		for _, f := range factors {
			names[f.Name] = true
		}
	}
	for _, name := range study.Intake.Factors {
		names[name] = true
	}
	for i := range study.Trials {
		note(study.Trials[i].Factors)
	}
	for i := range study.Selections {
		note(study.Selections[i].Factors.Factors())
	}
	return slices.Sorted(maps.Keys(names))
}
