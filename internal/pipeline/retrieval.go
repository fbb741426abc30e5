package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/retrieval"
	"github.com/trajstat/trajstat/internal/textio"
)

// PoolOptions say which pools the retrieval commands work on.
type PoolOptions struct {
	Inputs retrieval.Inputs
	Design retrieval.Design
	// Ranker is lexical, vectors or an embedding model. Empty takes the input's vectors if it has any.
	Ranker string
	// Embedding governs the calls of an embedding model.
	Embedding llm.Options
	// Clip is the most characters of a task that a model is sent.
	Clip int
}

// drawPools reads tasks and skills and draws their pools. Tasks are embedded
// only for ranking. The spend is that of an embedding model.
func drawPools(ctx context.Context, o PoolOptions, ranking bool, cacheDir string, c *console.Console) (*retrieval.Pools, llm.Spend, error) {
	if o.Clip < 1 {
		return nil, llm.Spend{}, data.BadSetting("--clip must be at least 1")
	}
	set, err := retrieval.Load(o.Inputs)
	if err != nil {
		return nil, llm.Spend{}, err
	}
	for _, note := range set.Notes {
		c.Note("%s", note)
	}
	ranker, spend, err := newRanker(ctx, set, o, ranking, cacheDir, c)
	if err != nil {
		return nil, spend, err
	}
	pools, err := retrieval.Draw(ctx, set, o.Design, ranker)
	if err != nil {
		return nil, spend, err
	}
	for _, note := range pools.Notes {
		c.Note("%s", note)
	}
	c.Note("Drew %s for %s from %s, with the ranker %s.", textio.Count(pools.Len(), "pool"), textio.Count(len(set.Tasks), "task"), textio.Count(len(set.Skills), "skill"), ranker.Name())
	return pools, spend, nil
}

func newRanker(ctx context.Context, set *retrieval.Set, o PoolOptions, ranking bool, cacheDir string, c *console.Console) (retrieval.Ranker, llm.Spend, error) {
	switch {
	case o.Ranker == retrieval.RankerVectors || (o.Ranker == "" && set.HasVectors()):
		ranker, err := set.Vectors(retrieval.RankerVectors)
		return ranker, llm.Spend{}, err
	case o.Ranker == retrieval.RankerLexical || o.Ranker == "":
		return set.Lexical(), llm.Spend{}, nil
	case !strings.HasPrefix(o.Ranker, "openai:"):
		return nil, llm.Spend{}, data.BadSetting("--ranker is lexical, vectors or openai:MODEL, not %q", o.Ranker)
	}
	model, err := NewModel(o.Ranker, cacheDir, o.Embedding, c)
	if err != nil {
		return nil, llm.Spend{}, err
	}
	err = set.Embed(ctx, model, ranking, o.Clip)
	if noteSpend(c, model); err != nil {
		return nil, model.Spend(), err
	}
	ranker, err := set.Vectors(o.Ranker)
	return ranker, model.Spend(), err
}

// Rank ranks pools by similarity, stores that in place of any earlier ranking, and reports.
func (r *Run) Rank(ctx context.Context, o PoolOptions, options ReportOptions) error {
	pools, spend, err := drawPools(ctx, o, true, r.Folder.WorkPath("replies"), r.Console)
	if err != nil || o.Embedding.DryRun {
		return endDryRun(r.Console, spend, options.JSON, err)
	}
	rows, err := pools.Rank(ctx)
	if err != nil {
		return err
	}
	if err := r.storeSelections(rows, func(s data.Selection) bool { return strings.HasPrefix(s.Measure, retrieval.MeasureRank) }); err != nil {
		return err
	}
	return r.Report(ctx, options)
}

