// Package codex reads Codex's rollouts and the output of `codex exec --json`.
package codex

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

const agentName = "codex"

// Rollouts is the format of the logs under ~/.codex/sessions.
var Rollouts = &source.Format{
	Name:      "codex",
	Looks:     "Codex rollouts",
	ClaimFile: claimRollout,
	ReadLog:   readRollouts,
}

// Exec is the format of `codex exec --json`.
var Exec = &source.Format{
	Name:      "codex-exec",
	Looks:     "codex exec --json",
	ClaimFile: claimExec,
	ReadLog:   readExec,
}

// unnamedParent stands for the parent of a subagent whose log does not name it.
const unnamedParent = "?"

// meta opens a rollout.
type meta struct {
	ID, Cwd    string
	CLIVersion string `json:"cli_version"`
	ForkedFrom string `json:"forked_from_id"`
	Parent     string `json:"parent_thread_id"`
	// Source is a word for a top-level session, else an object with an origin.
	Source jsonio.Raw
}

// An origin says why a subagent was started.
type origin struct {
	Parent string `json:"parent_thread_id"`
	Path   string `json:"agent_path"`
	Role   string `json:"agent_role"`
}

// origin has no Parent for a top-level session.
func (m *meta) origin() origin {
	var from struct{ Subagent jsonio.Raw }
	if _ = jsonio.Lenient(m.Source, &from); from.Subagent == nil {
		return origin{Parent: m.Parent}
	}
	var by struct {
		Spawn origin `json:"thread_spawn"`
		Other string
	}
	_ = jsonio.Lenient(from.Subagent, &by)
	purpose, _ := jsonio.String(from.Subagent)
	return origin{cmp.Or(by.Spawn.Parent, m.Parent, unnamedParent), by.Spawn.Path, cmp.Or(by.Spawn.Role, purpose, by.Other)}
}

func claimRollout(head *source.Head) (id source.Identity, ok bool) {
	type opening struct {
		Type, Timestamp, ID string
		RecordType          string `json:"record_type"`
		Payload             *meta
	}
	markers := []string{`"session_meta"`, `"response_item"`, `"turn_context"`, `"record_type"`, `"instructions"`}
	records := 0
	source.Sniff(head, markers, func(o *opening) bool {
		switch records++; {
		case o.Type == "session_meta" && o.Payload != nil:
			id, ok = source.Identity{Session: o.Payload.ID, Parent: o.Payload.origin().Parent, Started: source.TimeOf(o.Timestamp)}, true
		case o.Type == "" && records == 1: // the first rollouts open with a bare header
			id.Session = o.ID
		default:
			ok = o.RecordType == "state" || o.Payload != nil && (o.Type == "response_item" || o.Type == "turn_context")
		}
		return ok || records > 10
	})
	return id, ok
}

func claimExec(head *source.Head) (id source.Identity, ok bool) {
	type opening struct {
		Type   string
		Thread string `json:"thread_id"`
	}
	source.Sniff(head, []string{`"thread.started"`, skillFailure}, func(o *opening) bool {
		id.Session, ok = o.Thread, o.Type == "thread.started"
		return ok
	})
	return id, ok
}

// tokens are in OpenAI's terms: input includes cached input, and output reasoning.
type tokens struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

// since returns what a running total has grown by, or all of it if it began anew.
func (t tokens) since(before tokens) tokens {
	if t.Input < before.Input || t.Cached < before.Cached || t.Output < before.Output {
		return t
	}
	return tokens{t.Input - before.Input, t.Cached - before.Cached, t.Output - before.Output}
}

const skillFailure = "failed to load skill "

// noteSkillFailure records the skill that a message says Codex could not list, if any.
func noteSkillFailure(t *source.Thread, message string) {
	_, rest, _ := strings.Cut(message, skillFailure)
	if path, cause, ok := strings.Cut(rest, ": "); ok {
		t.Skill(data.SkillEvent{Event: data.SkillLoadFailed, Route: data.RouteListing, Path: path, Cause: cause})
	}
}
