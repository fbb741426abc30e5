package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/tabular"
)

// The fields that a column can fill, as --column names them.
const (
	fieldID           = "trial_id"
	fieldTask         = "task"
	fieldArm          = "arm"
	fieldAgentVersion = "agent_version"
	fieldReward       = "reward"
	fieldOutcome      = "outcome"
	fieldException    = "exception"
	fieldCutOff       = "cut_off"
	fieldStatus       = "status"
	fieldSynthetic    = "synthetic"
	fieldUnanswered   = "unanswered"
	fieldCalls        = "model_calls"
	fieldInput        = "input_tokens"
	fieldCached       = "cached_tokens"
	fieldCacheRead    = "cache_read_tokens"
	fieldCacheWrite   = "cache_write_tokens"
	fieldOutput       = "output_tokens"
	fieldPeak         = "peak_context"
	fieldCost         = "cost_usd"
	fieldSeconds      = "seconds"
	fieldAttempt      = "attempt"
	fieldLoaded       = "skills_loaded"
	fieldGold         = "gold_skills"
	fieldSelected     = "selected_skills"
)

// aliases are the other names that a field's column usually has, the surest first.
var aliases = map[string]string{
	fieldID:           "trial_name rollout_id episode_id trajectory_id",
	fieldTask:         "task_id task_name instance_id problem_id problem sample_id question_id eval_id eval_name case_id test_case",
	fieldArm:          "condition treatment variant skill_mode configuration group",
	data.FactorAgent:  "agent_name harness scaffold",
	fieldAgentVersion: "",
	data.FactorModel:  "model_name model_id llm",
	fieldReward:       "rewards.reward verifier_result.rewards.reward",
	fieldOutcome:      "pass passed success succeeded resolved solved correct is_resolved is_correct is_success pass_fail",
	fieldException:    "exception_type exception_info.exception_type error_type error",
	fieldCutOff:       "timed_out",
	fieldStatus:       "",
	fieldSynthetic:    "",
	fieldUnanswered:   "",
	fieldCalls:        "api_calls llm_calls",
	fieldInput:        "prompt_tokens n_input_tokens tokens_in usage.input_tokens usage.prompt_tokens",
	fieldCached:       "cached_input_tokens n_cache_tokens",
	fieldCacheRead:    "cache_read_input_tokens usage.cache_read_input_tokens",
	fieldCacheWrite:   "cache_creation_input_tokens usage.cache_creation_input_tokens",
	fieldOutput:       "completion_tokens n_output_tokens tokens_out usage.output_tokens usage.completion_tokens",
	fieldPeak:         "",
	fieldCost:         "cost total_cost_usd total_cost",
	fieldSeconds:      "agent_wall_s duration_s duration_sec duration_seconds wall_s elapsed_s time_s time_seconds",
	fieldAttempt:      "seed epoch repeat rep run trial",
	fieldLoaded:       "loaded_skills skills_used",
	fieldGold:         "",
	fieldSelected:     "chosen_skills",

	data.FactorBenchmark: "dataset",
	data.FactorSetting:   "mixture",
}

// These say how a trial ended only where no surer column does, since a score
// may have its own scale and a status may be the job's.
var (
	looseReward  = []string{"score", "accuracy", "pass_rate"}
	looseOutcome = []string{"verdict", "result", "status"}
)

// conditions are the fields that also stay a factor under their column's own name.
var conditions = []string{fieldArm, data.FactorAgent, data.FactorModel, fieldAttempt, fieldException, fieldStatus}

// knownColumns are the names by which a header is recognised.
func knownColumns(mapped []data.Rule) []string {
	names := []string{fieldTask, fieldArm, fieldReward, fieldOutcome, "id"}
	for _, field := range slices.Sorted(maps.Keys(aliases)) {
		names = append(append(names, field), strings.Fields(aliases[field])...)
	}
	for _, rule := range mapped {
		names = append(names, rule.Value)
	}
	return slices.Concat(names, looseReward, looseOutcome)
}

// A layout says what each column of a header is for.
type layout struct {
	// at is the column of each field that has one.
	at map[string]int
	// factors are sorted by name.
	factors []factorColumn
	// guessedID says that the trial's ID is taken from a column called id.
	guessedID bool
}

type factorColumn struct {
	name string
	at   int
}

