package atif

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// count records the model calls behind an agent's step. Several producers
// spread one call over several steps, so a step with no tokens is no call
// unless the file says so or the agent is known to make one for each.
func (d *document) count(t *source.Thread, s *step) {
	m := s.Metrics
	if d.cacheApart && m.Prompt != nil && m.Cached != nil {
		m.Prompt = new(*m.Prompt + *m.Cached)
	}
	u := harness.Tokens(m.Prompt, m.Cached, m.Completion)
	isCall := u != data.Usage{} && !d.pooled || strings.HasPrefix(d.Agent.Name, "terminus")
	if u.ModelCalls = harness.Count(s.Calls); u.ModelCalls == nil && isCall {
		u.ModelCalls = new(int64(1))
	}
	if u.ModelCalls != nil && *u.ModelCalls == 1 {
		u.PeakContext = u.InputTokens
		t.ModelCall("", data.Call{
			Model:       harness.Known(cmp.Or(s.ModelName, d.model())),
			InputTokens: u.InputTokens, CachedTokens: u.CachedTokens, OutputTokens: u.OutputTokens,
		})
	}
	t.Usage, d.usage, d.cost = t.Plus(u), d.usage.Plus(u), harness.Add(d.cost, m.Cost)
}

// cacheApart reports whether the producer leaves cached tokens out of prompt
// tokens, against the specification. One step with more of them shows it.
func (t *trajectory) cacheApart() bool {
	for i := range t.Steps {
		if m := &t.Steps[i].Metrics; m.Cached != nil && m.Prompt != nil && *m.Cached > *m.Prompt {
			return true
		}
	}
	return false
}

// pooled reports whether the producer reports tokens for whole phases of its
// work, each of many calls. Its first tokens then come only after it has acted,
// and never on a step that acts.
func (t *trajectory) pooled() bool {
	acted, metered := false, false
	for i := range t.Steps {
		s := &t.Steps[i]
		switch acts := len(s.ToolCalls) > 0; {
		case s.Copied:
		case s.Metrics.Prompt == nil:
			acted = acted || acts
		case acts || !acted:
			return false
		default:
			metered = true
		}
	}
	return metered
}

// dropRepeatedMetrics leaves each call's tokens on its first step only, and
// reports whether any were repeated. Claude Code logs them with every block of a
// reply, and some converters copy that. A context never keeps its size from
// one call to the next, so an equal size marks the same call.
func (t *trajectory) dropRepeatedMetrics() (found bool) {
	firsts := map[string]*metrics{} // by subagent
	for i := range t.Steps {
		s := &t.Steps[i]
		m, agent := &s.Metrics, textOf(s.Extra.AgentID)
		switch first := firsts[agent]; {
		case m.Prompt == nil || *m.Prompt == 0 || s.Calls != nil:
		case first == nil || *first.Prompt != *m.Prompt:
			firsts[agent] = m
		default:
			first.Completion = cmp.Or(m.Completion, first.Completion)
			*m, found = metrics{}, true
		}
	}
	return found
}
