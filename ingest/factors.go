package ingest

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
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
	{data.FactorIteration, regexp.MustCompile(`(?i)(?:^|/)iteration[_-]([^/]+)`)},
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
	fill := func(t *data.Trial, name, value string) {
		if t.Factor(name) == "" {
			setFactor(t, name, value)
		}
	}
	for _, e := range entries {
		for _, text := range append(slices.Clip(e.Hints), e.place()) {
			found, ok := known[text]
			if !ok {
				found = factorsIn(text)
				known[text] = found
			}
			for _, f := range found {
				fill(e.trial, f.Name, f.Value)
			}
		}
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
		if value := (pathFactor{rule.Name, pattern}).find(e.trial.Source); value != "" {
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

// nameOrigins gives every trial the factors input and job.
func nameOrigins(entries []*entry) {
	// Inputs with one name are told apart by the folders above them.
	roots := map[string]string{}
	for _, e := range entries {
		roots[e.reading.Root] = ""
	}
	for root := range roots {
		top := root
		for clashes(root, top, roots) && filepath.Dir(top) != top {
			top = filepath.Dir(top)
		}
		roots[root] = source.Name(top, root)
	}
	for _, e := range entries {
		t := e.trial
		t.Factors = t.Factors.With(data.FactorInput, roots[e.reading.Root])
		if t.Factors.Get(data.FactorJob) == "" && strings.Contains(t.Source, "/") {
			t.Factors = t.Factors.With(data.FactorJob, path.Base(path.Dir(t.Source)))
		}
	}
}

// clashes reports whether another root ends as root does from top down.
func clashes(root, top string, roots map[string]string) bool {
	ending := "/" + source.Name(top, root)
	for other := range roots {
		if other != root && strings.HasSuffix(filepath.ToSlash(other), ending) {
			return true
		}
	}
	return false
}

// inheritFromJob fills an empty field from the other trials of the job, if they agree.
func inheritFromJob(entries []*entry, field func(*data.Trial) *string) {
	type vote struct {
		value string
		split bool
	}
	votes := map[string]vote{}
	job := func(e *entry) string {
		if e.Trial.Factors.Get(data.FactorJob) == "" || e.trial.Control {
			return ""
		}
		return e.reading.Root + "\n" + path.Dir(e.trial.Source) + "\n" + e.Trial.Factors.Get(data.FactorJob)
	}
	for _, e := range entries {
		if key, value := job(e), *field(e.trial); key != "" && value != "" {
			old := votes[key]
			votes[key] = vote{value, old.split || (old.value != "" && old.value != value)}
		}
	}
	for _, e := range entries {
		if *field(e.trial) == "" {
			if v := votes[job(e)]; !v.split {
				*field(e.trial) = v.value
			}
		}
	}
}

// designFactors lists the factors that pair and slice the study.
func designFactors(trials []data.Trial, settings data.Settings, armField string) []string {
	names := slices.Clone(data.DesignFactors)
	for _, rule := range settings.Factors {
		names = append(names, rule.Name)
	}
	for _, by := range settings.By {
		names = append(names, strings.Split(by, ",")...)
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
