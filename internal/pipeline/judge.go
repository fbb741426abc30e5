package pipeline

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/model"
	"github.com/trajstat/trajstat/taxonomy/rules"
)

// JudgeOptions govern one run of a judge and are never stored.
type JudgeOptions struct {
	// Named says that the user named the judge in this command, without which
	// no model is called.
	Named bool
	// Reading and Model apply to a model judge.
	Reading model.Options
	Model   llm.Options
}

// newJudge returns the judge of this name and, if it is a model, its client.
// Both are nil for labels that come from outside.
func (r *Run) newJudge(name string, options JudgeOptions) (taxonomy.Judge, *llm.Client, error) {
	if llm.IsModel(name) {
		// A study.yaml that someone else wrote must not be able to send transcripts anywhere.
		options.Model.DryRun = options.Model.DryRun || !options.Named
		client, err := r.Model(name, options.Model)
		if err != nil {
			return nil, nil, err
		}
		return model.New(name, client, options.Reading), client, nil
	}
	if o := options.Model; o.DryRun || o.Batch || o.BaseURL != "" {
		return nil, nil, data.BadSetting("--dry-run, --batch and --base-url are for a model; add --judge anthropic:MODEL, openai:MODEL or claude:MODEL")
	}
	if name == data.JudgeRules {
		return rules.New(), nil, nil
	}
	if slices.Contains([]string{"", data.JudgeImported, data.JudgePeople}, name) {
		return nil, nil, nil
	}
	labels, _, err := r.Folder.Labels()
	if err == nil && !slices.ContainsFunc(labels, func(l data.Label) bool { return l.Judge == name }) {
		err = data.BadSetting("--judge %s is not a judge; write rules, anthropic:MODEL, openai:MODEL, claude:MODEL or the name of stored labels", name)
	}
	return nil, nil, err
}
