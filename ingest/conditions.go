package ingest

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/manifest"
	"github.com/trajstat/trajstat/ingest/source"
)

// findManifests looks above each claim for its manifest. One that is broken
// stops the run: going on would put its trials in whatever arm their paths suggest.
func findManifests(claims []claim) (manifest.Set, error) {
	set := manifest.Set{}
	for i := range claims {
		if err := set.Add(filepath.Dir(claims[i].path)); err != nil {
			return nil, fmt.Errorf("%w; mend or remove this manifest", err)
		}
	}
	return set, nil
}

// manifestsState fingerprints which manifest governs which folder.
func manifestsState(set manifest.Set) map[string]string {
	prints, state := map[*manifest.Manifest]string{}, map[string]string{}
	for dir, m := range set {
		if m != nil {
			if prints[m] == "" {
				prints[m] = fingerprint(m)
			}
			state[dir] = prints[m]
		}
	}
	return state
}

// applyManifests has each trial state the arm and factors of its manifest, in
// place of its own, and records the pools and gold skills of those that had them.
func (m *merged) applyManifests(set manifest.Set) {
	for _, e := range m.kept {
		found := set[filepath.Dir(e.reading.Path)]
		if found == nil {
			continue
		}
		if found.Arm != "" {
			record := *e.Record // the cache keeps the record as it was read
			record.Trial.Arm, e.Record = source.Clean(found.Arm), &record
			m.armsByManifest++
		}
		for name, value := range found.Factors {
			setFactor(e.trial, source.Clean(name), source.Clean(value))
		}
		task, listed := found.Task(e.trial.Task)
		switch {
		case len(task.Gold) > 0:
			m.uses = append(m.uses, data.Selection{
				ID: data.MeasureUse + ":" + e.trial.ID, Measure: data.MeasureUse, Task: e.trial.Task, TrialID: e.trial.ID,
				PoolSize: int32(len(task.Pool)), Pool: task.Pool, Gold: task.Gold, Chosen: e.trial.SkillsLoaded,
				Source: data.SourceLogs, Ingested: true,
			})
		case !listed && len(found.Tasks) > 0:
			m.problems = append(m.problems, data.Problem{Path: e.trial.Source, Cause: fmt.Sprintf(
				"the %s above it does not list the task %s, which may have run without its guidance", manifest.FileName, cmp.Or(e.trial.Task, "(unnamed)"))})
		}
	}
}

// creditManifests mends the account of where arms came from, since
// assignArms takes a manifest's word for the record's.
func (m *merged) creditManifests() {
	switch {
	case m.armsByManifest == 0 || m.intake.ArmsByUser:
	case m.armsByManifest == len(m.kept):
		m.intake.ArmsFrom = "from manifests"
	default:
		m.intake.ArmsFrom += ", with manifests first"
	}
}
