package skillcreator

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A run is one attempt at an eval.
type run struct {
	place
	grading
	spent spent
	// dir is the run's own folder, if it has one.
	dir string
	// name and prompt are the eval's, from its metadata.
	name, prompt string
}

// spent is a timing.json, under the names that its writers have used.
type spent struct {
	Seconds        *float64 `json:"total_duration_seconds"`
	Duration       *float64 `json:"duration_seconds"`
	TotalSeconds   *float64 `json:"total_seconds"`
	ElapsedSeconds *float64 `json:"elapsed_seconds"`
	Millis         *float64 `json:"duration_ms"`
	ElapsedMillis  *float64 `json:"elapsed_ms"`
	// Tokens has no split into input and output, so it only tells runs apart.
	Tokens *float64 `json:"total_tokens"`
	Input  *float64 `json:"input_tokens"`
	Output *float64 `json:"output_tokens"`
	Cost   *float64 `json:"total_cost_usd"`
	Model  string   `json:"model"`
}

func (s *spent) seconds() *float64 {
	if millis := harness.Add(nil, cmp.Or(s.Millis, s.ElapsedMillis)); millis != nil {
		return new(*millis / 1000)
	}
	return harness.Add(nil, cmp.Or(s.Seconds, s.Duration, s.TotalSeconds, s.ElapsedSeconds))
}

// describe reads the eval's metadata, which lies in its folder or in an arm's.
// Every run of an eval looks in the same order, so all give it one name.
func (r *run) describe(in *source.Input) {
	dirs := []string{r.evalDir}
	if entries, err := in.ReadDir(r.evalDir); err == nil {
		for _, entry := range entries {
			if entry.IsDir() {
				dirs = append(dirs, filepath.Join(r.evalDir, entry.Name()))
			}
		}
	}
	for _, dir := range dirs {
		var metadata struct {
			Name       string `json:"eval_name"`
			Prompt     string `json:"prompt"`
			TaskPrompt string `json:"task_prompt"`
		}
		file := filepath.Join(dir, "eval_metadata.json")
		if _, err := in.Stat(file); err == nil && harness.Present(in, file, harness.ReadJSON(in, file, &metadata)) {
			r.name, r.prompt = metadata.Name, cmp.Or(metadata.Prompt, metadata.TaskPrompt)
			break
		}
	}
	// Under ARM/EVAL each arm has metadata of its own, which need not agree.
	if r.name != "" && numbered.MatchString(r.eval) && filepath.Dir(r.evalDir) == r.home {
		r.eval = r.name
	}
}

func (r *run) record(in *source.Input) {
	fingerprint := r.fingerprint(in)
	rec := in.Begin(fmt.Sprintf("%s-%s-%s", r.eval, cmp.Or(r.arm, "run"), fingerprint[:8]))
	rec.Fingerprint = fingerprint
	t := &rec.Trial
	t.Task, t.Arm, t.Reward, t.Model = r.task(), r.arm, r.reward(), harness.Known(r.spent.Model)
	t.Seconds, t.CostUSD = cmp.Or(r.spent.seconds(), r.Timing.seconds()), harness.Add(nil, r.spent.Cost)
	if home := filepath.Base(r.home); iterationName.MatchString(home) {
		rec.Scope, rec.Prompt = source.Clean(r.workspace()), source.Clean(r.prompt)
		t.Factors = t.Factors.With(data.FactorIteration, strings.ToLower(home[len("iteration-"):]))
	}
	t.Factors = t.Factors.With(data.FactorJob, filepath.Base(r.home))
	if r.dir != "" {
		r.readTranscript(in, rec)
	}
	t.Usage = rec.Spent().Or(harness.Tokens(r.spent.Input, nil, r.spent.Output))
	harness.Instruction(rec, r.prompt)
	for _, c := range r.checks() {
		if passed, judged := c.verdict(); judged {
			harness.Test(rec, c.text(), c.evidence(), passed)
		}
	}
	rec.End()
}

// fingerprint is the same for copies of one run, as are made for skill-creator's
// script, which wants eval-N/ARM/run-N. Runs with no timing are alike too
// easily, so they are copies only within one folder.
func (r *run) fingerprint(in *source.Input) string {
	home := filepath.Base(r.home)
	if r.spent.seconds() == nil && r.spent.Tokens == nil {
		home = path.Join(r.workspace(), in.Name(r.home))
	}
	text, _ := jsonio.Marshal([]any{home, cmp.Or(r.name, r.eval), r.arm, r.number, r.checks(), r.reward(), r.spent})
	return fmt.Sprintf("%016x", xxh3.Hash(text))
}

// readTranscript takes an agent's log if one was kept, and else the account
// that the agent wrote of its own work, as a single message.
func (r *run) readTranscript(in *source.Input, rec *source.Recorder) {
	files := harness.Files(in, r.dir, func(e fs.DirEntry) bool {
		if e.IsDir() {
			return e.Name() == outputsDir
		}
		return strings.Contains(e.Name(), "transcript") || strings.HasPrefix(e.Name(), "trajectory.") || filepath.Ext(e.Name()) == ".jsonl"
	})
	logs := in.FindLogs(files...)
	if in.ReadLogs(rec, logs[:min(1, len(logs))]...); rec.Steps() > 0 {
		return
	}
	if i := slices.IndexFunc(files, func(path string) bool { return filepath.Ext(path) == ".md" }); i >= 0 {
		if text := harness.Text(in, files[i]); text != "" {
			rec.Main().Say(data.StepUser, r.prompt)
			rec.Main().Say(data.StepAgent, text)
		}
	}
}
