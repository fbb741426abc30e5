package data

import "cmp"

// Usage returns the call as the usage of one call.
func (c *Call) Usage() Usage {
	return Usage{new(int64(1)), c.InputTokens, c.CachedTokens, c.OutputTokens, c.InputTokens}
}

// Plus adds two usages and keeps the higher peak. A field is unknown only if
// it is unknown in both.
func (u Usage) Plus(v Usage) Usage {
	add := func(a, b int64) int64 { return a + b }
	return Usage{
		combine(u.ModelCalls, v.ModelCalls, add),
		combine(u.InputTokens, v.InputTokens, add),
		combine(u.CachedTokens, v.CachedTokens, add),
		combine(u.OutputTokens, v.OutputTokens, add),
		combine(u.PeakContext, v.PeakContext, func(a, b int64) int64 { return max(a, b) }),
	}
}

// Or fills the unknown fields of u from v.
func (u Usage) Or(v Usage) Usage {
	return Usage{
		cmp.Or(u.ModelCalls, v.ModelCalls),
		cmp.Or(u.InputTokens, v.InputTokens),
		cmp.Or(u.CachedTokens, v.CachedTokens),
		cmp.Or(u.OutputTokens, v.OutputTokens),
		cmp.Or(u.PeakContext, v.PeakContext),
	}
}

func combine(a, b *int64, op func(a, b int64) int64) *int64 {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(op(*a, *b))
}

// SumUsage fills what is unknown in each thread's usage from its calls, and
// in the trial's from its threads. Totals that a log reports itself stand.
func (t *Transcript) SumUsage() {
	byThread := make(map[string]Usage, len(t.Threads))
	for i := range t.Calls {
		c := &t.Calls[i]
		byThread[c.ThreadID] = byThread[c.ThreadID].Plus(c.Usage())
	}
	var total Usage
	for i := range t.Threads {
		thread := &t.Threads[i]
		thread.Usage = thread.Or(byThread[thread.ID])
		total = total.Plus(thread.Usage)
	}
	t.Trial.Usage = t.Trial.Or(total)
}
