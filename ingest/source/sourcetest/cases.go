package sourcetest

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/trajstat/trajstat/ingest/source"
)

var update = flag.Bool("update", false, "rewrite the outlines in testdata")

// A case is a file testdata/*.txtar. Its comment ends with a line that names
// the folder or files to read, and its last file is their expected outline.
type testCase struct {
	path string
	*txtar.Archive
}

func cases(t testing.TB) (all []testCase) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, testCase{path, archive})
	}
	if len(all) == 0 {
		t.Fatal("no testdata/*.txtar")
	}
	return all
}

func (c testCase) inputs() []txtar.File { return c.Files[:len(c.Files)-1] }

// write lays the case out, and puts first the format that claims it.
func (c testCase) write(t testing.TB, formats []*source.Format) (_ []*source.Format, root string, names []string) {
	files := map[string]string{}
	for _, file := range c.inputs() {
		files["in/"+file.Name] = string(file.Data)
	}
	lines := strings.Split(strings.TrimSpace(string(c.Comment)), "\n")
	root, names = filepath.Join(Files(t, files), "in"), strings.Fields(lines[len(lines)-1])
	i := slices.IndexFunc(formats, func(f *source.Format) bool { return claims(f, filepath.Join(root, names[0])) })
	if i < 0 {
		t.Fatalf("no format claims %s of %s", names[0], c.path)
	}
	return append([]*source.Format{formats[i]}, formats...), root, names
}

func claims(format *source.Format, path string) (claimed bool) {
	if entries, err := os.ReadDir(path); err == nil {
		return format.ClaimDir != nil && format.ClaimDir(&source.Dir{Path: path, Entries: entries})
	}
	if head, err := source.ReadHead(path); err == nil && format.ClaimFile != nil {
		_, claimed = format.ClaimFile(head)
	}
	return claimed
}

// Cases reads each case in testdata with the format that claims it, and holds the result against its outline.
func Cases(t *testing.T, formats ...*source.Format) {
	for _, c := range cases(t) {
		t.Run(filepath.Base(c.path), func(t *testing.T) {
			formats, root, names := c.write(t, formats)
			got, want := Read(t, formats, root, names...).Outline(), &c.Files[len(c.Files)-1]
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(c.path, txtar.Format(c.Archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
		})
	}
}

// Fuzz changes one file of a case in testdata at a time.
func Fuzz(f *testing.F, formats ...*source.Format) {
	type target struct {
		formats []*source.Format
		root    string
		names   []string
		file    txtar.File
	}
	var targets []target
	for _, c := range cases(f) {
		formats, root, names := c.write(f, formats)
		for _, file := range c.inputs() {
			f.Add(uint8(len(targets)), file.Data)
			targets = append(targets, target{formats, root, names, file})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		at := targets[int(which)%len(targets)]
		put := func(content []byte) {
			if err := os.WriteFile(filepath.Join(at.root, at.file.Name), content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		put(content)
		defer put(at.file.Data)
		claims(at.formats[0], filepath.Join(at.root, at.names[0]))
		Read(t, at.formats, at.root, at.names...).Check(t)
	})
}

// Check fails the test if the result breaks what later stages rely on.
func (r *Result) Check(t testing.TB) {
	t.Helper()
	if outline := r.Outline(); !utf8.ValidString(outline) {
		t.Errorf("invalid UTF-8 in:\n%q", outline)
	}
	for _, transcript := range r.Transcripts {
		steps := int32(len(transcript.Steps))
		if steps != transcript.Trial.Steps {
			t.Errorf("%d steps were written and %d counted", steps, transcript.Trial.Steps)
		}
		for i, s := range transcript.Steps {
			if s.Step != int32(i+1) || s.TrialID != transcript.Trial.ID || s.CallStep >= s.Step || !utf8.ValidString(s.Text) {
				t.Errorf("step %d of trial %q is %+v", i+1, transcript.Trial.ID, s)
			}
		}
		for _, e := range transcript.SkillEvents {
			if e.Step > steps || e.BodyStep > steps || !utf8.ValidString(e.Body+e.Path) {
				t.Errorf("a trial of %d steps has the event %+v", steps, e)
			}
		}
	}
}
