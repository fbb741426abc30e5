package manifest

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestNearestManifestGoverns(t *testing.T) {
	root := t.TempDir()
	outer := &Manifest{Arm: "raw", Factors: map[string]string{}}
	inner := &Manifest{Arm: "skill", Factors: map[string]string{"pool_size": "2"}, Tasks: map[string]Task{"t": {Gold: []string{"a"}, Pool: []string{"b", "a"}}}}
	for dir, m := range map[string]*Manifest{"jobs": outer, "jobs/k2": inner} {
		if err := Write(filepath.Join(root, dir), m); err != nil {
			t.Fatal(err)
		}
	}
	set := Set{}
	for dir, want := range map[string]*Manifest{"jobs/k2/job": inner, "jobs/k2": inner, "jobs/k20/job": outer, "other": nil} {
		dir = filepath.Join(root, dir)
		if err := set.Add(dir); err != nil || !reflect.DeepEqual(set[dir], want) {
			t.Errorf("%s: got %+v, %v; want %+v", dir, set[dir], err, want)
		}
	}
	if _, ok := inner.Task("org/t"); !ok {
		t.Error("org/t does not find the task t")
	}
}

func TestTypedManifest(t *testing.T) {
	m, err := parse([]byte(`{"factors": {"pool_size": 10, "contract": true, "regime": "similar"}}`))
	if want := map[string]string{"pool_size": "10", "contract": "true", "regime": "similar"}; err != nil || !reflect.DeepEqual(m.Factors, want) {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestBrokenManifestNamesFileAndCause(t *testing.T) {
	for text, cause := range map[string]string{
		`{"arms": "skill"}`: `unknown field "arms"`, `{"arm": "skill"`: "EOF", `{"factors": {"a": []}}`: "text or a number", `{} {}`: "more than one",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := (Set{}).Add(filepath.Join(dir, "job")); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), FileName) {
			t.Errorf("%s: got %v, want %s", text, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"arm":"skill","factors":{"k":5,"n":null},"tasks":{"t":{"gold_skills":["a"]}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, err := parse(text); (m == nil) == (err == nil) {
			t.Errorf("got %v and %v", m, err)
		}
	})
}
