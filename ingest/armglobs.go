package ingest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trajstat/trajstat/data"
)

// armsByGlobs gives each trial the arm of the first rule that matches it. A
// rule that the earlier ones would leave with nothing is the narrower, and takes
// its trials from them: *skills* cannot help matching no-skills.
func armsByGlobs(entries []*entry, rules []data.Rule) error {
	if len(entries) == 0 {
		return nil
	}
	for _, rule := range rules {
		matched, err := matching(entries, rule)
		if err != nil {
			return err
		}
		narrower := !slices.ContainsFunc(matched, func(e *entry) bool { return e.trial.Arm == "" || e.trial.Arm == rule.Name })
		for _, e := range matched {
			if narrower || e.trial.Arm == "" {
				e.trial.Arm = rule.Name
			}
		}
	}
	for _, rule := range rules {
		if !slices.ContainsFunc(entries, func(e *entry) bool { return e.trial.Arm == rule.Name }) {
			return data.BadSetting("--arm %s=%s matches only trials that another --arm matches too", rule.Name, rule.Value)
		}
	}
	return nil
}

// matching returns the trials whose path has a run of names that match a rule's
// glob, or that lie under the path as the user would type it. The names of
// trials' own folders quote their tasks, so they count only if no other matches.
func matching(entries []*entry, rule data.Rule) ([]*entry, error) {
	glob := strings.TrimSuffix(strings.ReplaceAll(rule.Value, `\`, "/"), "/")
	typed, _ := filepath.Abs(filepath.FromSlash(glob))
	typed = filepath.ToSlash(typed)
	known := map[[2]string]bool{}
	under := func(pattern, name string) bool {
		key := [2]string{pattern, name}
		match, ok := known[key]
		if !ok {
			match = doublestar.MatchUnvalidated(pattern+"/**", name+"/")
			known[key] = match
		}
		return match
	}
	anywhere := "**/" + glob
	for _, matches := range []func(*entry) bool{
		func(e *entry) bool { return under(anywhere, e.fromInput(e.place())) },
		func(e *entry) bool { return under(anywhere, e.fromInput(e.trial.Source)) },
		func(e *entry) bool { return under(typed, filepath.ToSlash(e.reading.Path)) },
		// A name may itself hold brackets or braces.
		func(e *entry) bool { return strings.Contains("/"+e.fromInput(e.trial.Source)+"/", "/"+glob+"/") },
	} {
		if matched := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !matches(e) }); len(matched) > 0 {
			return matched, nil
		}
	}
	if !doublestar.ValidatePattern(glob) {
		return nil, data.BadSetting("--arm %s=%s is not a valid glob", rule.Name, rule.Value)
	}
	return nil, data.BadSetting("--arm %s=%s matches no trial's path, such as %s", rule.Name, rule.Value, entries[0].trial.Source)
}
