package adherence

import (
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/shellcall"
)

// A walk goes through one transcript for each use in it.
type walk struct {
	*data.Transcript
	// commands holds the shell calls that were parsed, by step.
	commands map[int32][]shellcall.Command
}

// Wrote reports whether a step is the agent's own code or command.
func Wrote(s *data.Step) bool {
	return s.Kind == data.StepToolCall && (s.Action == data.ActionShell || s.Action == data.ActionWrite || s.Action == data.ActionEdit)
}

func (w *walk) follow(g *guide, u Use) Use {
	u.Items, u.Warnings = slices.Clone(g.items), slices.Clone(g.warnings)
	u.Checkable = len(g.items)+len(g.terms) > 0
	threads := w.family(u.ThreadID)
	// known holds true for an echoed term, and false for one that the agent had from elsewhere.
	known := map[string]bool{}
	hadAlready := func(text string) {
		for term := range terms(text) {
			if g.terms[term] {
				known[term] = false
			}
		}
	}
	hadAlready(w.Instruction())
	for i := range w.Steps {
		switch s := &w.Steps[i]; {
		case s.Step <= u.LoadStep:
			if Wrote(s) && s.Step < u.LoadStep {
				hadAlready(s.Text)
			}
		case !threads[s.ThreadID]:
		case Wrote(s):
			u.echo(g, known, s)
			u.heed(s)
			if s.Action == data.ActionShell {
				w.run(&u, i)
			}
		case (s.Kind == data.StepAgent || s.Kind == data.StepReasoning) && u.spokenOf(s.Text):
			u.LastSign = s.Step
		}
	}
	for _, e := range w.SkillEvents {
		if e.Skill == u.Skill && e.Step > u.LoadStep && (e.Event == data.SkillScriptRun || e.Event == data.SkillFileRead && !strings.HasSuffix(e.Path, "SKILL.md")) {
			u.LastSign = max(u.LastSign, e.Step)
		}
	}
	return u
}

// family returns a thread and all that descend from it.
func (w *walk) family(id string) map[string]bool {
	threads := map[string]bool{id: true}
	for grew := true; grew; {
		grew = false
		for _, t := range w.Threads {
			if t.Parent != "" && threads[t.Parent] && !threads[t.ID] {
				threads[t.ID], grew = true, true
			}
		}
	}
	return threads
}

func (u *Use) echo(g *guide, known map[string]bool, s *data.Step) {
	if len(g.terms) == 0 {
		return
	}
	for term := range terms(s.Text) {
		if !g.terms[term] || term == u.Skill {
			continue
		}
		echoed, seen := known[term]
		if !seen {
			known[term], u.Echoes = true, append(u.Echoes, Echo{term, s.Step})
		}
		if echoed || !seen {
			u.LastSign = s.Step
		}
	}
}

func (u *Use) heed(s *data.Step) {
	for i := range u.Warnings {
		if w := &u.Warnings[i]; w.Step == 0 && w.In(s.Text) {
			w.Step = s.Step
		}
	}
}

// In reports whether a text holds the code, and not just a longer word or path that starts with it.
func (w Warning) In(text string) bool {
	for {
		_, after, found := strings.Cut(text, w.Code)
		if !found || after == "" || strings.HasSuffix(w.Code, "(") || classes[after[0]] == 0 && after[0] != '/' && after[0] != '-' {
			return found
		}
		text = after
	}
}

// spokenOf reports whether the agent names the guidance as such.
func (u *Use) spokenOf(text string) bool {
	if u.Skill == "" {
		return strings.Contains(text, "orkflow memor") || strings.Contains(text, "orkflow hint") || strings.Contains(text, "rocedural memor")
	}
	name := u.Skill[strings.LastIndexByte(u.Skill, ':')+1:]
	return strings.Contains(text, "skill") && (strings.Contains(text, name+" skill") || strings.Contains(text, name+"` skill") ||
		strings.Contains(text, "ollowing the skill") || strings.Contains(text, "from the skill") || strings.Contains(text, "he skill's"))
}

// run marks the items that the shell call at Steps[i] runs.
func (w *walk) run(u *Use, i int) {
	call := &w.Steps[i]
	named := func(item Item) bool {
		program, _, _ := strings.Cut(item.Name, " ")
		return strings.Contains(call.Text, program)
	}
	if !slices.ContainsFunc(u.Items, named) {
		return
	}
	commands := w.parsed(call)
	for at, c := range commands {
		name, _ := nameOf(c)
		j := slices.IndexFunc(u.Items, func(item Item) bool { return item.Name == name })
		if j < 0 {
			continue
		}
		item := &u.Items[j]
		if u.LastSign = call.Step; item.Status != Run {
			item.Step = call.Step
		}
		item.Status = Run
		result := shellcall.Result(w.Steps, i)
		if line, failed := shellcall.Failure(result); failed && answersFor(commands, at, call, result, line) {
			item.Status, item.Step, item.Error, item.ErrorStep = Failed, call.Step, line, result.Step
		}
	}
}

// answersFor reports whether a failed result can be laid at commands[at] and no other.
func answersFor(commands []shellcall.Command, at int, call, result *data.Step, line string) bool {
	name, kind := nameOf(commands[at])
	program := commands[at].Program()
	first := slices.IndexFunc(commands, func(c shellcall.Command) bool { return c.Program() == program }) == at
	if kind == Script && strings.Contains(result.Text, name+`", line `) || first && strings.Contains(line, program+": command not found") {
		return true
	}
	for i, c := range commands {
		if i != at && c.Program() != "cd" && c.Program() != "echo" && (!c.Filter || c.Program() == "grep") {
			return false
		}
	}
	// A call that a person or a guard stopped never ran.
	stopped := slices.ContainsFunc([]string{"doesn't want to proceed", "was rejected", "Permission to use", "Permission for this", "<tool_use_error>", "nterrupted by user"},
		func(words string) bool { return strings.Contains(result.Text, words) })
	return result.CallStep == call.Step && !stopped
}

func (w *walk) parsed(call *data.Step) []shellcall.Command {
	commands, done := w.commands[call.Step]
	if !done {
		if w.commands == nil {
			w.commands = map[int32][]shellcall.Command{}
		}
		commands = shellcall.Commands(call.Text)
		w.commands[call.Step] = commands
	}
	return commands
}
