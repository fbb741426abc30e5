package retrieval

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/experiment"
)

// A Listing is one pool by the names of its skills.
type Listing struct {
	Task   string   `json:"task"`
	Regime Regime   `json:"regime"`
	Size   int      `json:"pool_size"`
	Gold   []string `json:"gold_skills"`
	Pool   []string `json:"pool"`
}

// All lists the pools, task by task.
func (p *Pools) All() iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		for _, q := range slices.Concat(p.byTask...) {
			if !yield(Listing{q.task.Name, q.regime, q.size, p.set.names(q.gold), p.set.names(p.members(&q))}) {
				return
			}
		}
	}
}

// Conditions returns one condition for each regime and size.
func (p *Pools) Conditions() []experiment.Condition {
	var conditions []experiment.Condition
	skills := make([]*experiment.Skill, len(p.set.Skills))
	for _, q := range slices.Concat(p.byTask...) {
		name := fmt.Sprintf("%s/k%d", q.regime, q.size)
		at := slices.IndexFunc(conditions, func(c experiment.Condition) bool { return c.Name == name })
		if at < 0 {
			at, conditions = len(conditions), append(conditions, experiment.Condition{Name: name, Arm: data.ArmSkill, Factors: q.factors()})
		}
		given := experiment.Guidance{Task: q.task.Name, Gold: p.set.names(q.gold)}
		for _, place := range p.members(&q) {
			if s := &p.set.Skills[place]; skills[place] == nil {
				skills[place] = &experiment.Skill{Name: s.Name, File: s.Path, Description: cmp.Or(s.Description, s.Name), Body: s.Body}
			}
			given.Skills = append(given.Skills, skills[place])
		}
		conditions[at].Tasks = append(conditions[at].Tasks, given)
	}
	return conditions
}
