package experiment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/internal/skillfile"
)

const (
	skillFile = "SKILL.md"
	textFile  = "instruction.md"
)

// A Skill is copied with its folder if it has a File, and else written from its text.
type Skill struct {
	Name, Description, Body string
	// File is the path of its SKILL.md.
	File string
}

func (s *Skill) text() []byte {
	front, _ := yaml.Marshal(struct{ Name, Description string }{fileName(s.Name), s.Description}) // text cannot fail to encode
	return fmt.Appendf(nil, "---\n%s---\n\n%s\n", front, strings.TrimSpace(s.Body))
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z0-9](?:[A-Za-z0-9._-]{0,98}[A-Za-z0-9])?$`)
	notPlain  = regexp.MustCompile(`[^a-z0-9]+`)
)

// fileName returns a name as it is if that is safe as one name in a path or a
// command, and else a safe one that no other name gives.
func fileName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return uniqueName(name)
}

func uniqueName(name string) string {
	slug := notPlain.ReplaceAllString(strings.ToLower(name), "-")
	slug = strings.Trim(slug[:min(len(slug), 48)], "-")
	return strings.TrimPrefix(fmt.Sprintf("%s-%012x", slug, xxh3.HashString(name)>>16), "-")
}

// linkSkills fills a pool's folder with links into the library, which Harbor follows.
func (f *folder) linkSkills(dir string, skills []*Skill) error {
	if err := f.root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	pool, err := f.root.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = pool.Close() }()
	up := strings.Repeat("../", strings.Count(dir, "/")+1)
	for _, s := range skills {
		if f.stored[s] == "" {
			if f.stored[s], err = f.store(s); err != nil {
				return fmt.Errorf("copy the skill %s: %w", s.Name, err)
			}
		}
		target, name := filepath.FromSlash(up+f.stored[s]), path.Base(f.stored[s])
		if err := pool.Symlink(target, name); errors.Is(err, fs.ErrExist) {
			if old, _ := pool.Readlink(name); old != target {
				return f.differs(path.Join(dir, name))
			}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// store puts a skill in the library, under a hash that keeps versions of it apart.
func (f *folder) store(s *Skill) (string, error) {
	text := s.text()
	version := xxh3.Hash(text)
	if s.File != "" {
		version ^= skillfile.Bundled(s.File)
	}
	dir := fmt.Sprintf("library/%012x/%s", version>>16, fileName(s.Name))
	if _, err := f.root.Stat(path.Join(dir, skillFile)); err == nil {
		return dir, nil
	}
	if s.File == "" {
		return dir, f.add(path.Join(dir, skillFile), text)
	}
	// The copy takes its place only when whole.
	draft := path.Join(workDir, "skill")
	if err := errors.Join(f.root.RemoveAll(draft), f.copyFolder(filepath.Dir(s.File), draft)); err != nil {
		return "", err
	}
	// Harbor takes only this spelling of the file's name, and no link that the copy left behind.
	original, err := os.ReadFile(s.File)
	if err != nil {
		return "", err
	}
	return dir, errors.Join(f.root.RemoveAll(path.Join(draft, filepath.Base(s.File))), f.root.WriteFile(path.Join(draft, skillFile), original, 0o666),
		f.root.MkdirAll(path.Dir(dir), 0o777), f.root.Rename(draft, dir))
}

// copyFolder copies links as links, so that a skill cannot pull in files from elsewhere.
func (f *folder) copyFolder(from, to string) error {
	source, sourceErr := filepath.Abs(from)
	target, targetErr := filepath.Abs(filepath.Join(f.root.Name(), to))
	if rel, err := filepath.Rel(source, target); err == nil && filepath.IsLocal(rel) {
		return errors.New("-o lies inside its folder")
	}
	return errors.Join(sourceErr, targetErr, os.CopyFS(target, os.DirFS(source)))
}
