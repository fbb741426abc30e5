package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// tasksAtOnce bounds the rows of likenesses that are held in memory.
const tasksAtOnce = 96

// A pool is the skills that one task may choose from, as places in the library.
type pool struct {
	task   *Task
	regime Regime
	// size is the one asked for, or the number of names in the library.
	size int
	gold []int
	// drawn is shuffled. It is nil for the whole library, which is listed only while needed.
	drawn []int
}

// Pools are all pools of a design.
type Pools struct {
	// Notes say which pools could not be drawn.
	Notes []string

	set    *Set
	design Design
	ranker Ranker
	// byTask has the pools of each of set.Tasks.
	byTask [][]pool
	family []int
	// named are the first skills of their name, since an agent cannot hold two.
	named []int
	// lots make the seeded draws: a skill's lot does not depend on the rest of the library.
	lots []uint64
}

// Draw makes the pools of a design. A larger pool holds the smaller ones of its
// task and regime. No distractor is a gold skill of the task or a copy of one.
func Draw(ctx context.Context, set *Set, design Design, ranker Ranker) (*Pools, error) {
	p := &Pools{set: set, design: design, ranker: ranker, byTask: make([][]pool, len(set.Tasks)), family: families(set.Skills)}
	seen := make(map[string]bool, len(set.Skills))
	for i := range set.Skills {
		name := set.Skills[i].Name
		if p.lots = append(p.lots, xxh3.HashString(name)); !seen[name] {
			p.named, seen[name] = append(p.named, i), true
		}
	}
	for start := 0; start < len(set.Tasks); start += tasksAtOnce {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.drawFor(start, min(start+tasksAtOnce, len(set.Tasks)))
	}
	p.noteGaps()
	if p.Len() == 0 {
		return nil, data.BadSetting("no pool of those --sizes can be drawn from %s; try smaller ones, or all", textio.Count(len(p.named), "skill"))
	}
	return p, nil
}

// Len counts the pools.
func (p *Pools) Len() (n int) {
	for _, pools := range p.byTask {
		n += len(pools)
	}
	return n
}

// drawFor draws the pools of the tasks from start up to end.
func (p *Pools) drawFor(start, end int) {
	tasks := p.set.Tasks[start:end]
	gold := make([][]int, len(tasks))
	for i := range tasks {
		if gold[i] = tasks[i].Gold; !p.design.AllGold {
			gold[i] = p.best(gold[i], nil, 1, p.salt(&tasks[i], "gold"))
		}
	}
	var anchors []int
	var rows [][]float32
	if p.design.comparesSkills() {
		anchors = slices.Compact(slices.Sorted(slices.Values(slices.Concat(gold...))))
		rows = p.ranker.toSkills(anchors)
	}
	inParallel(len(tasks), func(i int) {
		var near [][]float32
		for _, skill := range gold[i] {
			if at, found := slices.BinarySearch(anchors, skill); found {
				near = append(near, rows[at])
			}
		}
		p.byTask[start+i] = p.drawTask(&tasks[i], gold[i], near)
	})
}

// drawTask is given the likeness of each gold skill to every skill.
func (p *Pools) drawTask(t *Task, gold []int, near [][]float32) []pool {
	var pools []pool
	// Copies of one distractor would make a pool smaller than it claims to be.
	candidates := slices.DeleteFunc(p.distractors(t), func(skill int) bool { return p.family[skill] != skill })
	for _, regime := range p.design.Regimes {
		if len(p.design.Sizes) == 0 {
			break
		}
		order := p.best(candidates, regime.scores(candidates, near), slices.Max(p.design.Sizes), p.salt(t, string(regime)))
		for _, size := range p.design.Sizes {
			if n := size - len(gold); n >= 0 && n <= len(order) {
				pools = append(pools, pool{t, regime, size, gold, p.best(slices.Concat(gold, order[:n]), nil, size, p.salt(t, "order"))})
			}
		}
	}
	if p.design.Whole {
		pools = append(pools, pool{t, Whole, len(p.named), gold, nil})
	}
	return pools
}

