package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
)

// A sharing is one shard's part in a stage.
type sharing struct {
	stage store.Stage
	shard data.Shard
	// basis describes the work. Shards that give the same one are of one round.
	basis func(*Run) (string, error)
	// work runs beside the other shards, and changes no table.
	work func(*Run) (result []byte, err error)
	// join runs alone, in the shard that finishes last.
	join func(*Run, store.Round) error
}

func (s sharing) run(ctx context.Context, dir string, c *console.Console) error {
	var round store.Round
	err := hold(ctx, store.Share, dir, c, func(r *Run) error {
		basis, err := s.basis(r)
		if err != nil {
			return err
		}
		round = r.Folder.Round(s.stage, s.shard.Of, basis)
		if err := round.Begin(s.shard.Index); err != nil {
			return err
		}
		result, err := s.work(r)
		if err != nil {
			return err
		}
		return round.Finish(s.shard.Index, result)
	})
	last := func() bool {
		missing := round.Missing()
		if len(missing) > 0 {
			c.Note("Shard %s is done. Still to finish: %s.", s.shard, textio.FirstOf(missing, 10))
		}
		return len(missing) == 0
	}
	if err != nil || !last() {
		return err
	}
	return Create(ctx, dir, c, func(r *Run) error {
		if !last() { // a shard began again meanwhile
			return nil
		} else if err := s.join(r, round); err != nil {
			return err
		}
		return round.Close()
	})
}

// IngestShard reads a share of the inputs. The shard that finishes last merges all, and prints what the study holds.
func IngestShard(ctx context.Context, dir string, shard data.Shard, settings data.Settings, options IngestOptions, asJSON bool, c *console.Console) error {
	return sharing{
		stage: store.StageIngest, shard: shard,
		basis: func(r *Run) (_ string, err error) {
			settings, err = r.resolve(settings, options)
			return fmt.Sprint(settings), err
		},
		work: func(r *Run) ([]byte, error) {
			return nil, ingest.ReadShard(ctx, r.Folder, settings, shard, c.Progress("Reading"))
		},
		join: func(r *Run, _ store.Round) error {
			if _, err := r.ingest(ctx, settings); err != nil {
				return err
			}
			return r.PrintIntake(asJSON)
		},
	}.run(ctx, dir, c)
}

// LabelShard labels a share of the tasks. The shard that finishes last stores the labels of all.
func LabelShard(ctx context.Context, dir string, shard data.Shard, adjust func(data.Settings) (data.Settings, error), options JudgeOptions, asJSON bool, c *console.Console) error {
	if _, err := store.Open(dir); err != nil {
		return err
	} else if options.Model.DryRun {
		return data.BadSetting("--dry-run prices the whole study; leave out --shard")
	}
	var study *data.Study
	var judge taxonomy.Judge
	var spent func()
	load := func(r *Run) (err error) {
		if r.Settings, err = adjust(r.Settings); err == nil {
			study, err = Load(r.Folder, r.Settings)
		}
		return err
	}
	var trials uint64
	return sharing{
		stage: store.StageLabel, shard: shard,
		basis: func(r *Run) (string, error) {
			if err := load(r); err != nil {
				return "", err
			}
			found, client, err := r.newJudge(study.Settings.Judge, options)
			if err != nil {
				return "", err
			} else if found == nil || client != nil && !options.Named {
				return "", data.BadSetting("--shard needs --judge rules or the name of a model")
			}
			judge, spent = found, func() { noteSpend(c, client) }
			trials, err = r.trialsHash()
			return fmt.Sprint(study.Settings.Judge, *study.Taxonomy, options.Reading, trials), err
		},
		work: func(r *Run) ([]byte, error) {
			verdicts, err := judge.Judge(ctx, shareOf(r.work(study, study.Settings.Judge), study, shard))
			if spent(); err != nil {
				return nil, err
			}
			return jsonio.Marshal(verdicts)
		},
		join: func(r *Run, round store.Round) error {
			if now, err := r.trialsHash(); err != nil || now != trials {
				return errors.Join(err, errors.New("the trials changed while they were labelled; run the shards again"))
			} else if err := load(r); err != nil {
				return err
			}
			verdicts, err := joinVerdicts(round, shard.Of)
			if err != nil {
				return err
			}
			if err := r.storeVerdicts(study, study.Settings.Judge, verdicts); err != nil {
				return err
			} else if err := r.adopt(study); err != nil {
				return err
			}
			return r.printLabelling(tally(study, verdicts, nil), asJSON)
		},
	}.run(ctx, dir, c)
}

// shareOf narrows work to a shard's tasks.
func shareOf(work taxonomy.Work, study *data.Study, shard data.Shard) taxonomy.Work {
	foreign := func(trialID string) bool {
		if t := study.Trial(trialID); t != nil && t.Task != "" {
			return !shard.Has(t.Task)
		}
		return !shard.Has(trialID)
	}
	work.Trials = slices.DeleteFunc(work.Trials, func(t data.Trial) bool { return foreign(t.ID) })
	work.Groups = slices.DeleteFunc(slices.Clone(work.Groups), func(g data.Group) bool { return foreign(g.Members[0].TrialID) })
	work.Previous.Labels = slices.DeleteFunc(work.Previous.Labels, func(l data.Label) bool { return foreign(l.TrialID) })
	work.Previous.Contrasts = slices.DeleteFunc(work.Previous.Contrasts, func(c data.Contrast) bool { return foreign(c.TrialID) })
	return work
}

func joinVerdicts(round store.Round, shards int) (all taxonomy.Verdicts, err error) {
	for index := 1; index <= shards; index++ {
		var share taxonomy.Verdicts
		text, err := round.Result(index)
		if err == nil {
			err = jsonio.Unmarshal(text, &share)
		}
		if err != nil {
			return all, fmt.Errorf("read the labels of shard %d: %w", index, err)
		}
		all.Labels, all.Contrasts = append(all.Labels, share.Labels...), append(all.Contrasts, share.Contrasts...)
	}
	return all, nil
}
