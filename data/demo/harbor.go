package demo

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/trajstat/trajstat/internal/jsonio"
)

const model = "synthetic-model"

// start is when every run of the demo claims to have begun.
var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// A result is the part of Harbor's result.json that says how a trial went.
type result struct {
	ID        string `json:"id"`
	TaskName  string `json:"task_name"`
	TrialName string `json:"trial_name"`
	Source    string `json:"source"`
	Synthetic bool   `json:"synthetic"`
	AgentInfo struct {
		Name      string `json:"name"`
		Version   string `json:"version"`
		ModelInfo struct {
			Name string `json:"name"`
		} `json:"model_info"`
	} `json:"agent_info"`
	AgentResult struct {
		Input  int `json:"n_input_tokens"`
		Cached int `json:"n_cache_tokens"`
		Output int `json:"n_output_tokens"`
	} `json:"agent_result"`
	Verifier struct {
		Rewards struct {
			Reward float64 `json:"reward"`
		} `json:"rewards"`
	} `json:"verifier_result"`
	Exception *exception `json:"exception_info"`
	Execution struct {
		Started  time.Time `json:"started_at"`
		Finished time.Time `json:"finished_at"`
	} `json:"agent_execution"`
}

type exception struct {
	Type    string `json:"exception_type"`
	Message string `json:"exception_message"`
}

func (x *run) result(id, name string) *result {
	r := &result{ID: id, TaskName: x.task.id, TrialName: name, Source: x.task.benchmark, Synthetic: true}
	r.AgentInfo.Name, r.AgentInfo.Version, r.AgentInfo.ModelInfo.Name = x.Agent, "1.0", model
	r.AgentResult.Input, r.AgentResult.Cached, r.AgentResult.Output = x.top.spent.Prompt, x.top.spent.Cached, x.top.spent.Completion
	seconds := len(x.log.Steps) * (6 + x.r.IntN(6))
	if x.exception != "" {
		seconds, r.Exception = 300, &exception{x.exception, "Agent execution timed out after 300 seconds"}
	}
	if x.passed {
		r.Verifier.Rewards.Reward = 1
	}
	r.Execution.Started, r.Execution.Finished = start, start.Add(time.Duration(seconds)*time.Second)
	return r
}

// report is what pytest would print.
func (x *run) report() string {
	if x.passed {
		return "PASSED test_outputs.py::test_result\n===== 1 passed in 0.10s =====\n"
	}
	return "===== FAILURES =====\n_____ test_result _____\nE   " + x.verdict + "\n===== short test summary info =====\n" +
		"FAILED test_outputs.py::test_result - " + x.verdict + "\n===== 1 failed in 0.10s =====\n"
}

// save writes the run as a trial of the job in dir.
func (x *run) save(job, id string) error {
	name := x.task.id + "__" + id[:7]
	x.top.Schema, x.top.Session = "ATIF-v1.7", id
	x.top.Agent.Name, x.top.Agent.Version, x.top.Agent.Model = x.Agent, "1.0", model
	resultText, err := jsonio.Marshal(x.result(id, name))
	logText, logErr := jsonio.Marshal(x.top)
	write := func(file string, text []byte) error {
		path := filepath.Join(job, name, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, text, 0o644)
	}
	return errors.Join(err, logErr,
		write("agent/trajectory.json", logText), write("verifier/test-stdout.txt", []byte(x.report())), write("result.json", resultText))
}
