package atif

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/internal/jsonio"
)

// A trajectory holds the fields of an ATIF document that are used. Those that
// producers write in several shapes are `any`; token IDs and log
// probabilities are never parsed.
type trajectory struct {
	SessionID    string `json:"session_id"`
	TrajectoryID string `json:"trajectory_id"`
	Agent        struct {
		Name      string `json:"name"`
		Version   any    `json:"version"`
		ModelName string `json:"model_name"`
		Model     any    `json:"model"`
		Extra     struct {
			ParentSession any `json:"parent_session_id"`
		} `json:"extra"`
	} `json:"agent"`
	Steps []step `json:"steps"`
	Final struct {
		Prompt     *float64 `json:"total_prompt_tokens"`
		Cached     *float64 `json:"total_cached_tokens"`
		Completion *float64 `json:"total_completion_tokens"`
		Cost       *float64 `json:"total_cost_usd"`
	} `json:"final_metrics"`
	Continued string        `json:"continued_trajectory_ref"`
	Subagents []*trajectory `json:"subagent_trajectories"`
}

type step struct {
	Timestamp   string     `json:"timestamp"`
	Source      string     `json:"source"`
	ModelName   string     `json:"model_name"`
	Message     any        `json:"message"`
	Reasoning   any        `json:"reasoning_content"`
	ToolCalls   []toolCall `json:"tool_calls"`
	Observation struct {
		Results []result `json:"results"`
	} `json:"observation"`
	Metrics metrics  `json:"metrics"`
	Copied  bool     `json:"is_copied_context"`
	Calls   *float64 `json:"llm_call_count"`
	Extra   extra    `json:"extra"`
}

func (s *step) byAgent() bool { return s.Source == "agent" || s.Source == "assistant" }

type metrics struct {
	Prompt     *float64 `json:"prompt_tokens"`
	Cached     *float64 `json:"cached_tokens"`
	Completion *float64 `json:"completion_tokens"`
	Cost       *float64 `json:"cost_usd"`
}

// extra holds what Harbor's own converters add to steps and results.
type extra struct {
	ContextManagement any `json:"context_management"`
	Sidechain         any `json:"is_sidechain"`
	AgentID           any `json:"agent_id"`
	ResultIsError     any `json:"tool_result_is_error"`
	IsError           any `json:"is_error"`
}

func (e *extra) failed() bool { return e.ResultIsError == true || e.IsError == true }

type toolCall struct {
	ID        string     `json:"tool_call_id"`
	Function  string     `json:"function_name"`
	Arguments jsonio.Raw `json:"arguments"`
}

type result struct {
	CallID    string      `json:"source_call_id"`
	Content   any         `json:"content"`
	Subagents []reference `json:"subagent_trajectory_ref"`
	Extra     extra       `json:"extra"`
}

type reference struct {
	TrajectoryID string `json:"trajectory_id"`
	SessionID    string `json:"session_id"`
	Path         string `json:"trajectory_path"`
}

func (t *trajectory) model() string {
	if object, ok := t.Agent.Model.(map[string]any); ok {
		return cmp.Or(t.Agent.ModelName, textOf(object["name"]))
	}
	return cmp.Or(t.Agent.ModelName, textOf(t.Agent.Model))
}

// textOf returns a string as it is, and the text of content parts. An image or
// a sound becomes its type in brackets, and any other value its JSON.
func textOf(content any) string {
	switch v := content.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		parts := make([]string, len(v))
		for i := range v {
			parts[i] = textOf(v[i])
		}
		return strings.Join(parts, "\n")
	case map[string]any:
		if text, ok := v["text"].(string); ok {
			return text
		}
		if kind, _ := v["type"].(string); strings.Contains(kind, "image") || strings.Contains(kind, "audio") {
			return "[" + kind + "]"
		}
	}
	text, _ := jsonio.Marshal(content)
	return string(text)
}