// Select has a model choose from pools, stores that in place of its earlier choices, and reports.
func (r *Run) Select(ctx context.Context, o PoolOptions, name string, calls llm.Options, options ReportOptions) error {
	if _, err := r.Model(name, calls); err != nil { // before anything is spent on embeddings
		return err
	}
	o.Embedding.DryRun, o.Embedding.MaxCost = calls.DryRun, calls.MaxCost
	if o.Embedding.BaseURL == "" && strings.HasPrefix(name, "openai:") {
		o.Embedding.BaseURL, o.Embedding.KeyEnv = calls.BaseURL, calls.KeyEnv
	}
	pools, spend, err := drawPools(ctx, o, false, r.Folder.WorkPath("replies"), r.Console)
	if err != nil {
		return endDryRun(r.Console, spend, options.JSON, err)
	}
	if calls.MaxCost != nil && spend.Dollars != nil {
		calls.MaxCost = new(max(0, *calls.MaxCost-*spend.Dollars))
	}
	model, err := r.Model(name, calls)
	if err != nil {
		return err
	}
	rows, failures, stopped := pools.Select(ctx, model, name, o.Clip)
	if calls.DryRun {
		return endDryRun(r.Console, model.Spend(), options.JSON, stopped)
	}
	noteSpend(r.Console, model)
	noteFailures(r.Console, "pool", failures)
	// The replies so far are cached, so a run that stopped leaves the study as it was.
	if stopped != nil {
		return stopped
	} else if len(rows) == 0 {
		return fmt.Errorf("%s gave no usable reply", name)
	}
	if err := r.storeSelections(rows, func(s data.Selection) bool { return s.Measure == data.MeasureSelection && s.Source == name }); err != nil {
		return err
	}
	return r.Report(ctx, options)
}

// storeSelections commits rows in place of the retrieval commands' earlier ones that they supersede.
func (r *Run) storeSelections(rows []data.Selection, superseded func(data.Selection) bool) error {
	held, err := r.Folder.Selections()
	if err != nil {
		return err
	}
	replaced, lost, renewed := "", 0, map[string]bool{}
	for _, s := range rows {
		renewed[s.ID] = true
	}
	held = slices.DeleteFunc(held, func(s data.Selection) bool {
		if s.Ingested || !superseded(s) {
			return false
		}
		if replaced = s.Source; !renewed[s.ID] {
			lost++
		}
		return true
	})
	if replaced != "" && replaced != rows[0].Source {
		r.Console.Note("This replaces the ranking by %s; give each ranker its own -o to keep both.", replaced)
	} else if lost > 0 {
		r.Console.Note("This replaces %s from other pools; name all sizes and regimes in one command, or give each its own -o.", textio.Count(lost, "earlier answer"))
	}
	change, err := r.Folder.Change()
	if err != nil {
		return err
	}
	held = append(held, rows...)
	slices.SortStableFunc(held, func(a, b data.Selection) int { return strings.Compare(a.ID, b.ID) })
	change.SetSelections(held)
	if err := change.Commit(); err != nil {
		return err
	}
	return r.Folder.SaveSettings(r.Settings)
}

// noteSpend says what a model's calls cost, if it made or reused any.
func noteSpend(c *console.Console, model *llm.Client) {
	if model == nil {
		return
	}
	if spend := model.Spend(); !spend.DryRun && spend.Calls+spend.Reused > 0 {
		c.Note("%s: %s", model.Name(), spend)
	}
}

// noteFailures lists the first of the things that got no usable reply.
func noteFailures(c *console.Console, noun string, failures []string) {
	if len(failures) > 0 {
		c.Note("Left out %s with no usable reply:\n  %s", textio.Count(len(failures), noun), strings.Join(failures[:min(5, len(failures))], "\n  "))
	}
}

// endDryRun prints the price as the result of a dry run, and passes on any other error.
func endDryRun(c *console.Console, spend llm.Spend, asJSON bool, err error) error {
	if err != nil && !errors.Is(err, data.ErrDryRun) {
		return err
	}
	if spend.DryRun = true; asJSON {
		return c.JSON(spend)
	}
	c.Print("%s", spend)
	return nil
}
