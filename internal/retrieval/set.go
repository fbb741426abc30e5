package retrieval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// Inputs are the paths that a [Set] is read from.
type Inputs struct {
	// Tasks and Skills are folders or tables. Without Skills, the library is
	// the skills that the tasks' folders hold.
	Tasks, Skills string
	// Gold is a map that stands in for the tasks' own gold skills.
	Gold string
}

// A Set is tasks and the library that holds their gold skills.
type Set struct {
	// Both are sorted by name, so that the order of the input changes nothing.
	Tasks  []Task
	Skills []Skill
	// Notes say which tasks were left out.
	Notes []string
}

// Load reads tasks and skills. A task is left out unless it has gold skills
// and all of them are found.
func Load(in Inputs) (*Set, error) {
	tasks, err := readTasks(in.Tasks)
	if err != nil {
		return nil, fmt.Errorf("--tasks: %w", err)
	}
	var skills []Skill
	if in.Skills != "" {
		if skills, err = readSkills(in.Skills); err != nil {
			return nil, fmt.Errorf("--skills: %w", err)
		} else if len(skills) == 0 {
			return nil, fmt.Errorf("--skills: %s holds no skill: no row, or no folder with a SKILL.md", in.Skills)
		}
	}
	if in.Gold != "" {
		gold, err := ReadGold(in.Gold)
		if err != nil {
			return nil, err
		}
		for i := range tasks {
			tasks[i].goldNames = gold.Of(tasks[i].Name)
		}
	}
	s := &Set{Skills: withOwnSkills(skills, tasks)}
	if len(s.Skills) == 0 {
		return nil, data.BadSetting("the tasks hold no skills of their own; name a library with --skills")
	}
	s.keep(tasks, in.Gold == "")
	if len(s.Tasks) == 0 {
		return nil, fmt.Errorf("no task has its gold skills in the library; they come from environment/skills, a column gold_skills or --gold\n%s", strings.Join(s.Notes, "\n"))
	}
	return s, nil
}

// withOwnSkills adds the skills in tasks' folders to a library, unless a row
// of a table stands for them, and keeps one of each set of identical skills.
func withOwnSkills(skills []Skill, tasks []Task) []Skill {
	tellApart(skills, tasks)
	rows := map[string]bool{}
	for i := range skills {
		rows[fold(skills[i].Name)] = skills[i].Path == ""
	}
	for i := range tasks {
		for _, own := range tasks[i].own {
			if !rows[fold(own.Name)] && !rows[fold(own.Alias)] {
				skills = append(skills, own)
			}
		}
	}
	slices.SortStableFunc(skills, func(a, b Skill) int {
		if c := strings.Compare(a.Name, b.Name); c != 0 {
			return c
		}
		return cmp.Compare(a.identity(), b.identity())
	})
	return slices.CompactFunc(skills, func(a, b Skill) bool { return a.Name == b.Name && a.identity() == b.identity() })
}

// keep finds each task's gold skills. With ownAreGold, those in its folder count.
func (s *Set) keep(tasks []Task, ownAreGold bool) {
	index := newSkillIndex(s.Skills)
	var without, unknown []string
	for _, t := range tasks {
		for i := 0; ownAreGold && i < len(t.own); i++ {
			t.goldNames = append(t.goldNames, t.own[i].Name)
		}
		for _, name := range t.goldNames {
			t.Gold = append(t.Gold, index.find(name, t.own))
		}
		switch missing := slices.Index(t.Gold, -1); {
		case len(t.Gold) == 0:
			without = append(without, t.Name)
		case missing >= 0:
			unknown = append(unknown, fmt.Sprintf("%s (%s)", t.Name, t.goldNames[missing]))
		default:
			slices.Sort(t.Gold)
			t.Gold = slices.CompactFunc(t.Gold, func(a, b int) bool { return s.Skills[a].Name == s.Skills[b].Name })
			s.Tasks = append(s.Tasks, t)
		}
	}
	if len(without) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Left out %s with no gold skill: %s.", textio.Count(len(without), "task"), some(without)))
	}
	if len(unknown) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Left out %s with a gold skill that the library lacks: %s.", textio.Count(len(unknown), "task"), some(unknown)))
	}
}

// A skillIndex finds skills' places in a library.
type skillIndex struct {
	byIdentity map[uint64]int
	// byName holds exact names, and folded names and aliases where those are free.
	byName map[string]int
}

func newSkillIndex(skills []Skill) skillIndex {
	x := skillIndex{make(map[uint64]int, len(skills)), make(map[string]int, len(skills))}
	for i := range slices.Backward(skills) {
		x.byIdentity[skills[i].identity()], x.byName[fold(skills[i].Alias)] = i, i
	}
	for i := range slices.Backward(skills) {
		x.byName[fold(skills[i].Name)] = i
	}
	for i := range slices.Backward(skills) {
		x.byName[skills[i].Name] = i
	}
	delete(x.byName, "")
	return x
}

// find returns the place of a named skill, or -1. The task's own version goes first.
func (x skillIndex) find(name string, own []Skill) int {
	names := []string{name, fold(name), withoutVersion(fold(name))}
	for _, name := range names[1:] {
		at := slices.IndexFunc(own, func(s Skill) bool { return fold(s.Name) == name || fold(s.Alias) == name })
		if at < 0 {
			continue
		}
		if i, ok := x.byIdentity[own[at].identity()]; ok {
			return i
		}
		names = append(names, fold(own[at].Name), fold(own[at].Alias))
	}
	for _, name := range names {
		if i, ok := x.byName[name]; ok {
			return i
		}
	}
	return -1
}

// names lists the skills at some places of the library.
func (s *Set) names(places []int) []string {
	names := make([]string, len(places))
	for i, place := range places {
		names[i] = s.Skills[place].Name
	}
	return names
}

// some lists the first few of many names.
func some(names []string) string {
	return textio.FirstOf(names, 4)
}
