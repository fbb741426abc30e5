// Package model is the judge that asks a language model. The model reads the
// digests of a group together, and is believed only where its quotes are in
// the record and its modes fit the verifier's outcome.
package model

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

// ErrNoTranscripts is returned for trials that give a model nothing to read.
var ErrNoTranscripts = errors.New("no scored trial has a transcript, so a model has nothing to read")

// Options govern what the model is shown.
type Options struct {
	// AllAttempts labels every group, not only the first of each task and setting.
	AllAttempts bool
	// DigestBudget is the most characters shown of a trial; zero means [digest.DefaultBudget].
	DigestBudget int
}

type judge struct {
	name    string
	asker   data.Asker
	options Options
}

// New returns a judge that puts its questions to asker. It asks only about
// groups in which something has no verdict yet, or a [Stale] one.
func New(name string, asker data.Asker, options Options) taxonomy.Judge {
	options.DigestBudget = cmp.Or(options.DigestBudget, digest.DefaultBudget)
	return judge{name, asker, options}
}

// Stale reports whether a model's label was given to another transcript or
// outcome than the trial has now.
func Stale(l *data.Label, t *data.Trial) bool {
	return l.JudgeKind == data.KindModel && l.Basis != "" && l.Basis != Basis(t)
}

// Basis is what a label records of the trial that the model saw.
func Basis(t *data.Trial) string { return t.Digest + ":" + string(t.Outcome) }

func (j judge) Name() string { return j.name }

func (j judge) Judge(ctx context.Context, work taxonomy.Work) (taxonomy.Verdicts, error) {
	if !slices.ContainsFunc(work.Trials, func(t data.Trial) bool { return t.Digest != "" }) {
		return work.Previous, ErrNoTranscripts
	}
	book := newBook(j.name, work)
	hearings := slices.DeleteFunc(plan(work, j.options.AllAttempts), book.settled)
	if err := j.read(ctx, work, hearings); err != nil {
		return work.Previous, err
	}
	system := systemPrompt(work.Taxonomy)
	var asked []*hearing
	var questions []data.Question
	for _, h := range hearings {
		book.setAside(h)
		if h.narrow(); !book.settled(h) {
			asked, questions = append(asked, h), append(questions, h.question(system))
		}
	}
	answers, err := j.asker.Ask(ctx, questions)
	for i, answer := range answers {
		book.enter(asked[i], answer)
	}
	return book.verdicts(), err
}

// read gives each run of the hearings its digest.
func (j judge) read(ctx context.Context, work taxonomy.Work, hearings []*hearing) error {
	var trials []data.Trial
	places := map[string][]*run{}
	for _, h := range hearings {
		for _, r := range h.runs {
			if places[r.ID] == nil {
				trials = append(trials, *r.Trial)
			}
			places[r.ID] = append(places[r.ID], r)
		}
	}
	return work.Transcripts.Each(ctx, trials, func(_ int, t *data.Transcript) error {
		d := digest.New(t, j.options.DigestBudget)
		for _, r := range places[t.Trial.ID] {
			r.digest = d
		}
		return nil
	})
}
