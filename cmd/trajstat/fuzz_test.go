package main

import (
	"path/filepath"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/bundle"
	"github.com/trajstat/trajstat/internal/claims"
	"github.com/trajstat/trajstat/internal/estimatefile"
	"github.com/trajstat/trajstat/internal/retrieval"
	"github.com/trajstat/trajstat/internal/sheet"
	"github.com/trajstat/trajstat/plots"
	"github.com/trajstat/trajstat/taxonomy"
)

// fuzzFile fuzzes a parser of a file that users write. The seeds must be
// accepted, and whatever is refused must be refused by the file's name.
func fuzzFile(f *testing.F, read func(t testing.TB, path string) error, seeds ...string) {
	path := filepath.Join(f.TempDir(), "users-file")
	for _, seed := range seeds {
		check(f, read(f, writeFile(f, path, seed)))
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if err := read(t, writeFile(t, path, content)); err != nil {
			wantMatch(t, err.Error(), "users-file")
		}
	})
}

func FuzzClaims(f *testing.F) {
	study := &data.Study{Taxonomy: taxonomy.Default()}
	fuzzFile(f, func(t testing.TB, path string) error {
		stated, _, err := claims.Read(path)
		outcome := claims.Check(stated, study, data.Results{Estimates: []data.Estimate{{Metric: data.SuccessRate, Arm: "skill", Value: 0.5}}})
		wantEqual(t, "verdicts", len(outcome.Results), len(stated))
		return err
	}, "metric,arm,slice,estimate,bound\nsuccess_rate,skill,setting=3s2f,62% ± 1,low > 0 and p < 0.05\n", `{"metric":"success_rate","arm":"skill","value":0.5}`)
}

func FuzzGold(f *testing.F) {
	fuzzFile(f, func(_ testing.TB, path string) error {
		_, err := retrieval.ReadGold(path)
		return err
	}, "task;gold_skills\nsort;a, b\n", `{"tasks": {"sort": ["a", {"name": "b"}]}}`, "sort: &s [a]\nplot: *s\n")
}

func FuzzTaxonomy(f *testing.F) {
	fuzzFile(f, func(t testing.TB, path string) error {
		loaded, err := taxonomy.Load(path)
		if err == nil {
			check(t, taxonomy.Validate(loaded))
		}
		return err
	}, "name: ours\ncategories:\n  c: [{id: a, outcome: fail}]\nmodes:\n  b: Broke.\nprecedence: [b]\n", `["a", "b"]`)
}

func FuzzSettings(f *testing.F) {
	fuzzFile(f, func(_ testing.TB, path string) error {
		_, err := store.ReadSettings(path)
		return err
	}, "inputs: [jobs]\narms:\n- {name: raw, value: '*-old'}\npass_at: 0.5\nseed: 2\n")
}

func FuzzSheet(f *testing.F) {
	study := &data.Study{Taxonomy: taxonomy.Default(), Trials: []data.Trial{{ID: "a", Outcome: data.Fail}}}
	fuzzFile(f, func(t testing.TB, path string) error {
		found, err := sheet.Read(path, study, "people")
		for _, l := range found.Labels {
			mode, _ := study.Taxonomy.Mode(l.Mode)
			wantEqual(t, l, mode.Outcome == data.Fail || l.Mode == data.Undetermined, true)
		}
		return err
	}, "trial_id,mode,sample\na,Logic error,random\n", `{"trial_id":"a","mode":"undetermined"}`)
}

func FuzzEstimates(f *testing.F) {
	fuzzFile(f, func(t testing.TB, path string) error {
		estimates, err := estimatefile.Read(path)
		if err == nil {
			_, drawErr := plots.Draw(estimates, plots.Options{Taxonomy: taxonomy.Default()})
			check(t, drawErr)
		}
		return err
	}, "metric,arm,baseline,estimate,low,high\nsuccess_diff,skill,raw,0.1,0,0.2\n", "metric,level,slice,estimate\nprecision,use,pool_size=5,1\nprecision,use,pool_size=50,0.5\n",
		"metric,arm,level,estimate,count\nmode_share,raw,a,0.5,1\n")
}

func FuzzBundle(f *testing.F) {
	var seeds []string
	for _, name := range []string{"a.zip", "a.tar.gz"} {
		packed, err := bundle.Pack(name, bundle.Files{"data/manifest.json": []byte("{}")})
		check(f, err)
		seeds = append(seeds, string(packed))
	}
	fuzzFile(f, func(t testing.TB, path string) error {
		files, err := bundle.Read(path)
		for name := range files {
			wantEqual(t, name, filepath.IsLocal(name), true)
		}
		return err
	}, seeds...)
}
