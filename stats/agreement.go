package stats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/estimate"
	"github.com/trajstat/trajstat/stats/measure"
)

// fewestToCorrect is the smallest random sample of an arm that corrects its shares.
const fewestToCorrect = 10

// An opinion is the modes that one judge gave one trial.
type opinion struct {
	modes  []string
	random bool
}

func (v opinion) has(mode string) float64 { return measure.Bool(slices.Contains(v.modes, mode)) }

// class is the opinion as one name.
func (v opinion) class() string { return strings.Join(v.modes, "+") }

func (v opinion) named() bool {
	return v.modes[0] != data.Undetermined && v.modes[0] != data.Unlabelled
}

// opinionsOf gathers a judge's labels of scored trials.
func opinionsOf(study *data.Study, judge string) map[*data.Trial]opinion {
	opinions, id := map[*data.Trial]opinion{}, study.Taxonomy.ID()
	for i := range study.Labels {
		l := &study.Labels[i]
		if l.Judge != judge || l.Taxonomy != id {
			continue
		}
		t := study.Trial(l.TrialID)
		if v := opinions[t]; t != nil && t.Scored() && (len(v.modes) == 0 || study.Taxonomy.MultiLabel && v.has(l.Mode) == 0) {
			opinions[t] = opinion{append(v.modes, l.Mode), l.RandomSample}
		}
	}
	return opinions
}

// An agreement holds a judge against a reference. The trial is its unit, since
// it is trials that were drawn to be labelled again.
type agreement struct {
	*analysis
	source            string
	judged, reference map[*data.Trial]opinion
	// shared are the trials that the judge read and the reference named a mode for.
	shared []*data.Trial
}

// agreement measures the reported judge against the reference, if the study has one.
func (a *analysis) agreement() []data.Estimate {
	judge, name := a.study.Settings.Judge, cmp.Or(a.study.Settings.Reference, data.JudgePeople)
	if a.study.Taxonomy == nil || judge == name {
		return nil
	}
	g := agreement{analysis: a, source: judge + " against " + name, reference: opinionsOf(a.study, name)}
	if len(g.reference) == 0 {
		return nil
	}
	g.judged = opinionsOf(a.study, judge)
	for i := range a.study.Trials {
		if t := &a.study.Trials[i]; g.reference[t].modes != nil && g.reference[t].named() && g.judged[t].modes != nil {
			g.shared = append(g.shared, t)
		}
	}
	if len(g.shared) == 0 {
		return nil
	}
	return slices.Concat(g.overall(), g.byMode(), g.confusion(), g.corrected(judge+" corrected by "+name))
}

func (g *agreement) row(metric data.Metric, level string, in estimate.Interval, trials int) data.Estimate {
	e := data.Estimate{Metric: metric, Level: level, Value: in.Value, Source: g.source, Denominator: new(int64(trials))}
	if in.Method != estimate.NoInterval {
		e.Low, e.High, e.Method = &in.Low, &in.High, string(in.Method)+" over trials"
	}
	return e
}

// share estimates how often something holds, among the shared trials that count.
func (g *agreement) share(metric data.Metric, level string, of func(reference, judged opinion) (counts, holds bool)) []data.Estimate {
	var values []float64
	var count int64
	for _, t := range g.shared {
		if counts, holds := of(g.reference[t], g.judged[t]); counts {
			values = append(values, measure.Bool(holds))
			count += int64(measure.Bool(holds))
		}
	}
	if len(values) == 0 {
		return nil
	}
	e := g.row(metric, level, g.trials.Mean(values, estimate.Share), len(values))
	e.Count = &count
	return []data.Estimate{e}
}

func (g *agreement) overall() []data.Estimate {
	rows := slices.Concat(
		g.share(data.Agreement, "", func(r, j opinion) (bool, bool) { return true, r.class() == j.class() }),
		g.share(data.Agreement, data.LevelNamed, func(r, j opinion) (bool, bool) { return j.named(), r.class() == j.class() }),
		g.share(data.JudgeCoverage, "", func(_, j opinion) (bool, bool) { return true, j.named() }),
	)
	var reference, judged []string
	for _, t := range g.shared {
		reference, judged = append(reference, g.reference[t].class()), append(judged, g.judged[t].class())
	}
	if in := g.trials.Kappa(reference, judged); in.Value >= -1 && in.Value <= 1 {
		rows = append(rows, g.row(data.Kappa, "", in, len(g.shared)))
	}
	return rows
}

func (g *agreement) byMode() (rows []data.Estimate) {
	for _, m := range g.study.Taxonomy.Modes {
		rows = slices.Concat(rows,
			g.share(data.ModePrecision, m.ID, func(r, j opinion) (bool, bool) { return j.has(m.ID) > 0, r.has(m.ID) > 0 }),
			g.share(data.ModeRecall, m.ID, func(r, j opinion) (bool, bool) { return r.has(m.ID) > 0, j.has(m.ID) > 0 }))
	}
	return rows
}

func (g *agreement) confusion() (rows []data.Estimate) {
	if g.study.Taxonomy.MultiLabel {
		return nil
	}
	counts := map[[2]string]int64{}
	for _, t := range g.shared {
		counts[[2]string{g.reference[t].class(), g.judged[t].class()}]++
	}
	for _, cell := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		n := counts[cell]
		rows = append(rows, data.Estimate{Metric: data.Confusion, Arm: cell[0], Level: cell[1], Value: float64(n), Count: &n, Source: g.source})
	}
	return rows
}

// corrected estimates each arm's shares from the judge's labels and from the
// reference's on a random sample.
func (g *agreement) corrected(source string) (rows []data.Estimate) {
	byArm := map[string][]*data.Trial{}
	for i := range g.study.Trials {
		if t := &g.study.Trials[i]; g.judged[t].modes != nil {
			byArm[t.Arm] = append(byArm[t.Arm], t)
		}
	}
	for _, m := range g.study.Taxonomy.Modes {
		for _, arm := range g.study.Intake.Arms {
			drawn, others := g.marked(byArm[arm], m.ID)
			if len(drawn) < fewestToCorrect {
				continue
			}
			in := g.trials.Corrected(drawn, others)
			e := g.row(data.ModeShareCorrected, m.ID, in, len(drawn)+len(others))
			if e.Arm, e.Source = arm, source; e.Low != nil && g.study.Settings.Cluster != data.ClusterNone {
				e.Method = string(in.Method) + " over tasks"
			}
			rows = append(rows, e)
		}
	}
	return rows
}

// marked says which trials have a mode, parting those drawn at random from the others.
func (g *agreement) marked(trials []*data.Trial, mode string) (drawn, others []estimate.Marked) {
	clusters := map[string]int{}
	for _, t := range trials {
		unit := cmp.Or(t.Task, t.ID)
		if g.study.Settings.Cluster == data.ClusterNone {
			unit = t.ID
		}
		if _, known := clusters[unit]; !known {
			clusters[unit] = len(clusters)
		}
		marked := estimate.Marked{Judged: g.judged[t].has(mode), Truth: g.reference[t].has(mode), Cluster: clusters[unit]}
		if g.reference[t].random {
			drawn = append(drawn, marked)
		} else {
			others = append(others, marked)
		}
	}
	return drawn, others
}
