package skillfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, name, description, body, fault string }{
		{"---\nname: pdf\ndescription: >\n  Reads\n  PDFs.\n---\n\nBody", "pdf", "Reads PDFs.", "Body", ""},
		{"---\r\nname: pdf\r\ndescription: Reads.\r\n---\r\na\r\n---\r\nb", "pdf", "Reads.", "a\n---\nb", ""},
		{"---\nname: pdf\ndescription: Use when: asked\n---\n", "pdf", "Use when: asked", "", "front matter is not valid"},
		{"# PDF\n", "", "", "# PDF\n", "does not start with YAML front matter"},
		{"---\n---\nBody", "", "", "Body", "no name; it has no description"},
		{"---\nname: My PDF\ndescription: x\n---", "My PDF", "x", "", "lower-case letters"},
	} {
		s := Parse(c.text)
		faults := strings.Join(s.Faults(), "; ")
		if s.Name != c.name || s.Description != c.description || s.Body != c.body || !strings.Contains(faults, c.fault) || (c.fault == "") != (faults == "") {
			t.Errorf("%q: got %+v with faults %q", c.text, s, faults)
		}
	}
}

func TestWalkReadsEachSkillOnce(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a/SKILL.md", "a/examples/inner/SKILL.md", "group/b/skill.md"} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte("\ufeff---\nname: a\ndescription: x\n---\n"), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if err := os.Symlink(dir, filepath.Join(dir, "group", "loop")); err != nil {
		t.Skip(err)
	}
	skills, err := Walk(dir)
	if err != nil || len(skills) != 2 || skills[0].Folder != "a" || skills[0].Faults() != nil || len(skills[1].Faults()) != 1 {
		t.Errorf("got %+v, %v", skills, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\nname: pdf\ndescription: |\n  Reads.\ncontext: fork\n---\nBody")
	f.Fuzz(func(t *testing.T, text string) {
		if s := Parse(text); !strings.HasSuffix(s.Text, s.Body) {
			t.Errorf("the body %q does not end the text %q", s.Body, s.Text)
		}
	})
}
