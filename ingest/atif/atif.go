// Package atif reads the Agent Trajectory Interchange Format, versions 1.x,
// with its subagents and continuations, alone or inside a harness's trial.
package atif

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

const name = "atif"

// Format reads an ATIF trajectory and the files that it refers to.
var Format = &source.Format{
	Name:      name,
	Looks:     "ATIF trajectories (trajectory.json)",
	ClaimFile: claim,
	ReadLog:   readLog,
}

var (
	version = regexp.MustCompile(`"schema_version"\s*:\s*"ATIF`)
	// A writer that sorts keys, or leaves the version out, still opens with these.
	unversioned = regexp.MustCompile(`^\{\s*"(?:agent|steps|session_id)"[\s\S]*"steps"\s*:\s*\[\s*\{[\s\S]*"source"\s*:\s*"(?:user|system|agent)"`)
)

// claim gives no identity, since session IDs recur: a file names its own parts.
func claim(file *source.Head) (source.Identity, bool) {
	head := bytes.TrimSpace(file.Bytes)
	if !bytes.HasPrefix(head, []byte("{")) {
		return source.Identity{}, false
	}
	return source.Identity{}, harness.HasKey(head, "schema_version") && version.Match(head) ||
		harness.HasKey(head, "step_id") && unversioned.Match(head)
}

// A reader records one trajectory and all that it refers to.
type reader struct {
	in  *source.Input
	rec *source.Recorder
	// prefix is what stands before "trajectory.json" in the first file's name.
	prefix string
	read   map[string]bool // files, so that references cannot loop
	// The usage and cost that the steps add up to.
	usage data.Usage
	cost  *float64
	// repeats says that several steps carry one call's tokens, which inflates the stated totals.
	repeats bool
}

func readLog(in *source.Input, files []source.File, rec *source.Recorder) error {
	path := files[0].Path
	r := reader{in: in, rec: rec, read: map[string]bool{}}
	if prefix, _, ok := strings.Cut(filepath.Base(path), "trajectory.json"); ok {
		r.prefix = prefix
	}
	t, sum, err := r.load(path)
	if err != nil {
		return err
	}
	trial, alone := &rec.Trial, in.Format.Name == name
	if alone {
		trial.ID = fmt.Sprintf("%s-%012x", cmp.Or(t.TrajectoryID, t.SessionID, name), sum>>16)
		trial.Orphan = t.Agent.Extra.ParentSession != nil || len(t.Steps) > 0 && t.Steps[0].Copied
	}
	trial.Agent = cmp.Or(trial.Agent, harness.Known(t.Agent.Name))
	trial.AgentVersion = cmp.Or(trial.AgentVersion, harness.Known(textOf(t.Agent.Version)))
	trial.Model = cmp.Or(trial.Model, harness.Known(t.model()))

	// The last file of a run states its totals, which take in calls that left no step.
	final := r.record(t, path, rec.Main()).Final
	if !r.repeats {
		r.usage = harness.Fuller(harness.Tokens(final.Prompt, final.Cached, final.Completion), r.usage)
	}
	trial.Usage = trial.Plus(r.usage)
	trial.CostUSD = harness.Add(trial.CostUSD, cmp.Or(harness.Add(nil, final.Cost), r.cost))
	if alone {
		harness.Instruction(rec, "")
	}
	return nil
}

// load parses a file and returns a hash of its content, which is needed
// only where no harness names the trial.
func (r *reader) load(path string) (t *trajectory, sum uint64, err error) {
	err = r.in.ReadFile(path, func(text []byte) (err error) {
		if r.read[path] = true; r.in.Format.Name == name {
			sum = xxh3.Hash(text)
		}
		t, err = parse(text)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return t, sum, nil
}

// follow loads the file that a reference in the file at from names, or returns
// nil. A set of files that was copied elsewhere, or given a common prefix,
// is still found.
func (r *reader) follow(from, ref string) (*trajectory, string) {
	ref = strings.ReplaceAll(ref, `\`, "/")
	dir, base := filepath.Dir(from), filepath.Base(filepath.FromSlash(ref))
	paths := []string{filepath.Join(dir, r.prefix+base), filepath.Join(dir, base)}
	if !filepath.IsAbs(ref) && base != ref {
		paths = append([]string{filepath.Join(dir, filepath.FromSlash(ref))}, paths...)
	}
	for _, path := range paths {
		if r.read[path] {
			return nil, ""
		}
		t, _, err := r.load(path)
		if !errors.Is(err, fs.ErrNotExist) {
			harness.Present(r.in, path, err)
			return t, path
		}
	}
	r.in.Problem(from, 0, fmt.Errorf("refers to %s, which is missing", ref))
	return nil, ""
}

// record adds a trajectory and its continuations to a thread, and returns the last of them.
func (r *reader) record(t *trajectory, path string, thread *source.Thread) *trajectory {
	for {
		d := document{reader: r, trajectory: t, path: path, cacheApart: t.cacheApart(), pooled: t.pooled()}
		d.record(thread)
		if t.Continued == "" {
			return t
		}
		next, nextPath := r.follow(path, t.Continued)
		if next == nil {
			return t
		}
		t, path = next, nextPath
	}
}
