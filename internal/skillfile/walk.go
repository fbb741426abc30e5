package skillfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/textio"
	"github.com/zeebo/xxh3"
)

// Walk reads every skill at or below dir, in the order of their paths. It
// follows links, as agents do, and reads each folder once. A file that cannot
// be read is a [Skill.Broken] skill.
func Walk(dir string) ([]Skill, error) {
	w := walker{visited: map[string]bool{}}
	err := w.visit(filepath.Clean(dir))
	return w.skills, err
}

type walker struct {
	skills  []Skill
	visited map[string]bool
}

func (w *walker) visit(dir string) error {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil || w.visited[real] {
		return err
	}
	w.visited[real] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") }); i >= 0 {
		w.skills = append(w.skills, read(filepath.Join(dir, entries[i].Name())))
		return nil
	}
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(child); err != nil || !info.IsDir() || entry.Name() == ".git" || entry.Name() == "node_modules" {
			continue
		}
		if err := w.visit(child); err != nil {
			return err
		}
	}
	return nil
}

func read(path string) Skill {
	var s Skill
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		s.Broken = errors.New("it is not a regular file")
	} else if text, err := textio.ReadFile(path); err != nil {
		s.Broken = err
	} else {
		s = Parse(string(text))
	}
	whole, _ := filepath.Abs(path)
	s.Path, s.Folder = path, filepath.Base(filepath.Dir(whole))
	return s
}

// Bundled fingerprints the files that lie beside a SKILL.md, or below it.
// Skills with one text and other scripts are different skills.
func Bundled(file string) uint64 {
	sum, folder := xxh3.New(), os.DirFS(filepath.Dir(file))
	// What cannot be read counts by its name alone.
	_ = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == filepath.Base(file) {
			return nil
		}
		_, _ = sum.WriteString(path + "\x00")
		if !entry.Type().IsRegular() {
			return nil
		}
		if f, err := folder.Open(path); err == nil {
			_, _ = io.Copy(sum, f)
			_ = f.Close()
		}
		return nil
	})
	return sum.Sum64()
}
