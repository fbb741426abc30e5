package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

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
