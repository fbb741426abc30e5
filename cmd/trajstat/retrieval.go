package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newRetrieval) }

func newRetrieval(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "retrieval COMMAND",
		GroupID: groupExperiment,
		Short:   "Measure whether the right skill is found as the pool grows",
		Long: `Retrieval puts each task's gold skill among distractors, and measures in three
ways whether it is found: by similarity (rank), by a model's choice (select),
and in real runs (pools, then Harbor, then analyze).`,
		Example: `  trajstat retrieval rank --tasks skillsbench/tasks`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newPools(c), newRank(c), newSelect(c))
	return cmd
}

// poolFlags adds the flags that say which pools to draw, and returns a function
// that reads them once they are parsed.
func poolFlags(cmd *cobra.Command) func(embedding llm.Options) (pipeline.PoolOptions, error) {
	var o pipeline.PoolOptions
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Inputs.Tasks, "tasks", "", "`PATH` of a folder of tasks, or of a table with task, instruction and gold_skills")
	flags.StringVar(&o.Inputs.Skills, "skills", "", "`PATH` of a folder of skills, or of a table with name and description (default the tasks' own)")
	flags.StringVar(&o.Inputs.Gold, "gold", "", "`MAP` of tasks to gold skills (default the tasks' own)")
	sizes := flags.StringSlice("sizes", []string{"5", "10", "20", "50", "100"}, "`SIZES` of pools; all is the whole library")
	regimes := flags.StringSlice("regimes", []string{"random", "similar", "dissimilar"}, "`KINDS` of distractor")
	flags.BoolVar(&o.Design.AllGold, "all-gold", false, "put all of a task's gold skills in its pools, not one")
	flags.Uint64Var(&o.Design.Seed, "seed", data.DefaultSettings().Seed, "seed `N` of the draws")
	flags.StringVar(&o.Ranker, "ranker", "", "`NAME` of what measures similarity: lexical, vectors or openai:MODEL (default the input's vectors, else lexical)")
	flags.IntVar(&o.Clip, "clip", 16000, "send a model at most `N` characters of a text")
	_ = cmd.MarkFlagRequired("tasks") // declared above
	return func(embedding llm.Options) (pipeline.PoolOptions, error) {
		o.Embedding = embedding
		err := o.Design.Parse(*sizes, *regimes)
		return o, err
	}
}

// embeddingFlags adds those of [modelFlags] that apply to an embedding model.
func embeddingFlags(cmd *cobra.Command) *llm.Options {
	all := &cobra.Command{}
	options := modelFlags(all)
	for _, name := range []string{"base-url", "key-env", "dry-run", "max-cost", "price"} {
		cmd.Flags().AddFlag(all.Flags().Lookup(name))
	}
	return options
}

func newPools(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pools --tasks PATH",
		Short: "Draw pools of skills, and write them for Harbor",
		Long: `Pools draws, for each task, pools of each size with each kind of distractor.
A larger pool holds the smaller ones. With -o it writes them as skill folders,
with a script that runs them in Harbor and the manifests that analyze reads.
Without, it prints them as CSV.`,
		Example: `  trajstat retrieval pools --tasks skillsbench/tasks -o pools
  trajstat retrieval pools --tasks tasks.csv --skills library/ --sizes 5,50 --regimes similar`,
		Args: cobra.NoArgs,
	}
	dir := cmd.Flags().StringP("out", "o", "", "write the experiment in `DIR`")
	read, embedding, asJSON := poolFlags(cmd), embeddingFlags(cmd), false
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := read(*embedding)
		if err != nil {
			return err
		}
		return pipeline.Pools(cmd.Context(), options, *dir, asJSON, c)
	}
	return cmd
}

func newRank(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank --tasks PATH",
		Short: "Score the top 1, 3 and 5 of each pool by similarity to the task",
		Example: `  trajstat retrieval rank --tasks skillsbench/tasks -o study
  trajstat retrieval rank --tasks tasks.jsonl --skills skills.jsonl --sizes all --all-gold
  trajstat retrieval rank --tasks tasks/ --ranker openai:my-embedder --base-url http://localhost:8080/v1`,
		Args: cobra.NoArgs,
	}
	var dir string
	outputFlag(cmd, &dir)
	read, embedding, report := poolFlags(cmd), embeddingFlags(cmd), reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := read(*embedding)
		if err != nil {
			return err
		}
		return pipeline.Create(cmd.Context(), dir, c, func(r *pipeline.Run) error { return r.Rank(cmd.Context(), options, *report) })
	}
	return cmd
}

func newSelect(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "select --tasks PATH --model MODEL",
		Short: "Have a model choose from each pool, without running the task",
		Long: `Select shows a model a task and the names and descriptions of a pool, and scores
the skills that it chooses. That is one call for each pool; replies are kept, so
running it again pays only for what is new.`,
		Example: `  trajstat retrieval select --tasks tasks/ --model anthropic:MODEL --dry-run
  trajstat retrieval select --tasks tasks/ --model openai:MODEL --max-cost 5 -o study`,
		Args: cobra.NoArgs,
	}
	var dir, model string
	var embedding llm.Options
	outputFlag(cmd, &dir)
	cmd.Flags().StringVar(&model, "model", "", "the `MODEL` that chooses: anthropic:MODEL, openai:MODEL or claude:MODEL")
	_ = cmd.MarkFlagRequired("model") // declared above
	read := poolFlags(cmd)
	cmd.Flags().StringVar(&embedding.BaseURL, "ranker-url", "", "`URL` of the server of an openai: ranker (default --base-url, for an openai: model)")
	cmd.Flags().Func("ranker-price", "--price for that ranker: `INPUT,OUTPUT`", func(text string) (err error) {
		embedding.Price, err = llm.ParsePrice(text)
		return err
	})
	calls, report := modelFlags(cmd), reportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := read(embedding)
		if err != nil {
			return err
		}
		return pipeline.Create(cmd.Context(), dir, c, func(r *pipeline.Run) error { return r.Select(cmd.Context(), options, model, *calls, *report) })
	}
	return cmd
}
