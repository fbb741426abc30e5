package ingest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A site is the trials of one task that have the same path and hints.
type site struct {
	task string
	// arm is the one that its trials have already, if any.
	arm     string
	entries []*entry
	clues   []clue
	// chosen is the clue that named its arm.
	chosen *clue
}

// A clue is one name in a site's path or hints.
type clue struct {
	meaning
	name string
	// level counts down the path from 0, and up the hints from -1.
	level int
	// parent is the path above the name.
	parent string
	// shared says that all sites of the task have the name, so that it tells none apart.
	shared bool
}

// A spot is a word or name at a level. The same word may name an arm at one
// level and the whole study at another.
type spot struct {
	level int
	text  string
}

// rank prefers a strong name to a weak one. Of strong names, the record's goes
// first; of weak ones, the path's, which the user chose for this study.
func (c *clue) rank() int {
	rank := int(c.strength)
	if c.strength > implied && (c.strength == strong) == (c.level < 0) {
		rank += int(weakName - implied)
	}
	if c.strength == strong {
		rank += int(strong)
	}
	return rank
}

// best returns the site's best clue among those that keep accepts, or nil. Of equals, the last counts.
func (s *site) best(keep func(*clue) bool) *clue {
	var best *clue
	for i := range s.clues {
		if c := &s.clues[i]; c.strength != none && keep(c) && (best == nil || c.rank() >= best.rank()) {
			best = c
		}
	}
	return best
}

// armsByName gives trials that have no arm the one that their hints or paths name.
// It returns a remark on the names that it took for one arm, if that may be wrong.
func armsByName(entries []*entry) (remark string) {
	sites := sitesOf(entries)
	implyCounterparts(sites)
	byTask := map[string][]*site{}
	for _, s := range sites {
		byTask[s.task] = append(byTask[s.task], s)
	}
	paired := pairedFolders(sites)
	for task, group := range byTask {
		markShared(group)
		if task != "" {
			pairWithinTask(group, paired)
		}
	}
	holds := func(c *clue) bool {
		return c.strength == strong || paired[spot{c.level, c.word}] || c.name == data.ArmSkill || c.name == data.ArmWorkflow
	}
	sites = slices.DeleteFunc(sites, func(s *site) bool { return s.arm != "" })
	for _, s := range sites {
		s.chosen = cmp.Or(s.best(func(c *clue) bool { return holds(c) && !c.shared }), s.best(holds))
		// Other guidance is run without skills too, so saying that does not make it raw.
		if c := s.chosen; c != nil && c.arm == data.ArmRaw && strings.Contains(c.word, "skill") {
			s.chosen = cmp.Or(s.best(func(c *clue) bool { return holds(c) && !c.shared && slices.Contains(skillFreeArms, c.arm) }), c)
		}
		if s.chosen != nil {
			s.give(s.chosen.arm)
		}
	}
	return splitSkillArm(sites)
}

func (s *site) give(arm string) {
	for _, e := range s.entries {
		e.trial.Arm = arm
	}
}

func sitesOf(entries []*entry) []*site {
	type key struct{ task, arm, input, place, hints string }
	var sites []*site
	found, names := map[key]*site{}, namer{}
	for _, e := range entries {
		k := key{e.trial.Task, e.trial.Arm, e.trial.Factors.Get(data.FactorInput), e.place(), strings.Join(e.Hints, "\n")}
		s := found[k]
		if s == nil {
			s = &site{task: k.task, arm: k.arm, clues: names.clues(e)}
			found[k], sites = s, append(sites, s)
		}
		s.entries = append(s.entries, e)
	}
	return sites
}

// A namer reads names, each once.
type namer map[string]clue

func (n namer) clues(e *entry) []clue {
	var clues []clue
	add := func(name, parent string, level int) {
		c, ok := n[name]
		if !ok {
			c.name = words(name)
			c.meaning = meaningOf(c.name)
			n[name] = c
		}
		if c.strength != none && c.rest != "" && e.trial.Task != "" {
			c.meaning = meaningOf(withoutTask(c.name, words(e.trial.Task)))
		}
		c.parent, c.level = parent, level
		clues = append(clues, c)
	}
	parent := ""
	for level, name := range strings.Split(e.names(), "/") {
		add(name, parent, level)
		parent = path.Join(parent, name)
	}
	// The first hint is the surest, so it comes last.
	var hinted []string
	for _, hint := range slices.Backward(e.Hints) {
		hinted = append(hinted, strings.Split(hint, "/")...)
	}
	for i, name := range hinted {
		add(name, "", i-len(hinted))
	}
	return clues
}

// implyCounterparts gives an arm to the names that differ from an arm's only by
// lacking its word: opus is raw beside opus-skills, and skill beside opus-no-skills.
func implyCounterparts(sites []*site) {
	arms, skillless := map[spot]string{}, false
	for _, s := range sites {
		for _, c := range s.clues {
			counterpart := data.ArmRaw
			if c.arm == data.ArmRaw && c.strength == strong && strings.Contains(c.word, "skill") {
				counterpart, skillless = data.ArmSkill, true
			} else if c.arm != data.ArmSkill && c.arm != data.ArmWorkflow {
				continue
			}
			at := spot{c.level, c.rest}
			if other, seen := arms[at]; seen && other != counterpart {
				counterpart = ""
			}
			arms[at] = counterpart
		}
	}
	for _, s := range sites {
		for i := range s.clues {
			c := &s.clues[i]
			arm, twinned := arms[spot{c.level, c.name}]
			// SkillsBench keeps the tasks that have their skills under this name.
			if !twinned && c.name == "tasks" && skillless {
				arm = data.ArmSkill
			}
			if c.strength == none && c.name != "" && arm != "" {
				c.meaning = meaning{arm: arm, strength: implied, word: c.name}
			}
		}
	}
}

// pairedFolders finds the weak names that lie in one folder with another arm's.
func pairedFolders(sites []*site) map[spot]bool {
	arms, paired := map[string]map[string]bool{}, map[spot]bool{}
	each := func(visit func(*clue)) {
		for _, s := range sites {
			for i := range s.clues {
				if c := &s.clues[i]; c.level >= 0 && c.strength >= weakName {
					visit(c)
				}
			}
		}
	}
	each(func(c *clue) {
		if arms[c.parent] == nil {
			arms[c.parent] = map[string]bool{}
		}
		arms[c.parent][c.arm] = true
	})
	each(func(c *clue) {
		if len(arms[c.parent]) > 1 {
			paired[spot{c.level, c.word}] = true
		}
	})
	return paired
}

func markShared(sites []*site) {
	counts := map[spot]int{}
	for _, s := range sites {
		for _, c := range s.clues {
			counts[spot{c.level, c.name}]++
		}
	}
	for _, s := range sites {
		for i := range s.clues {
			s.clues[i].shared = counts[spot{s.clues[i].level, s.clues[i].name}] == len(sites)
		}
	}
}

// pairWithinTask adds to paired the words that put one task's sites in several arms.
func pairWithinTask(sites []*site, paired map[spot]bool) {
	arms := map[string]bool{}
	var spots []spot
	for _, s := range sites {
		if s.arm != "" {
			arms[s.arm] = true
		} else if c := s.best(func(c *clue) bool { return !c.shared }); c != nil {
			arms[c.arm], spots = true, append(spots, spot{c.level, c.word})
		}
	}
	for _, at := range spots {
		paired[at] = paired[at] || len(arms) > 1
	}
}
