package harness

import (
	"path/filepath"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// ReadFirst records the first of several accounts of one run that has any
// steps, and returns its index, or -1. Each is looked for only if needed.
func ReadFirst(in *source.Input, rec *source.Recorder, accounts ...func() []source.Log) int {
	before := rec.Steps()
	for i, find := range accounts {
		if in.ReadLogs(rec, find()...); rec.Steps() > before {
			return i
		}
	}
	return -1
}

// Supplement adds to a trial what only a second account of its run may show:
// the skills that were offered or failed to load, and the errors of a run that
// the model never answered. Its other steps and its usage are left out.
func Supplement(in *source.Input, rec *source.Recorder, logs ...source.Log) {
	for _, log := range logs {
		var second notes
		apart := source.Input{
			Path: log.Files[0].Path, Files: log.Files, Root: in.Root,
			Format: log.Format, Formats: in.Formats, Settings: in.Settings, Sink: &second,
		}
		_ = apart.Run() // the error is the sink's, which has none
		for _, event := range second.events {
			rec.Main().Skill(event)
		}
		if !rec.Answered() {
			for _, text := range second.errors {
				rec.Main().Say(data.StepError, text)
			}
		}
	}
}

// notes is a sink that keeps what [Supplement] needs.
type notes struct {
	events []data.SkillEvent
	errors []string
}

func (n *notes) Write(rows *data.Transcript) error {
	for _, s := range rows.Steps {
		if s.Kind == data.StepError {
			n.errors = append(n.errors, s.Text)
		}
	}
	for _, e := range rows.SkillEvents {
		// A failed call of a skill tool is a step of every account.
		if e.ThreadID == data.MainThread && (e.Event == data.SkillOffered || e.Event == data.SkillLoadFailed && e.Route != data.RouteTool && e.Route != data.RouteFileRead) {
			e.Step = 0
			n.events = append(n.events, e)
		}
	}
	return nil
}

// maxDepth bounds [Files] against links that loop.
const maxDepth = 8

// Files lists the files below an optional folder whose names keep accepts.
func Files(in *source.Input, dir string, keep func(name string) bool) []string {
	var files []string
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		for _, entry := range List(in, dir) {
			path := filepath.Join(dir, entry.Name())
			if entry.IsDir() && depth < maxDepth {
				walk(path, depth+1)
			} else if !entry.IsDir() && keep(entry.Name()) {
				files = append(files, path)
			}
		}
	}
	walk(dir, 0)
	return files
}
