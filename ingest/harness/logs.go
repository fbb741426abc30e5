package harness

import (
	"io/fs"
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
// the skills that were offered or failed to load. Its steps and usage are left out.
func Supplement(in *source.Input, rec *source.Recorder, logs ...source.Log) {
	for _, log := range logs {
		apart := source.Input{
			Path: log.Files[0].Path, Files: log.Files, Root: in.Root,
			Format: log.Format, Formats: in.Formats, Settings: in.Settings, Sink: skillNotes{rec},
		}
		_ = apart.Run() // the error is the sink's, which has none
	}
}

// skillNotes is a sink that passes on what [Supplement] needs.
type skillNotes struct{ to *source.Recorder }

func (n skillNotes) Write(rows *data.Transcript) error {
	if rows.Trial.SkillsOffered != nil {
		n.to.ShowsOffers()
	}
	for _, e := range rows.SkillEvents {
		// A failed call of a tool is a step of every account.
		unseen := e.Event == data.SkillLoadFailed && e.Route != data.RouteTool && e.Route != data.RouteFileRead
		if e.ThreadID == data.MainThread && (e.Event == data.SkillOffered || unseen) {
			e.Step = 0
			n.to.Main().Skill(e)
		}
	}
	return nil
}

// maxDepth bounds how far down [Files] looks.
const maxDepth = 8

// Files lists the files below an optional folder. keep chooses the files, and
// the folders to enter.
func Files(in *source.Input, dir string, keep func(fs.DirEntry) bool) []string {
	var files []string
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		for _, entry := range List(in, dir) {
			path := filepath.Join(dir, entry.Name())
			switch {
			case !keep(entry):
			case !entry.IsDir():
				files = append(files, path)
			case depth < maxDepth:
				walk(path, depth+1)
			}
		}
	}
	walk(dir, 0)
	return files
}
