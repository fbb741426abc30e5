package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A family is a session and the subagents below it, each with rollouts of its
// own. A subagent's are read as soon as its parent names it.
type family struct {
	in  *source.Input
	rec *source.Recorder
	// unread holds the files of each session until it is read.
	unread  map[string][]string
	threads map[string]*source.Thread // by session
	spawns  []*spawn
	// running are the spawns that have not answered.
	running []*spawn
}

// A spawn is a call that started a subagent.
type spawn struct {
	// handle is what the parent calls the subagent: its session, or a path.
	handle           string
	parent, child    *source.Thread
	step, returnStep int32
}

func readRollouts(in *source.Input, files []source.File, rec *source.Recorder) error {
	f := &family{in: in, rec: rec, unread: map[string][]string{}, threads: map[string]*source.Thread{}}
	for _, file := range files {
		f.unread[file.Session] = append(f.unread[file.Session], file.Path)
	}
	rec.SetAgent(agentName, "")
	f.threads[files[0].Session] = rec.TopThread(files[0].Session, files[0].Parent)
	for _, file := range files {
		f.read(file.Session)
	}
	// A subagent whose rollout is missing still gets a thread, with unknown usage.
	for _, s := range f.spawns {
		if s.child == nil {
			s.child = rec.Thread(s.handle)
		}
		if s.child != s.parent && s.child.ID != data.MainThread {
			s.child.Parent, s.child.SpawnStep, s.child.ReturnStep = s.parent.ID, s.step, s.returnStep
		}
	}
	return nil
}

func (f *family) read(session string) {
	paths := f.unread[session]
	if paths == nil {
		return
	}
	delete(f.unread, session)
	if f.threads[session] == nil {
		f.threads[session] = f.rec.Thread(session)
	}
	(&rollout{Thread: f.threads[session], family: f, awaited: map[string]string{}}).read(paths)
}

// introduce describes a thread by its rollout's header.
func (f *family) introduce(t *source.Thread, m *meta) {
	f.rec.SetAgent(agentName, m.CLIVersion)
	from := m.origin()
	t.Name = from.Role
	if t.ID == data.MainThread {
		return
	}
	if parent := f.threads[from.Parent]; parent != nil && parent != t {
		t.Parent = parent.ID
	}
	if from.Role == "compact" {
		t.Kind = data.ThreadSummary
	} else if m.ForkedFrom != "" {
		t.Kind = data.ThreadFork
	}
	for _, s := range f.spawns {
		if s.child == nil && (s.handle == m.ID || s.handle == from.Path) {
			s.child = t
			break
		}
	}
}

// spawned takes the output of spawn_agent, which is plain text if it failed.
func (f *family) spawned(parent *source.Thread, step int32, output string) {
	var started struct {
		ID   string `json:"agent_id"`
		Path string `json:"task_name"`
	}
	_ = jsonio.Lenient([]byte(output), &started)
	if handle := cmp.Or(started.ID, started.Path); handle != "" {
		s := &spawn{handle: handle, parent: parent, step: step}
		f.spawns, f.running = append(f.spawns, s), append(f.running, s)
		f.read(handle)
	}
}

// answered takes a step that carries the answers of the subagents that text names.
func (f *family) answered(text string, step int32) {
	f.running = slices.DeleteFunc(f.running, func(s *spawn) bool {
		if text == s.handle || strings.Contains(text, `"`+s.handle+`"`) {
			s.returnStep = step
		}
		return s.returnStep > 0
	})
}
