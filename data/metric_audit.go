package data

// Metrics of the audit.
const (
	// AuditTotal is a plain count or sum over all runs.
	AuditTotal Metric = "audit_total"
	// Misfires counts the runs with each kind of misfire.
	Misfires Metric = "misfires"
	// SkillFunnel counts runs at each of the [FunnelStages], in slices by skill.
	SkillFunnel Metric = "skill_funnel"
	// SkillEffect is the difference in success where a skill, its level, was offered.
	SkillEffect Metric = "skill_effect"
	// ContextShare divides the main context at its peak by what filled it.
	ContextShare Metric = "context_share"
	// ContextTokens is the main context, in slices by trial and call.
	ContextTokens Metric = "context_tokens"
	// TokenEstimateError is by what share estimates from text miss the logged growth of contexts.
	TokenEstimateError Metric = "token_estimate_error"
	// Spend is tokens by kind of work, in slices by model.
	Spend Metric = "spend"
	// SubagentTokens is what was read and returned, in slices by subagent.
	SubagentTokens Metric = "subagent_tokens"
	// DelegationMultiple is a run's tokens over those of its main thread.
	DelegationMultiple Metric = "delegation_multiple"
	// PeakLowerShare is the share of tasks on which the arm's peak context is below the baseline's.
	PeakLowerShare Metric = "peak_lower_share"
	// TokenRatio is the arm's tokens over the baseline's.
	TokenRatio Metric = "token_ratio"
	// SkillCalls is the number of loads in a run.
	SkillCalls Metric = "skill_calls"
)

// FunnelStages are the levels of [SkillFunnel], in order.
var FunnelStages = []string{"offered", "loaded", "followed", "passed"}

// Levels of [AuditTotal].
const (
	LevelRuns             = "runs"
	LevelRunsLoading      = "runs_loading_a_skill"
	LevelRunsUnlisted     = "runs_with_unknown_offers"
	LevelSkillsOffered    = "skills_offered"
	LevelSkillsLoaded     = "skills_loaded"
	LevelTokens           = "tokens"
	LevelCarried          = "skill_tokens_carried"
	LevelDead             = "skill_tokens_dead"
	LevelCompactions      = "compactions"
	LevelSubagents        = "subagents"
	LevelSubagentsUnknown = "subagents_with_unknown_spend"
	LevelSubagentTokens   = "subagent_tokens"
)

// Levels of [ContextTokens] that mark a call, and of [SubagentTokens].
const (
	LevelSkillLoad  = "skill_load"
	LevelCompaction = "compaction"
	LevelRead       = "read"
	LevelReturned   = "returned"
)