// scores says how much the regime wants each candidate, or is nil if it wants all alike.
func (r Regime) scores(candidates []int, near [][]float32) []float32 {
	if r == Random {
		return nil
	}
	scores := make([]float32, len(candidates))
	for i, skill := range candidates {
		scores[i] = near[0][skill]
		for _, row := range near[1:] {
			scores[i] = max(scores[i], row[skill])
		}
		if r == Dissimilar {
			scores[i] = -scores[i]
		}
	}
	return scores
}

// distractors lists the skills that are no gold skill of a task, nor a copy of one.
func (p *Pools) distractors(t *Task) []int {
	barred := make([]int, len(t.Gold))
	for i, skill := range t.Gold {
		barred[i] = p.family[skill]
	}
	return slices.DeleteFunc(slices.Clone(p.named), func(skill int) bool { return slices.Contains(barred, p.family[skill]) })
}

// members lists a pool's skills in their shuffled order.
func (p *Pools) members(q *pool) []int {
	if q.drawn != nil {
		return q.drawn
	}
	all := append(p.distractors(q.task), q.gold...)
	return p.best(all, nil, len(all), p.salt(q.task, "order"))
}

func (p *Pools) salt(t *Task, purpose string) uint64 {
	return xxh3.HashStringSeed(t.Name+"\x00"+purpose, p.design.Seed)
}

// best returns up to k skills, the highest score first. Lots decide ties, and
// everything if scores is nil.
func (p *Pools) best(skills []int, scores []float32, k int, salt uint64) []int {
	type entry struct {
		score float32
		lot   uint64
		skill int
	}
	compare := func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.lot, b.lot), a.skill-b.skill)
	}
	k = min(k, len(skills))
	// Entries gather until there are twice too many; the kth then bars worse ones.
	kept, full := make([]entry, 0, min(2*k, len(skills))), false
	for i, skill := range skills {
		e := entry{skill: skill}
		if scores != nil {
			e.score = scores[i]
		}
		if full && e.score < kept[k-1].score {
			continue
		}
		if e.lot = mix(p.lots[skill] ^ salt); full && e.score == kept[k-1].score && e.lot > kept[k-1].lot {
			continue
		}
		if kept = append(kept, e); len(kept) == 2*k {
			slices.SortFunc(kept, compare)
			kept, full = kept[:k], true
		}
	}
	slices.SortFunc(kept, compare)
	chosen := make([]int, k)
	for i := range chosen {
		chosen[i] = kept[i].skill
	}
	return chosen
}

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (p *Pools) noteGaps() {
	for _, size := range p.design.Sizes {
		var crowded, short []string
		for i, pools := range p.byTask {
			switch t := &p.set.Tasks[i]; {
			case slices.ContainsFunc(pools, func(q pool) bool { return q.size == size && q.regime != Whole }):
			case p.design.AllGold && len(t.Gold) > size:
				crowded = append(crowded, t.Name)
			default:
				short = append(short, t.Name)
			}
		}
		if len(crowded) > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("No pools of %d for %s with more gold skills than that: %s.", size, textio.Count(len(crowded), "task"), some(crowded)))
		}
		if len(short) > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("No pools of %d for %s: the library has too few distinct distractors.", size, textio.Count(len(short), "task")))
		}
	}
}

func (q *pool) factors() data.Factors {
	return data.Factors{}.With(data.FactorPoolSize, strconv.Itoa(q.size)).With(data.FactorRegime, string(q.regime))
}

// selection describes a pool of n skills. The caller adds what was chosen.
func (p *Pools) selection(q *pool, n int, measure, source string) data.Selection {
	return data.Selection{
		ID:      fmt.Sprintf("%s:%s:%s:%s:%d", measure, source, q.task.Name, q.regime, q.size),
		Measure: measure, Task: q.task.Name, Factors: q.factors().Slice(),
		PoolSize: int32(n), Pool: p.set.names(q.drawn), Gold: p.set.names(q.gold), Source: source,
	}
}
