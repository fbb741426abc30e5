package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

const numbering = `[ \t]*(?:\d+[\t→:|] ?)?`

var (
	// frontMatter opens a SKILL.md, perhaps with the numbers that a tool puts before lines.
	frontMatter = regexp.MustCompile(`(?m)^` + numbering + `---[ \t\r]*\n(?:.*\w.*\n){0,3}?` + numbering + `name:[ \t]*["']?([^\s"']+)`)
	fence       = regexp.MustCompile(`(?m)^` + numbering + `---[ \t\r]*$`)
	// mayFailQuietly is a command that can find no file and not say so.
	mayFailQuietly = regexp.MustCompile(`2> ?/dev/null|\|\||\s-[fer] `)
	// showsPart is a command that may print no more of a file than its front matter.
	showsPart = regexp.MustCompile(`\b(?:head|sed|awk)\b`)
	// installedPath is a command that names a folder of installed skills.
	installedPath = regexp.MustCompile(`(?:\.[\w-]+|\.config/[\w-]+|\$\{?\w+\}?)[/\\](?:plugins[/\\]\S+[/\\])?skills\b`)
	showsSource   = regexp.MustCompile(`\b(?:git|diff|gh|curl|wget)\b`)
)

// leastUnnamed is how much of its body a skill must show to count as loaded by
// a command that may have cut it short, and does not name it.
const leastUnnamed = 400

// A shownSkill is the part of a tool's output that holds one skill.
type shownSkill struct{ skill, text string }

// body returns what follows the front matter.
func (s shownSkill) body() string {
	if fences := fence.FindAllStringIndex(s.text, 2); len(fences) == 2 {
		return strings.TrimSpace(s.text[fences[1][1]:])
	}
	return ""
}

// shownIn divides output at the front matter of each skill that was offered or is awaited.
func (t *Thread) shownIn(output string, awaited []skillTouch) (shown []shownSkill) {
	for _, at := range frontMatter.FindAllStringSubmatchIndex(output, 200) {
		name := output[at[2]:at[3]]
		skill := t.rec.skills.byFolder[name]
		if i := slices.IndexFunc(awaited, func(s skillTouch) bool { return folderOf(s.Skill) == name || path.Base(path.Dir(s.Path)) == name }); i >= 0 {
			skill = awaited[i].Skill
		} else if t.wasOffered(name) {
			skill = name
		}
		if skill == "" || slices.ContainsFunc(shown, func(s shownSkill) bool { return s.skill == skill }) {
			continue
		}
		if n := len(shown); n > 0 {
			shown[n-1].text = strings.TrimSuffix(shown[n-1].text, output[at[0]:])
		}
		shown = append(shown, shownSkill{skill, output[at[0]:]})
	}
	return shown
}

// settleLoads decides from a result's text which of the SKILL.md files that
// its calls meant to read have entered the context.
func (t *Thread) settleLoads(awaited []skillTouch, result data.Step) {
	output := withoutHeader(result.Text)
	shown := t.shownIn(output, awaited)
	loaded := map[string]bool{}
	load := func(e data.SkillEvent, text string) {
		if len(shown) < 2 {
			text = output
		}
		if e.Body, e.BodyStep = text, result.Step; !loaded[e.Skill] {
			loaded[e.Skill] = true
			t.event(e)
		}
	}
	for _, touch := range awaited {
		e, partial := touch.SkillEvent, showsPart.MatchString(touch.command)
		at := slices.IndexFunc(shown, func(s shownSkill) bool { return s.skill == e.Skill })
		switch cause := touch.failure(result); {
		case e.Skill == "":
			for _, s := range shown {
				named := slices.ContainsFunc(awaited, func(other skillTouch) bool { return other.Skill == s.skill })
				if e.Skill = s.skill; !named && s.body() != "" && (!partial || len(s.body()) >= leastUnnamed) {
					load(e, s.text)
				}
			}
		case at >= 0 && partial && shown[at].body() == "": // a look at its description
		case at >= 0:
			load(e, shown[at].text)
		case cause != "":
			e.Event, e.Cause = data.SkillLoadFailed, cause
			t.event(e)
		case !strings.Contains(output, "description:") && t.hasLoaded(e.Skill):
			e.Event, e.Route = data.SkillFileRead, "" // a later part of a file that is read in pieces
			t.event(e)
		case mayFailQuietly.MatchString(touch.command) && !looksLikeSkill(output):
		default:
			load(e, output)
		}
	}
}

func looksLikeSkill(output string) bool {
	return len(output) >= leastUnnamed || strings.Contains(output, "description:") || strings.Contains("\n"+output, "\n#")
}

// mayShowSkills reports whether a call could print skills that its words do not
// name one by one, as a loop, a glob or a script does.
func (t *Thread) mayShowSkills(command string) bool {
	return strings.Contains(command, "SKILL.md") && !showsSource.MatchString(command) &&
		(t.rec.Trial.Task != "" || installedPath.MatchString(command))
}

func (t *Thread) hasLoaded(skill string) bool {
	return slices.ContainsFunc(t.rec.skills.events, func(e data.SkillEvent) bool {
		return e.Event == data.SkillLoaded && e.ThreadID == t.ID && e.Skill == skill
	})
}

// withoutHeader drops the lines that Codex puts above a command's output,
// which would make every load of one skill a different text.
func withoutHeader(output string) string {
	if header, body, ok := strings.Cut(output, "\nOutput:\n"); ok && strings.Contains(header, "Wall time") {
		return body
	}
	return output
}
