package data

import (
	"context"
	"slices"
)

// MainThread is the ID of the top-level agent's thread in every trial.
const MainThread = "main"

// ThreadKind says why a context window was opened.
type ThreadKind string

// The kinds of thread.
const (
	ThreadMain     ThreadKind = "main"
	ThreadSubagent ThreadKind = "subagent"
	// ThreadFork is a subagent that inherits its parent's context.
	ThreadFork ThreadKind = "fork"
	// ThreadSkill runs a skill in a context of its own.
	ThreadSkill ThreadKind = "skill"
	// ThreadSummary writes a compaction summary: real spend, but no delegation.
	ThreadSummary ThreadKind = "summary"
)

// A Thread is one context window: the main agent or a subagent.
type Thread struct {
	TrialID string     `parquet:"trial_id,dict"`
	ID      string     `parquet:"thread_id,dict"`
	Parent  string     `parquet:"parent_thread_id,optional,dict"`
	Kind    ThreadKind `parquet:"kind,dict"`
	// Name is the subagent's type or role, or the skill that it runs.
	Name  string `parquet:"name,optional,dict"`
	Model string `parquet:"model,optional,dict"`
	// SpawnStep is the parent's tool call that started the thread, and
	// ReturnStep the parent's step that first carries its answer.
	SpawnStep  int32 `parquet:"spawn_step,optional"`
	ReturnStep int32 `parquet:"return_step,optional"`
	// Usage is the thread's own, without its children's.
	Usage
}

// StepKind says who produced a step and what it is.
type StepKind string

// The kinds of step.
const (
	StepSystem StepKind = "system" // system or developer prompt
	StepUser   StepKind = "user"   // a request from the person, the harness or a parent agent
	// StepContext is text that the agent's program put into the context:
	// skill listings and bodies, reminders, notifications.
	StepContext    StepKind = "context"
	StepAgent      StepKind = "agent"
	StepReasoning  StepKind = "reasoning"
	StepToolCall   StepKind = "tool_call"
	StepToolResult StepKind = "tool_result"
	StepCompaction StepKind = "compaction" // the text is the summary, if known
	StepError      StepKind = "error"      // reported by the agent's program or the model's API
)

// Action is what a tool does, whatever an agent calls it.
type Action string

// The actions.
const (
	ActionShell    Action = "shell"
	ActionRead     Action = "read"
	ActionWrite    Action = "write"
	ActionEdit     Action = "edit"
	ActionSearch   Action = "search"
	ActionWeb      Action = "web"
	ActionSkill    Action = "skill"
	ActionDelegate Action = "delegate"
	ActionPlan     Action = "plan"
	ActionFinish   Action = "finish"
	ActionOther    Action = "other"
)

// A Step is one message, tool call or tool result.
type Step struct {
	TrialID  string `parquet:"trial_id,dict"`
	ThreadID string `parquet:"thread_id,dict"`
	// Step counts from 1 across all threads of a trial, so one number cites it.
	Step int32    `parquet:"step,delta"`
	Kind StepKind `parquet:"kind,dict"`
	// Tool, Action and Target are set on a call and repeated on its result.
	// Target is the file, skill or subagent type acted on.
	Tool   string `parquet:"tool,optional,dict"`
	Action Action `parquet:"action,optional,dict"`
	Target string `parquet:"target,optional,dict"`
	// CallStep is the call that a result answers.
	CallStep int32 `parquet:"call_step,optional"`
	// Failed says that the log marks a result as an error. False proves nothing.
	Failed bool `parquet:"failed"`
	Time   Time `parquet:"time,optional,timestamp(millisecond)"`
	// Text of a call is its shell command, the content written, the brief
	// given to a subagent, or else its arguments as JSON.
	Text string `parquet:"text,dict"`
}

// A Call is one request to a model, counted once.
type Call struct {
	TrialID  string `parquet:"trial_id,dict"`
	ThreadID string `parquet:"thread_id,dict"`
	// Step is the first step of the reply: the call read the thread's steps before it.
	Step  int32  `parquet:"step,delta"`
	Model string `parquet:"model,optional,dict"`
	// InputTokens is the size of the context, cached or not.
	InputTokens  *int64 `parquet:"input_tokens,optional"`
	CachedTokens *int64 `parquet:"cached_tokens,optional"`
	OutputTokens *int64 `parquet:"output_tokens,optional"`
}

// Event is a thing that happens to a skill.
type Event string

