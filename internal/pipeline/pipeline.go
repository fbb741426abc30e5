// Package pipeline chains the stages (ingest, label, report) over one study folder.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/taxonomy"
)

// A Run is one command's hold on a study.
type Run struct {
	Folder *store.Folder
	// Settings start as those of study.yaml. A stage that changes the study saves them.
	Settings data.Settings
	Console  *console.Console

	// labelled is the study as its judge has just left it, which spares a report the reading.
	labelled *data.Study
}

// Create runs work on the study in dir, which need not exist yet, while no
// other process can write it.
func Create(ctx context.Context, dir string, c *console.Console, work func(*Run) error) error {
	return hold(ctx, store.Create, dir, c, work)
}

func hold(ctx context.Context, open func(context.Context, string, func()) (*store.Folder, error), dir string, c *console.Console, work func(*Run) error) error {
	folder, err := open(ctx, dir, func() { c.Note("Waiting for another trajstat to finish with %s.", dir) })
	if err != nil {
		return err
	}
	settings, err := folder.Settings()
	if err == nil {
		err = work(&Run{Folder: folder, Settings: settings, Console: c})
	}
	return errors.Join(err, folder.Close())
}

// Open is [Create] for a study that must exist.
func Open(ctx context.Context, dir string, c *console.Console, work func(*Run) error) error {
	if _, err := store.Open(dir); err != nil {
		return err
	}
	return Create(ctx, dir, c, work)
}

// Load reads a study as settings describe it: with their taxonomy, and with a
// judge chosen if they name none.
func Load(folder *store.Folder, settings data.Settings) (*data.Study, error) {
	if err := folder.Complete(store.StageIngest); err != nil {
		return nil, err
	}
	study, err := folder.Load()
	if err != nil {
		return nil, err
	}
	study.Settings = settings
	if study.Taxonomy, err = findTaxonomy(folder, settings.Taxonomy); err != nil {
		return nil, err
	}
	study.Settings.Taxonomy = study.Taxonomy.ID()
	if settings.Judge == "" {
		study.Settings.Judge = defaultJudge(study)
	}
	return study, nil
}

// findTaxonomy prefers the study's own copy, so that a study that was moved
// needs no taxonomy file.
func findTaxonomy(folder *store.Folder, name string) (*data.Taxonomy, error) {
	if name == "" || name == taxonomy.Default().ID() {
		return taxonomy.Default(), nil
	}
	stored := folder.Manifest.Taxonomies
	if i := slices.IndexFunc(stored, func(t data.Taxonomy) bool { return t.ID() == name }); i >= 0 {
		return &stored[i], nil
	}
	t, err := taxonomy.Load(name)
	if err != nil {
		return nil, fmt.Errorf("--taxonomy: %w", err)
	}
	return t, nil
}

// defaultJudge is the imported labels where most scored trials have one, else the rules.
func defaultJudge(study *data.Study) string {
	scored := 0
	for i := range study.Trials {
		if study.Trials[i].Scored() {
			scored++
		}
	}
	if 2*len(importedTrials(study)) > scored {
		return data.JudgeImported
	}
	return data.JudgeRules
}

// importedTrials is the set of trials that came with a label.
func importedTrials(study *data.Study) map[string]bool {
	imported := map[string]bool{}
	for i := range study.Labels {
		if l := &study.Labels[i]; l.Judge == data.JudgeImported && l.Taxonomy == study.Taxonomy.ID() {
			imported[l.TrialID] = true
		}
	}
	return imported
}
