package report

import (
	"fmt"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// A WhatIf says what other settings do to a study's conclusions.
type WhatIf struct {
	// Flags are the settings that differ from study.yaml, as one would type them.
	Flags []string `json:"flags"`
	// Compared counts the conclusions drawn under both settings.
	Compared int      `json:"compared"`
	Moved    []Move   `json:"moved"`
	Notes    []string `json:"notes,omitempty"`
}

// A Move is a conclusion that changed.
type Move struct {
	What   string        `json:"what"`
	Was    string        `json:"was"`
	Now    string        `json:"now"`
	Before data.Estimate `json:"before"`
	After  data.Estimate `json:"after"`
}

func (m Move) String() string { return fmt.Sprintf("%s: was %s; now %s.", m.What, m.Was, m.Now) }

// Lead says which settings differ, and how many conclusions they moved.
func (w *WhatIf) Lead() string {
	with := "Drawn with " + strings.Join(w.Flags, " ") + ", not saved in study.yaml. Against the study's own settings, "
	if len(w.Moved) == 0 {
		return with + fmt.Sprintf("no conclusion moved (%s compared).", textio.Thousands(w.Compared))
	}
	return with + fmt.Sprintf("%d of %s moved:", len(w.Moved), textio.Count(w.Compared, "conclusion"))
}

// Against sets r.WhatIf by comparing r with the report of the study's own
// settings. A conclusion is a difference in success or in a mode; it moves if
// its verdict does, or if its interval comes to hold zero or ceases to.
func (r *Report) Against(own *Report, flags, notes []string) {
	r.WhatIf = &WhatIf{Flags: flags, Notes: notes, Moved: []Move{}}
	for _, after := range append(r.headlines(), r.find.whole(data.ModeDiff)...) {
		before := own.sameDifference(after)
		if before == nil {
			continue
		}
		r.WhatIf.Compared++
		if verdictOf(before) != verdictOf(after) || holdsZero(before) != holdsZero(after) {
			subject := "Success"
			if after.Level != "" {
				subject = r.study.Taxonomy.Title(after.Level)
			}
			what := join(", ", subject, after.Arm+" against "+after.Baseline, sliceName(after.Slice))
			r.WhatIf.Moved = append(r.WhatIf.Moved, Move{what, standing(before), standing(after), *before, *after})
		}
	}
}

// sameDifference finds the difference between e's two arms, turned the way e is.
func (r *Report) sameDifference(e *data.Estimate) *data.Estimate {
	k := keyOf(e)
	if same := r.find.byKey[k]; same != nil {
		return same
	}
	k.arm, k.baseline = k.baseline, k.arm
	if opposite := r.find.byKey[k]; opposite != nil {
		return Reversed(opposite)
	}
	return nil
}

// Reversed returns a difference as baseline minus arm.
func Reversed(e *data.Estimate) *data.Estimate {
	turned := *e
	turned.Arm, turned.Baseline, turned.Value = e.Baseline, e.Arm, -e.Value
	if e.Low != nil && e.High != nil {
		turned.Low, turned.High = new(-*e.High), new(-*e.Low)
	}
	return &turned
}

func holdsZero(e *data.Estimate) bool {
	return e.Low == nil || e.High == nil || (*e.Low <= 0 && *e.High >= 0)
}

func standing(e *data.Estimate) string {
	return fmt.Sprintf("%s%s, %s", points(e.Value), aside(interval(e, points)), verdictOf(e))
}
