package taxonomy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

func load(t *testing.T, text string) (*data.Taxonomy, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func mustLoad(t *testing.T, text string) *data.Taxonomy {
	t.Helper()
	loaded, err := load(t, text)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return loaded
}

func TestBuiltInsSurviveWriting(t *testing.T) {
	for name, modes := range map[string]int{"skills": 12, "mast": 14, "MAST@1": 14} {
		original, err := Load(name)
		if err != nil || len(original.Modes) != modes || len(original.Categories) != 3 {
			t.Fatalf("%s: %+v, %v", name, original, err)
		}
		text, err := Marshal(original)
		if err != nil {
			t.Fatal(err)
		}
		if again := mustLoad(t, string(text)); !reflect.DeepEqual(again, original) {
			t.Errorf("%s came back as %+v", name, again)
		}
		if edited := mustLoad(t, strings.Replace(string(text), "definition: ", "definition: Now ", 1)); edited.ID() == original.ID() {
			t.Errorf("an edited copy of %s kept its ID", name)
		}
	}
}

func TestFormsOfOneTaxonomy(t *testing.T) {
	want := mustLoad(t, "name: mine\nmodes:\n- {id: slow, definition: Too slow.}\n- {id: wrong, definition: Wrong.}")
	for _, text := range []string{
		"modes:\n  slow: Too slow.\n  wrong: Wrong.",
		"# a comment\r\nModes:\r\n  - slow: Too slow.\r\n  - wrong: |\r\n      Wrong.\r\n",
		"- name: slow\n  description: Too slow.\n- name: wrong\n  description: Wrong.",
		"\ufeff{\n\t\"multiLabel\": false,\n\t\"modes\": {\"slow\": {\"definition\": \"Too slow.\", \"outcome\": null}, \"wrong\": \"Wrong.\",}\n}",
	} {
		if got := mustLoad(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
	nested := mustLoad(t, "multi-label: yes\ncategories:\n  A: [x, y]\n  B:\n    modes: [{id: z, outcome: Failure}]")
	if z, _ := nested.Mode("z"); !nested.MultiLabel || len(nested.Modes) != 3 || z.Category != "B" || z.Outcome != data.Fail {
		t.Errorf("modes inside categories: %+v", nested)
	}
}

func TestVersionFollowsContent(t *testing.T) {
	for _, version := range []string{"", "version: 1.0\n"} {
		before := mustLoad(t, version+"modes: {a: Old.}")
		text, _ := Marshal(before)
		if again := mustLoad(t, string(text)); again.ID() != before.ID() {
			t.Errorf("writing changed %s to %s", before.ID(), again.ID())
		}
		after := mustLoad(t, strings.Replace(string(text), "Old", "New", 1))
		if after.ID() == before.ID() || after.ID() != mustLoad(t, version+"modes: {a: New.}").ID() {
			t.Errorf("an edit changed %s to %s", before.ID(), after.ID())
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "is empty",
		"name: x":                            "no modes",
		"modes: [a":                          "not YAML or JSON",
		"modes: a, b":                        "line 1: want a list",
		"modes:\n- id: a\n  meaning: x":      `line 3: unknown field "meaning"`,
		"modes: [a b, A-B]":                  "A-B is listed twice",
		"modes: [undetermined]":              "leave it out",
		"modes: [{id: a, outcome: maybe}]":   "pass, fail or any",
		"modes: [a]\nprecedence: [b]":        `"b", which is no mode`,
		"modes: [a]\nmulti_label: sometimes": "multi_label has the wrong kind",
		"categories: [c]\nmodes: [{id: a, category: d}]": `category "d"`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.yaml") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
