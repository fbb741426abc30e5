package data

// A Metric names what an [Estimate] measures. A metric with a baseline is arm
// minus baseline unless it says otherwise.
type Metric string

// Metrics of outcomes.
const (
	// TrialCount has the levels pass, fail, unscored and control.
	TrialCount  Metric = "trials"
	SuccessRate Metric = "success_rate"
	SuccessDiff Metric = "success_diff"
	MeanReward  Metric = "mean_reward"
	RewardDiff  Metric = "reward_diff"
	// PassAtK and PassPowK have k as their level.
	PassAtK        Metric = "pass_at_k"
	PassPowK       Metric = "pass_pow_k"
	NormalizedGain Metric = "normalized_gain"
	// TasksHelped and TasksHarmed are shares of the paired tasks.
	TasksHelped Metric = "tasks_helped"
	TasksHarmed Metric = "tasks_harmed"
	// DetectableDiff is the smallest difference found with 80% power.
	DetectableDiff Metric = "detectable_diff"
	// The sensitivity metrics have the levels unscored_as_fail and answered_only.
	SuccessRateSensitivity Metric = "success_rate_sensitivity"
	SuccessDiffSensitivity Metric = "success_diff_sensitivity"
)

// Metrics of labels. Their level is a mode, category, mechanism or net effect.
const (
	// ModeShare also has the levels [Undetermined] and [Unlabelled].
	ModeShare      Metric = "mode_share"
	ModeDiff       Metric = "mode_diff"
	ModeFixed      Metric = "mode_fixed"
	ModeIntroduced Metric = "mode_introduced"
	CategoryShare  Metric = "category_share"
	CategoryDiff   Metric = "category_diff"
	MechanismShare Metric = "mechanism_share"
	MechanismDiff  Metric = "mechanism_diff"
	NetEffectShare Metric = "net_effect_share"
)

// Metrics of a judge against a reference, over the trials that both labelled.
const (
	// Agreement counts undetermined as wrong, and leaves it out at [LevelNamed].
	Agreement Metric = "agreement"
	Kappa     Metric = "kappa"
	// JudgeCoverage is the share of trials for which the judge names a mode.
	JudgeCoverage Metric = "judge_coverage"
	ModePrecision Metric = "mode_precision"
	ModeRecall    Metric = "mode_recall"
	// ModeShareCorrected is a judge's share corrected by a random labelled sample.
	ModeShareCorrected Metric = "mode_share_corrected"
	// Confusion is a count of trials: the arm is the reference's mode and the
	// level the judge's.
	Confusion Metric = "confusion"
)

// Metrics of spending per trial, on the tasks where every arm has them. Their
// levels are tokens, input_tokens, cached_tokens, output_tokens, peak_context,
// cost_usd and seconds.
const (
	UsageMean Metric = "usage_mean"
	UsageDiff Metric = "usage_diff"
)

// Metrics of retrieval. Their level is a [Selection.Measure].
const (
	Precision       Metric = "precision"
	Recall          Metric = "recall"
	F1              Metric = "f1"
	NothingChosen   Metric = "nothing_chosen"
	ChancePrecision Metric = "chance_precision"
	ChanceRecall    Metric = "chance_recall"
	// SuccessByGold has the levels gold_loaded and gold_not_loaded.
	SuccessByGold Metric = "success_by_gold"
)

// Levels that are no outcome, mode or measure.
const (
	// LevelSynthetic counts generated trials, in one row for the whole study.
	LevelSynthetic      = "synthetic"
	LevelNamed          = "named"
	LevelControl        = "control"
	LevelUnscoredAsFail = "unscored_as_fail"
	LevelAnsweredOnly   = "answered_only"
	LevelGoldLoaded     = "gold_loaded"
	LevelGoldNotLoaded  = "gold_not_loaded"
)
