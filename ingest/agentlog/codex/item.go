package codex

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// An item is something that the model read or wrote.
type item struct {
	Type, Role, Name, Author string
	CallID                   string `json:"call_id"`
	Content, Summary         []part
	Arguments, Input, Action jsonio.Raw
	Output                   any
}

type part struct{ Type, Text string }

func joined(parts []part) string {
	texts := make([]string, 0, len(parts))
	for _, p := range parts {
		if strings.Contains(p.Type, "image") {
			texts = append(texts, "[image]")
		} else if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r *rollout) item(it *item) {
	switch it.Type {
	case "message":
		r.message(it)
	case "agent_message": // from another agent
		r.family.answered(it.Author, r.Say(data.StepContext, joined(it.Content)))
	case "reasoning":
		r.replied(r.Say(data.StepReasoning, cmp.Or(joined(it.Content), joined(it.Summary))))
	case "function_call":
		r.replied(r.ToolCall(it.CallID, it.Name, it.Arguments))
		if strings.HasPrefix(it.Name, "spawn_agent") || strings.HasPrefix(it.Name, "wait") {
			r.awaited[it.CallID] = it.Name
		}
	case "custom_tool_call":
		r.replied(r.ToolCall(it.CallID, it.Name, it.Input))
	case "local_shell_call", "web_search_call":
		r.replied(r.ToolCall(it.CallID, strings.TrimSuffix(it.Type, "_call"), it.Action))
	case "function_call_output", "custom_tool_call_output":
		r.output(it.CallID, source.TextOf(it.Output))
	}
}

// ownText matches the start of the user messages that Codex writes itself.
var ownText = regexp.MustCompile(`^\s*(# AGENTS\.md instructions|<(skill|environment_context|user_instructions|subagent_notification|turn_aborted|` +
	`user_shell_command|user_action|[a-z_]+_(instructions|context|plugins))[ >])`)

func kindOf(role, text string) data.StepKind {
	switch {
	case role != "user" && !strings.HasPrefix(text, "<skills_instructions>"):
		return data.StepSystem
	case role != "user" || ownText.MatchString(text):
		return data.StepContext
	}
	return data.StepUser
}

// message gives each part that Codex wrote a step, so that a listing of skills stands alone.
func (r *rollout) message(it *item) {
	if it.Role == "assistant" {
		r.replied(r.Say(data.StepAgent, joined(it.Content)))
		return
	}
	r.counted = false
	var request []part
	for _, p := range it.Content {
		kind := kindOf(it.Role, p.Text)
		if kind == data.StepUser {
			request = append(request, p)
		} else if step := r.Say(kind, p.Text); strings.HasPrefix(p.Text, "<subagent_notification>") {
			r.family.answered(p.Text, step)
		}
	}
	if r.Say(data.StepUser, joined(request)) > 0 {
		r.replyStep = 0 // a reply that was interrupted is never counted
	}
}

func (r *rollout) output(callID, text string) {
	r.counted = false
	tool := r.awaited[callID]
	delete(r.awaited, callID)
	if tool == "spawn_agent" {
		r.family.spawned(r.Thread, r.CallStep(callID), text)
	}
	text, failed := unwrap(text)
	if step := r.ToolResult(callID, text, failed); strings.HasPrefix(tool, "wait") {
		r.family.answered(text, step)
	}
}

// failureMarks open the lines that report a failure, unless a zero follows.
var failureMarks = []string{"Process exited with code ", "Exit code: ", "Script failed", "apply_patch verification failed", "exec_command failed", "aborted by user"}

// unwrap returns a tool's output and whether it reports a failure, which Codex
// does in a few lines above the output or, in early versions, in JSON around it.
func unwrap(text string) (output string, failed bool) {
	if strings.HasPrefix(text, `{"output":`) {
		var wrapped struct {
			Output   string
			Metadata *struct {
				ExitCode int `json:"exit_code"`
			}
		}
		if jsonio.Unmarshal([]byte(text), &wrapped) == nil && wrapped.Metadata != nil {
			return wrapped.Output, wrapped.Metadata.ExitCode != 0
		}
	}
	header, _, found := strings.Cut(text, "\nOutput:")
	if !found {
		header, _, _ = strings.Cut(text, "\n")
	}
	for line := range strings.Lines(header) {
		for _, mark := range failureMarks {
			if rest, ok := strings.CutPrefix(line, mark); ok {
				failed = strings.TrimSpace(rest) != "0"
			}
		}
	}
	return text, failed
}
