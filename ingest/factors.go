package ingest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A pathFactor takes a factor's value from its pattern's first group, or from
// the whole match if it has none.
type pathFactor struct {
	name    string
	pattern *regexp.Regexp
}

// pathFactors are found without being asked for, where a record does not state them.
var pathFactors = []pathFactor{
	{data.FactorSetting, regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(\d{1,2}s\d{1,2}f)(?:$|[^a-z0-9])`)},
	{data.FactorRegime, regexp.MustCompile(`(?i)(?:^|/)(random|similar|dissimilar)[/_-]k\d+(?:$|[^a-z0-9])`)},
	{data.FactorPoolSize, regexp.MustCompile(`(?i)(?:(?:^|/)(?:random|similar|dissimilar)[/_-]k|(?:^|[^a-z0-9])pool[_-]?(?:size)?[_=-]?)(\d+)(?:$|[^a-z0-9])`)},
	{data.FactorIteration, regexp.MustCompile(`(?i)(?:^|/)iteration[_-]([^/]+)|(?:^|[^a-z0-9])(?:iter(?:ation)?[_-]?|skills?[_-]?v)(\d+(?:\.\d+)*)(?:$|[^a-z0-9])`)},
	{data.FactorDistractors, regexp.MustCompile(`(?i)(?:^|[^a-z0-9])distractors[_=-]?(\d+)(?:$|[^a-z0-9])`)},
}

// namedFolder is a folder such as library=flat.
var namedFolder = regexp.MustCompile(`(?:^|/)([a-z_]+)=([^/]+)`)

func (f pathFactor) find(text string) string {
	match := f.pattern.FindStringSubmatch(text)
	if len(match) == 0 {
		return ""
	}
	return cmp.Or(append(match[1:], match[0])...)
}

// factorsIn finds the usual factors in a path or hint.
func factorsIn(text string) data.Factors {
	var found data.Factors
	for _, f := range pathFactors {
		found = found.With(f.name, strings.ToLower(f.find(text)))
	}
	for _, match := range namedFolder.FindAllStringSubmatch(text, -1) {
		found = found.With(match[1], match[2])
	}
	return found
}

// assignFactors adds the factors that paths give. The user's rules come
// first, then what the record states, then its hints, then its path.
func assignFactors(entries []*entry, rules []data.Rule) error {
	inheritFromJob(entries, func(t *data.Trial) *string { return &t.Agent })
	inheritFromJob(entries, func(t *data.Trial) *string { return &t.Model })
	nameOrigins(entries)
	known := map[string]data.Factors{}
	fill := func(t *data.Trial, text string) {
		found, ok := known[text]
		if !ok {
			found = factorsIn(text)
			known[text] = found
		}
		for _, f := range found {
			if t.Factor(f.Name) == "" {
				setFactor(t, f.Name, f.Value)
			}
		}
	}
	for _, e := range entries {
		for _, hint := range e.Hints {
			fill(e.trial, hint)
		}
		fill(e.trial, e.names())
	}
	for _, rule := range rules {
		if err := applyFactorRule(entries, rule); err != nil {
			return err
		}
	}
	return nil
}

func applyFactorRule(entries []*entry, rule data.Rule) error {
	pattern, err := regexp.Compile(rule.Value)
	if err != nil {
		return data.BadSetting("--factor %s: %w", rule.Name, err)
	}
	matched := false
	for _, e := range entries {
		if value := (pathFactor{rule.Name, pattern}).find(e.fromInput(e.trial.Source)); value != "" {
			setFactor(e.trial, rule.Name, value)
			matched = true
		}
	}
	if !matched && len(entries) > 0 {
		return data.BadSetting("--factor %s=%s matches no trial's path, such as %s", rule.Name, rule.Value, entries[0].trial.Source)
	}
	return nil
}

func setFactor(t *data.Trial, name, value string) {
	switch name {
	case data.FactorAgent:
		t.Agent = value
	case data.FactorModel:
		t.Model = value
	case "task":
		t.Task = value
	default:
		t.Factors = t.Factors.With(name, value)
	}
}

// joinBenchmarks makes one benchmark of data sets whose names differ only by
// their arm, such as tasks and tasks-no-skills, so that their trials pair. If
// the arms are the benchmarks, it only frees tasks of their benchmark's name.
func joinBenchmarks(entries []*entry, areArms bool) {
	stems, variants := map[string]string{}, map[string]int{}
	for _, e := range entries {
		name := e.trial.Factors.Get(data.FactorBenchmark)
		if _, seen := stems[name]; !seen && name != "" {
			stems[name] = strings.ReplaceAll(meaningOf(words(name)).rest, " ", "-")
			variants[stems[name]]++
		}
	}
	for _, e := range entries {
		t := e.trial
		name := t.Factors.Get(data.FactorBenchmark)
		stem := stems[name]
		if name == "" || !areArms && variants[stem] < 2 && stem != "tasks" {
			continue
		}
		task, qualified := strings.CutPrefix(t.Task, name+"/")
		if areArms {
			t.Task = task
			continue
		}
		if qualified {
			t.Task = strings.TrimPrefix(stem+"/"+task, "/")
		}
		// A folder that is just called tasks names no benchmark.
		if stem == "tasks" {
			stem = ""
		}
		t.Factors = t.Factors.With(data.FactorBenchmark, stem)
	}
}

// designFactors lists the factors that pair and slice the study. One given
// to --by only slices, so that asking for a slice cannot change the headline.
func designFactors(trials []data.Trial, settings data.Settings, armField string) []string {
	names := slices.Clone(data.DesignFactors)
	for _, rule := range settings.Factors {
		names = append(names, rule.Name)
	}
	present := []string{}
	for _, name := range names {
		if name == armField || name == "task" || slices.Contains(present, name) {
			continue
		}
		for i := range trials {
			if trials[i].Factor(name) != "" {
				present = append(present, name)
				break
			}
		}
	}
	return present
}
