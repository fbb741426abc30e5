package retrieval

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/skillfile"
)

// A speller gives the skills of one run the names that its gold and pool use.
// Agents go by a skill's folder or by its front matter, and may put a plugin before either.
type speller struct {
	// known maps folded names to those of the gold and pool.
	known map[string]string
	// others are the further names of a skill in the run.
	others map[string][]string
}

func newSpeller(r *run, aliases map[string][]string) speller {
	s := speller{map[string]string{}, map[string][]string{}}
	// Later entries win. A pool names skills as they were installed; a map may number versions.
	for _, name := range r.gold {
		for _, alias := range aliases[name] {
			s.known[fold(alias)] = name
		}
		if len(r.pool) == 0 {
			s.known[withoutVersion(fold(name))] = name
		}
	}
	for _, name := range slices.Concat(r.pool, r.gold) {
		s.known[fold(name)] = name
	}
	delete(s.known, "")
	return s
}

// learn takes skills' further names from a transcript.
func (s speller) learn(t *data.Transcript) {
	add := func(name, other string) {
		if other != "" && !slices.Contains(s.others[name], other) {
			s.others[name] = append(s.others[name], other)
		}
	}
	for _, doc := range t.Docs(data.DocSkill) {
		add(doc.Name, skillfile.Parse(doc.Text).Name)
	}
	for _, e := range t.SkillEvents {
		if dir, file := path.Split(e.Path); strings.EqualFold(file, "SKILL.md") {
			add(e.Skill, path.Base(dir))
		} else if e.Event == data.SkillLoaded {
			add(e.Skill, file)
		}
		if strings.HasPrefix(e.Body, "---") {
			add(e.Skill, skillfile.Parse(e.Body).Name)
		}
		// Where pdf-2 is itself offered, pdf is another skill.
		if base := withoutVersion(fold(e.Skill)); base != fold(e.Skill) && fold(s.known[base]) == fold(e.Skill) {
			delete(s.known, base)
		}
	}
}

func (s speller) spell(name string) (spelled string, known bool) {
	for _, candidate := range append([]string{name, name[strings.LastIndexByte(name, ':')+1:]}, s.others[name]...) {
		if spelled, ok := s.known[fold(candidate)]; ok {
			return spelled, true
		}
	}
	return strings.Clone(name), false
}

// all spells names, and returns them sorted and each once.
func (s speller) all(names []string) []string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i], _ = s.spell(name)
	}
	slices.Sort(spelled)
	return slices.Compact(spelled)
}

// read finds what became of skills in a transcript. Those that ship with the
// agent are no part of the choice, unless they are gold.
func (r *run) read(t *data.Transcript, aliases map[string][]string) {
	s := newSpeller(r, aliases)
	s.learn(t)
	var offered []string
	builtin := map[string]bool{}
	for _, e := range t.SkillEvents {
		if _, known := s.spell(e.Skill); e.Builtin && !known {
			builtin[e.Skill] = true
		} else if e.Event == data.SkillOffered {
			offered = append(offered, e.Skill)
		}
	}
	chosen := func(names []string) []string {
		return s.all(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return builtin[name] }))
	}
	if r.trial.SkillsOffered != nil {
		r.offered = s.all(offered)
	}
	r.loaded = chosen(r.trial.SkillsLoaded)
	r.mentioned = chosen(slices.Concat(r.trial.SkillsMentioned, r.trial.SkillsLoaded, offered))
	for _, name := range slices.Concat(r.pool, r.gold) {
		if !slices.Contains(r.mentioned, name) && slices.ContainsFunc(t.Steps, func(step data.Step) bool { return hasName(step.Text, name) }) {
			r.mentioned = append(r.mentioned, name)
		}
	}
	slices.Sort(r.mentioned)
}

// hasName reports whether text holds a name other than as part of a longer one.
func hasName(text, name string) bool {
	inName := func(r rune, _ int) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		if at += from; !inName(utf8.DecodeLastRuneInString(text[:at])) && !inName(utf8.DecodeRuneInString(text[at+len(name):])) {
			return true
		}
		from = at + 1
	}
	return false
}
