package harbor

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
)

// A result is a trial's result.json.
type result struct {
	ID        string `json:"id"`
	TaskName  string `json:"task_name"`
	TrialName string `json:"trial_name"`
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
		Rewards map[string]*float64 `json:"rewards"`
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
		Name      string `json:"name"`
		ModelName string `json:"model_name"`
		Skills    []any  `json:"skills"`
		Resume    bool   `json:"resume_trajectory"`
	} `json:"agent"`
}

// cutOffs are the exceptions that mean the agent's own time or context ran out.
var cutOffs = []string{"AgentTimeoutError", "ContextLengthExceededError", "ContextWindowExceededError"}

// controls are the agents that check a task rather than attempt it.
var controls = []string{"oracle", "nop"}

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
		cost = harness.AddCost(cost, s.Agent.Cost)
		seconds = harness.AddCost(seconds, harness.Seconds(s.Execution.StartedAt, s.Execution.FinishedAt))
	}
	return harness.Tokens(r.Agent.Input, r.Agent.Cached, r.Agent.Output).Or(usage),
		cmp.Or(harness.AddCost(nil, r.Agent.Cost), cost),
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

// taskPath is the task's folder where the job ran, with slashes.
func (r *result) taskPath() string {
	return path.Clean(strings.ReplaceAll(cmp.Or(r.TaskID.Path, r.Config.Task.Path), `\`, "/"))
}

// chooseReward picks the reward that decides: the one named, else "reward",
// else the only one.
func chooseReward(rewards map[string]*float64, named string) (*float64, error) {
	names := slices.Sorted(maps.Keys(rewards))
	reward, found := rewards[cmp.Or(named, "reward")]
	switch {
	case found || len(names) == 0:
		return reward, nil
	case named != "":
		return nil, fmt.Errorf("has no reward named %s, only %s", named, strings.Join(names, ", "))
	case len(names) == 1:
		return rewards[names[0]], nil
	}
	return nil, fmt.Errorf("has the rewards %s; choose one with --reward", strings.Join(names, ", "))
}
