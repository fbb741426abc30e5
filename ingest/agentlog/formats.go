// Package agentlog lists the formats in which agents keep their own logs.
// Each agent has a sub-package.
package agentlog

import (
	"github.com/trajstat/trajstat/ingest/agentlog/claude"
	"github.com/trajstat/trajstat/ingest/agentlog/codex"
	"github.com/trajstat/trajstat/ingest/agentlog/gemini"
	"github.com/trajstat/trajstat/ingest/agentlog/openhands"
	"github.com/trajstat/trajstat/ingest/source"
)

// Formats are the agents' own log formats.
var Formats = []*source.Format{
	claude.Sessions,
	claude.Stream,
	codex.Rollouts,
	codex.Exec,
	gemini.Format,
	openhands.Format,
}
