package ingest

import (
	"path"
	"slices"
	"strings"
)

// A clue is an arm that one name in a trial's hints or path suggests.
type clue struct {
	arm      string
	strength strength
	// at is the hint, or the path down to the name.
	at string
}

// armsByName gives open trials the arm that their hints or paths name. A weak
// name counts only if its trials share a task with another arm's, or lie in a
// folder beside another arm's.
func armsByName(open, all []*entry) {
	known := map[string]clue{}
	inName := func(name, task string) clue {
		// A task's name may hold any word.
		if _, isArm := usualArm(task); !isArm && len(task) > 3 {
			name = strings.ReplaceAll(name, task, " ")
		}
		c, ok := known[name]
		if !ok {
			c.arm, c.strength = armIn(name)
			known[name] = c
		}
		return c
	}
	shared := sharedNames(all)
	clues := make([]clue, len(open))
	for i, e := range open {
		clues[i] = bestClue(e, shared, inName)
	}
	// The arms that each task, and each folder, has a clue or an assignment for.
	beside := map[string][]string{}
	note := func(key, arm string) {
		if arm != "" && !slices.Contains(beside[key], arm) {
			beside[key] = append(beside[key], arm)
		}
	}
	for _, e := range all {
		note("task "+e.trial.Task, e.trial.Arm)
	}
	for i, e := range open {
		note("task "+e.trial.Task, clues[i].arm)
		note("folder "+path.Dir(clues[i].at), clues[i].arm)
	}
	holds := map[string]bool{}
	for i, e := range open {
		c := clues[i]
		holds[c.at] = holds[c.at] || c.strength == strong ||
			(e.trial.Task != "" && len(beside["task "+e.trial.Task]) > 1) ||
			(c.strength == weakName && len(beside["folder "+path.Dir(c.at)]) > 1) ||
			(c.arm == words(path.Base(c.at)) && (c.arm == "skill" || c.arm == "workflow"))
	}
	for i, e := range open {
		if holds[clues[i].at] {
			e.trial.Arm = clues[i].arm
		}
	}
}

// bestClue prefers the strongest name, then a hint, then the deepest folder.
// A name that all trials share tells none apart, so any other goes before it.
func bestClue(e *entry, shared map[string]bool, inName func(name, task string) clue) clue {
	var best, common clue
	consider := func(text string, isFile bool) {
		end := 0
		for name := range strings.SplitSeq(text, "/") {
			end += len(name) + 1
			if isFile && end > len(text) {
				name, _, _ = strings.Cut(name, ".")
			}
			c := inName(name, e.trial.Task)
			c.at = text[:end-1]
			switch {
			case c.strength == none:
			case shared[c.at]:
				if c.strength > weakWord && c.strength >= common.strength {
					common = c
				}
			case c.strength >= best.strength:
				best = c
			}
		}
	}
	consider(e.place(), !e.reading.Folder)
	for _, hint := range slices.Backward(e.Hints) {
		consider(hint, false)
	}
	if best.strength == none || (best.strength == weakWord && common.strength == strong) {
		return common
	}
	return best
}

// sharedNames finds the hints and starts of paths that every trial has.
func sharedNames(entries []*entry) map[string]bool {
	shared := map[string]bool{}
	for i, e := range entries {
		texts := append(slices.Clip(e.Hints), e.place())
		if i == 0 {
			for _, text := range texts {
				for ; text != "." && text != "/" && text != ""; text = path.Dir(text) {
					shared[text] = true
				}
			}
		}
		for start := range shared {
			if !slices.ContainsFunc(texts, func(text string) bool {
				rest, ok := strings.CutPrefix(text, start)
				return ok && (rest == "" || rest[0] == '/')
			}) {
				delete(shared, start)
			}
		}
	}
	return shared
}
