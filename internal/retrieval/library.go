// Package retrieval measures whether the right skill is found among others. It
// draws pools of skills for tasks, has a ranker or a model choose from them,
// and scores the skills that real runs loaded. Each answer is a [data.Selection].
package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/trajstat/trajstat/internal/skillfile"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Skill is one entry of a library.
type Skill struct {
	// Name is that of the skill's folder or row. Versions of a skill share it.
	Name string
	// Alias is the name in the front matter, which some agents go by.
	Alias             string
	Description, Body string
	// Path is the skill's SKILL.md, or empty for a row of a table.
	Path   string
	Vector []float32

	// bundled fingerprints the other files of a skill that has the text of another.
	bundled uint64
}

// summary is what a ranker sees of a skill, as an agent does before it loads one.
func (s *Skill) summary() string { return s.Name + ": " + s.Description }

// The columns of a table of skills or tasks.
var (
	skillColumns       = []string{"name", "skill", "skill_name", "skill_id", "slug", "id"}
	descriptionColumns = []string{"description", "summary", "desc"}
	bodyColumns        = []string{"body", "content", "text"}
	vectorColumns      = []string{"embedding", "vector", "embeddings"}
)

// readSkills reads a table of skills, or every skill at or below a folder.
func readSkills(path string) ([]Skill, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		return walkSkills(path)
	}
	var skills []Skill
	err := tabular.Read(path, append(descriptionColumns, skillColumns...), func(row *tabular.Row) (err error) {
		text := func(columns []string) string { return strings.Clone(row.Get(columns...).Text()) }
		s := Skill{Name: text(skillColumns), Description: text(descriptionColumns), Body: text(bodyColumns)}
		if s.Name == "" {
			return errors.New("no skill's name in a column called name")
		}
		if s.Vector, err = row.Get(vectorColumns...).Vector(); err != nil {
			return fmt.Errorf("embedding: %w", err)
		}
		if s.Vector == nil && row.Header.Index(descriptionColumns...) < 0 && s.Body == "" {
			return errors.New("no column called description or embedding")
		}
		s.describe()
		skills = append(skills, s)
		return nil
	})
	return skills, err
}

func walkSkills(dir string) ([]Skill, error) {
	files, err := skillfile.Walk(dir)
	skills := make([]Skill, 0, len(files))
	for _, f := range files {
		if f.Text == "" { // unreadable or empty, so no agent would be offered it
			continue
		}
		s := Skill{Name: f.Folder, Alias: f.Name, Description: f.Description, Body: f.Body, Path: f.Path}
		s.describe()
		skills = append(skills, s)
	}
	return skills, err
}

// describe lets the start of the body stand in for a missing description.
func (s *Skill) describe() {
	if s.Description == "" {
		s.Description = textio.OneLine(textio.Clip(s.Body, skillfile.MaxDescription/4))
	}
}

// identity is the same for one skill stored in several places.
func (s *Skill) identity() uint64 {
	return xxh3.HashString(s.Name+"\x00"+s.Description) ^ xxh3.HashStringSeed(s.Body, 1) ^ s.bundled
}

// tellApart fingerprints the folders of skills that have the same text.
func tellApart(skills []Skill, tasks []Task) {
	alike := map[uint64][]*Skill{}
	note := func(skills []Skill) {
		for i := range skills {
			if s := &skills[i]; s.Path != "" {
				alike[s.identity()] = append(alike[s.identity()], s)
			}
		}
	}
	note(skills)
	for i := range tasks {
		note(tasks[i].own)
	}
	for _, same := range alike {
		if len(same) < 2 {
			continue
		}
		folders := map[*Skill]uint64{}
		for _, s := range same {
			folders[s] = skillfile.Bundled(s.Path)
		}
		if slices.ContainsFunc(same, func(s *Skill) bool { return folders[s] != folders[same[0]] }) {
			for s, sum := range folders {
				s.bundled = sum
			}
		}
	}
}

// fold gives one spelling to names that differ only in case or in what parts their words.
func fold(name string) string {
	words := strings.FieldsFunc(norm.NFC.String(name), func(r rune) bool { return r == '-' || r == '_' || unicode.IsSpace(r) })
	return cmp.Or(strings.ToLower(strings.Join(words, "-")), name)
}

// versionSuffix is how maps tell versions of a skill apart, as in pdf-2.
var versionSuffix = regexp.MustCompile(`-\d{1,2}$`)

func withoutVersion(folded string) string { return versionSuffix.ReplaceAllString(folded, "") }

// families numbers skills so that copies share a number: that of the first.
// Copies have the same name, description or body.
func families(skills []Skill) []int {
	family := make([]int, len(skills))
	root := func(i int) int {
		for family[i] != i {
			family[i], i = family[family[i]], family[i]
		}
		return i
	}
	first := make(map[uint64]int, 2*len(skills))
	for i := range skills {
		family[i] = i
		s := &skills[i]
		for _, trait := range [...]struct {
			kind uint64
			text string
		}{{0, fold(s.Name)}, {0, fold(s.Alias)}, {1, strings.ToLower(strings.Join(strings.Fields(s.Description), " "))}, {2, strings.TrimSpace(s.Body)}} {
			if trait.text == "" {
				continue
			}
			key := xxh3.HashStringSeed(trait.text, trait.kind)
			if j, seen := first[key]; seen {
				a, b := root(i), root(j)
				family[max(a, b)] = min(a, b)
			} else {
				first[key] = i
			}
		}
	}
	for i := range family {
		family[i] = root(i)
	}
	return family
}
