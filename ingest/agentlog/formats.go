// Package agentlog lists the formats in which agents keep their own logs.
// Each is a sub-package.
package agentlog

import "github.com/trajstat/trajstat/ingest/source"

// Formats are the agents' own log formats.
var Formats = []*source.Format{}
