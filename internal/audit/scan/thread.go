package scan

import (
	"math"
	"slices"
	"sort"

	"github.com/trajstat/trajstat/data"
)

// A thread is one context window with its own steps and calls, in order.
type thread struct {
	*data.Thread
	steps        []*data.Step
	calls        []data.Call
	compactions  []int32
	listingBytes int
}

func threadsOf(t *data.Transcript) map[string]*thread {
	threads := make(map[string]*thread, len(t.Threads))
	for i := range t.Threads {
		threads[t.Threads[i].ID] = &thread{Thread: &t.Threads[i]}
	}
	for i := range t.Steps {
		if s, th := &t.Steps[i], threads[t.Steps[i].ThreadID]; th != nil {
			if th.steps = append(th.steps, s); s.Kind == data.StepCompaction {
				th.compactions = append(th.compactions, s.Step)
			}
		}
	}
	for _, c := range t.Calls {
		if th := threads[c.ThreadID]; th != nil {
			th.calls = append(th.calls, c)
		}
	}
	for _, th := range threads {
		slices.SortStableFunc(th.calls, func(a, b data.Call) int { return int(a.Step - b.Step) })
	}
	return threads
}

// between returns the steps from one number up to, but without, another.
func (th *thread) between(from, to int32) []*data.Step {
	at := func(n int32) int {
		return sort.Search(len(th.steps), func(i int) bool { return th.steps[i].Step >= n })
	}
	return th.steps[at(from):at(max(from, to))]
}

// callsAfter returns the calls that come after a step.
func (th *thread) callsAfter(step int32) []data.Call {
	return th.calls[sort.Search(len(th.calls), func(i int) bool { return th.calls[i].Step > step }):]
}

// stretch returns the compactions on either side of a step, or the ends of all steps.
func (th *thread) stretch(step int32) (from, to int32) {
	i, _ := slices.BinarySearch(th.compactions, step+1)
	if to = math.MaxInt32; i < len(th.compactions) {
		to = th.compactions[i]
	}
	if i > 0 {
		from = th.compactions[i-1]
	}
	return from, to
}

// carrying returns the calls whose context held a step.
func (th *thread) carrying(step int32) []data.Call {
	_, end := th.stretch(step)
	after := th.callsAfter(step)
	return after[:len(after)-len(th.callsAfter(end))]
}

// nextRequest returns the first request after a step, or nil.
func (th *thread) nextRequest(step int32) *data.Step {
	for _, s := range th.between(step+1, math.MaxInt32) {
		if s.Kind == data.StepUser {
			return s
		}
	}
	return nil
}

// turnEnd returns the number at which the work that follows a step ends.
func (th *thread) turnEnd(step int32) int32 {
	if next := th.nextRequest(step); next != nil {
		return next.Step
	}
	return math.MaxInt32
}
