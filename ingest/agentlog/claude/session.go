package claude

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// A sessionReader reads a session's own files and those of its subagents.
// A subagent's file is read when its parent's call returns, which keeps steps
// close to the order in which they happened.
type sessionReader struct {
	*reader
	in *source.Input
	// agents are the subagents that have files, in order and by ID.
	agents []*agent
	byID   map[string]*agent
	// byOrigin finds them by the tool call or workflow run that their files name.
	byOrigin map[string][]*agent
	// chains holds the thread of each record of the subagents that version 1
	// wrote into their parent's file, by UUID.
	chains map[string]*thread
}

// An agent is a subagent's files, with what the files beside them say.
type agent struct {
	id    string
	paths []string
	read  bool
	meta  struct {
		AgentType, ToolUseID, ParentAgentID, SkillName string
		IsFork                                         bool
	}
}

func readSession(in *source.Input, files []source.File, rec *source.Recorder) error {
	top := files[0]
	r := &sessionReader{
		reader: newReader(rec, cmp.Or(top.Parent, top.Session)), in: in,
		byID: map[string]*agent{}, byOrigin: map[string][]*agent{}, chains: map[string]*thread{},
	}
	r.settle = r.readSpawned
	var own []string
	for _, file := range files {
		if file.Session == top.Session {
			own = append(own, file.Path)
		} else {
			r.addAgent(agentOf(file), file.Path)
		}
	}
	main := r.thread(rec.TopThread(agentOf(top), top.Parent).ID)
	for _, path := range own {
		r.readFile(main, path, top.Parent == "")
	}
	for _, a := range r.agents {
		r.readAgent(a.id, r.spawns.byCall[a.meta.ToolUseID])
	}
	r.finish()
	return nil
}

func (r *sessionReader) addAgent(id, path string) {
	if a := r.byID[id]; a != nil {
		a.paths = append(a.paths, path)
		return
	}
	a := &agent{id: id, paths: []string{path}}
	r.agents, r.byID[id] = append(r.agents, a), a
	if stem, _, ok := strings.Cut(filepath.Base(path), ".jsonl"); ok {
		for _, ending := range []string{".meta.json", ".forked-skill.json"} {
			_ = r.in.ReadJSON(filepath.Join(filepath.Dir(path), stem+ending), &a.meta) // both are optional
		}
	}
	origin := cmp.Or(a.meta.ToolUseID, filepath.Base(filepath.Dir(path)))
	r.byOrigin[origin] = append(r.byOrigin[origin], a)
}

// readSpawned reads the subagents of a call. One whose file is missing still
// gets a thread, with unknown usage: the result counts only its last call.
func (r *sessionReader) readSpawned(s *spawn, o *outcome) {
	if o.AgentID != "" && (len(s.threads) == 0 || r.byID[o.AgentID] != nil) {
		t := r.readAgent(o.AgentID, s)
		t.Model = cmp.Or(t.Model, source.Clean(o.ResolvedModel))
	}
	for _, origin := range []string{s.id, o.RunID} {
		for _, a := range r.byOrigin[origin] {
			r.readAgent(a.id, s)
		}
	}
}

// readAgent reads a subagent's files once. s is the call that started it, or nil.
func (r *sessionReader) readAgent(id string, s *spawn) *thread {
	t, a := r.thread(id), r.byID[id]
	if s != nil {
		s.link(t)
	}
	if a == nil || a.read {
		return t
	}
	a.read, t.Name = true, cmp.Or(a.meta.SkillName, t.Name, a.meta.AgentType)
	switch {
	case strings.HasPrefix(id, "acompact-"):
		t.Kind = data.ThreadSummary
	case a.meta.SkillName != "":
		t.Kind = data.ThreadSkill
	case a.meta.IsFork:
		t.Kind = data.ThreadFork
	}
	if parent := a.meta.ParentAgentID; s == nil && parent != id && r.byID[parent] != nil {
		t.Parent = r.thread(parent).ID
	}
	for _, path := range a.paths {
		r.readFile(t, path, false)
	}
	return t
}

// readFile reads a file into a thread. In a top-level file, side chains are other threads'.
func (r *sessionReader) readFile(t *thread, path string, topLevel bool) {
	err := source.Records(r.in, path, func(rec *record, line source.Line) {
		switch {
		case rec.Type == "progress":
			r.progress(rec)
		case r.seen.Again(rec.UUID):
		case topLevel && rec.IsSidechain:
			r.record(r.sidechain(rec), rec, line.Bytes)
		default:
			r.rec.SetAgent(agentName, rec.Version)
			r.record(t, rec, line.Bytes)
		}
	}, nil)
	if err != nil {
		r.in.Problem(path, 0, err)
	}
}

// sidechain returns the thread of a subagent's record in its parent's file.
// Parallel subagents interleave there, and only their chains of UUIDs part them.
func (r *sessionReader) sidechain(rec *record) *thread {
	if rec.AgentID != "" {
		return r.thread(rec.AgentID)
	}
	t := r.chains[rec.ParentUUID]
	if t == nil {
		t = r.thread("sidechain-" + strconv.Itoa(len(r.threads)))
	}
	if rec.UUID != "" {
		r.chains[rec.UUID] = t
	}
	return t
}

// progress takes the steps of a subagent that has no file from the copies that
// some versions keep in its parent's. They lack calls, so they give no usage.
func (r *sessionReader) progress(rec *record) {
	inner := rec.Data.Message
	if rec.Data.Type != "agent_progress" || inner == nil || rec.Data.AgentID == "" || r.byID[rec.Data.AgentID] != nil || r.seen.Again(cmp.Or(inner.UUID, rec.UUID)) {
		return
	}
	t := r.readAgent(rec.Data.AgentID, r.spawns.byCall[rec.ParentToolUseID])
	t.Now, t.Dir = source.TimeOf(rec.Timestamp), rec.Cwd
	if inner.Type == "assistant" {
		t.Model = cmp.Or(t.Model, source.Clean(inner.Message.Model))
		r.replyBlocks(t, inner.Message.Content)
	} else {
		r.user(t, inner, inner.Message.Content)
	}
}
