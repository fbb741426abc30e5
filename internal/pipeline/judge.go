package pipeline

import (
	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/rules"
)

// JudgeOptions govern one run of a judge and are never stored.
type JudgeOptions struct {
	// Named says that the user named the judge in this command, without which
	// no model is called.
	Named bool
	// AllAttempts has a model label every group, not only the first of each task and setting.
	AllAttempts bool
	Model       llm.Options
}

// newJudge returns the judge that the study's settings name, or nil if their
// labels come from outside.
func (r *Run) newJudge(study *data.Study, _ JudgeOptions) (taxonomy.Judge, error) {
	switch name := study.Settings.Judge; name {
	case data.JudgeRules:
		return rules.New(), nil
	case data.JudgeImported, data.JudgePeople:
		return nil, nil
	default:
		return nil, data.BadSetting("--judge %s is not a judge", name)
	}
}
