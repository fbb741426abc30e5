package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/taxonomy"
)

// Study ingests, labels and reports. A dry run ends once it has printed the price.
func (r *Run) Study(ctx context.Context, settings data.Settings, inputs IngestOptions, judge JudgeOptions, report ReportOptions) error {
	if _, _, err := r.newJudge(settings.Judge, judge); err != nil {
		return err
	}
	if _, err := findTaxonomy(r.Folder, settings.Taxonomy); err != nil {
		return err
	}
	// study.yaml names the new judge and taxonomy only once they have labels.
	held := settings
	held.Judge, held.Taxonomy = r.Settings.Judge, r.Settings.Taxonomy
	if err := r.Ingest(ctx, held, inputs); err != nil {
		return err
	}
	r.Settings.Judge, r.Settings.Taxonomy = settings.Judge, settings.Taxonomy
	if judge.Model.DryRun {
		return r.PrintLabelling(ctx, judge, report.JSON)
	}
	if err := r.Label(ctx, judge); err != nil {
		return err
	}
	if llm.IsModel(held.Judge) && settings.Judge == "" {
		r.Console.Note("The labels of %s are kept; add --judge %[1]s to report them.", held.Judge)
	}
	return r.Report(ctx, report)
}

// Label has the judge that the settings name label the study. What the judge
// finished is stored even if it stopped early.
func (r *Run) Label(ctx context.Context, options JudgeOptions) error {
	done, err := r.label(ctx, options)
	if done != nil && done.Spend != nil {
		r.Console.Note("%s", done.text())
	}
	return err
}

// PrintLabelling is [Run.Label] with what was done as the command's result.
func (r *Run) PrintLabelling(ctx context.Context, options JudgeOptions, asJSON bool) error {
	done, err := r.label(ctx, options)
	if done != nil {
		return errors.Join(err, r.printLabelling(done, asJSON))
	}
	return err
}

func (r *Run) printLabelling(done *labelling, asJSON bool) error {
	if asJSON {
		return r.Console.JSON(done)
	}
	r.Console.Print("%s", done.text())
	return nil
}

// label may return what was done beside an error.
func (r *Run) label(ctx context.Context, options JudgeOptions) (*labelling, error) {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return nil, err
	}
	name := study.Settings.Judge
	judge, client, err := r.newJudge(name, options)
	if err != nil {
		return nil, err
	}
	work := r.work(study, name)
	if judge == nil {
		if options.Named && len(work.Previous.Labels) == 0 {
			return nil, requireLabels(study, r.Folder.Dir)
		}
		return tally(study, work.Previous, nil), errors.Join(r.adopt(study), r.Folder.DropRounds(store.StageLabel))
	}
	verdicts, stopped := judge.Judge(ctx, work)
	if errors.Is(stopped, data.ErrDryRun) {
		if stopped = nil; !options.Model.DryRun {
			r.Console.Note("No model is called unless the command names it; add --judge %s to make these calls.", name)
		}
	}
	done := tally(study, verdicts, client)
	switch {
	case options.Model.DryRun:
		return done, stopped
	case client != nil && done.Labelled == 0 && (stopped != nil || done.Unlabelled > 0 || done.Undetermined == 0):
		// The study keeps the judge that it had.
		return done, cmp.Or(stopped, fmt.Errorf("%s labelled no trial", name))
	case stopped != nil && len(verdicts.Labels) == 0:
		return nil, stopped
	}
	if !sameVerdicts(verdicts, work.Previous) {
		if err := r.storeVerdicts(study, name, verdicts); err != nil {
			return nil, errors.Join(stopped, err)
		}
	}
	return done, errors.Join(stopped, r.adopt(study), r.Folder.DropRounds(store.StageLabel))
}

// adopt makes the study's judge and taxonomy those that reports use.
func (r *Run) adopt(study *data.Study) error {
	r.Settings, r.labelled = study.Settings, study
	return r.Folder.SaveSettings(r.Settings)
}

// sameVerdicts reports whether storing fresh in place of stored would change nothing.
func sameVerdicts(fresh, stored taxonomy.Verdicts) bool {
	data.SortLabels(fresh.Labels, fresh.Contrasts)
	// An empty list is nil or not by how it was made, which must not count.
	return len(stored.Labels) > 0 && slices.EqualFunc(fresh.Labels, stored.Labels, func(a, b data.Label) bool {
		same := slices.Equal(a.Evidence, b.Evidence)
		a.Evidence, b.Evidence = nil, nil
		return same && reflect.DeepEqual(a, b)
	}) && slices.EqualFunc(fresh.Contrasts, stored.Contrasts, func(a, b data.Contrast) bool {
		same := slices.Equal(a.Fixed, b.Fixed) && slices.Equal(a.Introduced, b.Introduced)
		a.Fixed, a.Introduced, b.Fixed, b.Introduced = nil, nil, nil, nil
		return same && reflect.DeepEqual(a, b)
	})
}

// work gathers what a judge is given.
func (r *Run) work(study *data.Study, judge string) taxonomy.Work {
	work := taxonomy.Work{Taxonomy: study.Taxonomy, Arms: study.Intake.Arms, Groups: study.Groups, Transcripts: r.Folder}
	work.Trials = make([]data.Trial, 0, len(study.Trials))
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

// storeVerdicts replaces one judge's labels and contrasts under the study's
// taxonomy, in study and on disk.
func (r *Run) storeVerdicts(study *data.Study, judge string, verdicts taxonomy.Verdicts) error {
	id := study.Taxonomy.ID()
	study.Labels = slices.DeleteFunc(study.Labels, func(l data.Label) bool { return l.Judge == judge && l.Taxonomy == id })
	study.Contrasts = slices.DeleteFunc(study.Contrasts, func(c data.Contrast) bool { return c.Judge == judge && c.Taxonomy == id })
	study.Labels, study.Contrasts = append(study.Labels, verdicts.Labels...), append(study.Contrasts, verdicts.Contrasts...)
	return r.commitLabels(study.Taxonomy, study.Labels, study.Contrasts)
}

// commitLabels sorts and stores the labels and contrasts of all judges.
func (r *Run) commitLabels(taxonomy *data.Taxonomy, labels []data.Label, contrasts []data.Contrast) error {
	r.labelled = nil
	data.SortLabels(labels, contrasts)
	change, err := r.Folder.Change()
	if err != nil {
		return err
	}
	change.AddTaxonomy(taxonomy)
	change.SetLabels(labels, contrasts)
	return change.Commit()
}
