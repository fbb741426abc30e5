// Package design says which trials of a study are compared with which.
package design

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trajstat/trajstat/data"
)

// Groups forms the groups that a judge reads from trials sorted by ID. Trials
// in an imported group join no other.
func Groups(trials []data.Trial, intake data.Intake, imported []data.Group) []data.Group {
	taken := map[string]bool{}
	for _, g := range imported {
		for _, m := range g.Members {
			taken[m.TrialID] = true
		}
	}
	byTask := map[string]map[string][]string{}
	for i := range trials {
		if t := &trials[i]; t.Scored() && t.Task != "" && !taken[t.ID] {
			if byTask[t.Task] == nil {
				byTask[t.Task] = map[string][]string{}
			}
			byTask[t.Task][t.Arm] = append(byTask[t.Task][t.Arm], t.ID)
		}
	}
	groups := slices.Clone(imported)
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		for attempt := 0; ; attempt++ {
			g := data.Group{ID: fmt.Sprintf("%s#%d", task, attempt), Task: task, Attempt: int32(attempt)}
			for _, arm := range intake.Arms {
				if ids := byTask[task][arm]; attempt < len(ids) {
					g.Members = append(g.Members, data.Member{Arm: arm, TrialID: ids[attempt]})
				}
			}
			if len(g.Members) == 0 {
				break
			}
			groups = append(groups, g)
		}
	}
	return groups
}
