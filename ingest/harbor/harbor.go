// Package harbor reads the trials of Harbor jobs: result, transcript, verifier
// output, instruction and skills. A job's own files are not needed, so trials
// are found at any depth and never counted from a job's summary.
package harbor

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// Format reads one trial's folder.
var Format = &source.Format{
	Name:     "harbor",
	Looks:    "Harbor trials (a folder with result.json)",
	ClaimDir: claim,
	Read:     read,
}

// claim also takes a trial whose result is broken or not yet written, so that
// its logs are not mistaken for runs of their own.
func claim(dir *source.Dir) bool {
	has, head := harness.HasKey, dir.Head(harness.ResultFile)
	switch {
	case has(head, "n_total_trials") || has(head, "rollout_name"):
		return false
	case has(head, "trial_name") || has(head, "agent_info") && has(head, "agent_result"):
		return true
	case !dir.Has("config.json"):
		return false
	}
	head = dir.Head("config.json")
	return has(head, "trial_name") && has(head, "task")
}

func read(in *source.Input) error {
	// A regrade keeps there its downloads of the trials that it graded again.
	if path.Base(path.Dir(in.Name(in.Path))) == ".sources" {
		return nil
	}
	var r result
	if err := harness.ReadResult(in, &r, &r.TaskName); err != nil {
		return err
	}
	rec := in.Begin(r.ID)
	describe(in, rec, &r)
	rec.Trial.Reward = harness.Reward(in, r.Verifier.Rewards, "reward")
	place := locate(in, &r)
	place.describe(rec, &r)
	readTranscript(in, rec, &r)
	harness.Instruction(rec, place.instruction(in))
	place.attachSkills(in, rec)
	for _, s := range r.stages() {
		harness.Verifier(in, rec, filepath.Join(stageDir(in, s), "verifier"), s.Name)
	}
	for _, s := range append([]stage{r.stage}, r.Steps...) {
		rec.Document(data.DocException, s.Exception.Type, s.Exception.Message)
		rec.Trial.Exception = cmp.Or(rec.Trial.Exception, s.Exception.Type)
	}
	rec.Trial.CutOff = harness.IsCutOff(rec.Trial.Exception)
	rec.End()
	return nil
}

// describe fills in what the result says of the trial.
func describe(in *source.Input, rec *source.Recorder, r *result) {
	t := &rec.Trial
	t.Task, t.Model, t.Synthetic = r.TaskName, r.model(), r.Synthetic
	t.Agent = cmp.Or(harness.Known(r.AgentInfo.Name), r.Config.Agent.Name)
	t.AgentVersion = harness.Known(r.AgentInfo.Version)
	t.Control = harness.IsControl(t.Agent)
	t.Started = harness.Time(r.StartedAt)
	t.Factors = t.Factors.With(data.FactorJob, filepath.Base(filepath.Dir(in.Path)))
	rec.SkillsGiven = len(r.Config.Agent.Skills) > 0
	folder := taskFolder(r.taskPath())
	if r.Source != "" && r.Source != path.Base(folder) {
		rec.Hints = append(rec.Hints, source.Clean(r.Source))
	}
	if folder != "" {
		rec.Hints = append(rec.Hints, source.Clean(folder))
	}
}

// taskFolder returns the last few names of the folder that holds a task. Those
// above say more about someone's disk than about the study.
func taskFolder(task string) string {
	folder := ""
	for dir, n := path.Dir(task), 0; n < 4 && dir != "." && dir != "/"; dir, n = path.Dir(dir), n+1 {
		folder = path.Join(path.Base(dir), folder)
	}
	return folder
}

// stageDir is the folder that holds a stage's agent and verifier folders.
func stageDir(in *source.Input, s stage) string {
	if !filepath.IsLocal(s.Name) {
		return in.Path
	}
	return filepath.Join(in.Path, "steps", s.Name)
}
