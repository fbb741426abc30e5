package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/audit/scan"
)

// A skillRow counts the runs in which things happened to one version of a skill.
type skillRow struct {
	// version is empty for the runs that cannot show it.
	skill, version              string
	builtin                     bool
	offered, loaded, loadFailed int
	// told counts the loads of which the log tells whether they were followed.
	followed, told int
	// passed and scored are of the runs that loaded it.
	passed, scored int
	// unlisted counts the runs that used it and cannot show what was offered.
	unlisted int
	// taken counts the runs that were offered it and loaded it.
	taken               int
	body, carried, dead int64
}

func (s *skillRow) add(other *skillRow) {
	s.builtin, s.body = s.builtin || other.builtin, max(s.body, other.body)
	s.offered, s.loaded, s.loadFailed, s.taken = s.offered+other.offered, s.loaded+other.loaded, s.loadFailed+other.loadFailed, s.taken+other.taken
	s.followed, s.told, s.passed, s.scored = s.followed+other.followed, s.told+other.told, s.passed+other.passed, s.scored+other.scored
	s.unlisted, s.carried, s.dead = s.unlisted+other.unlisted, s.carried+other.carried, s.dead+other.dead
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// rowOf is what one run adds to a skill that it loaded or failed to load.
func (r *run) rowOf(skill string) skillRow {
	offered := slices.ContainsFunc(r.offers, func(o scan.Offer) bool { return o.Skill == skill })
	row := skillRow{skill: skill, offered: count(offered), loadFailed: count(slices.Contains(r.SkillsFailed, skill)), unlisted: count(r.SkillsOffered == nil)}
	for _, l := range r.Loads {
		if l.Skill != skill {
			continue
		}
		row.version, row.builtin, row.body = cmp.Or(row.version, l.Version), l.Builtin, max(row.body, l.Tokens)
		row.loaded, row.taken, row.scored, row.passed = 1, row.offered, count(r.Scored()), count(r.Outcome == data.Pass)
		row.told, row.followed = max(row.told, count(l.Following != "")), max(row.followed, count(l.Following == scan.Followed))
		if row.carried += l.Tokens * int64(l.Carried); l.Dead != nil {
			row.dead += l.Tokens * int64(*l.Dead)
		}
	}
	return row
}

// loggedSkills has a row for each skill and version in the logs, in the order
// of their names. Each run counts in one row of a skill.
func (a *Audit) loggedSkills() []skillRow {
	rows := map[[2]string]*skillRow{}
	add := func(row skillRow) {
		if key := [2]string{row.skill, row.version}; rows[key] == nil {
			rows[key] = &row
		} else {
			rows[key].add(&row)
		}
	}
	for i := range a.runs {
		r := &a.runs[i]
		used := slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.SkillsLoaded, r.SkillsFailed))))
		for _, skill := range used {
			add(r.rowOf(skill))
		}
		for _, o := range r.offers {
			if !slices.Contains(used, o.Skill) {
				add(skillRow{skill: o.Skill, builtin: o.Builtin, offered: 1})
			}
		}
	}
	var all []skillRow
	for _, row := range rows {
		all = append(all, *row)
	}
	slices.SortFunc(all, func(a, b skillRow) int {
		return cmp.Or(strings.Compare(a.skill, b.skill), strings.Compare(a.version, b.version))
	})
	// Where the logs show one text of a skill, the runs that show none are taken to have had it too.
	for i := 0; i+1 < len(all); i++ {
		if skill := all[i].skill; all[i].version == "" && all[i+1].skill == skill && (i+2 == len(all) || all[i+2].skill != skill) {
			all[i+1].add(&all[i])
			all[i].skill = ""
		}
	}
	return slices.DeleteFunc(all, func(row skillRow) bool { return row.skill == "" })
}

// skillRows adds the library's skills that no log has, and puts the most loaded first.
func (a *Audit) skillRows() []skillRow {
	rows, known := a.loggedSkills(), map[string]bool{}
	for _, row := range rows {
		known[nameKey(row.skill)] = true
	}
	for i := range a.Library {
		if s := &a.Library[i]; !known[nameKey(s.Name)] && !known[nameKey(s.Folder)] {
			known[nameKey(nameOf(s))], rows = true, append(rows, skillRow{skill: nameOf(s)})
		}
	}
	totals := map[string]skillRow{}
	for _, total := range bySkillAlone(rows) {
		totals[total.skill] = total
	}
	slices.SortStableFunc(rows, func(a, b skillRow) int {
		x, y := totals[a.skill], totals[b.skill]
		return cmp.Or(y.loaded-x.loaded, y.loadFailed-x.loadFailed, count(x.builtin)-count(y.builtin), y.offered-x.offered, strings.Compare(a.skill, b.skill), b.loaded-a.loaded)
	})
	return rows
}

// bySkillAlone adds up the versions of each skill, which lie together.
func bySkillAlone(rows []skillRow) (totals []skillRow) {
	for i := range rows {
		if last := len(totals) - 1; last >= 0 && totals[last].skill == rows[i].skill {
			totals[last].add(&rows[i])
		} else {
			totals = append(totals, rows[i])
		}
	}
	return totals
}
