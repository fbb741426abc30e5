package ingest

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// fromInput puts before a part of the trial's path the folders that tell its
// input from others of the same name.
func (e *entry) fromInput(name string) string {
	if input := e.trial.Factors.Get(data.FactorInput); strings.Contains(input, "/") {
		return path.Join(path.Dir(input), name)
	}
	return name
}

// names returns the names that may state the trial's arm and factors, as a path.
func (e *entry) names() string {
	name := e.place()
	if !e.reading.Folder {
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return e.fromInput(name)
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
