package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/secret"
	"github.com/trajstat/trajstat/internal/textio"
)

// program asks through `claude -p`, which brings its own login and retries.
type program struct{ model string }

func newProgram(model string, o Options) (provider, error) {
	if o.BaseURL != "" || o.KeyEnv != "" {
		return nil, data.BadSetting("the claude program has its own address and login; use anthropic:%s with --base-url or --key-env", model)
	}
	if strings.HasPrefix(model, "-") {
		return nil, data.BadSetting("%q is not the name of a model", model)
	}
	return program{model}, nil
}

func (program) ready() error {
	if _, err := exec.LookPath("claude"); err != nil {
		return fmt.Errorf("claude: models need the claude program: %w", err)
	}
	return nil
}

func (p program) send(ctx context.Context, c call) (reply, error) {
	// In a folder of its own the program finds no project's hooks, skills or instructions.
	dir, err := os.MkdirTemp("", "trajstat-claude-")
	if err != nil {
		return reply{}, fatalError{err}
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "claude", "-p", "--output-format", "json", "--model", p.model,
		"--json-schema", string(schemaJSON(c.schema)), "--system-prompt", cmp.Or(c.system, "Answer the request."),
		"--tools", "", "--strict-mcp-config", "--setting-sources", "", "--no-session-persistence")
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), "CLAUDE_CODE_MAX_OUTPUT_TOKENS="+strconv.Itoa(c.limit))
	cmd.Stdin = strings.NewReader("Request:\n\n" + c.prompt) // a leading slash would invoke a skill
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	exit := cmd.Run()
	outcome, found := lastResult(stdout.Bytes())
	if !found {
		said := cmp.Or(stderr.String(), stdout.String(), fmt.Sprint(exit))
		return reply{}, errors.New("claude gave no result: " + brief(said))
	}
	return outcome.reply(exit == nil)
}

func brief(text string) string { return textio.Clip(textio.OneLine(secret.Mask(text)), 300) }

type programResult struct {
	Type, Subtype, Result string
	IsError               bool       `json:"is_error"`
	Output                jsonio.Raw `json:"structured_output"`
	StopReason            string     `json:"stop_reason"`
	Status                int        `json:"api_error_status"`
	Dollars               *float64   `json:"total_cost_usd"`
	Usage                 anthropicUsage
}

// lastResult finds the result in one object or in an array of events.
func lastResult(stdout []byte) (r programResult, found bool) {
	var events []jsonio.Raw
	if jsonio.Unmarshal(stdout, &events) != nil {
		events = []jsonio.Raw{stdout}
	}
	for _, event := range slices.Backward(events) {
		if r = (programResult{}); jsonio.Unmarshal(event, &r) == nil && r.Type == "result" {
			return r, true
		}
	}
	return r, false
}

func (p programResult) reply(exitedWell bool) (reply, error) {
	r := reply{Text: string(p.Output), Ending: endFinished, Usage: p.Usage.total()}
	r.Usage.Dollars = p.Dollars
	switch {
	case p.StopReason == "refusal" || p.StopReason == "max_tokens":
		r.end(anthropicEndings, p.StopReason, "")
	case !p.IsError && exitedWell:
	case p.Status == 0 && r.Usage.Output > 0: // the model ran, and was paid
		r.Ending, r.Detail = endOther, p.Subtype
	default:
		err := errors.New("claude failed: " + brief(cmp.Or(p.Result, p.Subtype)))
		// The program has done its own waiting, so a 429 is a limit that will last.
		if p.Status == http.StatusTooManyRequests || slices.Contains(fatalStatuses, p.Status) || isSpendCap(p.Result) || strings.Contains(p.Result, "/login") {
			return reply{}, fatalError{err}
		}
		return reply{}, err
	}
	return r, nil
}
