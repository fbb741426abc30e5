package retrieval

import (
	"context"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
)

// MeasureRank, with a cutoff after it, is the measure of a ranking.
const MeasureRank = "rank@"

// cutoffs are how many of a ranking count as chosen.
var cutoffs = []int{1, 3, 5}

// Rank orders each pool by likeness to its task, and returns a selection for each cutoff.
func (p *Pools) Rank(ctx context.Context) ([]data.Selection, error) {
	for i := range p.set.Tasks {
		if err := p.ranker.canRank(&p.set.Tasks[i]); err != nil {
			return nil, err
		}
	}
	rows := make([][]data.Selection, len(p.byTask))
	inParallel(len(rows), func(i int) {
		if ctx.Err() == nil {
			rows[i] = p.rankTask(&p.set.Tasks[i], p.byTask[i])
		}
	})
	return slices.Concat(rows...), ctx.Err()
}

func (p *Pools) rankTask(t *Task, pools []pool) []data.Selection {
	lists := make([][]int, len(pools))
	for i, q := range pools {
		if lists[i] = q.drawn; q.drawn == nil {
			lists[i] = append(p.distractors(t), q.gold...)
		}
	}
	scores := p.ranker.toTask(t, slices.Concat(lists...))
	var rows []data.Selection
	for i, list := range lists {
		// Lots break ties, so that a tie favours no gold skill.
		top := p.set.names(p.best(list, scores[:len(list)], slices.Max(cutoffs), p.salt(t, "tie")))
		scores = scores[len(list):]
		for _, k := range cutoffs {
			row := p.selection(&pools[i], len(list), MeasureRank+strconv.Itoa(k), p.ranker.Name())
			row.Chosen = top[:min(k, len(top))]
			rows = append(rows, row)
		}
	}
	return rows
}
