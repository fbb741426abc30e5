// Package claims holds claimed numbers and thresholds against a study's estimates.
package claims

import (
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/published"
)

// A Field is a numeric column of the estimates table.
type Field string

// The fields.
const (
	estimate    Field = "estimate"
	low         Field = "low"
	high        Field = "high"
	pValue      Field = "p"
	pHolm       Field = "p_holm"
	count       Field = "count"
	denominator Field = "denominator"
	tasks       Field = "tasks"
)

// of returns the field of an estimate, or nil if it is unknown.
func (f Field) of(e *data.Estimate) *float64 {
	whole := func(n *int64) *float64 {
		if n == nil {
			return nil
		}
		return new(float64(*n))
	}
	switch f {
	case low:
		return e.Low
	case high:
		return e.High
	case pValue:
		return e.P
	case pHolm:
		return e.PHolm
	case count:
		return whole(e.Count)
	case denominator:
		return whole(e.Denominator)
	case tasks:
		if e.Tasks == 0 {
			return nil
		}
		return new(float64(e.Tasks))
	}
	return &e.Value
}

// A Relation is how a field should stand to a value.
type Relation string

// The relations.
const (
	equal   Relation = "="
	above   Relation = ">"
	atLeast Relation = ">="
	below   Relation = "<"
	atMost  Relation = "<="
)

// A Row names a row of the estimates table.
type Row struct {
	Metric   data.Metric `json:"metric"`
	Arm      string      `json:"arm,omitempty"`
	Baseline string      `json:"baseline,omitempty"`
	Level    string      `json:"level,omitempty"`
	Slice    data.Slice  `json:"slice,omitempty"`
}

func (r Row) String() string {
	name := strings.TrimSpace(string(r.Metric) + " " + r.Level)
	for _, part := range [][2]string{{" of ", r.Arm}, {" against ", r.Baseline}, {" at ", string(r.Slice)}} {
		if part[1] != "" {
			name += part[0] + part[1]
		}
	}
	return name
}

// A Claim is one statement about one number.
type Claim struct {
	// Line is where its file states the claim, and Name what it calls it.
	Line int    `json:"line,omitempty"`
	Name string `json:"claim,omitempty"`
	Row
	Field    Field    `json:"field"`
	Relation Relation `json:"relation"`
	Value    float64  `json:"value"`
	// Tolerance applies to equality alone.
	Tolerance float64 `json:"tolerance,omitempty"`
}

// statement writes what is claimed of the row.
func (c *Claim) statement() string {
	text := string(c.Field) + " " + string(c.Relation) + " " + strconv.FormatFloat(c.Value, 'f', -1, 64)
	if c.Tolerance > 0 {
		text += " ± " + write(c.Tolerance)
	}
	return text
}

// write gives a number to four decimals, or to four figures if that is more.
func write(x float64) string {
	rounded := strconv.FormatFloat(x, 'f', 4, 64)
	if x > -1 && x < 1 {
		rounded = strconv.FormatFloat(x, 'g', 4, 64)
	}
	x, _ = strconv.ParseFloat(rounded, 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Published returns the paper's claims that follow from its released labels.
// Rates are printed there to four decimals. An interval's ends come from the
// paper's own random draws, and move in steps of 1/528.
func Published() []Claim {
	var claims []Claim
	for _, e := range published.Recomputable() {
		for _, f := range []struct {
			field     Field
			tolerance float64
		}{{estimate, 0.00005}, {count, 0}, {low, 0.008}, {high, 0.008}} {
			if value := f.field.of(&e); value != nil {
				claims = append(claims, Claim{Row: rowOf(&e), Field: f.field, Relation: equal, Value: *value, Tolerance: f.tolerance})
			}
		}
	}
	return claims
}

func rowOf(e *data.Estimate) Row { return Row{e.Metric, e.Arm, e.Baseline, e.Level, e.Slice} }
