package claude

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// streamFields are the fields that only stream-json has.
type streamFields struct {
	ParentCall    string  `json:"parent_tool_use_id"`
	StreamOutcome outcome `json:"tool_use_result"`
	IsSynthetic   bool

	// The init record.
	Model      string
	CLIVersion string `json:"claude_code_version"`
	Skills     []string

	// A background task's notification.
	TaskID  string `json:"task_id"`
	Summary string

	// The result record.
	IsError    bool `json:"is_error"`
	Result     string
	Duration   float64 `json:"duration_ms"`
	Cost       float64 `json:"total_cost_usd"`
	Usage      usage
	ModelUsage map[string]struct{ InputTokens, CacheCreationInputTokens, CacheReadInputTokens, OutputTokens int64 }
}

func (r *record) outcome() *outcome {
	if r.StreamOutcome != (outcome{}) {
		return &r.StreamOutcome
	}
	return &r.ToolUseResult
}

// A bill is what a process of Claude Code had spent, subagents included, when it wrote a result.
type bill struct {
	usage
	cost float64
}

// A streamReader reads stream-json, where a subagent's thread is named after
// the call that started it.
type streamReader struct {
	*reader
	main *thread
	// model is the one asked for, which stands if none answers.
	model string
	// bills has an entry for each process.
	bills []bill
	// own is the main thread's usage and open says that it made calls since the last result.
	own     usage
	open    bool
	seconds float64
}

func readStream(in *source.Input, files []source.File, rec *source.Recorder) error {
	r := &streamReader{reader: newReader(rec, files[0].Session)}
	r.streamed, r.settle, r.main = true, r.finishChild, r.thread(data.MainThread)
	rec.SetAgent(agentName, "")
	for _, file := range files {
		if err := source.Records(in, file.Path, r.visit, r.plain); err != nil {
			in.Problem(file.Path, 0, err)
		}
	}
	r.finish()
	r.total()
	return nil
}

// plain keeps the errors among the lines that a harness mixed in from standard error.
func (r *streamReader) plain(line []byte) {
	if text := string(line); strings.HasPrefix(text, "Error") || strings.HasPrefix(text, "API Error") {
		r.main.Say(data.StepError, text)
	}
}

func (r *streamReader) visit(rec *record, line source.Line) {
	if rec.Type == "stream_event" || r.seen.Again(rec.UUID) {
		return
	}
	t := r.main
	if rec.ParentCall != "" && (rec.Type == "assistant" || rec.Type == "user") {
		t = r.thread(rec.ParentCall)
		t.Dir = r.main.Dir
		if s := r.spawns.byCall[rec.ParentCall]; s != nil {
			s.link(t)
		}
	}
	r.open = r.open || rec.Type == "assistant" && t == r.main
	r.record(t, rec, line.Bytes)
	switch {
	case rec.Type == "result":
		r.result(rec)
	case rec.Subtype == "init":
		r.rec.SetAgent(agentName, rec.CLIVersion)
		r.model = cmp.Or(r.model, rec.Model)
		if rec.Skills != nil {
			t.OfferClaudeSkills(rec.Skills)
		}
	case rec.Subtype == "task_notification" && r.spawns.running[rec.TaskID] != nil:
		r.spawns.answered(rec.TaskID, t.Say(data.StepContext, rec.Summary))
	}
}

// finishChild adds a subagent's last call, which the stream leaves out and its result describes.
func (r *streamReader) finishChild(s *spawn, o *outcome) {
	if o.AgentID == "" {
		return
	}
	t := r.thread(s.id)
	s.link(t)
	if o.Usage != nil && o.Usage.context() != t.context {
		last := o.Usage.call(cmp.Or(t.Model, o.ResolvedModel))
		last.OutputTokens = nil // or the thread's sum would pass for its whole output
		t.ModelCall("", last)
	}
}

// result takes the end of a turn. Its usage is the main thread's in that turn,
// while its cost and its usage by model run on through a process.
func (r *streamReader) result(rec *record) {
	if rec.IsError || strings.HasPrefix(rec.Subtype, "error") {
		r.main.Say(data.StepError, cmp.Or(rec.Result, rec.Subtype))
	}
	now := bill{cost: rec.Cost}
	for _, m := range rec.ModelUsage {
		now.add(usage{m.InputTokens, m.CacheCreationInputTokens, m.CacheReadInputTokens, m.OutputTokens})
	}
	if now.context() < rec.Usage.context() {
		now.usage = rec.Usage
	}
	if n := len(r.bills); n > 0 && now.context() >= r.bills[n-1].context()+rec.Usage.context() {
		r.bills = r.bills[:n-1]
	}
	r.bills, r.open = append(r.bills, now), false
	r.own.add(rec.Usage)
	r.seconds += rec.Duration / 1000
}

// total takes usage from the results, unless they leave calls out, as in a run that was killed.
func (r *streamReader) total() {
	r.main.Model = cmp.Or(r.main.Model, source.Clean(r.model))
	if r.open || r.own.context() == 0 {
		return
	}
	var all bill
	for _, b := range r.bills {
		all.add(b.usage)
		all.cost += b.cost
	}
	trial := &r.rec.Trial
	r.main.Usage, trial.Usage = r.main.Plus(r.own.total()), trial.Plus(all.total())
	trial.Seconds = cmp.Or(trial.Seconds, &r.seconds)
	if all.cost > 0 {
		trial.CostUSD = cmp.Or(trial.CostUSD, &all.cost)
	}
}

func (u *usage) add(v usage) {
	*u = usage{u.Input + v.Input, u.CacheWrite + v.CacheWrite, u.CacheRead + v.CacheRead, u.Output + v.Output}
}

func (u *usage) total() data.Usage {
	return data.Usage{InputTokens: new(u.context()), CachedTokens: new(u.CacheRead), OutputTokens: new(u.Output)}
}
