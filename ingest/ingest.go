// Package ingest finds agent trial records, reads them into a study, and
// gives each trial its arm, factors and outcome.
//
// Reading turns each input into records on its own, and is cached. Merging
// works on those small records only: it counts each run and each model call
// once, assigns arms, and commits. Each format is a sub-package written
// against package source.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest/manifest"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/ingest/table"
)

// stage is ingest's name in [store.Manifest.Stages].
const stage = "ingest"

// Progress is told how reading goes. Step is called from several goroutines.
type Progress interface {
	Start(total int)
	Step()
	Finish()
}

// A Tally says how much work a run did.
type Tally struct {
	// Inputs counts the folders, files and sessions found, and Read those that
	// were new or changed.
	Inputs, Read int
	// Empty are the paths given in which nothing was found.
	Empty []string
}

// NothingFound is returned when the inputs hold no usable record.
type NothingFound struct {
	Inputs   []string
	Problems []data.Problem
}

func (e *NothingFound) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "nothing usable in %s", strings.Join(e.Inputs, ", "))
	// Where every input has a cause of its own, the list of formats would bury it.
	if slices.ContainsFunc(e.Inputs, e.unexplained) {
		b.WriteString("\nLooked for:")
		for _, format := range formats {
			fmt.Fprintf(&b, "\n  %s", format.Looks)
		}
	}
	for _, p := range e.Problems[:min(5, len(e.Problems))] {
		fmt.Fprintf(&b, "\n%s", p)
	}
	return b.String()
}

func (e *NothingFound) unexplained(input string) bool {
	return !slices.ContainsFunc(e.Problems, func(p data.Problem) bool {
		return p.Path == source.Name(input, input) && !strings.HasPrefix(p.Cause, table.Unknown)
	})
}

type job struct {
	folder    *store.Folder
	settings  data.Settings
	cache     cache
	progress  Progress
	manifests manifest.Set
}

// Build tells this program from other builds, which may read the same files differently.
func Build() string {
	program, _ := os.Executable()
	stamp := source.StampOf(program)
	return fingerprint(stamp.Size, stamp.Modified)
}

func newJob(folder *store.Folder, settings data.Settings, progress Progress) *job {
	recipe := fingerprint(Build(), settings.Columns, settings.Reward, settings.ArmBy, settings.By)
	return &job{folder, settings, cache{folder, recipe}, progress, nil}
}

// Run makes the study in folder hold exactly what settings.Inputs hold. Those
// paths must be absolute. Labels and the selections of the retrieval commands are kept.
func Run(ctx context.Context, folder *store.Folder, settings data.Settings, progress Progress) (Tally, error) {
	claims, problems, err := discover(ctx, settings.Inputs)
	if err != nil {
		return Tally{}, err
	}
	j, tally := newJob(folder, settings, progress), Tally{Inputs: len(claims)}
	tally.Empty = slices.DeleteFunc(slices.Clone(settings.Inputs), func(input string) bool {
		return slices.ContainsFunc(claims, func(c claim) bool {
			return c.root == input || strings.HasPrefix(c.path, input) || slices.ContainsFunc(c.files, func(f source.File) bool { return strings.HasPrefix(f.Path, input) })
		})
	})
	if j.manifests, err = findManifests(claims); err != nil {
		return tally, err
	}
	batches := j.cache.load(claims)
	for {
		var unread []claim
		batches, unread = match(batches, claims)
		if len(unread) == 0 && folder.Manifest.Stages[stage] == j.state(batches, problems) && !anyStale(batches) {
			return tally, nil
		}
		if markHollow(batches) {
			continue
		}
		fresh, err := j.read(ctx, unread)
		if err != nil {
			return tally, err
		}
		batches, tally.Read = append(batches, fresh...), tally.Read+len(unread)
		m, err := merge(batches, problems, settings, j.manifests)
		if _, empty := errors.AsType[*NothingFound](err); empty && !folder.Committed() {
			_ = os.RemoveAll(j.cache.dir()) // so that no folder is left behind
		}
		if err != nil {
			return tally, err
		}
		if !m.markOutdated() {
			return tally, j.commit(m, batches, problems)
		}
	}
}

// ReadShard reads a shard's share of the inputs into the folder's cache, from
// which [Run] takes them. Shards can run at the same time.
func ReadShard(ctx context.Context, folder *store.Folder, settings data.Settings, shard data.Shard, progress Progress) error {
	claims, _, err := discover(ctx, settings.Inputs)
	if err != nil {
		return err
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool { return !shard.Has(c.path) })
	j := newJob(folder, settings, progress)
	_, unread := match(j.cache.load(claims), claims)
	_, err = j.read(ctx, unread)
	return err
}

func anyStale(batches []*batch) bool {
	return slices.ContainsFunc(batches, func(b *batch) bool {
		return slices.ContainsFunc(b.Inputs, func(r *reading) bool { return r.stale })
	})
}

// state fingerprints all that a commit follows from.
func (j *job) state(batches []*batch, problems []data.Problem) string {
	var names []string
	for _, b := range batches {
		names = append(names, b.file)
	}
	for _, p := range problems {
		names = append(names, p.String())
	}
	slices.Sort(names)
	s := j.settings
	return fingerprint(names, s.Arms, s.Factors, s.Baseline, s.PassAt, manifestsState(j.manifests))
}

func (j *job) commit(m *merged, batches []*batch, problems []data.Problem) error {
	if err := j.applyEdits(m, batches); err != nil {
		return err
	}
	study, index := m.study()
	if err := j.carryOver(study); err != nil {
		return err
	}
	change, err := j.folder.Change()
	if err != nil {
		return err
	}
	change.Manifest.Intake = study.Intake
	change.Manifest.Stages = map[string]string{stage: j.state(batches, problems)}
	change.SetTrials(study.Trials)
	change.SetTranscripts(index)
	change.SetGroups(study.Groups)
	change.SetLabels(study.Labels, study.Contrasts)
	change.SetSelections(study.Selections)
	change.SetProblems(study.Problems)
	if err := change.Commit(); err != nil {
		return err
	}
	return j.cache.keepOnly(batches)
}

// carryOver adds to study what the folder holds that did not come from the
// inputs. A model's or a person's label stays even if its trial has gone,
// since the trial may come back.
func (j *job) carryOver(study *data.Study) error {
	labels, contrasts, labelsErr := j.folder.Labels()
	selections, selectionsErr := j.folder.Selections()
	if err := errors.Join(labelsErr, selectionsErr); err != nil {
		return err
	}
	restated := map[string]bool{}
	for i := range study.Labels {
		restated[study.Labels[i].TrialID] = true
	}
	keeps := func(judge, trialID string) bool {
		switch judge {
		case data.JudgeImported:
			return !restated[trialID] && study.Trial(trialID) != nil
		case data.JudgeRules:
			return study.Trial(trialID) != nil
		}
		return true
	}
	study.Labels = append(study.Labels, slices.DeleteFunc(labels, func(l data.Label) bool { return !keeps(l.Judge, l.TrialID) })...)
	study.Contrasts = append(study.Contrasts, slices.DeleteFunc(contrasts, func(c data.Contrast) bool { return !keeps(c.Judge, c.TrialID) })...)
	study.Selections = append(study.Selections, slices.DeleteFunc(selections, func(s data.Selection) bool { return s.Ingested })...)
	data.SortLabels(study.Labels, study.Contrasts)
	return nil
}
