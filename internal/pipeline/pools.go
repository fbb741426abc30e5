package pipeline

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/experiment"
	"github.com/trajstat/trajstat/internal/retrieval"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// Pools draws pools and writes them for Harbor in dir. With no dir, or with asJSON, it prints them.
func Pools(ctx context.Context, o PoolOptions, dir string, asJSON bool, c *console.Console) error {
	if dir == "" && o.Ranker != "" && o.Ranker != retrieval.RankerLexical && o.Ranker != retrieval.RankerVectors {
		return data.BadSetting("--ranker %s is not lexical or vectors, so it needs -o DIR in which to keep embeddings", o.Ranker)
	} else if err := experiment.Vet(dir); err != nil {
		return err
	}
	pools, spend, err := drawPools(ctx, o, false, experiment.CacheDir(dir), c)
	if err != nil || o.Embedding.DryRun {
		return endDryRun(c, spend, asJSON, err)
	}
	if dir == "" && !asJSON {
		return printPools(c, pools)
	}
	if dir != "" {
		conditions := pools.Conditions()
		if err := experiment.Write(ctx, dir, conditions); err != nil {
			return err
		}
		if !asJSON {
			c.Print("Wrote %s in %s.\n%s", textio.Count(pools.Len(), "pool"), textio.Count(len(conditions), "condition"), nextSteps(dir))
			return nil
		}
	}
	return c.JSON(slices.Collect(pools.All()))
}

// nextSteps says how to run an experiment and read its results.
func nextSteps(dir string) string {
	return "Run them:     sh " + experiment.ShellWord(filepath.Join(dir, "run.sh")) + " -p TASKS -a AGENT -m MODEL -k 5\n" +
		"Analyze them: trajstat analyze " + experiment.ShellWord(filepath.Join(dir, "jobs"))
}

func printPools(c *console.Console, pools *retrieval.Pools) error {
	list := func(names []string) data.Cell {
		text, _ := json.Marshal(names) // text cannot fail to encode
		return data.Text(textio.Printable(string(text)))
	}
	w := tabular.NewWriter(c.Out, []string{"task", "regime", "pool_size", "gold_skills", "pool"})
	for p := range pools.All() {
		if err := w.Write([]data.Cell{data.Text(textio.Printable(p.Task)), data.Text(string(p.Regime)), data.Int(p.Size), list(p.Gold), list(p.Pool)}); err != nil {
			return err
		}
	}
	return w.Flush()
}