func newLayout(h *tabular.Header, settings *data.Settings) *layout {
	l := &layout{at: map[string]int{}}
	for _, rule := range settings.Columns {
		l.give(factorName(rule.Name), h.Index(rule.Value))
	}
	// A column that the user gave to one field is not guessed for another.
	given := slices.Collect(maps.Values(l.at))
	guess := func(field string, names ...string) {
		for _, name := range names {
			if i := h.Index(name); !slices.Contains(given, i) && !mapsField(settings.Columns, field) {
				l.give(field, i)
			}
		}
	}
	if settings.Reward != "" {
		guess(fieldReward, settings.Reward, "rewards."+settings.Reward)
	}
	// Beside a total, passed counts checks, and the rate is the reward.
	if !l.scores() && h.Index("passed") >= 0 && h.Index("total", "total_tests", "n_total") >= 0 {
		guess(fieldReward, append([]string{fieldReward}, looseReward...)...)
	}
	// The user's choice of how a trial ended rules out guesses at the other way.
	chosen := l.has(fieldReward) || l.has(fieldOutcome)
	for _, field := range slices.Concat(slices.Collect(maps.Keys(aliases)), data.DesignFactors) {
		if !chosen || field != fieldReward && field != fieldOutcome {
			guess(field, append([]string{field}, strings.Fields(aliases[field])...)...)
		}
	}
	if !l.scores() {
		guess(fieldReward, looseReward...)
	}
	if !l.scores() && !l.has(fieldSelected) {
		guess(fieldOutcome, looseOutcome...)
	}
	if l.guessedID = l.has(fieldTask) && !l.has(fieldID); l.guessedID {
		guess(fieldID, "id")
	}
	guess(fieldTask, "id", "name")
	l.findFactors(h, settings)
	return l
}

func mapsField(rules []data.Rule, field string) bool {
	return slices.ContainsFunc(rules, func(r data.Rule) bool { return factorName(r.Name) == field })
}

func (l *layout) give(field string, column int) {
	if column >= 0 && !l.has(field) {
		l.at[field] = column
	}
}

func (l *layout) has(field string) bool {
	_, ok := l.at[field]
	return ok
}

// scores reports whether the rows say how a trial ended.
func (l *layout) scores() bool { return l.has(fieldReward) || l.has(fieldOutcome) }

// selects reports whether the rows are retrieval queries.
func (l *layout) selects() bool { return l.has(fieldGold) && l.has(fieldSelected) }

// findFactors makes a factor of every column that is not a measurement.
func (l *layout) findFactors(h *tabular.Header, settings *data.Settings) {
	columns, measured := map[string]int{}, map[int]bool{}
	for field, i := range l.at {
		if _, isField := aliases[field]; !isField || field == data.FactorBenchmark || field == data.FactorSetting {
			columns[field] = i
		} else if !slices.Contains(conditions, field) {
			measured[i] = true
		}
	}
	for i, name := range h.Names {
		name = factorName(name)
		if _, taken := columns[name]; !taken && !measured[i] && name != "" && (!l.has(name) || name == fieldAttempt || name == fieldStatus) {
			columns[name] = i
		}
	}
	for _, name := range namedFactors(settings) {
		if i := h.Index(name); i >= 0 && !l.has(name) {
			columns[name] = i
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		l.factors = append(l.factors, factorColumn{name, columns[name]})
	}
}

// namedFactors are those that the user asked for, as the user spells them.
func namedFactors(settings *data.Settings) []string {
	list := strings.Join(append([]string{settings.ArmBy}, settings.By...), ",")
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// factorName spells a column's name as flags do: "Pool size" is pool_size.
func factorName(column string) string {
	words := strings.FieldsFunc(strings.ToLower(source.Clean(column)), func(r rune) bool {
		return r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "_")
}

// missing says what keeps rows with this header from being used, or returns nil.
func (l *layout) missing(h *tabular.Header) error {
	var field string
	switch {
	case !l.has(fieldTask):
		field = fieldTask
	case l.has(fieldSelected) && !l.has(fieldGold) && !l.scores():
		field = fieldGold
	case l.has(fieldGold) && !l.has(fieldSelected) && !l.scores():
		field = fieldSelected
	case !l.scores() && !l.selects():
		return fmt.Errorf("no column holds the reward; name one with --column reward=COLUMN or, for records of retrieval, those of %s and %s (the columns are %s)", fieldGold, fieldSelected, columnList(h))
	default:
		return nil
	}
	return fmt.Errorf("no column holds the %s; name one with --column %[1]s=COLUMN (the columns are %s)", field, columnList(h))
}

func columnList(h *tabular.Header) string {
	if len(h.Names) > 30 {
		return strings.Join(h.Names[:30], ", ") + ", …"
	}
	return strings.Join(h.Names, ", ")
}
