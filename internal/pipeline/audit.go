package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest"
	"github.com/trajstat/trajstat/internal/audit"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/skillfile"
)

// AuditOptions govern the audit command.
type AuditOptions struct {
	Inputs IngestOptions
	Judge  JudgeOptions
	Report ReportOptions
	// Skill narrows what is printed to one skill.
	Skill string
}

// Audit ingests logs, writes their report, and prints its audit. A model that
// is named reviews the skills that went wrong after they were loaded.
func (r *Run) Audit(ctx context.Context, settings data.Settings, options AuditOptions) error {
	reviewer := settings.Judge
	if _, err := readLibrary(settings.Library); err != nil {
		return err
	}
	if _, _, err := r.newJudge(reviewer, options.Judge); err != nil {
		return err
	} else if reviewer != "" && reviewer != data.JudgeRules && !llm.IsModel(reviewer) {
		return data.BadSetting("an audit's --judge is a model: anthropic:MODEL, openai:MODEL or claude:MODEL")
	}
	settings.Audit, settings.Judge, settings.Taxonomy = true, r.Settings.Judge, r.Settings.Taxonomy
	if err := r.Ingest(ctx, settings, options.Inputs); err != nil {
		return err
	}
	if !llm.IsModel(r.Settings.Judge) {
		if err := r.Label(ctx, JudgeOptions{}); err != nil {
			return err
		}
	}
	if llm.IsModel(reviewer) {
		if err := r.review(ctx, reviewer, options.Judge); err != nil || options.Judge.Model.DryRun {
			return err
		}
	}
	return r.printAudit(ctx, options)
}

func (r *Run) printAudit(ctx context.Context, options AuditOptions) error {
	summary, err := r.summary(ctx, options.Report)
	if err != nil {
		return err
	}
	if summary.Audit == nil {
		return errors.New("the inputs hold no transcripts, so there is nothing to audit; trajstat analyze compares their outcomes")
	}
	if options.Skill != "" {
		w, err := r.compose(ctx, options.Report)
		if err != nil {
			return err
		}
		a, err := r.newAudit(ctx, w.Study)
		if err != nil {
			return err
		}
		skill, findings, err := a.Of(options.Skill)
		if err != nil {
			return err
		}
		summary.Audit, summary.Findings = w.report.AuditOf(skill), findings
	}
	if options.Report.JSON {
		return r.Console.JSON(summary)
	}
	r.Console.Print("%s", summary.AuditText(r.Folder.Dir, r.Console.Width()))
	return nil
}

// review stores what a model says of the misfires that it has not yet seen.
func (r *Run) review(ctx context.Context, name string, options JudgeOptions) error {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	fresh := withoutStale(study)
	if _, err := r.scoreUse(ctx, fresh); err != nil {
		return err
	}
	fresh.Settings.Reviewer = name
	a, err := r.newAudit(ctx, fresh)
	if err != nil {
		return err
	}
	client, err := r.Model(name, options.Model)
	if err != nil {
		return err
	}
	labels, stopped := a.Review(ctx, client, options.Reading.DigestBudget)
	if errors.Is(stopped, data.ErrDryRun) {
		r.Console.Print("%s", client.Spend())
		return nil
	}
	r.Console.Note("%s", client.Spend())
	kept := slices.DeleteFunc(study.Labels, func(old data.Label) bool {
		return old.Judge == name && old.Taxonomy == audit.Reviews.ID() &&
			slices.ContainsFunc(labels, func(l data.Label) bool { return l.TrialID == old.TrialID && l.GroupID == old.GroupID })
	})
	r.Settings.Reviewer = name
	return errors.Join(stopped, r.commitLabels(audit.Reviews, append(kept, labels...), study.Contrasts), r.Folder.SaveSettings(r.Settings))
}

func readLibrary(dir string) ([]skillfile.Skill, error) {
	if dir == "" {
		return nil, nil
	}
	skills, err := skillfile.Walk(dir)
	if err == nil && len(skills) == 0 {
		err = errors.New("holds no SKILL.md")
	}
	if err != nil {
		return nil, fmt.Errorf("--library %s: %w", dir, err)
	}
	return skills, nil
}

func (r *Run) newAudit(ctx context.Context, study *data.Study) (*audit.Audit, error) {
	library, err := readLibrary(study.Settings.Library)
	if err != nil {
		return nil, err
	}
	in := audit.Input{Study: study, Transcripts: r.Folder, Library: library, Edition: ingest.Build()}
	if r.Folder.Writable() {
		in.Cache = r.Folder.WorkPath("audit")
	}
	return audit.New(ctx, in)
}

// audit examines skills and context, if that was asked for or the study calls for it.
func (r *Run) audit(ctx context.Context, study *data.Study) (data.Results, error) {
	asked := study.Settings.Audit && slices.ContainsFunc(study.Trials, func(t data.Trial) bool { return t.Steps > 0 })
	if !asked && !audit.Applies(study.Trials) {
		return data.Results{}, nil
	}
	a, err := r.newAudit(ctx, study)
	if err != nil {
		return data.Results{}, err
	}
	return a.Results(ctx)
}
