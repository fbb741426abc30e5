package estimatefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/tabular"
)

// Read reads a table of estimates in any form that package tabular knows. Only
// the columns metric and estimate are needed. A row that is wrong is an error.
func Read(path string) ([]data.Estimate, error) {
	var t table
	if err := tabular.Read(path, columns, t.add); err != nil {
		return nil, err
	}
	return t.estimates, nil
}

type table struct {
	estimates []data.Estimate
	// lines holds where each thing was estimated.
	lines map[data.Estimate]int
}

func (t *table) add(row *tabular.Row) error {
	e, err := parseRow(row)
	if err != nil {
		return err
	}
	key := data.Estimate{Metric: e.Metric, Arm: e.Arm, Baseline: e.Baseline, Level: e.Level, Slice: e.Slice, Source: e.Source}
	if line, seen := t.lines[key]; seen {
		return fmt.Errorf("estimates the same as line %d; tell them apart by slice or source", line)
	}
	if t.lines == nil {
		t.lines = map[data.Estimate]int{}
	}
	t.lines[key], t.estimates = row.Line, append(t.estimates, e)
	return nil
}

func parseRow(row *tabular.Row) (data.Estimate, error) {
	for _, column := range []string{"metric", "estimate"} {
		if row.Header.Index(column) < 0 {
			return data.Estimate{}, fmt.Errorf("no column %s; an estimates table has %s", column, strings.Join(columns, ", "))
		}
	}
	var faults []error
	text := func(column string) string {
		// R writes NA for an empty cell. Other words for nothing, such as none, are names of levels and arms.
		if text := row.Get(column).Text(); text != "NA" {
			return strings.Clone(text)
		}
		return ""
	}
	e := data.Estimate{
		Metric: data.Metric(strings.ToLower(text("metric"))), Arm: text("arm"), Baseline: text("baseline"), Level: text("level"),
		Slice: data.Slice(text("slice")).Factors().Slice(), Method: text("method"), Source: text("source"),
		Low: number(row, "low", tabular.Cell.Float, &faults), High: number(row, "high", tabular.Cell.Float, &faults),
		P: number(row, "p", tabular.Cell.Float, &faults), PHolm: number(row, "p_holm", tabular.Cell.Float, &faults),
		Count: number(row, "count", tabular.Cell.Int, &faults), Denominator: number(row, "denominator", tabular.Cell.Int, &faults),
	}
	if tasks := number(row, "tasks", tabular.Cell.Int, &faults); tasks != nil {
		e.Tasks = int(*tasks)
	}
	value := number(row, "estimate", tabular.Cell.Float, &faults)
	switch {
	case faults != nil:
		return e, faults[0]
	case e.Metric == "":
		return e, errors.New("metric is empty")
	case value == nil:
		return e, errors.New("estimate is empty")
	case e.Low != nil && e.High != nil && *e.Low > *e.High:
		return e, fmt.Errorf("low, %g, is above high, %g", *e.Low, *e.High)
	}
	e.Value = *value
	if fractions[e.Metric] && (e.Value < -1.0001 || e.Value > 1.0001) {
		return e, fmt.Errorf("%s is %g, but rates are fractions: write 0.62 or 62%%", e.Metric, e.Value)
	}
	return e, checkSlice(text("slice"))
}

// fractions are the metrics that a table in percentages would get wrong.
var fractions = map[data.Metric]bool{
	data.SuccessRate: true, data.SuccessDiff: true, data.ModeShare: true, data.ModeDiff: true, data.CategoryShare: true,
	data.MechanismShare: true, data.NetEffectShare: true, data.Precision: true, data.Recall: true, data.F1: true,
}

func number[N any](row *tabular.Row, column string, read func(tabular.Cell) (*N, error), faults *[]error) *N {
	n, err := read(row.Get(column))
	if err != nil {
		*faults = append(*faults, fmt.Errorf("%s: %w", column, err))
	}
	return n
}

// checkSlice refuses a slice of which a part would be lost, making it a larger part of the study than was meant.
func checkSlice(slice string) error {
	for pair := range strings.SplitSeq(slice, ";") {
		name, value, _ := strings.Cut(pair, "=")
		if strings.TrimSpace(pair) != "" && (strings.TrimSpace(name) == "" || strings.TrimSpace(value) == "") {
			return fmt.Errorf("slice is %q, not factor=value pairs joined by \";\"", slice)
		}
	}
	return nil
}
