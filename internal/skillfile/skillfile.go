// Package skillfile reads skills in the Agent Skills format: a folder with a
// SKILL.md that opens with YAML front matter.
package skillfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Limits of the specification, in characters.
const (
	MaxName        = 64
	MaxDescription = 1024
)

// A Skill is one SKILL.md.
type Skill struct {
	// Folder is the name of the skill's folder and Path that of its file. Only [Walk] sets them.
	Folder, Path string
	// Name and Description are as the front matter gives them, or empty.
	Name, Description string
	// Context is "fork" for a skill that asks to run in a subagent.
	Context string
	// UserOnly says that the model is not to be offered the skill.
	UserOnly bool
	// Text is the whole file, and Body what follows the front matter.
	Text, Body string
	// Broken says why agents cannot read the front matter, or is nil.
	Broken error
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|\z)`)
	simpleField = regexp.MustCompile(`(?m)^(name|description):[ \t]*(.*)$`)
	validName   = regexp.MustCompile(`^[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$`)
)

// Parse reads the text of a SKILL.md. What can be made out of a broken one is kept.
func Parse(text string) Skill {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n")
	s := Skill{Text: text, Body: text}
	match := frontMatter.FindStringSubmatch(text)
	if match == nil {
		s.Broken = errors.New("it does not start with YAML front matter between lines of ---")
		return s
	}
	s.Body = strings.TrimLeft(text[len(match[0]):], "\n")
	var front struct {
		Name, Description, Context string
		UserOnly                   bool `yaml:"disable-model-invocation"`
	}
	if err := yaml.Unmarshal([]byte(match[1]), &front); err != nil {
		s.Broken = fmt.Errorf("its front matter is not valid: %s", strings.Join(strings.Fields(err.Error()), " "))
		// Most often an unquoted description holds a colon.
		for _, field := range simpleField.FindAllStringSubmatch(match[1], -1) {
			if value := strings.Trim(field[2], `"' `); field[1] == "name" {
				front.Name = value
			} else {
				front.Description = value
			}
		}
	}
	s.Name, s.Description = strings.TrimSpace(front.Name), strings.TrimSpace(front.Description)
	s.Context, s.UserOnly = front.Context, front.UserOnly
	return s
}

// Faults lists the ways in which the skill breaks the specification.
func (s *Skill) Faults() []string {
	if s.Broken != nil {
		return []string{s.Broken.Error()}
	}
	var faults []string
	switch {
	case s.Name == "":
		faults = append(faults, "it has no name")
	case utf8.RuneCountInString(s.Name) > MaxName || !validName.MatchString(s.Name):
		faults = append(faults, fmt.Sprintf("its name is not up to %d lower-case letters, digits and single hyphens", MaxName))
	case s.Folder != "" && s.Folder != s.Name:
		faults = append(faults, fmt.Sprintf("its name %q differs from its folder's", s.Name))
	}
	switch {
	case s.Description == "":
		faults = append(faults, "it has no description")
	case utf8.RuneCountInString(s.Description) > MaxDescription:
		faults = append(faults, fmt.Sprintf("its description is over %d characters", MaxDescription))
	}
	return faults
}
