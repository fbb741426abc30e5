package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// An incident is one thing seen in one run, or in the library if run is nil.
type incident struct {
	kind  *kind
	skill string
	// other is a second skill that has a part in it.
	other string
	// detail is the command, cause or name that the kind's wording uses.
	detail string
	run    *run
	quote  data.Quote
	tokens int64
	// minor marks an incident from which the agent recovered.
	minor bool
	// review is what a model has said of it, if any has.
	review *data.Label
}

// A kind of incident says which of them make one finding, and words it.
type kind struct {
	id    string
	topic data.Concern
	// key is the same for the incidents of one finding.
	key func(*incident) string
	say func(group) (message, mend string)
	// leastTokens is the cost below which a finding is not worth making.
	leastTokens int64
}

func bySkill(i *incident) string  { return i.skill }
func byDetail(i *incident) string { return i.detail }
func together(*incident) string   { return "" }

// A group is the incidents of one finding.
type group []*incident

func (g group) runs() (n int) {
	seen := map[*run]bool{nil: true}
	for _, i := range g {
		if !seen[i.run] {
			seen[i.run], n = true, n+1
		}
	}
	return n
}

func (g group) inRuns() string { return "in " + textio.Count(g.runs(), "run") }

func (g group) tokens() (sum int64) {
	for _, i := range g {
		sum += i.tokens
	}
	return sum
}

// values lists the distinct values of a field, the commonest first.
func (g group) values(field func(*incident) string) []string {
	counts := map[string]int{}
	for _, i := range g {
		counts[field(i)]++
	}
	delete(counts, "")
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

func (g group) skills() string  { return listed(g.values(bySkill), 3) }
func (g group) details() string { return listed(g.values(byDetail), 3) }
func (g group) others() string {
	return listed(g.values(func(i *incident) string { return i.other }), 3)
}

// listed names up to n things and counts the rest.
func listed(names []string, n int) string { return cmp.Or(textio.FirstOf(names, n), "none") }

// cited is how many runs a finding cites.
const cited = 5

func (g group) finding() data.Finding {
	k := g[0].kind
	f := data.Finding{Kind: k.id, Concern: k.topic, Trials: g.runs(), Tokens: g.tokens()}
	if f.Message, f.Mend = k.say(g); len(g.values(bySkill)) == 1 {
		f.Skill = g.values(bySkill)[0]
	}
	for _, i := range g {
		if i.run != nil && len(f.Citations) < cited && !slices.ContainsFunc(f.Citations, func(c data.Citation) bool { return c.TrialID == i.run.ID }) {
			f.Citations = append(f.Citations, data.Citation{TrialID: i.run.ID, Quote: i.quote})
		}
	}
	return f
}

// harm is the number of runs that a group did lasting harm to, then its tokens.
func (g group) harm() [2]int64 {
	lasting := slices.DeleteFunc(slices.Clone(g), func(i *incident) bool { return i.minor })
	if g[0].kind.topic != data.ConcernMisfire {
		lasting = nil
	}
	return [2]int64{int64(lasting.runs()), g.tokens()}
}

// groups sorts incidents into findings, by concern and then by harm.
func groups(incidents []incident) []group {
	var all []group
	places := map[[2]string]int{}
	for i := range incidents {
		in := &incidents[i]
		key := [2]string{in.kind.id, in.kind.key(in)}
		if _, seen := places[key]; !seen {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], in)
	}
	all = slices.DeleteFunc(all, func(g group) bool { return g.tokens() < g[0].kind.leastTokens })
	harms := map[*incident][2]int64{}
	for _, g := range all {
		slices.SortStableFunc(g, func(a, b *incident) int {
			return cmp.Or(count(a.minor)-count(b.minor), cmp.Compare(b.tokens, a.tokens))
		})
		harms[g[0]] = g.harm()
	}
	slices.SortStableFunc(all, func(a, b group) int {
		x, y := harms[a[0]], harms[b[0]]
		return cmp.Or(slices.Index(data.Concerns, a[0].kind.topic)-slices.Index(data.Concerns, b[0].kind.topic), slices.Compare(y[:], x[:]), b.runs()-a.runs())
	})
	return all
}

func findings(incidents []incident) []data.Finding {
	var all []data.Finding
	for _, g := range groups(incidents) {
		all = append(all, g.finding())
	}
	return all
}
