// Package estimatefile writes and reads the estimates table, estimates.csv.
package estimatefile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/tabular"
)

var columns = []string{
	"metric", "arm", "baseline", "level", "slice", "estimate", "low", "high", "p", "p_holm",
	"count", "denominator", "tasks", "method", "source",
}

// Encode writes estimates as CSV, in their order. An unknown is an empty cell,
// and no name can be taken for a spreadsheet's formula.
func Encode(estimates []data.Estimate) []byte {
	real := func(x *float64) data.Cell {
		if x == nil {
			return data.Cell{}
		}
		return data.Cell{Text: strconv.FormatFloat(*x, 'g', 10, 64), Numeric: true}
	}
	whole := func(n *int64) data.Cell {
		if n == nil {
			return data.Cell{}
		}
		return data.Int(*n)
	}
	rows := make([][]data.Cell, len(estimates))
	for i, e := range estimates {
		var tasks data.Cell
		if e.Tasks != 0 {
			tasks = data.Int(e.Tasks)
		}
		rows[i] = []data.Cell{
			data.Text(string(e.Metric)), data.Text(e.Arm), data.Text(e.Baseline), data.Text(e.Level), data.Text(string(e.Slice)),
			real(&e.Value), real(e.Low), real(e.High), real(e.P), real(e.PHolm),
			whole(e.Count), whole(e.Denominator), tasks, data.Text(e.Method), data.Text(e.Source),
		}
	}
	return tabular.CSV(columns, rows)
}

// Decode is the inverse of [Encode].
func Decode(table []byte) ([]data.Estimate, error) {
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var estimates []data.Estimate
	for i, row := range rows[1:] {
		e, err := parse(func(column string) string {
			if at := slices.Index(rows[0], column); at >= 0 {
				return row[at]
			}
			return ""
		})
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		estimates = append(estimates, e)
	}
	return estimates, nil
}

func parse(cell func(column string) string) (e data.Estimate, err error) {
	real := func(column string) *float64 {
		if cell(column) == "" {
			return nil
		}
		x, bad := strconv.ParseFloat(cell(column), 64)
		if bad != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			err = fmt.Errorf("%s is %q, not a number", column, cell(column))
		}
		return &x
	}
	whole := func(column string) *int64 {
		if x := real(column); x != nil {
			return new(int64(*x))
		}
		return nil
	}
	e = data.Estimate{
		Metric: data.Metric(cell("metric")), Arm: cell("arm"), Baseline: cell("baseline"), Level: cell("level"),
		Slice: data.Slice(cell("slice")).Factors().Slice(), Low: real("low"), High: real("high"), P: real("p"), PHolm: real("p_holm"),
		Count: whole("count"), Denominator: whole("denominator"), Method: cell("method"), Source: cell("source"),
	}
	if x := real("estimate"); x != nil {
		e.Value = *x
	}
	if n := whole("tasks"); n != nil {
		e.Tasks = int(*n)
	}
	return e, err
}
