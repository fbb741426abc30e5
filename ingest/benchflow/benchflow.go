// Package benchflow reads BenchFlow's rollouts: the result, the agent's events,
// the exchanges with the model and the verifier's output.
package benchflow

import (
	"cmp"
	"path/filepath"
	"regexp"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/textio"
)

// Format reads one rollout's folder.
var Format = &source.Format{
	Name:     "benchflow",
	Looks:    "BenchFlow rollouts (a folder with result.json)",
	ClaimDir: claim,
	Read:     read,
}

// claim also takes a rollout whose result is broken or not yet written.
func claim(dir *source.Dir) bool {
	has, head := harness.HasKey, dir.Head(harness.ResultFile)
	if has(head, "task_name") {
		// Early versions named a rollout as Harbor names a trial.
		return has(head, "rollout_name") || has(head, "n_tool_calls") && !has(head, "task_id")
	}
	if !dir.Has("trajectory") && !dir.Has("agent") {
		return false
	}
	head = dir.Head("config.json")
	return has(head, "task_path") && has(head, "sandbox_user")
}

// A result is a rollout's result.json.
type result struct {
	TaskName  string         `json:"task_name"`
	Rollout   string         `json:"rollout_name"`
	Purpose   string         `json:"purpose"`
	Rewards   map[string]any `json:"rewards"`
	Agent     string         `json:"agent"`
	Model     string         `json:"model"`
	SkillMode string         `json:"skill_mode"`
	Dataset   string         `json:"dataset_name"`
	Spent     struct {
		Input  *float64 `json:"n_input_tokens"`
		Cached *float64 `json:"n_cache_read_tokens"`
		Output *float64 `json:"n_output_tokens"`
		Total  *float64 `json:"total_tokens"`
		Cost   *float64 `json:"cost_usd"`
	} `json:"agent_result"`
	Error            string `json:"error"`
	Category         string `json:"error_category"`
	VerifierError    string `json:"verifier_error"`
	VerifierCategory string `json:"verifier_error_category"`
	StartedAt        string `json:"started_at"`
	Timing           struct {
		Agent *float64 `json:"agent_execution"`
	} `json:"timing"`
}

func read(in *source.Input) error {
	var r result
	if err := harness.ReadResult(in, &r, &r.TaskName); err != nil {
		return err
	}
	// A reviewer's rollout grades another; it attempts no task.
	if r.Purpose == "reviewer" {
		return nil
	}
	rec := in.Begin(r.Rollout)
	t := &rec.Trial
	t.Task, t.Arm, t.Agent, t.Model = r.TaskName, r.SkillMode, r.Agent, r.Model
	t.Control, t.Started, t.Seconds = harness.IsControl(r.Agent), harness.Time(r.StartedAt), harness.Add(nil, r.Timing.Agent)
	t.Factors = t.Factors.With(data.FactorJob, filepath.Base(filepath.Dir(in.Path))).With(data.FactorBenchmark, r.Dataset)
	t.Reward, t.CostUSD = harness.Reward(in, r.Rewards, "reward"), harness.Add(nil, r.Spent.Cost)

	readTranscript(in, rec)
	t.Usage = rec.Spent().Or(r.usage())
	harness.Instruction(rec, firstPrompt(in))
	harness.Verifier(in, rec, filepath.Join(in.Path, "verifier"), "")
	r.describeErrors(rec)
	rec.End()
	return nil
}

// usage takes the input from the total, since some versions add the cache to
// an input that holds it already, and others leave it out.
func (r *result) usage() data.Usage {
	s := r.Spent
	if s.Total != nil && s.Output != nil && *s.Total > *s.Output {
		s.Input = new(*s.Total - *s.Output)
	}
	return harness.Tokens(s.Input, s.Cached, s.Output)
}

// agentTimeout tells a timeout in a result that has no category.
var agentTimeout = regexp.MustCompile(`(?i)^agent timed out|exceeded wall-clock budget`)

func (r *result) describeErrors(rec *source.Recorder) {
	if r.Category == "" && agentTimeout.MatchString(r.Error) {
		r.Category = "timeout"
	}
	rec.Trial.CutOff = r.Category == "timeout"
	for _, e := range [][2]string{{cmp.Or(r.Category, "other"), r.Error}, {cmp.Or(r.VerifierCategory, "verifier_failure"), r.VerifierError}} {
		if kind, message := e[0], e[1]; message != "" {
			if kind == "other" { // which names no cause
				kind = textio.Clip(textio.OneLine(source.Clean(message)), 80)
			}
			rec.Document(data.DocException, kind, message)
			rec.Trial.Exception = cmp.Or(rec.Trial.Exception, kind)
		}
	}
}

func firstPrompt(in *source.Input) string {
	var prompts []string
	file := filepath.Join(in.Path, "prompts.json")
	if !harness.Present(in, file, harness.ReadJSON(in, file, &prompts)) || len(prompts) == 0 {
		return ""
	}
	return prompts[0]
}
