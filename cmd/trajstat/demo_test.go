package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/demo"
	"github.com/trajstat/trajstat/internal/tabular"
)

// The demo is synthetic: this shows that the stages fit together, not that labels are right on real runs.
func TestTheDemoRecoversWhatItPlants(t *testing.T) {
	jobs := filepath.Join(t.TempDir(), "jobs")
	planted, err := demo.Generate(context.Background(), jobs, demo.Options{Tasks: 24, Attempts: 3, Seed: 1})
	check(t, err)
	r := resultOf(t, "analyze", jobs)

	for _, c := range demo.Conditions() {
		if setting := c.Factors.Get(data.FactorSetting); setting != "" {
			slice := data.Factors{}.With(data.FactorAgent, c.Agent).With(data.FactorSetting, setting).Slice()
			if e := r.estimate(row{data.SuccessDiff, c.Arm, data.ArmRaw, "", slice}); c.Effect < *e.Low || c.Effect > *e.High {
				t.Errorf("%s: planted %v, found %v to %v", c.Folder, c.Effect, *e.Low, *e.High)
			}
		}
	}

	right := 0
	for _, l := range r.Labels {
		if l.Mode == planted[l.TrialID].Mode {
			right++
		}
	}
	if t.Logf("%d of %d planted modes found", right, len(planted)); 100*right < 95*len(planted) {
		t.Error("want at least 95%")
	}

	found, want := map[string]string{}, map[string]string{}
	check(t, tabular.Read(filepath.Join(r.dir, "tables", "incidents.csv"), []string{"kind"}, func(incident *tabular.Row) error {
		found[incident.Get("kind").Text()+" in "+incident.Get("trial_id").Text()] = ""
		return nil
	}))
	kinds := map[string]bool{}
	for id, plant := range planted {
		if plant.Misfire != "" {
			want[plant.Misfire+" in "+id], kinds[plant.Misfire] = "", true
		}
	}
	wantEqual(t, "kinds of misfire", len(kinds), 7)
	wantSame(t, found, want)

	figures := strings.Join(slices.Sorted(maps.Keys(reportIn(t, r.dir))), " ")
	for _, name := range strings.Fields(`success_by_arm success_differences success_by_setting modes_by_arm modes_by_setting modes_fixed_and_introduced
		mechanisms tokens_and_success no_hint_by_setting transfer retrieval_use use_and_success skill_funnel context_over_time read_and_returned
		success_by_distractors peak_and_total_tokens`) {
		wantMatch(t, figures, "figures/"+name+".pdf figures/"+name+".png figures/"+name+".svg")
	}
}
