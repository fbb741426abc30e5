package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/internal/textio"
)

// Thresholds below which a cost is not worth a finding.
const (
	worthTokens = 100_000
	// A skill is unused once so many runs have been offered it and none has loaded it.
	unusedAfter = 5
	// Skills run together once so many runs have loaded them, and none one without the other.
	togetherAfter = 3
	// A context is full at this size, or once it has been compacted.
	fullContext = 150_000
)

var (
	deadWeight = &kind{id: "dead_weight", topic: data.ConcernCost, key: bySkill, leastTokens: worthTokens, say: func(g group) (string, string) {
		return fmt.Sprintf("%s stayed in the context after its last use %s: about %s tokens were read again for nothing.", g.skills(), g.inRuns(), textio.Rough(g.tokens())),
			"Run it in a subagent (context: fork), which saves up to that much, or start a new session after it."
	}}
	unusedOffer = &kind{id: "unused_offer", topic: data.ConcernCost, key: together, leastTokens: worthTokens, say: func(g group) (string, string) {
		return fmt.Sprintf("%s offered again and again and never loaded, whose descriptions took about %s tokens %s. Most went to %s.",
				textio.Count(len(g.values(bySkill)), "skill"), textio.Rough(g.tokens()), g.inRuns(), g.dearest()),
			"Uninstall those that this work does not need, or mark them disable-model-invocation."
	}}
	loadedTwice = &kind{id: "loaded_twice", topic: data.ConcernCost, key: bySkill, say: func(g group) (string, string) {
		return fmt.Sprintf("%s was loaded again while the context still held it %s: the copies took about %s tokens.", g.skills(), g.inRuns(), textio.Rough(g.tokens())),
			"Refer to the skill in place of invoking it again, or fork it so that no copy stays."
	}}
	chained = &kind{id: "chain", topic: data.ConcernCost, key: func(i *incident) string { return i.other + "\n" + i.skill }, say: func(g group) (string, string) {
		return fmt.Sprintf("%s sent the agent on to %s %s, at about %s tokens for the extra calls.", g.others(), g.skills(), g.inRuns(), textio.Rough(g.tokens())),
			"If the first always needs the second, inline it."
	}}
	alwaysTogether = &kind{id: "always_together", topic: data.ConcernCost, key: byDetail, say: func(g group) (string, string) {
		return fmt.Sprintf("%s were loaded together %s and never apart, at about %s tokens for the extra calls.", g[0].detail, g.inRuns(), textio.Rough(g.tokens())),
			"If no other work needs one alone, make them one skill."
	}}
	toolOutput = &kind{id: "tool_output", topic: data.ConcernCost, key: together, say: func(g group) (string, string) {
		return fmt.Sprintf("Tool output was most of a full or compacted context %s, about %s tokens at their peaks. The largest results came from %s.", g.inRuns(), textio.Rough(g.tokens()), g.details()),
			"Read files by range, quieten commands, and hand wide searches to a subagent that returns a summary."
	}}
)

// dearest names the skills, or whole plugins, that took most tokens.
func (g group) dearest() string {
	tokens := map[string]int64{}
	for _, i := range g {
		if plugin, _, in := strings.Cut(i.skill, ":"); in {
			tokens[plugin+":*"] += i.tokens
		} else {
			tokens[i.skill] += i.tokens
		}
	}
	names := slices.SortedFunc(maps.Keys(tokens), func(a, b string) int { return cmp.Or(cmp.Compare(tokens[b], tokens[a]), strings.Compare(a, b)) })
	names = names[:min(3, len(names))]
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%s)", name, textio.Rough(tokens[name]))
	}
	return strings.Join(names, ", ")
}

// waste lists the tokens that skills and tool output took for nothing.
func (a *Audit) waste() (found []incident) {
	for i := range a.runs {
		r := &a.runs[i]
		for _, l := range r.Loads {
			in := incident{skill: l.Skill, run: r, quote: data.Quote{Step: l.Step, Text: l.Skill}}
			add := func(k *kind, tokens int64) {
				if in.kind, in.tokens = k, tokens; tokens > 0 {
					found = append(found, in)
				}
			}
			if l.Again {
				add(loadedTwice, l.Tokens*int64(l.Carried))
			} else if l.Dead != nil && !l.Forked && 2**l.Dead >= l.Carried && !l.Builtin {
				add(deadWeight, l.Tokens*int64(*l.Dead))
			}
			if in.other = l.Via; l.Via != "" {
				add(chained, l.CallTokens)
			}
		}
		for _, w := range r.Windows {
			if w.Kind == data.ThreadMain && w.Fill != nil && (w.Compactions > 0 || w.Peak >= fullContext) && 2*w.Fill[scan.FillTools] > w.Peak {
				found = append(found, incident{kind: toolOutput, detail: w.Tool, run: r, quote: w.Largest, tokens: w.Fill[scan.FillTools]})
			}
		}
	}
	return slices.Concat(found, a.unusedOffers(), a.companions())
}

// unusedOffers finds the skills that only ever took room in listings.
// Distractors beside a gold skill are there on purpose.
func (a *Audit) unusedOffers() (found []incident) {
	offered, used := map[string]int{}, map[string]bool{}
	for i := range a.runs {
		for _, o := range a.runs[i].offers {
			offered[o.Skill]++
		}
		for _, skill := range slices.Concat(a.runs[i].SkillsLoaded, a.runs[i].SkillsFailed) {
			used[skill] = true
		}
	}
	for i := range a.runs {
		r := &a.runs[i]
		for _, o := range r.offers {
			if tokens := r.Tokens(o.Bytes()) * int64(r.ListingCalls); r.use == nil && !o.Builtin && !used[o.Skill] && offered[o.Skill] >= unusedAfter && tokens > 0 {
				found = append(found, incident{kind: unusedOffer, skill: o.Skill, run: r, quote: data.Quote{Step: r.ListingStep, Text: o.Skill}, tokens: tokens})
			}
		}
	}
	return found
}

// companions finds the sets of skills that just the same runs loaded.
func (a *Audit) companions() (found []incident) {
	runsOf := map[string][]int{}
	for i := range a.runs {
		for _, skill := range a.runs[i].SkillsLoaded {
			runsOf[skill] = append(runsOf[skill], i)
		}
	}
	sets := map[string][]string{}
	for _, skill := range slices.Sorted(maps.Keys(runsOf)) {
		if key := fmt.Sprint(runsOf[skill]); len(runsOf[skill]) >= togetherAfter {
			sets[key] = append(sets[key], skill)
		}
	}
	for _, skills := range slices.SortedFunc(maps.Values(sets), slices.Compare) {
		for _, i := range runsOf[skills[0]] {
			r, first := &a.runs[i], true
			for _, l := range r.Loads {
				if !slices.Contains(skills, l.Skill) || l.Step != r.firstLoad(l.Skill).Step || l.Builtin {
					continue
				}
				if !first {
					found = append(found, incident{kind: alwaysTogether, skill: l.Skill, other: skills[0], detail: listed(skills, 4), run: r, quote: data.Quote{Step: l.Step, Text: l.Skill}, tokens: l.CallTokens})
				}
				first = false
			}
		}
	}
	return found
}
