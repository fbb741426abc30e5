package harbor

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/atif"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// sessionFolders are the folders under agent/ that hold agents' own files, and
// besideSessions what else agents keep in them.
var (
	sessionFolders = []string{"sessions", "conversations"}
	besideSessions = []string{"skills", "plugins", "debug", "todos", "statsig", "shell-snapshots", "tool-results"}
)

// otherTrajectories are where a trajectory lies if the agent wrote it as an artifact.
var otherTrajectories = []string{"artifacts/trajectory.json", "artifacts/logs/artifacts/trajectory.json"}

// readTranscript records the trial's steps from one account of each stage, and settles its usage.
func readTranscript(in *source.Input, rec *source.Recorder, r *result) {
	t, named := &rec.Trial, rec.Trial.Model
	stages, native := r.stages(), false
	if r.Config.Agent.Resume {
		// Each step's logs then repeat those of the steps before.
		stages = stages[len(stages)-1:]
	}
	for _, s := range stages {
		native = findAccounts(in, stageDir(in, s)).read(rec) || native
	}
	usage, cost, seconds := r.totals()
	if spent := rec.Spent(); native || t.Agent == "claude-code" {
		// Harbor's totals come from the same logs, and some versions count Claude Code's calls several times.
		t.Usage = spent.Or(usage)
	} else {
		// A trajectory can lack calls that the agent counted.
		t.Usage = harness.Fuller(usage, spent)
	}
	t.CostUSD, t.Seconds = cmp.Or(cost, t.CostUSD), cmp.Or(seconds, t.Seconds)
	if !rec.Answered() && t.InputTokens != nil && *t.InputTokens == 0 {
		t.Usage = data.Usage{}
	}
	if named == "" {
		t.Model = withoutRoute(t.Model)
	}
}

// accounts are the forms in which a stage may hold its transcript, the richest first.
type accounts struct {
	in  *source.Input
	dir string
	// sessions are an agent's own files, which alone show the skills offered,
	// each subagent and each call's tokens.
	sessions []string
	// trajectory is Harbor's conversion to ATIF.
	trajectory string
	episodes   []source.File
	// printed is what the agent printed or exported, and commands the output
	// of the commands that ran it.
	printed, commands []string
}

func findAccounts(in *source.Input, dir string) *accounts {
	a, agent := &accounts{in: in, dir: dir}, filepath.Join(dir, "agent")
	for _, entry := range harness.List(in, agent) {
		switch name, path := entry.Name(), filepath.Join(agent, entry.Name()); {
		case slices.Contains(sessionFolders, name):
			a.sessions = append(a.sessions, harness.Files(in, path, inSession)...)
		case entry.IsDir() && atif.IsEpisode(name):
			a.episodes = append(a.episodes, source.File{Path: path})
		case entry.IsDir() && strings.HasPrefix(name, "command-"):
			a.commands = append(a.commands, filepath.Join(path, "stdout.txt"))
		case entry.IsDir() || !isLog(name):
		case stem(name) == "trajectory.json":
			a.trajectory = path
		case strings.HasPrefix(name, "gemini-cli.trajectory."):
			a.sessions = append(a.sessions, path)
		case !strings.HasPrefix(name, "trajectory."):
			a.printed = append(a.printed, path)
		}
	}
	return a
}

// read records the richest account, and reports whether that was the agent's own.
func (a *accounts) read(rec *source.Recorder) (native bool) {
	const sessions = 0
	used := harness.ReadFirst(a.in, rec, a.sessionLogs, a.trajectoryLog, a.episodeLog)
	if used < 0 || !rec.Answered() {
		// Only the console tells why a model never answered, or what a failed conversion left out.
		return harness.ReadFirst(a.in, rec, a.largest(a.printed), a.largest(a.commands)) >= 0 || used == sessions
	}
	console := slices.DeleteFunc(a.printed, func(path string) bool { return filepath.Ext(stem(path)) != ".txt" })
	harness.Supplement(a.in, rec, a.in.FindLogs(console...)...)
	return used == sessions
}

func (a *accounts) sessionLogs() []source.Log { return a.in.FindLogs(a.sessions...) }

func (a *accounts) trajectoryLog() []source.Log {
	if a.trajectory != "" {
		return []source.Log{{Format: atif.Format, Files: []source.File{{Path: a.trajectory}}}}
	}
	for _, name := range otherTrajectories {
		if logs := a.in.FindLogs(filepath.Join(a.dir, filepath.FromSlash(name))); logs != nil {
			return logs
		}
	}
	return nil
}

func (a *accounts) episodeLog() []source.Log {
	if a.episodes == nil {
		return nil
	}
	return []source.Log{{Format: atif.Episodes, Files: a.episodes}}
}

// largest finds the largest of several logs, which all tell of one run.
func (a *accounts) largest(paths []string) func() []source.Log {
	return func() []source.Log {
		logs := a.in.FindLogs(paths...)
		slices.SortStableFunc(logs, func(x, y source.Log) int { return cmp.Compare(y.Files[0].Size, x.Files[0].Size) })
		return logs[:min(1, len(logs))]
	}
}

func inSession(entry fs.DirEntry) bool {
	if entry.IsDir() {
		return !slices.Contains(besideSessions, entry.Name())
	}
	return isLog(entry.Name())
}

// stem is a file's name without the ending that compression gave it.
func stem(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst") }

func isLog(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".txt"}, filepath.Ext(stem(name)))
}
