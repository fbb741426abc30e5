package ingest

import (
	"slices"

	"github.com/trajstat/trajstat/ingest/agentlog"
	"github.com/trajstat/trajstat/ingest/atif"
	"github.com/trajstat/trajstat/ingest/benchflow"
	"github.com/trajstat/trajstat/ingest/harbor"
	"github.com/trajstat/trajstat/ingest/inspect"
	"github.com/trajstat/trajstat/ingest/paper"
	"github.com/trajstat/trajstat/ingest/skillcreator"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/ingest/table"
)

// formats are asked in order; the first to claim a folder or file reads it.
var formats = slices.Concat(
	[]*source.Format{
		benchflow.Format,
		harbor.Format,
		skillcreator.Format,
		inspect.Format,
		atif.Format,
		paper.Format,
	},
	agentlog.Formats,
	[]*source.Format{table.Format},
)
