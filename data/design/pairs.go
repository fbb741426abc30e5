package design

import (
	"slices"

	"github.com/trajstat/trajstat/data"
)

// mostCrossedArms is the largest number of arms that are all compared with one
// another. With more, each is compared with the baseline alone.
const mostCrossedArms = 30

// A Design is the layout of a study's trials, and the pairs of its arms.
// Runs of control agents are left out.
type Design struct {
	*Layout
	// Pairs compare each arm with all before it, those against the baseline first.
	Pairs []Pair

	seats  []seat
	byUser bool
}

// A seat is a trial, once for each imported group that it is in.
type seat struct {
	trial *data.Trial
	group *importedGroup
}

type importedGroup struct {
	id      string
	factors data.Factors
}

// A Pair is two arms to compare, on the same task.
type Pair struct {
	// Arm and Baseline index the layout's arms.
	Arm, Baseline int
	// On lists the factors that paired trials share.
	On []string
	// Match has a number for each cell. Cells pair if theirs are equal.
	Match []int32
	// ByIteration says that an arm has several iterations, which are not pooled.
	ByIteration bool
}

// New lays out trials sorted by ID. A trial of imported groups has a row in
// each, with that group's factors.
func New(trials []data.Trial, intake data.Intake, groups []data.Group) *Design {
	d := &Design{seats: seatsOf(trials, groups), byUser: intake.ArmsByUser}
	arms := map[string]int{}
	for i, arm := range intake.Arms {
		arms[arm] = i
	}
	d.Layout = Arrange(Records{
		Len: len(d.seats), Arms: intake.Arms, Factors: intake.Factors,
		Task: func(i int) string { return d.seats[i].trial.Task },
		Arm: func(i int) int {
			if arm, ok := arms[d.seats[i].trial.Arm]; ok && !d.seats[i].trial.Control {
				return arm
			}
			return -1
		},
		Factor: func(i int, name string) string {
			s := d.seats[i]
			if s.group != nil && s.group.factors.Get(name) != "" {
				return s.group.factors.Get(name)
			}
			return s.trial.Factor(name)
		},
	})
	d.pairArms()
	return d
}

func (d *Design) pairArms() {
	var first []int // the place of each baseline's first pair
	for baseline := range d.Arms {
		if baseline > 0 && len(d.Arms) > mostCrossedArms {
			break
		}
		first = append(first, len(d.Pairs))
		for arm := baseline + 1; arm < len(d.Arms); arm++ {
			d.Pairs = append(d.Pairs, d.pair(arm, baseline))
		}
	}
	d.paired = func(a, b Row) bool {
		baseline, arm := int(min(a.Arm, b.Arm)), int(max(a.Arm, b.Arm))
		if baseline >= len(first) {
			return true // arms that are not compared do not stand in each other's way
		}
		match := d.Pairs[first[baseline]+arm-baseline-1].Match
		return match[a.Cell] == match[b.Cell]
	}
}

func seatsOf(trials []data.Trial, groups []data.Group) []seat {
	seats := make([]seat, 0, len(trials))
	seated := map[*data.Trial]bool{}
	for i := range groups {
		if !groups[i].Imported {
			continue
		}
		group := &importedGroup{groups[i].ID, groups[i].Cell.Factors()}
		for _, m := range groups[i].Members {
			if t := data.FindTrial(trials, m.TrialID); t != nil {
				seats, seated[t] = append(seats, seat{t, group}), true
			}
		}
	}
	for i := range trials {
		if !seated[&trials[i]] {
			seats = append(seats, seat{trial: &trials[i]})
		}
	}
	return seats
}

// Trial returns the trial of a row.
func (d *Design) Trial(row int) *data.Trial { return d.seats[d.Rows[row].Item].trial }

// Group returns the ID of the imported group that a row stands for, or "".
func (d *Design) Group(row int) string {
	if g := d.seats[d.Rows[row].Item].group; g != nil {
		return g.id
	}
	return ""
}

func (d *Design) pair(arm, baseline int) Pair {
	p := Pair{Arm: arm, Baseline: baseline}
	for _, name := range d.dividing {
		a, b := d.column(name).byArm[arm], d.column(name).byArm[baseline]
		if name == data.FactorIteration {
			p.ByIteration = len(a) > 1 || len(b) > 1
		}
		least := 2
		if identifies(name) {
			least = 1
		}
		// Where the user's arms have no value in common, the factor is what they differ in.
		shared := slices.ContainsFunc(a, func(code int32) bool { _, ok := slices.BinarySearch(b, code); return ok })
		if len(a) >= least && len(b) >= least && (shared || !d.byUser) {
			p.On = append(p.On, name)
		}
	}
	p.Match = d.Project(p.On)
	return p
}

// Project numbers the cells so that those that agree on some factors are equal.
func (l *Layout) Project(names []string) []int32 {
	match := make([]int32, len(l.Cells))
	seen := map[data.Slice]int32{}
	for i, cell := range l.Cells {
		k := slices.DeleteFunc(slices.Clone(cell), func(f data.Factor) bool { return !slices.Contains(names, f.Name) }).Slice()
		if _, ok := seen[k]; !ok {
			seen[k] = int32(len(seen))
		}
		match[i] = seen[k]
	}
	return match
}
