// Package claude reads Claude Code's session logs and its stream-json output.
package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/trajstat/trajstat/ingest/source"
)

const agentName = "claude-code"

// Sessions is the format of the logs under ~/.claude/projects.
var Sessions = &source.Format{
	Name:      "claude-code",
	Looks:     "Claude Code session logs",
	ClaimFile: claimSession,
	ReadLog:   readSession,
}

// Stream is the format of `claude -p --output-format stream-json`.
var Stream = &source.Format{
	Name:      "claude-stream",
	Looks:     "Claude Code stream-json",
	ClaimFile: claimStream,
	ReadLog:   readStream,
}

// An opening is as much of a record as tells the two forms from each other and from others.
type opening struct {
	Type, Subtype, Timestamp string
	SessionID, AgentID       string
	StreamID                 string `json:"session_id"`
	IsSidechain              bool
	Message                  struct{ Role string }
}

func (o *opening) isMessage() bool {
	return (o.Type == "user" || o.Type == "assistant") && o.Message.Role != ""
}

// claimSession names a subagent's file SESSION/AGENT, since it carries its parent's session ID.
func claimSession(head *source.Head) (id source.Identity, ok bool) {
	markers := []string{`"sessionId"`, `"parentUuid"`, `"leafUuid"`, `"file-history-snapshot"`, `"queue-operation"`}
	source.Sniff(head, markers, func(o *opening) bool {
		if ok = o.isMessage() && o.SessionID != ""; ok {
			id = source.Identity{Session: o.SessionID, Started: source.TimeOf(o.Timestamp)}
		}
		if ok && o.IsSidechain {
			name, _, _ := strings.Cut(filepath.Base(head.Path), ".")
			id.Session, id.Parent = o.SessionID+"/"+cmp.Or(o.AgentID, strings.TrimPrefix(name, "agent-")), o.SessionID
		}
		return o.isMessage()
	})
	return id, ok
}

// agentOf returns the ID of the subagent whose file this is, or "".
func agentOf(file source.File) string {
	if file.Parent == "" {
		return ""
	}
	return strings.TrimPrefix(file.Session, file.Parent+"/")
}

func claimStream(head *source.Head) (id source.Identity, ok bool) {
	source.Sniff(head, []string{`"session_id"`}, func(o *opening) bool {
		ok = o.StreamID != "" && o.SessionID == "" && (o.isMessage() || o.Type == "system" && o.Subtype == "init")
		id.Session = o.StreamID
		return ok || o.isMessage()
	})
	return id, ok
}
