// Package induce derives a taxonomy from trials. A model describes each trial
// in free words, proposes modes for batches of those descriptions, merges the
// proposals, and then assigns every trial to one of the merged modes.
package induce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// Options shape an induction.
type Options struct {
	// Name is the name of the taxonomy.
	Name string
	// BatchSize is the most codes that are read together.
	BatchSize int
	// Least and Most bound the number of modes.
	Least, Most int
}

// DefaultOptions are the sizes of the paper's induction.
func DefaultOptions() Options { return Options{Name: "induced", BatchSize: 60, Least: 9, Most: 14} }

// Derive makes a taxonomy from open codes, and returns the codes, sorted by
// trial, each with exactly one of its modes. In a dry run it goes through all
// steps so that each is priced, and returns [data.ErrDryRun].
func Derive(ctx context.Context, asker data.Asker, codes []Code, o Options) (*data.Taxonomy, []Code, error) {
	d := &derivation{asker: asker, Options: o, outcomes: outcomesOf(codes)}
	if len(codes) < o.Least {
		return nil, nil, data.BadSetting("%d coded trials cannot fill %d modes; lower --modes", len(codes), o.Least)
	} else if o.Most < len(d.outcomes) {
		return nil, nil, data.BadSetting("passes and failures need a mode each; raise --modes")
	}
	// Mixed, so that no batch holds just one task or arm, whatever the order of the input.
	d.codes = slices.SortedFunc(slices.Values(codes), func(a, b Code) int {
		return cmp.Or(cmp.Compare(xxh3.HashString(a.TrialID), xxh3.HashString(b.TrialID)), strings.Compare(a.TrialID, b.TrialID))
	})
	proposals, err := d.propose(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("propose modes: %w", err)
	}
	t, err := d.merge(ctx, proposals)
	if err != nil {
		return nil, nil, fmt.Errorf("merge modes: %w", err)
	}
	if err := d.assign(ctx, t); err != nil {
		return nil, nil, fmt.Errorf("assign trials: %w", err)
	}
	if d.dry {
		return nil, nil, data.ErrDryRun
	}
	slices.SortFunc(d.codes, func(a, b Code) int { return strings.Compare(a.TrialID, b.TrialID) })
	return t, d.codes, nil
}

type derivation struct {
	Options
	asker    data.Asker
	codes    []Code
	outcomes []data.Outcome
	// dry says that a question was priced and not sent.
	dry bool
}

// outcomesOf lists the outcomes that get modes of their own, or just "" if some are unknown.
func outcomesOf(codes []Code) []data.Outcome {
	absent := func(o data.Outcome) bool {
		return !slices.ContainsFunc(codes, func(c Code) bool { return c.Outcome == o })
	}
	if !absent("") {
		return []data.Outcome{""}
	}
	return slices.DeleteFunc([]data.Outcome{data.Fail, data.Pass}, absent)
}

// ask returns a reply for each question, or nil where a dry run has none.
func (d *derivation) ask(ctx context.Context, questions []data.Question) ([][]byte, error) {
	answers, err := d.asker.Ask(ctx, questions)
	if errors.Is(err, data.ErrDryRun) {
		d.dry = true
	} else if err != nil {
		return nil, err
	}
	replies := make([][]byte, len(answers))
	for i, answer := range answers {
		if replies[i] = answer.Reply; answer.Failure != "" {
			return nil, fmt.Errorf("%s; finished calls are kept, so try again with more --tries, or with another --batch-size or model", answer.Failure)
		}
	}
	return replies, nil
}

// split cuts codes into nearly equal parts of at most size.
func split(codes []Code, size int) [][]Code {
	parts := make([][]Code, (len(codes)-1)/size+1)
	for i := range parts {
		parts[i] = codes[i*len(codes)/len(parts) : (i+1)*len(codes)/len(parts)]
	}
	return parts
}

func runKey(i int) string { return fmt.Sprintf("run%d", i+1) }

// listing gives each code one line, so that none can pass for another.
func listing(codes []Code) string {
	var text strings.Builder
	for i, c := range codes {
		fmt.Fprintf(&text, "%s (%s): %s. %s\n", runKey(i), cmp.Or(c.Outcome, "outcome unknown"), c.Phrase, c.Summary)
	}
	return text.String()
}
