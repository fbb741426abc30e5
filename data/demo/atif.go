package demo

import "strconv"

// A trajectory is a transcript in the Agent Trajectory Interchange Format.
type trajectory struct {
	Schema  string `json:"schema_version"`
	Session string `json:"session_id"`
	Agent   struct {
		Name    string `json:"name"`
		Version string `json:"version"`
		Model   string `json:"model_name"`
	} `json:"agent"`
	Steps []step `json:"steps"`
	// ID is set on a subagent, which is embedded in its parent.
	ID        string        `json:"trajectory_id,omitempty"`
	Subagents []*trajectory `json:"subagent_trajectories,omitempty"`

	// context is the size in tokens of the steps so far, and spent the sum over calls.
	context, cached int
	spent           metrics
}

type step struct {
	ID          int          `json:"step_id"`
	Source      string       `json:"source"`
	Message     string       `json:"message"`
	Calls       []toolCall   `json:"tool_calls,omitempty"`
	Observation *observation `json:"observation,omitempty"`
	Metrics     *metrics     `json:"metrics,omitempty"`
}

type toolCall struct {
	ID        string    `json:"tool_call_id"`
	Function  string    `json:"function_name"`
	Arguments arguments `json:"arguments"`
}

type arguments struct {
	Command string `json:"command,omitempty"`
	Path    string `json:"file_path,omitempty"`
	Content string `json:"content,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
}

type observation struct {
	Results []toolResult `json:"results"`
}

type toolResult struct {
	CallID    string      `json:"source_call_id"`
	Content   string      `json:"content"`
	Subagents []reference `json:"subagent_trajectory_ref,omitempty"`
}

type reference struct {
	ID string `json:"trajectory_id"`
}

type metrics struct {
	Prompt     int `json:"prompt_tokens"`
	Cached     int `json:"cached_tokens"`
	Completion int `json:"completion_tokens"`
}

// toolTokens is what the definitions of the agent's tools take.
const toolTokens = 3000

func tokens(text string) int { return (len(text) + 3) / 4 }

func (t *trajectory) start(system, prompt string) {
	t.Steps = []step{{ID: 1, Source: "system", Message: system}, {ID: 2, Source: "user", Message: prompt}}
	t.context = toolTokens + tokens(system) + tokens(prompt)
}

// reply adds a step of the agent that wrote so many tokens.
func (t *trajectory) reply(s step, written int) {
	s.ID, s.Source, s.Metrics = len(t.Steps)+1, "agent", &metrics{t.context, t.cached, written}
	t.Steps = append(t.Steps, s)
	t.spent = metrics{t.spent.Prompt + t.context, t.spent.Cached + t.cached, t.spent.Completion + written}
	t.cached, t.context = t.context, t.context+written
}

func (t *trajectory) say(message string) { t.reply(step{Message: message}, tokens(message)) }

func (t *trajectory) call(message, tool string, args arguments, result string) {
	id := "call-" + strconv.Itoa(len(t.Steps)+1)
	t.reply(step{Message: message, Calls: []toolCall{{id, tool, args}}, Observation: &observation{[]toolResult{{CallID: id, Content: result}}}},
		tokens(message+args.Command+args.Path+args.Content+args.Prompt))
	t.context += tokens(result)
}

func (t *trajectory) shell(message, command, output string) {
	t.call(message, "Bash", arguments{Command: command}, output)
}

// adopt makes a subagent's run the result of the last call, and passes on its answer if it gave one.
func (t *trajectory) adopt(child *trajectory, answered bool) {
	child.ID, child.Agent.Name, child.Agent.Model = "worker", "worker", model
	result := &t.Steps[len(t.Steps)-1].Observation.Results[0]
	result.Subagents, t.Subagents = []reference{{child.ID}}, []*trajectory{child}
	t.spent = metrics{t.spent.Prompt + child.spent.Prompt, t.spent.Cached + child.spent.Cached, t.spent.Completion + child.spent.Completion}
	if answered {
		result.Content = child.Steps[len(child.Steps)-1].Message
		t.context += tokens(result.Content)
		t.say(result.Content)
	}
}
