package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/corpus"
)

func TestCorpusSkillToolLoads(t *testing.T) {
	r := resultOf(t, "audit", corpus.Path(t, "logs/claude-stream-skills"))
	pairs, runs := map[[2]string]bool{}, map[string]bool{}
	for _, trial := range r.Trials {
		for _, e := range r.transcript(trial.ID).SkillEvents {
			if e.Event == data.SkillLoaded && e.Route == data.RouteTool {
				pairs[[2]string{trial.ID, e.Skill}], runs[trial.ID] = true, true
			}
		}
	}
	wantEqual(t, "pairs, runs, trials", [3]int{len(pairs), len(runs), len(r.Trials)}, [3]int{78, 52, 53})
}

func TestCorpusUsageOfOneSession(t *testing.T) {
	r := resultOf(t, "audit", corpus.Path(t, "logs/git-sync/64/86f7ee4631/0/full.jsonl"))
	u := r.Trials[0].Usage
	wantEqual(t, "usage", [5]int64{*u.ModelCalls, *u.InputTokens, *u.CachedTokens, *u.OutputTokens, *u.PeakContext}, [5]int64{5, 256_386, 203_274, 1315, 53_099})
	wantEqual(t, "skills", fmt.Sprint(r.Trials[0].SkillsLoaded), "[ship]")
	if carried := r.estimate(row{metric: data.AuditTotal, level: data.LevelCarried}).Value; carried < 5*500 || carried > 5*720 {
		t.Errorf("the skill took %v tokens, want at most 720 in each of 5 calls", carried)
	}
}

// spend returns the tokens of a trial's main thread, and those of each other in order of size.
func spend(transcript *data.Transcript) (main data.Usage, children []int64) {
	for _, thread := range transcript.Threads {
		if thread.ID == data.MainThread {
			main = thread.Usage
		} else if thread.Tokens() != nil {
			children = append(children, *thread.Tokens())
		}
	}
	slices.Sort(children)
	return main, children
}

func TestCorpusForksCountOnlyTheirOwnTokens(t *testing.T) {
	const parent = "git-sync/00/0e2d11c70b/1/full.jsonl"
	alone := resultOf(t, "audit", corpus.Path(t, "logs/"+parent)).Trials[0]
	wantEqual(t, "calls and tokens", [2]int64{*alone.ModelCalls, *alone.Tokens()}, [2]int64{421, 61_054_470})
	_, children := spend(resultOf(t, "audit", corpus.Path(t, "logs/git-sync")).transcript(alone.ID))
	var total int64
	for _, tokens := range children {
		total += tokens
	}
	wantEqual(t, "forks and their tokens", [2]int64{int64(len(children)), total}, [2]int64{8, 55_484_225})
}

// found lists the paths under a folder of the corpus that end as a pattern says.
func found(t *testing.T, folder, pattern string) (paths []string) {
	_ = filepath.WalkDir(corpus.Path(t, folder), func(path string, _ fs.DirEntry, _ error) error {
		names := strings.Split(filepath.ToSlash(path), "/")
		if ok, _ := filepath.Match(pattern, strings.Join(names[max(0, len(names)-1-strings.Count(pattern, "/")):], "/")); ok {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestCorpusSubagentSpend(t *testing.T) {
	r := resultOf(t, append([]string{"audit"}, found(t, "logs/langsmith-codex", "rollout-subagents*")...)...)
	main, children := spend(r.transcript(r.Trials[0].ID))
	wantEqual(t, "Codex parent", [3]int64{*main.ModelCalls, *main.Tokens(), *main.PeakContext}, [3]int64{6, 85_602, 14_720})
	wantEqual(t, "Codex children", fmt.Sprint(children), "[10764 21825]")

	r = resultOf(t, append([]string{"audit"}, found(t, "logs/irrlicht", "claudecode/regressions/subagent-spawn")...)...)
	_, children = spend(r.transcript(r.Trials[0].ID))
	wantEqual(t, "Claude Code children", fmt.Sprint(children), "[39365 94636 109895]")
}

func TestCorpusAuditSaysWhySkillsFailedToLoad(t *testing.T) {
	printed := trajstat(t, "audit", corpus.Path(t, "harbor/codex-skills"), "-o", filepath.Join(t.TempDir(), "study"))
	wantMatch(t, printed, `(?i)failed to load.*front ?matter`)
}
