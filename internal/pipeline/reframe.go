package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/ingest"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
)

// A framing is a study as stored and as a command asks to see it.
type framing struct {
	// own and asked are one study unless a setting differs.
	own, asked *data.Study
	// flags are the differences that can move a conclusion, and notes their side effects.
	flags, notes []string
}

// reframe loads the study and applies, in memory, the settings that differ from study.yaml.
func (r *Run) reframe() (framing, error) {
	stored, err := r.Folder.Settings()
	if err = cmp.Or(err, r.Folder.Complete(store.StageLabel)); err != nil {
		return framing{}, err
	}
	asked := r.labelled
	if r.labelled = nil; asked == nil {
		if asked, err = Load(r.Folder, r.Settings); err != nil {
			return framing{}, err
		}
	}
	asked = withoutStale(asked)
	own := *asked
	if own.Taxonomy, err = findTaxonomy(r.Folder, stored.Taxonomy); err != nil {
		return framing{}, err
	}
	own.Settings = stored
	if own.Settings.Taxonomy = own.Taxonomy.ID(); stored.Judge == "" {
		own.Settings.Judge = defaultJudge(&own)
	}
	f := framing{own: &own, asked: asked}
	was, now := own.Settings, asked.Settings
	if now.Judge != was.Judge || now.Taxonomy != was.Taxonomy {
		if err := requireLabels(asked, r.Folder.Dir); err != nil {
			return f, err
		}
	}
	if now.Baseline != was.Baseline {
		if asked.Intake, err = ingest.Rebase(own.Intake, now.Baseline); err != nil {
			return f, err
		}
		if !slices.Equal(asked.Intake.Arms, own.Intake.Arms) {
			turnContrasts(asked)
			f.flags = append(f.flags, "--baseline "+asked.Intake.Arms[0])
		}
	}
	if now.PassAt != was.PassAt {
		f.notes = rescore(asked)
	}
	for _, s := range []struct{ flag, was, now string }{
		{"--pass-at", fmt.Sprint(was.PassAt), fmt.Sprint(now.PassAt)},
		{"--cluster", string(was.Cluster), string(now.Cluster)},
		{"--seed", strconv.FormatUint(was.Seed, 10), strconv.FormatUint(now.Seed, 10)},
		{"--judge", was.Judge, now.Judge},
		{"--taxonomy", was.Taxonomy, now.Taxonomy},
	} {
		if s.was != s.now {
			f.flags = append(f.flags, s.flag+" "+s.now)
		}
	}
	return f, nil
}

// requireLabels refuses a judge or taxonomy under which nothing is labelled.
func requireLabels(study *data.Study, dir string) error {
	s := study.Settings
	if slices.ContainsFunc(study.Labels, func(l data.Label) bool { return l.Judge == s.Judge && l.Taxonomy == s.Taxonomy }) {
		return nil
	}
	return data.BadSetting("%s has no labels by --judge %s under --taxonomy %s; stored labels: %s; trajstat label adds others",
		dir, s.Judge, s.Taxonomy, storedLabels(study))
}

// storedLabels lists the judges and taxonomies that a study has labels of.
func storedLabels(study *data.Study) string {
	stored := map[[2]string]bool{}
	for i := range study.Labels {
		stored[[2]string{study.Labels[i].Judge, study.Labels[i].Taxonomy}] = true
	}
	var names []string
	for pair := range stored {
		names = append(names, fmt.Sprintf("%s under %s", pair[0], pair[1]))
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ", "), "none")
}

// turnContrasts makes groups and contrasts follow a new order of arms.
func turnContrasts(study *data.Study) {
	place := func(arm string) int { return slices.Index(study.Intake.Arms, arm) }
	study.Groups, study.Contrasts = slices.Clone(study.Groups), slices.Clone(study.Contrasts)
	for i := range study.Groups {
		g := &study.Groups[i]
		g.Members = slices.SortedFunc(slices.Values(g.Members), func(a, b data.Member) int { return place(a.Arm) - place(b.Arm) })
	}
	for i := range study.Contrasts {
		turn(&study.Contrasts[i], study.Intake.Arms)
	}
}

// rescore decides outcomes at another threshold. A label explains the outcome
// that its judge saw, so a trial whose outcome changes becomes unlabelled.
func rescore(study *data.Study) (notes []string) {
	study.Trials, study.Labels, study.Contrasts = slices.Clone(study.Trials), slices.Clone(study.Labels), slices.Clone(study.Contrasts)
	changed := map[string]bool{}
	for i := range study.Trials {
		if t := &study.Trials[i]; t.Reward != nil && t.OutcomeAt(study.Settings.PassAt) != t.Outcome {
			t.Outcome, changed[t.ID] = t.OutcomeAt(study.Settings.PassAt), true
		}
	}
	if len(changed) == 0 {
		return nil
	}
	modes := map[string][]string{}
	for i := range study.Labels {
		l := &study.Labels[i]
		if changed[l.TrialID] {
			l.Mode, l.Evidence, l.Explanation = data.Unlabelled, nil, "The outcome changed with --pass-at."
		}
		if l.Judge == study.Settings.Judge && l.Taxonomy == study.Settings.Taxonomy {
			modes[l.TrialID] = append(modes[l.TrialID], l.Mode)
		}
	}
	study.Labels = slices.CompactFunc(study.Labels, func(a, b data.Label) bool {
		return changed[a.TrialID] && a.TrialID == b.TrialID && a.Judge == b.Judge && a.Taxonomy == b.Taxonomy && a.GroupID == b.GroupID
	})
	for i, c := range study.Contrasts {
		treated, baseline := study.Trial(c.TrialID), study.Trial(c.BaselineTrialID)
		if treated != nil && baseline != nil && (changed[c.TrialID] || changed[c.BaselineTrialID]) {
			next := taxonomy.Compare(study.Taxonomy, taxonomy.Side{Trial: treated, Modes: modes[treated.ID]}, taxonomy.Side{Trial: baseline, Modes: modes[baseline.ID]})
			next.GroupID, next.Judge, next.Taxonomy = c.GroupID, c.Judge, c.Taxonomy
			study.Contrasts[i] = next
		}
	}
	return []string{fmt.Sprintf("Outcomes changed in %s, whose modes now count as unlabelled; analyze with --pass-at labels them afresh.", textio.Count(len(changed), "trial"))}
}
