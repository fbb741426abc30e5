package harbor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/atif"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// An account is one of the forms in which a trial may hold its transcript,
// the richest first.
type account int

const (
	// sessions are an agent's own files, which alone show the skills offered,
	// each subagent and each call's tokens.
	sessions account = iota
	// trajectory is Harbor's conversion to ATIF.
	trajectory
	// console is what the agent printed or exported.
	console
)

// sessionFolders are the folders under agent/ that hold agents' own files.
var sessionFolders = []string{"sessions", "conversations"}

// otherTrajectories are where a trajectory lies if the agent wrote it as an artifact.
var otherTrajectories = []string{"artifacts/trajectory.json", "artifacts/logs/artifacts/trajectory.json"}

// readTranscript records the trial's steps from one account of each stage, and settles its usage.
func readTranscript(in *source.Input, rec *source.Recorder, r *result) {
	t, named := &rec.Trial, rec.Trial.Model
	stages, converted := r.stages(), false
	if r.Config.Agent.Resume {
		// Each step's logs then repeat those of the steps before.
		stages = stages[len(stages)-1:]
	}
	for _, s := range stages {
		converted = readStage(in, rec, stageDir(in, s)) == trajectory || converted
	}
	usage, cost, seconds := r.totals()
	if spent := rec.Spent(); converted {
		// A trajectory can lack calls that the agent counted.
		t.Usage = harness.Fuller(usage, spent)
	} else {
		t.Usage = spent.Or(usage)
	}
	t.CostUSD, t.Seconds = cmp.Or(cost, t.CostUSD), cmp.Or(seconds, t.Seconds)
	t.Unanswered = rec.Steps() > 0 && !rec.Answered() && !t.Control
	if t.Unanswered && t.InputTokens != nil && *t.InputTokens == 0 {
		t.Usage = data.Usage{}
	}
	if named == "" {
		t.Model = withoutRoute(t.Model)
	}
}

func readStage(in *source.Input, rec *source.Recorder, dir string) account {
	agent := filepath.Join(dir, "agent")
	var folders, printed []string
	var converted []source.Log
	for _, entry := range harness.List(in, agent) {
		switch name, path := entry.Name(), filepath.Join(agent, entry.Name()); {
		case slices.Contains(sessionFolders, name):
			folders = append(folders, path)
		case entry.IsDir():
		case stem(name) == "trajectory.json":
			converted = asATIF(path)
		case isLog(name) && !strings.HasPrefix(name, "trajectory."):
			printed = append(printed, path)
		}
	}
	used := account(harness.ReadFirst(in, rec,
		func() []source.Log {
			var files []string
			for _, folder := range folders {
				files = append(files, harness.Files(in, folder, isLog)...)
			}
			return in.FindLogs(files...)
		},
		func() []source.Log {
			for i := 0; converted == nil && i < len(otherTrajectories); i++ {
				converted = in.FindLogs(filepath.Join(dir, filepath.FromSlash(otherTrajectories[i])))
			}
			return converted
		},
		func() []source.Log { return richest(in.FindLogs(printed...)) },
	))
	if used == sessions || used == trajectory {
		printed = slices.DeleteFunc(printed, func(path string) bool { return filepath.Ext(stem(path)) != ".txt" })
		harness.Supplement(in, rec, in.FindLogs(printed...)...)
	}
	return used
}

// richest keeps the largest of several logs, which all tell of one run.
func richest(logs []source.Log) []source.Log {
	if len(logs) < 2 {
		return logs
	}
	return []source.Log{slices.MaxFunc(logs, func(a, b source.Log) int { return cmp.Compare(a.Files[0].Size, b.Files[0].Size) })}
}

func asATIF(path string) []source.Log {
	return []source.Log{{Format: atif.Format, Files: []source.File{{Path: path}}}}
}

// stem is a file's name without the ending that compression gave it.
func stem(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst") }

func isLog(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".txt"}, filepath.Ext(stem(name)))
}
