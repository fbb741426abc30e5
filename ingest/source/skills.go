package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// baseDirectory opens the body of a skill that Claude Code loads from a folder.
const baseDirectory = "Base directory for this skill: "

// notices open what Claude Code may write after a command, other than a skill's body.
var notices = []string{"<local-command", "<system-", "<bash-", "<task-notification", "<ide_", "<user-"}

// A detector finds a trial's skill events in its steps, as they are recorded.
type detector struct {
	events []data.SkillEvent
	// listed says that the log shows what was offered, be it nothing.
	listed bool
	// offers holds the index of each offer's event, by thread and skill.
	offers map[[2]string]int
	// byDir and byFolder name the skills whose folder is known in full, and
	// those that are known by name only.
	byDir, byFolder map[string]string
	// own marks the skills that were loaded from a user's folder.
	own       map[string]bool
	mentioned map[string]bool
}

// A skillWatch is what a detector remembers of one thread.
type skillWatch struct {
	// touches are the accesses to skills' files that await their results.
	touches []skillTouch
	// bodiless are the loads, by index, whose body is still to come.
	bodiless []int
	// command is the slash command in the step before, and commandStep that step.
	command     string
	commandStep int32
	replied     bool
	// dir is where a terminal was last sent, if that may matter.
	dir string
}

func newDetector() detector {
	return detector{
		offers: map[[2]string]int{}, byDir: map[string]string{}, byFolder: map[string]string{},
		own: map[string]bool{}, mentioned: map[string]bool{},
	}
}

// Skill adds a skill event that the log states outright. Those that show in
// the steps are detected without the reader's help. An event without a name
// takes that of the folder in its path.
func (t *Thread) Skill(event data.SkillEvent) {
	for _, text := range []*string{&event.Skill, &event.Body, &event.Path, &event.Cause} {
		*text = Clean(*text)
	}
	if event.Description != nil {
		event.Description = new(Clean(*event.Description))
	}
	if event.Skill == "" && event.Path != "" {
		event.Skill = path.Base(skillDir(event.Path))
	}
	t.event(event)
}

// ShowsOffers states that the log would show a listing if there had been one.
func (r *Recorder) ShowsOffers() { r.skills.listed = true }

// OfferClaudeSkills records Claude Code's offer of skills that the log gives by name only.
func (t *Thread) OfferClaudeSkills(names []string) {
	t.rec.ShowsOffers()
	for _, name := range names {
		t.Skill(data.SkillEvent{Skill: name, Event: data.SkillOffered, Route: data.RouteListing, Builtin: slices.Contains(claudeBuiltins, name)})
	}
}

// SkillBody adds a step of context that the log ties to a tool call, and takes
// it for the body of the skill that the call loaded, if it loaded one.
func (t *Thread) SkillBody(callID, text string) int32 {
	step := t.record(data.Step{Kind: data.StepContext, Text: text})
	at := slices.IndexFunc(t.watch.bodiless, func(i int) bool { return t.rec.skills.events[i].Step == t.CallStep(callID) })
	if at < 0 {
		t.observeText(step)
	} else {
		t.fillBody(at, step)
	}
	return step.Step
}

// InjectSkill adds a step of context that the log says is a skill's body, put
// there by the agent's program.
func (t *Thread) InjectSkill(name, body string) {
	step := t.record(data.Step{Kind: data.StepContext, Text: body})
	t.event(data.SkillEvent{Skill: Clean(name), Event: data.SkillLoaded, Step: step.Step, Route: data.RouteInjection, Body: step.Text, BodyStep: step.Step})
}

// event adds an event and returns its index, or -1 if it names no skill.
// A skill is offered to a thread once.
func (t *Thread) event(e data.SkillEvent) int {
	d := &t.rec.skills
	if e.Skill == "" {
		return -1
	}
	e.ThreadID, e.Builtin = t.ID, e.Builtin || isSystemPath(e.Path)
	if e.Event == data.SkillOffered {
		d.listed = true
		if i, again := d.offers[[2]string{t.ID, e.Skill}]; again {
			if first := &d.events[i]; e.Description != nil && (first.Description == nil || *first.Description == "") {
				first.Description = e.Description
			}
			return i
		}
		d.offers[[2]string{t.ID, e.Skill}] = len(d.events)
	}
	if e.Event == data.SkillOffered || e.Event == data.SkillLoaded {
		d.locate(e.Skill, e.Path)
	}
	d.events = append(d.events, e)
	return len(d.events) - 1
}

// observeText looks for listings and skill bodies in a step that is no tool call or result.
func (t *Thread) observeText(s data.Step) {
	w := &t.watch
	if s.Kind != data.StepUser && s.Kind != data.StepContext && s.Kind != data.StepSystem {
		w.command, w.bodiless = "", nil
		w.replied = w.replied || s.Kind == data.StepAgent
		return
	}
	text, command := strings.TrimSpace(s.Text), w.command
	w.command = ""
	load := data.SkillEvent{Event: data.SkillLoaded, Step: s.Step, Body: s.Text, BodyStep: s.Step}
	switch {
	case strings.HasPrefix(text, baseDirectory):
		t.observeBody(s, command)
	case strings.HasPrefix(text, "<command-"):
		w.command, w.commandStep = strings.TrimPrefix(Tagged(text, "command-name"), "/"), s.Step
	case strings.HasPrefix(text, "<skill>"):
		load.Skill, load.Path, load.Route = Tagged(text, "name"), Tagged(text, "path"), data.RouteInjection
		t.event(load)
	case w.replied && strings.HasPrefix(text, "Loaded skill: "):
		load.Skill, load.Route = restOfLine(text, "Loaded skill: "), data.RouteTool
		t.event(load)
	case w.replied && strings.HasPrefix(text, "Skill not found: "):
		name := restOfLine(text, "Skill not found: ")
		t.event(data.SkillEvent{Skill: name, Event: data.SkillLoadFailed, Step: s.Step, Route: data.RouteTool, Cause: "not found"})
	case (s.Kind != data.StepUser || !w.replied) && t.observeListing(s):
	case s.Kind == data.StepContext && !hasAnyPrefix(text, notices) && t.wasOffered(command):
		load.Skill, load.Route, load.Step = command, data.RouteSlash, w.commandStep
		t.event(load)
	}
}