// The events.
const (
	SkillOffered    Event = "offered"
	SkillLoaded     Event = "loaded"
	SkillLoadFailed Event = "load_failed"
	SkillScriptRun  Event = "script_run"     // a bundled script was run
	SkillFileRead   Event = "reference_read" // a bundled file was read
	SkillEdited     Event = "edited"
)

// Route is how a skill reached the agent.
type Route string

// The routes.
const (
	RouteListing   Route = "listing"
	RouteTool      Route = "tool"
	RouteSlash     Route = "slash_command"
	RouteFileRead  Route = "file_read"
	RouteInjection Route = "injection"
)

// A SkillEvent is one thing that happened to a skill in a trial.
type SkillEvent struct {
	TrialID  string `parquet:"trial_id,dict"`
	ThreadID string `parquet:"thread_id,dict"`
	Skill    string `parquet:"skill,dict"`
	Event    Event  `parquet:"event,dict"`
	Step     int32  `parquet:"step,optional"`
	Route    Route  `parquet:"route,optional,dict"`
	// Builtin marks a skill that ships with the agent.
	Builtin bool `parquet:"builtin"`
	// Description is what the agent was shown with an offer: nil where the log
	// keeps no descriptions, and empty where the agent saw the name alone.
	Description *string `parquet:"description,optional,dict"`
	// Body is the text that a load put into the context, at BodyStep.
	Body     string `parquet:"body,optional,dict"`
	BodyStep int32  `parquet:"body_step,optional"`
	Path     string `parquet:"path,optional,dict"`
	// Cause says why a load failed.
	Cause string `parquet:"cause,optional,dict"`
}

// DocumentKind says what a document is.
type DocumentKind string

// The kinds of document.
const (
	DocInstruction DocumentKind = "instruction" // without any workflow memory
	DocWorkflow    DocumentKind = "workflow_memory"
	DocSkill       DocumentKind = "skill"           // a SKILL.md assigned to the trial; Name is the skill
	DocVerifier    DocumentKind = "verifier_output" // Name is the file
	DocFailedTest  DocumentKind = "failed_test"     // Name is the test, Text its message
	DocPassedTest  DocumentKind = "passed_test"     // Name is the test
	DocException   DocumentKind = "exception"       // Name is the type, Text the message
)

// A Document is text that belongs to a trial but is no step of it.
type Document struct {
	TrialID string       `parquet:"trial_id,dict"`
	Kind    DocumentKind `parquet:"kind,dict"`
	Name    string       `parquet:"name,optional,dict"`
	Text    string       `parquet:"text,dict"`
}

// A Transcript is everything stored about one trial.
type Transcript struct {
	Trial   Trial
	Threads []Thread
	// Steps are in order: Steps[i].Step is i+1.
	Steps       []Step
	Calls       []Call
	SkillEvents []SkillEvent
	Documents   []Document
}

// Docs returns the documents of one kind.
func (t *Transcript) Docs(kind DocumentKind) []Document {
	var docs []Document
	for _, d := range t.Documents {
		if d.Kind == kind {
			docs = append(docs, d)
		}
	}
	return docs
}

// Forked reports whether a load ran its skill outside the main context.
func (t *Transcript) Forked(load *SkillEvent) bool {
	return load.ThreadID != MainThread || slices.ContainsFunc(t.Threads, func(th Thread) bool { return th.Kind == ThreadSkill && th.SpawnStep == load.Step })
}

// Execution returns the value of [FactorExecution], or "" if no skill was loaded.
func (t *Transcript) Execution() (mode string) {
	for i := range t.SkillEvents {
		e, own := &t.SkillEvents[i], ArmInline
		if e.Event != SkillLoaded || e.Builtin {
			continue
		}
		if t.Forked(e) {
			own = ArmSubagent
		}
		if mode != "" && mode != own {
			return "mixed"
		}
		mode = own
	}
	return mode
}

// Instruction is the task as stated: the instruction document if there is
// one, else the first request in the main thread.
func (t *Transcript) Instruction() string {
	if docs := t.Docs(DocInstruction); len(docs) > 0 {
		return docs[0].Text
	}
	for i := range t.Steps {
		if s := &t.Steps[i]; s.Kind == StepUser && s.ThreadID == MainThread {
			return s.Text
		}
	}
	return ""
}

// Transcripts gives access to transcripts without holding them all in memory.
type Transcripts interface {
	// Each calls visit once for each trial, with its index in trials. Calls
	// come from several goroutines and in no set order. Strings in a transcript
	// may share memory with others, so clone an excerpt that is kept.
	// One call with many trials is much cheaper than many calls with few.
	Each(ctx context.Context, trials []Trial, visit func(i int, t *Transcript) error) error
}
