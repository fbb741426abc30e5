package source

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// installedDir matches the folders in which agents look for skills, as opposed
// to those of a project that happens to develop some.
var installedDir = regexp.MustCompile(`(^|/)(\.[\w-]+|\.config/[\w-]+|\.[\w-]+/plugins/.+|\$|~)/skills/(\.system/)?[^/]+$|^(/harbor|/logs/agent(/sessions)?)?/skills/[^/]+$`)

// fileError matches what programs say of a file that they cannot read.
var fileError = regexp.MustCompile(`(?i)no such file|does not exist|not found|permission denied|cannot find`)

// terminals are the tools whose shell stays in the folder that it was sent to.
var terminals = []string{"bash_command", "bash_session", "execute_bash", "terminal"}

// A skillTouch is an event that happens if its tool call succeeds. A load that
// names no skill stands for any that the result may show.
type skillTouch struct {
	data.SkillEvent
	// command is the call's text, if it ran in a shell.
	command string
}

func isSkillFile(file string) bool { return strings.EqualFold(path.Base(file), "SKILL.md") }

// isSystemPath reports whether a path lies among the skills that Codex ships.
func isSystemPath(file string) bool { return strings.Contains(resolve("", file), "/skills/.system/") }

// skillDir returns a skill's folder, given that or its SKILL.md.
func skillDir(location string) string {
	if location = resolve("", strings.TrimPrefix(location, "file://")); isSkillFile(location) {
		return path.Dir(location)
	}
	return location
}

// folderOf is a skill's name without its plugin's.
func folderOf(skill string) string { return skill[strings.LastIndexByte(skill, ':')+1:] }

// locate remembers where a skill lies, as far as is known.
func (d *detector) locate(skill, location string) {
	if dir := skillDir(location); dir != "." && dir != "/" {
		d.byDir[dir] = skill
	} else if folder := folderOf(skill); d.byFolder[folder] == "" || folder == skill {
		d.byFolder[folder] = skill
	}
}

// expand spells out a path that starts at a home folder or a variable, if its
// rest is that of a skill whose folder is known.
func (d *detector) expand(file string) string {
	if !strings.HasPrefix(file, "~/") && !strings.HasPrefix(file, "$/") {
		return file
	}
	for dir := path.Dir(file); strings.Count(dir, "/") > 1; dir = path.Dir(dir) {
		for _, known := range slices.Sorted(maps.Keys(d.byDir)) {
			if strings.HasSuffix(known, dir[1:]) {
				return known + file[len(dir):]
			}
		}
	}
	return file
}

// owner returns the skill whose folder holds a file, if that skill was offered,
// loaded or installed.
func (d *detector) owner(file string) string {
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if skill := d.byDir[dir]; skill != "" {
			return skill
		}
		if parent := path.Base(path.Dir(dir)); parent != "skills" && parent != ".system" || path.Base(dir) == ".system" {
			continue
		}
		if skill := d.byFolder[path.Base(dir)]; skill != "" {
			return skill
		}
		if installedDir.MatchString(dir) {
			return path.Base(dir)
		}
	}
	return ""
}

func mayNameSkill(s string) bool { return strings.Contains(s, "kill") || strings.Contains(s, "KILL") }

// observeCall notes what a tool call, made in dir, would do to skills' files.
func (t *Thread) observeCall(call data.Step, dir string) {
	t.watch.replied, t.watch.command = true, ""
	var touches []touch
	var command string
	switch call.Action {
	case data.ActionRead:
		touches = []touch{{reads, resolve(dir, call.Target)}}
	case data.ActionWrite, data.ActionEdit:
		touches = []touch{{writes, resolve(dir, call.Target)}}
	case data.ActionShell:
		if dir = cmp.Or(t.watch.dir, dir); !mayNameSkill(call.Text) && !mayNameSkill(dir) {
			return
		}
		if touches, dir = shellTouches(call.Text, dir); slices.Contains(terminals, call.Tool) {
			t.watch.dir = dir
		}
		command = call.Text
	default:
		return
	}
	if strings.Contains(call.Text, "*** Begin Patch") {
		for _, file := range patchedFiles(call.Text) {
			touches = append(touches, touch{writes, resolve(dir, file)})
		}
	}
	for _, touched := range touches {
		e := t.rec.eventOf(touched)
		e.Step = call.Step
		if awaited := (skillTouch{e, command}); e.Skill != "" && !slices.Contains(t.watch.touches, awaited) {
			t.watch.touches = append(t.watch.touches, awaited)
		}
	}
	edits := slices.ContainsFunc(touches, func(touched touch) bool { return touched.access == writes && isSkillFile(touched.path) })
	if (command != "" || call.Action == data.ActionRead) && !edits && t.mayShowSkills(call.Text) {
		t.watch.touches = append(t.watch.touches, skillTouch{data.SkillEvent{Event: data.SkillLoaded, Route: data.RouteFileRead, Step: call.Step}, command})
	}
}

// eventOf says what an access means for a skill; the event names none if nothing.
func (r *Recorder) eventOf(touched touch) data.SkillEvent {
	d := &r.skills
	file := d.expand(touched.path)
	e := data.SkillEvent{Skill: d.owner(file), Path: file}
	if isSkillFile(e.Path) {
		// Where the log shows what was offered, a SKILL.md that is neither listed
		// nor installed is a project's source file, even under an offered name.
		// In a benchmark, finding one is having it.
		dir := path.Dir(e.Path)
		if touched.access == reads && d.listed && r.Trial.Task == "" {
			if d.byDir[dir] == "" && !installedDir.MatchString(dir) {
				e.Skill = ""
			}
		} else if e.Skill == "" && dir != "." && dir != "/" {
			e.Skill = path.Base(dir)
		}
	}
	switch {
	case strings.ContainsAny(e.Skill, "*?${"):
		e.Skill = ""
	case touched.access == writes:
		e.Event = data.SkillEdited
		if !isSkillFile(e.Path) && path.Ext(e.Path) == "" {
			e.Skill = "" // more likely a script for sed than a file
		}
	case touched.access == runs:
		e.Event = data.SkillScriptRun
	case isSkillFile(e.Path):
		e.Event, e.Route = data.SkillLoaded, data.RouteFileRead
	case path.Ext(e.Path) == "":
		e.Skill = "" // a folder, or a script for sed
	default:
		e.Event = data.SkillFileRead
	}
	return e
}

