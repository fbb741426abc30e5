// Package adherence holds what a skill or a workflow memory says against what
// the agent then did. It sees only commands and names: advice in prose leaves
// no trace that it could check, and is reported as neither kept nor broken.
package adherence

import (
	"slices"
	"strings"
	"sync"

	"github.com/trajstat/trajstat/data"
)

// Kind says what an [Item] is.
type Kind string

// The kinds of item.
const (
	Command Kind = "command"
	Script  Kind = "script" // a file that is run
	Check   Kind = "check"  // a command or script that tests or validates
)

// Status is what became of an [Item].
type Status string

// The statuses.
const (
	Skipped Status = "skipped"
	Run     Status = "run"
	// Failed means that its last run failed.
	Failed Status = "failed"
)

// An Item is one thing that guidance says to run.
type Item struct {
	Kind Kind
	// Name is the program with its subcommands, or the script's file name.
	Name string
	// Line is the guidance's own line.
	Line string
	// Required is set where the guidance insists on the item or makes it a step
	// of its procedure, under no condition. Skipping an example is no fault.
	Required bool
	Status   Status
	// Step is the call that first ran the item, or the one that failed.
	Step int32
	// Error is the line that shows its last failure, in the result at ErrorStep,
	// even if it worked afterwards.
	Error     string
	ErrorStep int32
}

// An Echo is a name or constant of the guidance that the agent then wrote.
type Echo struct {
	Term string
	Step int32
}

// A Warning is code that guidance says not to use.
type Warning struct {
	Code, Line string
	// Step is where the agent used it anyway, or zero.
	Step int32
}

// A Use is what followed from one load of guidance. Its strings may share
// memory with the transcript.
type Use struct {
	// Skill is empty for a workflow memory.
	Skill    string
	ThreadID string
	LoadStep int32
	// Checkable says that the text is known and holds an item or a distinctive
	// term. Without it, the lack of a sign proves nothing.
	Checkable bool
	// Items are in the order of the guidance.
	Items []Item
	// Echoes are the first uses, in order, of terms that neither the request
	// nor the agent had used before the load.
	Echoes   []Echo
	Warnings []Warning
	// LastSign is the last step that ran an item, opened one of the skill's
	// files, wrote an echoed term or spoke of the guidance; zero if none did.
	LastSign int32
}

// Followed reports whether the agent showed any sign of using the guidance.
func (u *Use) Followed() bool { return u.LastSign > 0 }

// With returns the items that have a status.
func (u *Use) With(status Status) []Item {
	return slices.DeleteFunc(slices.Clone(u.Items), func(item Item) bool { return item.Status != status })
}

// Missed returns the required items that were skipped.
func (u *Use) Missed() []Item {
	return slices.DeleteFunc(u.With(Skipped), func(item Item) bool { return !item.Required })
}

// maxGuides bounds the texts that a [Checker] remembers.
const maxGuides = 2048

// A Checker reads each distinct text of guidance once. Its zero value is ready,
// and it is safe for concurrent use.
type Checker struct {
	mu     sync.Mutex
	guides map[string]*guide
}

func (c *Checker) guide(text string) *guide {
	c.mu.Lock()
	g := c.guides[text]
	c.mu.Unlock()
	if g != nil {
		return g
	}
	text = strings.Clone(text)
	g = read(text)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.guides == nil || len(c.guides) >= maxGuides {
		c.guides = map[string]*guide{}
	}
	c.guides[text] = g
	return g
}

// Skills returns a [Use] for each load of a skill, in order. A use runs from
// its load to the end of the trial, in the thread that loaded it and in the
// threads that this one starts, so the signs after a second load also count
// for the first.
func (c *Checker) Skills(t *data.Transcript) []Use {
	var uses []Use
	w := walk{Transcript: t}
	for _, e := range t.SkillEvents {
		if e.Event == data.SkillLoaded {
			uses = append(uses, w.follow(c.guide(skillText(t, e)), Use{Skill: e.Skill, ThreadID: e.ThreadID, LoadStep: e.Step}))
		}
	}
	return uses
}

// Workflow returns the use of the trial's workflow memory, if it had one.
func (c *Checker) Workflow(t *data.Transcript) (Use, bool) {
	var text []string
	for _, d := range t.Docs(data.DocWorkflow) {
		text = append(text, d.Text)
	}
	if text == nil {
		return Use{}, false
	}
	w := walk{Transcript: t}
	return w.follow(c.guide(strings.Join(text, "\n\n")), Use{ThreadID: data.MainThread}), true
}

// skillText is the text that a load showed, or else the skill as it was assigned.
func skillText(t *data.Transcript, load data.SkillEvent) string {
	i := slices.IndexFunc(t.Documents, func(d data.Document) bool { return d.Kind == data.DocSkill && d.Name == load.Skill })
	if load.Body == "" && i >= 0 {
		return t.Documents[i].Text
	}
	return load.Body
}
