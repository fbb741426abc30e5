package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A spawn is a tool call that may start subagents.
type spawn struct {
	id     string
	parent *thread
	step   int32
	kind   data.ThreadKind
	name   string
	// threads are those known to have been started by the call.
	threads []*thread
	// resultStep is set if the call's result was the subagent's answer.
	resultStep int32
}

// spawns ties subagents to the calls that started them and to their answers.
type spawns struct {
	byCall map[string]*spawn
	// byBrief holds the calls in order, by the hash of their prompt.
	byBrief map[uint64][]*spawn
	// running holds the threads that work in the background, by task ID.
	running map[string][]*thread
}

func newSpawns() spawns {
	return spawns{map[string]*spawn{}, map[uint64][]*spawn{}, map[string][]*thread{}}
}

// note remembers a tool call if its tool can start a subagent.
func (ss *spawns) note(t *thread, step int32, call *block) {
	if !slices.Contains([]string{"Task", "Agent", "Workflow", "Skill"}, call.Name) || ss.byCall[call.ID] != nil {
		return
	}
	var input struct {
		Prompt, Skill, Command string
		Type                   string `json:"subagent_type"`
	}
	_ = jsonio.Lenient(call.Input, &input)
	s := &spawn{id: call.ID, parent: t, step: step, kind: data.ThreadSubagent, name: input.Type}
	switch {
	case call.Name == "Skill":
		s.kind, s.name = data.ThreadSkill, strings.TrimPrefix(cmp.Or(input.Skill, input.Command), "/")
	case input.Type == "fork":
		s.kind = data.ThreadFork
	}
	ss.byCall[call.ID] = s
	if input.Prompt != "" {
		brief := xxh3.HashString(input.Prompt)
		ss.byBrief[brief] = append(ss.byBrief[brief], s)
	}
}

// link makes a thread the child of the call, unless it has one already, as a
// subagent does that a later call resumes.
func (s *spawn) link(t *thread) {
	if t.SpawnStep > 0 || t.ID == data.MainThread || t == s.parent {
		return
	}
	t.Parent, t.SpawnStep, t.ReturnStep = s.parent.ID, s.step, s.resultStep
	t.Name = cmp.Or(s.name, t.Name)
	if t.Kind == data.ThreadSubagent {
		t.Kind = s.kind
	}
	s.threads = append(s.threads, t)
}

// linkByBrief links a subagent that nothing else did to the first call that
// gave this brief and has no thread yet.
func (ss *spawns) linkByBrief(t *thread, text string) {
	if t.SpawnStep > 0 || t.ID == data.MainThread {
		return
	}
	calls := ss.byBrief[xxh3.HashString(text)]
	if i := slices.IndexFunc(calls, func(s *spawn) bool { return len(s.threads) == 0 }); i >= 0 {
		calls[i].link(t)
	}
}

// returned takes the step of a call's result, which is the answer of its
// threads unless they go on in the background.
func (ss *spawns) returned(s *spawn, o *outcome, step int32) {
	if o.Status == "async_launched" {
		ss.running[cmp.Or(o.AgentID, o.TaskID)] = s.threads
		return
	}
	s.resultStep = step
	for _, t := range s.threads {
		t.ReturnStep = cmp.Or(t.ReturnStep, step)
	}
}

// answered takes the step that first carries a background task's answer.
func (ss *spawns) answered(task string, step int32) {
	for _, t := range ss.running[task] {
		t.ReturnStep = step
	}
	delete(ss.running, task)
}
