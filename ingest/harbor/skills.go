package harbor

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// keptSkills are where a trial may hold copies of the skills that it had.
var keptSkills = []string{"skills", "agent/skills", "agent/sessions/skills"}

// copiesSkills matches a Dockerfile's line that puts the skills into the image.
var copiesSkills = regexp.MustCompile(`(?im)^\s*(?:COPY|ADD)\s(?:.*skills|(?:.*\s)?\./?\s)`)

// attachSkills attaches the SKILL.md of each skill that the trial was assigned.
func (p *place) attachSkills(in *source.Input, rec *source.Recorder) {
	dirs := p.skills
	for _, name := range keptSkills {
		dirs = append(dirs, filepath.Join(in.Path, filepath.FromSlash(name)))
	}
	if p.task != "" {
		// A task is often stripped of its skills by editing only its Dockerfile.
		environment := filepath.Join(p.task, "environment")
		if recipe := harness.Text(in, filepath.Join(environment, "Dockerfile")); recipe == "" || copiesSkills.MatchString(recipe) {
			dirs = append(dirs, filepath.Join(environment, "skills"))
		}
	}
	attached := map[string]bool{}
	attach := func(dir string) (isSkill bool) {
		for _, name := range []string{"SKILL.md", "skill.md"} {
			if skill, file := filepath.Base(dir), filepath.Join(dir, name); inside(in, file) {
				if !attached[skill] {
					rec.Document(data.DocSkill, skill, harness.Text(in, file))
				}
				attached[skill] = true
				return true
			}
		}
		return false
	}
	for _, dir := range dirs {
		if !inside(in, dir) || attach(dir) {
			continue
		}
		for _, entry := range harness.List(in, dir) {
			// Codex keeps the skills that it ships in .system.
			if !strings.HasPrefix(entry.Name(), ".") {
				attach(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