// observeResult settles the accesses of the call that a result answers, or of
// all calls that are still open.
func (t *Thread) observeResult(result data.Step, all bool) {
	if result.Action == data.ActionSkill {
		t.observeSkillTool(result)
	}
	var loads, others []skillTouch
	t.watch.touches = slices.DeleteFunc(t.watch.touches, func(awaited skillTouch) bool {
		switch {
		case !all && awaited.Step != result.CallStep:
			return false
		case awaited.Event == data.SkillLoaded:
			loads = append(loads, awaited)
		case awaited.failure(result) == "":
			others = append(others, awaited)
		}
		return true
	})
	if len(loads) > 0 {
		t.settleLoads(loads, result)
	}
	for _, done := range others {
		t.event(done.SkillEvent)
	}
}

// failure returns why an access did not happen, or "". A command line can fail
// after it has done its reading, and a script that fails was still run.
func (s skillTouch) failure(result data.Step) string {
	name := path.Join(path.Base(path.Dir(s.Path)), path.Base(s.Path))
	if !strings.Contains(result.Text, name) {
		name = " " + path.Base(s.Path) + ":"
	}
	for line := range strings.Lines(result.Text) {
		if strings.Contains(line, name) && fileError.MatchString(line) {
			return causeOf(line)
		}
	}
	unread := s.Event == data.SkillLoaded && !strings.Contains(result.Text, "description:")
	if result.Failed && (s.command == "" || unread) {
		return causeOf(result.Text)
	}
	return ""
}

func causeOf(text string) string {
	text = cmp.Or(Tagged(text, "tool_use_error"), text, "failed")
	return textio.Clip(strings.Join(strings.Fields(text), " "), 300)
}

// noteMentions collects each NAME of skills/NAME/SKILL.md, wherever it stands.
func (d *detector) noteMentions(text string) {
	for {
		before, after, found := strings.Cut(text, "SKILL.md")
		if !found {
			return
		}
		dir, slashed := strings.CutSuffix(before, "/")
		at := strings.LastIndexByte(dir, '/') + 1
		if name := dir[at:]; slashed && name != "" && strings.HasSuffix(dir[:at], "skills/") && !strings.ContainsAny(name, " \n*?$<>{}[]`'\"") && !d.mentioned[name] {
			d.mentioned[strings.Clone(name)] = true
		}
		text = after
	}
}

// withoutSourceFiles drops the reads that were taken for loads before a listing
// showed that the file is no skill of the agent's.
func withoutSourceFiles(events []data.SkillEvent) []data.SkillEvent {
	known := map[string]bool{}
	for _, e := range events {
		if e.Event == data.SkillOffered || e.Event == data.SkillLoaded && e.Route != data.RouteFileRead {
			known[skillDir(e.Path)] = true
		}
	}
	return slices.DeleteFunc(events, func(e data.SkillEvent) bool {
		dir := path.Dir(e.Path)
		return isSkillFile(e.Path) && (e.Route == data.RouteFileRead || e.Event == data.SkillFileRead) && !known[dir] && !installedDir.MatchString(dir)
	})
}

// finish fills the trial's summary of skills and returns its events.
func (d *detector) finish(trial *data.Trial) []data.SkillEvent {
	builtin, edited := map[string]bool{}, map[string]bool{}
	for _, e := range d.events {
		builtin[e.Skill] = (builtin[e.Skill] || e.Builtin) && !d.own[e.Skill]
		if e.Event == data.SkillEdited && isSkillFile(e.Path) {
			edited[e.Skill] = true
		}
	}
	// Reading a SKILL.md that one also edits is part of the editing.
	events := slices.DeleteFunc(d.events, func(e data.SkillEvent) bool { return e.Route == data.RouteFileRead && edited[e.Skill] })
	if d.listed && trial.Task == "" {
		events = withoutSourceFiles(events)
	}
	offered := map[string]bool{}
	for i := range events {
		e := &events[i]
		e.TrialID, e.Builtin = trial.ID, builtin[e.Skill]
		switch {
		case e.Event == data.SkillOffered && !e.Builtin:
			offered[e.Skill] = true
		case e.Event == data.SkillLoaded:
			trial.SkillsLoaded = append(trial.SkillsLoaded, e.Skill)
		case e.Event == data.SkillLoadFailed:
			trial.SkillsFailed = append(trial.SkillsFailed, e.Skill)
		}
	}
	if d.listed && trial.SkillsOffered == nil {
		trial.SkillsOffered = new(int32(len(offered)))
	}
	trial.SkillsMentioned = slices.Concat(trial.SkillsMentioned, trial.SkillsLoaded, slices.Collect(maps.Keys(d.mentioned)))
	for _, names := range []*[]string{&trial.SkillsLoaded, &trial.SkillsFailed, &trial.SkillsMentioned} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
		for i, name := range *names {
			(*names)[i] = strings.Clone(name) // trials outlive the steps that the names were cut from
		}
	}
	return events
}
