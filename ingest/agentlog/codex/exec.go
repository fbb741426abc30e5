package codex

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// An event is a line of `codex exec --json`.
type event struct {
	Type, Message string
	Error         struct{ Message string }
	Usage         *tokens
	Item          execItem
}

type execItem struct {
	ID, Type, Status string
	Text, Message    string
	Command          string
	Output           string `json:"aggregated_output"`
	ExitCode         int    `json:"exit_code"`
	Changes          []struct{ Path, Diff string }
	Server, Tool     string
	Arguments, Items jsonio.Raw
	Result           struct{ Content any }
	Error            struct{ Message string }
	Query, Prompt    string
}

// An execReader reads events, which tell of whole turns and not of model calls.
type execReader struct {
	*source.Thread
	// started holds the tool calls of this turn that have a step.
	started source.Seen
	total   tokens
}

func readExec(in *source.Input, files []source.File, rec *source.Recorder) error {
	rec.SetAgent(agentName, "")
	r := &execReader{Thread: rec.Main(), started: source.Seen{}}
	copies := source.Seen{}
	for _, file := range files {
		isCopy := func(line source.Line) bool {
			return len(files) > 1 && copies.Again(strconv.Itoa(line.Number)+string(line.Bytes))
		}
		err := source.Records(in, file.Path, func(e *event, line source.Line) {
			if !isCopy(line) {
				r.event(e)
			}
		}, func(line []byte) { noteSkillFailure(r.Thread, string(line)) })
		if err != nil {
			in.Problem(file.Path, 0, err)
		}
	}
	return nil
}

func (r *execReader) event(e *event) {
	switch e.Type {
	case "item.started":
		r.call(&e.Item)
	case "item.completed":
		r.complete(&e.Item)
	case "turn.started":
		clear(r.started)
	case "error", "turn.failed":
		r.Say(data.StepError, cmp.Or(e.Message, e.Error.Message))
	case "turn.completed":
		clear(r.started)
		if e.Usage != nil && e.Usage.Input > 0 {
			spent := e.Usage.since(r.total) // the usage of a thread runs on through its turns
			r.total = *e.Usage
			r.Usage = r.Plus(data.Usage{InputTokens: &spent.Input, CachedTokens: &spent.Cached, OutputTokens: &spent.Output})
		}
	}
}

// call records the call of a tool, once, whether its item starts or only completes.
func (r *execReader) call(it *execItem) {
	if r.started.Again(it.ID) {
		return
	}
	switch it.Type {
	case "command_execution":
		r.Act(it.ID, "shell", data.ActionShell, "", innerCommand(it.Command))
	case "mcp_tool_call":
		r.ToolCall(it.ID, "mcp__"+it.Server+"__"+it.Tool, it.Arguments)
	case "todo_list":
		r.ToolCall(it.ID, "update_plan", it.Items)
	case "collab_tool_call":
		action := data.ActionOther
		if it.Tool == "spawn_agent" {
			action = data.ActionDelegate
		}
		r.Act(it.ID, it.Tool, action, "", it.Prompt)
	}
}

func (r *execReader) complete(it *execItem) {
	r.call(it)
	failed := it.Status == "failed" || it.Status == "declined"
	switch it.Type {
	case "agent_message":
		r.Say(data.StepAgent, it.Text)
	case "reasoning":
		r.Say(data.StepReasoning, it.Text)
	case "error":
		noteSkillFailure(r.Thread, it.Message)
		r.Say(data.StepError, it.Message)
	case "command_execution":
		r.ToolResult(it.ID, it.Output, failed || it.ExitCode != 0)
	case "mcp_tool_call":
		r.ToolResult(it.ID, cmp.Or(it.Error.Message, source.TextOf(it.Result.Content)), failed)
	case "web_search":
		r.Act(it.ID, it.Type, data.ActionWeb, "", it.Query)
	case "file_change":
		for _, change := range it.Changes {
			r.Act(it.ID, "apply_patch", data.ActionEdit, change.Path, change.Diff)
			r.ToolResult(it.ID, it.Status, failed)
		}
	}
}

// innerCommand returns the command that the model wrote, which Codex shows as
// the quoted argument of a shell.
func innerCommand(line string) string {
	program, rest, _ := strings.Cut(line, " ")
	quoted, isScript := strings.CutPrefix(rest, "-lc ")
	if isScript && strings.HasSuffix(program, "sh") {
		if script, ok := unquote(quoted); ok {
			return script
		}
	}
	return line
}

// unquote returns the text of one shell word that consists of quoted and
// literal parts only, as a program that quotes an argument writes it.
func unquote(word string) (text string, ok bool) {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c == quote && quote != 0:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == ' ':
			return "", false
		case c == '\\' && i+1 < len(word) && (quote == 0 || quote == '"' && strings.IndexByte("$`\"\\", word[i+1]) >= 0):
			i++
			b.WriteByte(word[i])
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), quote == 0
}
