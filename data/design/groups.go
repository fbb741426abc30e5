package design

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
)

// Groups forms the groups that a judge reads from trials sorted by ID. Every
// scored trial of a named task is in at least one, beside trials of the other
// arms that it pairs with. Trials in an imported group join no other.
func Groups(trials []data.Trial, intake data.Intake, imported []data.Group) []data.Group {
	d := New(trials, intake, imported)
	g := grouper{Design: d, groups: slices.Clone(imported), attempts: map[data.Slice]int32{}}
	free := slices.DeleteFunc(slices.Clone(d.Rows), func(r Row) bool {
		s := d.seats[r.Item]
		return s.group != nil || !s.trial.Scored() || s.trial.Task == ""
	})
	for _, task := range runs(free, func(r Row) int32 { return r.Task }) {
		g.groupTask(task)
	}
	return g.groups
}

type grouper struct {
	*Design
	groups []data.Group
	// attempts counts the groups so far in each cell of the current task.
	attempts map[data.Slice]int32
}

// A bundle is the attempts of one arm in one task and cell.
type bundle struct {
	rows []Row
	// grouped says that every attempt is in a group.
	grouped bool
}

func (b *bundle) arm() int32 { return b.rows[0].Arm }

func (g *grouper) groupTask(rows []Row) {
	clear(g.attempts)
	var arms [][]bundle
	for _, arm := range runs(rows, func(r Row) int32 { return r.Arm }) {
		var bundles []bundle
		for _, cell := range runs(arm, func(r Row) int32 { return r.Cell }) {
			bundles = append(bundles, bundle{rows: cell})
		}
		arms = append(arms, bundles)
	}
	// The arms with the most cells lead, and the others serve them.
	slices.SortStableFunc(arms, func(a, b []bundle) int { return len(b) - len(a) })
	for i, bundles := range arms {
		for j := range bundles {
			if bundles[j].grouped {
				continue
			}
			members := []*bundle{&bundles[j]}
			for k, others := range arms {
				if k == i {
					continue
				}
				if partner := g.partner(members, others); partner != nil {
					members = append(members, partner)
				}
			}
			g.add(members)
		}
	}
}

// partner finds a bundle that pairs with all members, if possible one not yet grouped.
func (g *grouper) partner(members []*bundle, candidates []bundle) *bundle {
	var found *bundle
	for i := range candidates {
		c := &candidates[i]
		if found != nil && c.grouped || slices.ContainsFunc(members, func(m *bundle) bool { return !g.paired(m.rows[0], c.rows[0]) }) {
			continue
		}
		if found = c; !c.grouped {
			break
		}
	}
	return found
}

// add makes a group of the first attempts of the members, of the second, and
// so on. A baseline that runs out of attempts starts over.
func (g *grouper) add(members []*bundle) {
	factors, count := g.Cells[members[0].rows[0].Cell], 0
	for _, m := range members {
		for _, f := range g.Cells[m.rows[0].Cell] {
			if factors.Get(f.Name) == "" {
				factors = factors.With(f.Name, f.Value)
			}
		}
		if !m.grouped {
			m.grouped, count = true, max(count, len(m.rows))
		}
	}
	slices.SortFunc(members, func(a, b *bundle) int { return cmp.Compare(a.arm(), b.arm()) })
	task, cell := g.Tasks[members[0].rows[0].Task], factors.Slice()
	for i := range count {
		group := data.Group{Task: task, Cell: cell, Attempt: g.attempts[cell], Members: make([]data.Member, 0, len(members))}
		group.ID = task + "[" + string(cell) + "]#" + strconv.Itoa(int(group.Attempt))
		g.attempts[cell]++
		for _, m := range members {
			if i < len(m.rows) || m.arm() == 0 {
				t := g.seats[m.rows[i%len(m.rows)].Item].trial
				group.Members = append(group.Members, data.Member{Arm: t.Arm, TrialID: t.ID})
			}
		}
		g.groups = append(g.groups, group)
	}
}
