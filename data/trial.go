// Package data holds the records in which trajstat's stages meet: trials and
// their transcripts, labels, retrieval selections and estimates.
//
// Struct tags name the Parquet columns. A nil pointer, an empty optional
// string and a zero [Time] are stored as null and mean "unknown", never zero.
package data

import (
	"slices"
	"sort"
	"strings"
	"time"
)

// Outcome is what the verifier made of a trial.
type Outcome string

// The outcomes. Unscored trials stay out of rates.
const (
	Pass     Outcome = "pass"
	Fail     Outcome = "fail"
	Unscored Outcome = "unscored"
)

// The arms that trajstat knows by name. A study may have any others.
const (
	ArmRaw       = "raw"
	ArmWorkflow  = "workflow"
	ArmSkill     = "skill"
	ArmNoHint    = "skill-no-hint"
	ArmShortPlan = "short-plan"
	ArmTestFirst = "test-first"
	ArmInline    = "inline"
	ArmSubagent  = "subagent"
	// ArmAll holds every trial of a study that nothing splits.
	ArmAll = "all"
)

// HasSkills reports whether an arm's name says that it was given skills.
func HasSkills(arm string) bool {
	return arm == ArmSkill || arm == ArmNoHint || arm == ArmInline || arm == ArmSubagent
}

// Time is milliseconds since the Unix epoch, or zero when unknown.
type Time int64

// TimeOf converts t, mapping the zero time to unknown.
func TimeOf(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Usage is what a trial or thread spent. Input includes cached input, output
// includes reasoning, and PeakContext is the input of the largest single call.
type Usage struct {
	ModelCalls   *int64 `parquet:"model_calls,optional"`
	InputTokens  *int64 `parquet:"input_tokens,optional"`
	CachedTokens *int64 `parquet:"cached_tokens,optional"`
	OutputTokens *int64 `parquet:"output_tokens,optional"`
	PeakContext  *int64 `parquet:"peak_context,optional"`
}

// Tokens is input plus output, or nil if either is unknown.
func (u Usage) Tokens() *int64 {
	if u.InputTokens == nil || u.OutputTokens == nil {
		return nil
	}
	return new(*u.InputTokens + *u.OutputTokens)
}

// A Trial is one attempt at a task, or one top-level agent log.
type Trial struct {
	ID string `parquet:"trial_id"`
	// Source is where the trial was read: a slash-separated path that starts
	// with the name of the input that holds it.
	Source       string   `parquet:"source,dict"`
	Format       string   `parquet:"format,dict"`
	Task         string   `parquet:"task,optional,dict"`
	Arm          string   `parquet:"arm,dict"`
	Agent        string   `parquet:"agent,optional,dict"`
	AgentVersion string   `parquet:"agent_version,optional,dict"`
	Model        string   `parquet:"model,optional,dict"`
	Reward       *float64 `parquet:"reward,optional"`
	Outcome      Outcome  `parquet:"outcome,dict"`
	// Exception is the harness's name for what went wrong. Its message is a
	// [DocException] document.
	Exception string `parquet:"exception,optional,dict"`
	// Usage includes subagents.
	Usage
	CostUSD *float64 `parquet:"cost_usd,optional"`
	// Seconds is the agent's own time where the harness separates it.
	Seconds *float64 `parquet:"seconds,optional"`
	Started Time     `parquet:"started,optional,timestamp(millisecond)"`

	// CutOff says that the agent's own time, turns or context ran out.
	CutOff bool `parquet:"cut_off"`
	// Unanswered says that the model never answered, as after a quota or login error.
	Unanswered bool `parquet:"unanswered"`
	// Control marks a harness's oracle or do-nothing agent, which stays out of rates.
	Control bool `parquet:"control"`
	// Orphan marks a subagent's log whose parent was not among the inputs.
	Orphan bool `parquet:"orphan"`
	// Synthetic marks generated data.
	Synthetic bool `parquet:"synthetic"`

	// Steps counts the steps of all threads; zero means no transcript.
	Steps int32 `parquet:"steps"`
	// SkillsOffered counts the skills shown to the agent, leaving out those
	// that the agent itself ships. It is nil where the log cannot show it.
	SkillsOffered *int32 `parquet:"skills_offered,optional"`
	// The sorted names of the skills that were loaded, that failed to load,
	// and that the transcript names in any way, listings included.
	SkillsLoaded    []string `parquet:"skills_loaded,list"`
	SkillsFailed    []string `parquet:"skills_failed,list"`
	SkillsMentioned []string `parquet:"skills_mentioned,list"`

	// Digest changes whenever the transcript or its documents do. It is empty
	// for a trial that has no threads, steps or documents.
	Digest string `parquet:"digest,optional"`

	// Factors are stored in a table of their own. Use [Trial.Factor] to read one.
	Factors Factors `parquet:"-"`
}

// Scored reports whether the trial counts in rates.
func (t *Trial) Scored() bool { return t.Outcome != Unscored && !t.Control }

// OutcomeAt decides the outcome for a pass threshold. The reward decides
// whatever exception came with it; without one, only a run that was cut off
// counts as a failure.
func (t *Trial) OutcomeAt(passAt float64) Outcome {
	switch {
	case t.Reward != nil && *t.Reward >= passAt:
		return Pass
	case t.Reward != nil || t.CutOff:
		return Fail
	}
	return Unscored
}

// Factor returns the value of a factor or of a field that can serve as one,
// or "" if the trial has none.
func (t *Trial) Factor(name string) string {
	switch name {
	case FactorAgent:
		return t.Agent
	case FactorModel:
		return t.Model
	case "agent_version":
		return t.AgentVersion
	case "task":
		return t.Task
	case "format":
		return t.Format
	}
	return t.Factors.Get(name)
}

// SortTrials puts trials in the order in which a study stores them.
func SortTrials(trials []Trial) {
	slices.SortFunc(trials, func(a, b Trial) int { return strings.Compare(a.ID, b.ID) })
}

// FindTrial finds a trial by its ID among sorted trials, or returns nil.
func FindTrial(trials []Trial, id string) *Trial {
	i, found := sort.Find(len(trials), func(i int) int { return strings.Compare(id, trials[i].ID) })
	if !found {
		return nil
	}
	return &trials[i]
}