func (t *Thread) wasOffered(skill string) bool {
	_, offered := t.rec.skills.offers[[2]string{t.ID, skill}]
	return offered
}

func restOfLine(text, prefix string) string {
	_, text, _ = strings.Cut(text, prefix)
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func (t *Thread) observeListing(s data.Step) (found bool) {
	for _, form := range listingForms {
		_, rest, marked := strings.Cut(s.Text, form.marker)
		if !marked {
			continue
		}
		offers, ok := form.parse(rest)
		found = found || ok
		for _, o := range offers {
			t.event(data.SkillEvent{
				Skill: o.Name, Event: data.SkillOffered, Step: s.Step, Route: data.RouteListing,
				Builtin: o.builtin, Description: &o.Description, Path: o.Location,
			})
		}
	}
	t.rec.skills.listed = t.rec.skills.listed || found
	return found
}

// observeBody finds what put a skill's body into the context: a slash command,
// the Skill tool in this thread or its parent, or the agent's program.
func (t *Thread) observeBody(s data.Step, command string) {
	d, w := &t.rec.skills, &t.watch
	folder := path.Base(resolve("", restOfLine(s.Text, baseDirectory)))
	at := max(0, slices.IndexFunc(w.bodiless, func(i int) bool { return folderOf(d.events[i].Skill) == folder }))
	if command != "" || len(w.bodiless) == 0 {
		load := data.SkillEvent{Skill: cmp.Or(d.byFolder[folder], folder), Event: data.SkillLoaded, Step: s.Step, Route: data.RouteInjection}
		i := -1
		if command != "" {
			load.Skill, load.Step, load.Route = command, w.commandStep, data.RouteSlash
		} else if i = d.loadAt(t.SpawnStep); i >= 0 && d.events[i].BodyStep > 0 {
			i = -1
		} else if t.Kind == data.ThreadSkill && t.SpawnStep > 0 {
			load.Skill, load.Step, load.Route = cmp.Or(Clean(t.Name), load.Skill), t.SpawnStep, data.RouteTool
		}
		if i < 0 {
			i = t.event(load)
		}
		at, w.bodiless = len(w.bodiless), append(w.bodiless, i)
	}
	t.fillBody(at, s)
}

// loadAt returns the index of the load that a skill tool's call made, or -1.
func (d *detector) loadAt(step int32) int {
	return slices.IndexFunc(d.events, func(e data.SkillEvent) bool {
		return e.Step == step && e.Event == data.SkillLoaded && e.Route == data.RouteTool
	})
}

// fillBody gives a step to the load at that place among the bodiless.
func (t *Thread) fillBody(at int, s data.Step) {
	d := &t.rec.skills
	e := &d.events[t.watch.bodiless[at]]
	t.watch.bodiless = slices.Delete(t.watch.bodiless, at, at+1)
	e.ThreadID, e.Body, e.BodyStep = t.ID, s.Text, s.Step
	if e.Path = restOfLine(s.Text, baseDirectory); e.Path != "" {
		d.locate(e.Skill, e.Path)
		d.own[e.Skill] = !strings.Contains(e.Path, "bundled-skills")
	}
}

// skillRefusals open the answers of skill tools that loaded nothing, for logs that mark no errors.
var skillRefusals = []string{"<tool_use_error>", "Error:", "error:", "Unknown skill", "Skill not found", "[error]"}

// observeSkillTool takes the result of a call of an agent's skill tool.
func (t *Thread) observeSkillTool(result data.Step) {
	text := strings.TrimSpace(result.Text)
	e := data.SkillEvent{Skill: strings.TrimPrefix(result.Target, "/"), Event: data.SkillLoaded, Step: result.CallStep, Route: data.RouteTool}
	e.Builtin = result.Tool == "Skill" && slices.Contains(claudeBuiltins, e.Skill)
	line, _, _ := strings.Cut(text, "\n")
	switch {
	case t.rec.skills.loadAt(e.Step) >= 0: // the skill ran in a thread of its own, which has shown its body
		return
	case result.Failed || hasAnyPrefix(text, skillRefusals) || strings.HasPrefix(line, "Skill ") && strings.Contains(line, " not found"):
		e.Event, e.Cause = data.SkillLoadFailed, causeOf(text)
	case strings.Contains(line, "(forked execution"): // the result is the skill's answer, not its body
	case strings.HasPrefix(text, "Launching skill"):
		if i := t.event(e); i >= 0 {
			t.watch.bodiless = append(t.watch.bodiless, i)
		}
		return
	default:
		e.Body, e.BodyStep, e.Path = result.Text, result.Step, restOfLine(text, baseDirectory)
	}
	t.event(e)
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
