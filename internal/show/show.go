// Package show presents one trial of a study, for a terminal or a script.
package show

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
)

// A Trial is a transcript with the labels of all judges.
type Trial struct {
	*data.Transcript
	Labels []data.Label
}

// Read finds a trial by its ID, or by a start of it that no other has.
func Read(ctx context.Context, dir, id string) (*Trial, error) {
	folder, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	trial, err := folder.Trial(id)
	if err != nil {
		return nil, err
	}
	var t Trial
	if t.Labels, err = folder.TrialLabels(trial.ID); err != nil {
		return nil, err
	}
	t.Transcript, err = folder.Transcript(ctx, trial)
	return &t, err
}

// Narrow keeps the steps in a span written N, N-M or N-, and their skill events.
func (t *Trial) Narrow(span string) error {
	from, to, ranged := strings.Cut(span, "-")
	first, err := strconv.Atoi(from)
	last := first
	if ranged && err == nil {
		if last = math.MaxInt32; to != "" {
			last, err = strconv.Atoi(to)
		}
	}
	switch {
	case err != nil || first < 1 || last < first:
		return data.BadSetting("--steps is a step or a span, such as 12, 12-20 or 12-, not %q", span)
	case first > len(t.Steps):
		return data.BadSetting("--steps %s is past the end: the trial has %d steps", span, len(t.Steps))
	}
	t.Steps = t.Steps[first-1 : min(last, len(t.Steps))]
	t.SkillEvents = slices.DeleteFunc(t.SkillEvents, func(e data.SkillEvent) bool { return int(e.Step) < first || int(e.Step) > last })
	return nil
}
