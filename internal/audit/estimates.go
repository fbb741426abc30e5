package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// How many skills, subagents and runs get rows of their own among the
// estimates. The tables have them all.
const (
	measuredSkills    = 200
	measuredSubagents = 150
	measuredRuns      = 3
	curvePoints       = 80
)

func slice(pairs ...string) data.Slice {
	var factors data.Factors
	for pair := range slices.Chunk(pairs, 2) {
		factors = factors.With(pair[0], pair[1])
	}
	return factors.Slice()
}

// total is a plain count or sum, which needs no interval.
func total[N int | int64](metric data.Metric, level string, in data.Slice, n N) data.Estimate {
	return data.Estimate{Metric: metric, Level: level, Slice: in, Value: float64(n), Count: new(int64(n)), Source: data.SourceLogs}
}

func (a *Audit) measure() data.Results {
	study := measure.New(a.Study)
	skills := bySkillAlone(a.skillRows())
	results := a.execution(study)
	results.Estimates = slices.Concat(a.totals(skills), a.funnels(skills), a.effects(study, skills), a.means(study.Estimator), a.spend(), results.Estimates)
	return results
}

func (a *Audit) totals(skills []skillRow) []data.Estimate {
	n := map[string]int64{data.LevelRuns: int64(len(a.runs))}
	for _, s := range skills {
		n[data.LevelSkillsOffered] += int64(count(s.offered > 0 && !s.builtin))
		n[data.LevelSkillsLoaded] += int64(count(s.loaded > 0))
		n[data.LevelCarried] += s.carried
		n[data.LevelDead] += s.dead
	}
	for _, r := range a.runs {
		n[data.LevelRunsLoading] += int64(count(len(r.Loads) > 0))
		n[data.LevelRunsUnlisted] += int64(count(r.SkillsOffered == nil))
		n[data.LevelSubagents] += int64(len(r.Children))
		for _, c := range r.Children {
			n[data.LevelSubagentTokens] += c.Spent
			n[data.LevelSubagentsUnknown] += int64(count(c.Spent == 0))
		}
		for _, w := range r.Windows {
			n[data.LevelCompactions] += int64(w.Compactions)
		}
		if r.InputTokens != nil {
			n[data.LevelTokens] += *cmp.Or(r.Usage.Tokens(), r.InputTokens)
		}
	}
	var rows []data.Estimate
	for _, level := range slices.Sorted(maps.Keys(n)) {
		rows = append(rows, total(data.AuditTotal, level, "", n[level]))
	}
	kinds := map[string]group{}
	for _, g := range groups(a.incidents) {
		if k := g[0].kind; k.topic == data.ConcernMisfire {
			kinds[k.id] = append(kinds[k.id], g...)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(kinds)) {
		rows = append(rows, total(data.Misfires, id, "", kinds[id].runs()))
	}
	return rows
}

// funnels count the runs at each stage of each skill, as far as logs can tell.
func (a *Audit) funnels(skills []skillRow) (rows []data.Estimate) {
	for _, s := range skills[:min(len(skills), measuredSkills)] {
		for i, stage := range []struct {
			runs  int
			known bool
		}{{s.offered, s.offered > 0 || s.unlisted == 0}, {s.loaded, true}, {s.followed, s.told > 0}, {s.passed, s.scored > 0}} {
			if stage.known && (!s.builtin || s.loaded > 0) {
				rows = append(rows, total(data.SkillFunnel, data.FunnelStages[i], slice("skill", s.skill), stage.runs))
			}
		}
	}
	return rows
}

// effects compare arms with the baseline on the runs in which a skill was on offer.
func (a *Audit) effects(study *measure.Study, skills []skillRow) (rows []data.Estimate) {
	runs := a.byTrial()
	whole := study.All()
	for _, s := range skills[:min(len(skills), measuredSkills)] {
		if s.builtin || s.loaded == 0 || len(study.Arms) < 2 {
			continue
		}
		q := measure.Quantity{Diff: data.SkillEffect, Level: s.skill, Source: data.SourceVerifier, Range: estimate.Share, Of: study.Column(func(t *data.Trial) float64 {
			r := runs[t]
			had := r != nil && (r.firstLoad(s.skill) != nil && r.SkillsOffered == nil || slices.ContainsFunc(r.offers, func(o scan.Offer) bool { return o.Skill == s.skill }))
			if !t.Scored() || t.Arm != study.Arms[0] && !had {
				return measure.Unknown
			}
			return measure.Bool(t.Outcome == data.Pass)
		})}
		rows = append(rows, whole.DiffsOf(slices.DeleteFunc(whole.Paired(q), func(p measure.Paired) bool { return p.Pair.Baseline != 0 }), q.Range)...)
	}
	measure.Holm(rows, func(e *data.Estimate) string { return e.Arm })
	return rows
}

func (a *Audit) byTrial() map[*data.Trial]*run {
	runs := make(map[*data.Trial]*run, len(a.runs))
	for i := range a.runs {
		runs[a.runs[i].Trial] = &a.runs[i]
	}
	return runs
}

// multiple is a run's tokens over those of its main thread, or zero unless all its subagents' are known.
func (r *run) multiple() float64 {
	var children int64
	for _, c := range r.Children {
		if children += c.Spent; c.Spent == 0 {
			return 0
		}
	}
	if main := r.main(); children > 0 && main != nil && main.Spent > 0 {
		return 1 + float64(children)/float64(main.Spent)
	}
	return 0
}

func (r *run) main() *scan.Window {
	if i := slices.IndexFunc(r.Windows, func(w scan.Window) bool { return w.Kind == data.ThreadMain }); i >= 0 {
		return &r.Windows[i]
	}
	return nil
}

// means describe a usual run.
func (a *Audit) means(e measure.Estimator) (rows []data.Estimate) {
	mean := func(metric data.Metric, level string, in estimate.Range, of func(*run) (float64, bool)) {
		var seen []measure.Observation
		for i := range a.runs {
			if value, known := of(&a.runs[i]); known {
				seen = append(seen, measure.Observation{Task: a.runs[i].Task, Value: value})
			}
		}
		if len(seen) > 0 {
			rows = append(rows, e.MeanOf(data.Estimate{Metric: metric, Level: level, Source: data.SourceLogs}, in, seen)...)
		}
	}
	for i, filler := range scan.Fillers {
		mean(data.ContextShare, filler, estimate.Share, func(r *run) (float64, bool) {
			if w := r.main(); w != nil && w.Fill != nil {
				return float64(w.Fill[i]) / float64(w.Peak), true
			}
			return 0, false
		})
	}
	mean(data.DelegationMultiple, "", estimate.Amount, func(r *run) (float64, bool) { return r.multiple(), r.multiple() > 0 })
	var growth, miss int64
	for _, r := range a.runs {
		growth, miss = growth+r.Growth, miss+r.Miss
	}
	if growth > 0 {
		rows = append(rows, data.Estimate{Metric: data.TokenEstimateError, Value: float64(miss) / float64(growth), Count: &miss, Denominator: &growth, Source: data.SourceLogs})
	}
	return rows
}

// spend divides tokens by model and kind of work, and says what the dearest subagents read and returned.
func (a *Audit) spend() (rows []data.Estimate) {
	tokens := map[[2]string]int64{}
	var children []scan.Child
	for _, r := range a.runs {
		work := map[string]string{}
		for _, c := range r.Children {
			if work[c.Thread] = "subagent_" + string(cmp.Or(c.Work, "unknown")); c.Read > 0 && c.Returned > 0 {
				c.Thread = r.ID + "/" + c.Thread
				children = append(children, c)
			}
		}
		for _, w := range r.Windows {
			tokens[[2]string{cmp.Or(w.Model, r.Model, "unknown"), cmp.Or(work[w.Thread], string(w.Kind))}] += w.Spent
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(tokens), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if tokens[key] > 0 {
			rows = append(rows, total(data.Spend, key[1], slice(data.FactorModel, key[0]), tokens[key]))
		}
	}
	slices.SortStableFunc(children, func(a, b scan.Child) int { return cmp.Compare(b.Spent, a.Spent) })
	for _, c := range children[:min(len(children), measuredSubagents)] {
		in := slice("subagent", c.Thread, "work", string(c.Work))
		rows = append(rows, total(data.SubagentTokens, data.LevelRead, in, c.Read), total(data.SubagentTokens, data.LevelReturned, in, c.Returned))
	}
	return rows
}

// curves follow the main context of the runs that have most to show.
func (a *Audit) curves(ctx context.Context) ([]data.Estimate, error) {
	interest := func(r run) []int64 {
		if w := r.main(); w != nil && w.Fill != nil && w.Calls > 2 {
			return []int64{1, int64(count(len(r.Loads) > 0) + count(w.Compactions > 0)), w.Peak}
		}
		return nil
	}
	runs := slices.DeleteFunc(slices.Clone(a.runs), func(r run) bool { return interest(r) == nil })
	slices.SortStableFunc(runs, func(a, b run) int { return slices.Compare(interest(b), interest(a)) })
	var trials []data.Trial
	for _, r := range runs[:min(len(runs), measuredRuns)] {
		trials = append(trials, *r.Trial)
	}
	rows := make([][]data.Estimate, len(trials))
	err := a.Transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		points := scan.Curve(t)
		for at, p := range points {
			in := slice("trial", trials[i].ID, "call", strconv.Itoa(p.Call))
			turning := p.Loaded || p.Compacted || at+1 == len(points) || points[at+1].Compacted
			for level, shown := range []bool{turning || at%(len(points)/curvePoints+1) == 0, p.Loaded, p.Compacted} {
				if shown {
					rows[i] = append(rows[i], total(data.ContextTokens, []string{"", data.LevelSkillLoad, data.LevelCompaction}[level], in, p.Tokens))
				}
			}
		}
		return nil
	})
	return slices.Concat(rows...), err
}
