package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/sheet"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
)

// SampleOptions say which trials to draw, and where their sheet goes.
type SampleOptions struct {
	Size       int
	Stratified bool
	// File is empty for standard output.
	File string
}

// Sample writes a sheet of trials for people to label.
func (r *Run) Sample(ctx context.Context, options SampleOptions) error {
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	trials, drawn := taxonomy.RandomSample(study.Trials, options.Size, r.Settings.Seed), sheet.Random
	if options.Stratified {
		modes := map[string]string{}
		for _, l := range r.work(study, study.Settings.Judge).Previous.Labels {
			modes[l.TrialID] = l.Mode
		}
		drawn, trials = sheet.Stratified, taxonomy.StratifiedSample(study.Trials, options.Size, r.Settings.Seed, func(t *data.Trial) string {
			return t.Arm + "\n" + string(t.Outcome) + "\n" + modes[t.ID]
		})
	}
	if !slices.ContainsFunc(trials, func(t data.Trial) bool { return t.Digest != "" }) {
		return fmt.Errorf("%s has no scored trials with a transcript, so there is nothing to label", r.Folder.Dir)
	}
	text, err := sheet.Write(ctx, trials, r.Folder, drawn)
	if err != nil {
		return err
	}
	if options.File == "" {
		_, err = r.Console.Stream().Write(text)
	} else {
		err = writeNew(options.File, text)
	}
	if err != nil {
		return err
	}
	r.Console.Note("Drew a %s sample of %s. Fill in the column mode, then run: trajstat agree %s %s",
		drawn, textio.Count(len(trials), "trial"), r.Folder.Dir, cmp.Or(options.File, "SHEET.csv"))
	for _, m := range study.Taxonomy.Modes {
		r.Console.Note("  %-4s  %s", m.Outcome, m.ID)
	}
	return nil
}

// writeNew never replaces a file, which may hold people's work.
func writeNew(path string, content []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists and was left alone; give -o a new name", path)
	} else if err != nil {
		return err
	}
	if _, err = f.Write(content); errors.Join(err, f.Close()) != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Agree measures the judge against a reference: stored labels by their name,
// or a file, which is stored first under the name as. The study keeps the
// reference for later reports.
func (r *Run) Agree(ctx context.Context, reference, as string, options ReportOptions) error {
	stored, err := r.Folder.Settings()
	if err != nil {
		return err
	}
	study, err := Load(r.Folder, r.Settings)
	if err != nil {
		return err
	}
	judge := study.Settings.Judge
	if err := requireLabels(study, r.Folder.Dir); err != nil {
		return err
	}
	reference = cmp.Or(reference, stored.Reference, data.JudgePeople)
	if info, err := os.Stat(reference); err == nil && !info.IsDir() {
		if reference, err = r.importLabels(study, reference, as); err != nil {
			return err
		}
	} else if held := len(r.work(study, reference).Previous.Labels); held == 0 && reference == data.JudgePeople {
		return data.BadSetting("%s holds no labels by people; fill in a sheet from trajstat sample and name it here, or correct labels in trajstat view", r.Folder.Dir)
	} else if held == 0 {
		return data.BadSetting("%s is neither a file nor labels that %s holds (%s); trajstat sample draws a sheet to fill in", reference, r.Folder.Dir, storedLabels(study))
	}
	if reference == judge {
		return data.BadSetting("%s would be held against itself; name another with --judge", judge)
	}
	stored.Reference, r.Settings.Reference = reference, reference
	if err := r.Folder.SaveSettings(stored); err != nil {
		return err
	}
	written, err := r.WriteReport(ctx, options)
	if err != nil {
		return err
	}
	agreement := written.report.Agreement()
	switch {
	case agreement == nil:
		return fmt.Errorf("%s has labelled none of the trials that %s names a mode for", judge, reference)
	case options.JSON:
		return r.Console.JSON(agreement)
	}
	r.Console.Print("%s", agreement.Text(r.Folder.Dir, r.Console.Width()))
	return nil
}

// importLabels stores the labels in a file, and returns the name of their judge.
func (r *Run) importLabels(study *data.Study, path, as string) (string, error) {
	found, err := sheet.Read(path, study, as)
	if err != nil {
		return "", err
	}
	for _, p := range found.Problems[:min(shownProblems, len(found.Problems))] {
		r.Console.Note("Left out %s", textio.OneLine(p.String()))
	}
	for _, left := range []struct {
		rows int
		why  string
	}{{len(found.Problems) - shownProblems, "with other faults"}, {found.Blank, "with no mode"}, {found.Foreign, "of trials that are not in this study"}} {
		if left.rows > 0 {
			r.Console.Note("Left out %s %s.", textio.Count(left.rows, "row"), left.why)
		}
	}
	if len(found.Labels) == 0 && found.Blank > 0 {
		return "", fmt.Errorf("%s labels no trial yet; fill in its mode column", path)
	} else if len(found.Labels) == 0 {
		return "", fmt.Errorf("%s labels no trial of %s", path, r.Folder.Dir)
	}
	r.Console.Note("Stored %s as %s.", textio.Count(len(found.Labels), "label"), found.Judge)
	return found.Judge, r.replaceLabels(study.Taxonomy, found.Labels)
}

// replaceLabels stores one judge's labels of some trials in place of those
// that it gave them before. A trial that was drawn at random stays marked so.
func (r *Run) replaceLabels(taxonomy *data.Taxonomy, next []data.Label) error {
	labels, contrasts, err := r.Folder.Labels()
	if err != nil {
		return err
	}
	random := map[string]bool{}
	for _, l := range next {
		random[l.TrialID] = l.RandomSample
	}
	labels = slices.DeleteFunc(labels, func(l data.Label) bool {
		was, relabelled := random[l.TrialID]
		if relabelled = relabelled && l.Judge == next[0].Judge && l.Taxonomy == next[0].Taxonomy; relabelled {
			random[l.TrialID] = was || l.RandomSample
		}
		return relabelled
	})
	for i := range next {
		next[i].RandomSample = random[next[i].TrialID]
	}
	return r.commitLabels(taxonomy, append(labels, next...), contrasts)
}
