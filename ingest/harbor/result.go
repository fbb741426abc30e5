package harbor

import (
	"cmp"
	"path"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
)

// A result is a trial's result.json.
type result struct {
	ID        string `json:"id"`
	TaskName  string `json:"task_name"`
	TaskID    task   `json:"task_id"`
	Source    string `json:"source"`
	Config    config `json:"config"`
	AgentInfo struct {
		Name      string `json:"name"`
		Version   string `json:"version"`
		ModelInfo struct {
			Name string `json:"name"`
		} `json:"model_info"`
	} `json:"agent_info"`
	stage
	Steps     []stage `json:"step_results"`
	StartedAt string  `json:"started_at"`
	Synthetic bool    `json:"synthetic"`
}

// A stage is a whole trial, or one step of a multi-step trial.
type stage struct {
	Name  string `json:"step_name"`
	Agent struct {
		Input  *float64 `json:"n_input_tokens"`
		Cached *float64 `json:"n_cache_tokens"`
		Output *float64 `json:"n_output_tokens"`
		Cost   *float64 `json:"cost_usd"`
	} `json:"agent_result"`
	Verifier struct {
		Rewards map[string]any `json:"rewards"`
	} `json:"verifier_result"`
	Exception struct {
		Type    string `json:"exception_type"`
		Message string `json:"exception_message"`
	} `json:"exception_info"`
	Execution struct {
		StartedAt  string `json:"started_at"`
		FinishedAt string `json:"finished_at"`
	} `json:"agent_execution"`
}

type task struct {
	Path   string `json:"path"`
	GitURL string `json:"git_url"`
}

// A config is a trial's config.json, which result.json repeats.
type config struct {
	Task  task `json:"task"`
	Agent struct {
		Name      string   `json:"name"`
		ModelName string   `json:"model_name"`
		Skills    []string `json:"skills"`
		Resume    bool     `json:"resume_trajectory"`
	} `json:"agent"`
}

// stages returns the parts of the trial that ran an agent and a verifier.
func (r *result) stages() []stage {
	if len(r.Steps) > 0 {
		return r.Steps
	}
	return []stage{r.stage}
}

// totals adds up what the stages report, unless the trial reports it itself.
func (r *result) totals() (usage data.Usage, cost, seconds *float64) {
	for _, s := range r.Steps {
		usage = usage.Plus(harness.Tokens(s.Agent.Input, s.Agent.Cached, s.Agent.Output))
		cost = harness.Add(cost, s.Agent.Cost)
		seconds = harness.Add(seconds, harness.Seconds(s.Execution.StartedAt, s.Execution.FinishedAt))
	}
	return harness.Tokens(r.Agent.Input, r.Agent.Cached, r.Agent.Output).Or(usage),
		cmp.Or(harness.Add(nil, r.Agent.Cost), cost),
		cmp.Or(harness.Seconds(r.Execution.StartedAt, r.Execution.FinishedAt), seconds)
}

// model names the model without the route to it, as model_info does.
func (r *result) model() string {
	return cmp.Or(harness.Known(r.AgentInfo.ModelInfo.Name), withoutRoute(r.Config.Agent.ModelName))
}

func withoutRoute(model string) string {
	if _, name, ok := strings.Cut(model, "/"); ok {
		return name
	}
	return model
}

// taskPath is the task's folder where the job ran.
func (r *result) taskPath() string { return slashed(cmp.Or(r.TaskID.Path, r.Config.Task.Path)) }

// slashed cleans a path that may have been written on Windows.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
