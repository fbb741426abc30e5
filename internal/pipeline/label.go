package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
)

// Label has the judge that the settings name label the study. What the judge
// finished is stored even if it stopped early.
func (r *Run) Label(ctx context.Context, options JudgeOptions) error {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	judge, err := r.newJudge(study, options)
	if err != nil {
		return err
	}
	var stopped error
	if judge != nil {
		work := r.work(study, judge.Name())
		var verdicts taxonomy.Verdicts
		verdicts, stopped = judge.Judge(ctx, work)
		if stopped != nil && len(verdicts.Labels) == 0 {
			return stopped
		}
		if err := r.StoreVerdicts(study, judge.Name(), verdicts); err != nil {
			return errors.Join(stopped, err)
		}
	}
	r.Settings = study.Settings
	return errors.Join(stopped, r.Folder.SaveSettings(r.Settings))
}

// work gathers what a judge is given.
func (r *Run) work(study *data.Study, judge string) taxonomy.Work {
	work := taxonomy.Work{Taxonomy: study.Taxonomy, Arms: study.Intake.Arms, Groups: study.Groups, Transcripts: r.Folder}
	imported := importedTrials(study)
	for i := range study.Trials {
		if t := &study.Trials[i]; t.Scored() && (!imported[t.ID] || t.Steps > 0) {
			work.Trials = append(work.Trials, *t)
		}
	}
	id := study.Taxonomy.ID()
	work.Previous = taxonomy.Verdicts{
		Labels:    slices.DeleteFunc(slices.Clone(study.Labels), func(l data.Label) bool { return l.Judge != judge || l.Taxonomy != id }),
		Contrasts: slices.DeleteFunc(slices.Clone(study.Contrasts), func(c data.Contrast) bool { return c.Judge != judge || c.Taxonomy != id }),
	}
	return work
}

// StoreVerdicts replaces one judge's labels and contrasts under the study's
// taxonomy, in study and on disk.
func (r *Run) StoreVerdicts(study *data.Study, judge string, verdicts taxonomy.Verdicts) error {
	id := study.Taxonomy.ID()
	study.Labels = slices.DeleteFunc(study.Labels, func(l data.Label) bool { return l.Judge == judge && l.Taxonomy == id })
	study.Contrasts = slices.DeleteFunc(study.Contrasts, func(c data.Contrast) bool { return c.Judge == judge && c.Taxonomy == id })
	study.Labels, study.Contrasts = append(study.Labels, verdicts.Labels...), append(study.Contrasts, verdicts.Contrasts...)
	data.SortLabels(study.Labels, study.Contrasts)
	change, err := r.Folder.Change()
	if err != nil {
		return err
	}
	change.AddTaxonomy(study.Taxonomy)
	change.SetLabels(study.Labels, study.Contrasts)
	return change.Commit()
}
