package claims

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// The names that a file may give each column. The first is the usual one.
var (
	fieldNames = [][]string{
		{string(estimate), "value", "expected", "claimed"},
		{string(low), "lower", "lower end", "lower bound", "ci low"},
		{string(high), "upper", "upper end", "upper bound", "ci high"},
		{string(pValue), "p value"},
		{string(pHolm), "adjusted p", "p adjusted"},
		{string(count)}, {string(denominator)}, {string(tasks)},
	}
	nameColumn      = []string{"claim", "name", "description"}
	boundColumn     = []string{"bound", "condition", "threshold"}
	toleranceColumn = []string{"tolerance", "tol"}
	relationColumn  = []string{"relation", "op", "operator"}
	knownColumns    = slices.Concat(slices.Concat(fieldNames...), nameColumn, boundColumn, toleranceColumn, relationColumn,
		[]string{"metric", "arm", "baseline", "level", "slice", "field", "method", "source", "note", "notes", "comment"})
)

// Read reads a table of claims. It also returns the columns that mean nothing
// to it, since a misspelt one changes what is claimed.
func Read(path string) (claims []Claim, ignored []string, err error) {
	err = tabular.Read(path, knownColumns, func(row *tabular.Row) error {
		for i, name := range row.Header.Names {
			known := slices.ContainsFunc(knownColumns, func(column string) bool { return tabular.Key(column) == tabular.Key(name) })
			if !known && tabular.Key(name) != "" && !row.At(i).Missing() && !slices.Contains(ignored, name) {
				ignored = append(ignored, name)
			}
		}
		if len(row.Cells) == 0 || strings.HasPrefix(row.At(0).Text(), "#") && (row.Get("metric").Missing() || row.Header.Index("metric") == 0) {
			return nil
		}
		stated, err := parseRow(row)
		claims = append(claims, stated...)
		return err
	})
	if err == nil && len(claims) == 0 {
		err = fmt.Errorf("%s states no claim; it needs a metric column, and a value or a bound in each row", path)
	}
	return claims, ignored, err
}

// name reads a cell that names something. None is a mechanism, and may be an arm.
func name(c tabular.Cell) string {
	if c.Missing() && !c.Is("none") {
		return ""
	}
	return strings.Clone(c.Text())
}

func parseRow(row *tabular.Row) ([]Claim, error) {
	slice := data.Slice(name(row.Get("slice")))
	base := Claim{Line: row.Line, Name: name(row.Get(nameColumn...)), Row: Row{
		Metric: data.Metric(name(row.Get("metric"))), Arm: name(row.Get("arm")), Baseline: name(row.Get("baseline")),
		Level: name(row.Get("level")), Slice: slice.Factors().Slice(),
	}}
	if base.Metric == "" {
		return nil, errors.New("no metric; name one as in tables/estimates.csv, such as success_diff")
	}
	if len(slice.Factors()) != len(strings.FieldsFunc(string(slice), func(r rune) bool { return r == ';' })) {
		return nil, fmt.Errorf("slice %q is not FACTOR=VALUE, or several joined by semicolons", textio.Clip(string(slice), 60))
	}
	var claims []Claim
	for _, s := range statements(row) {
		c := base
		if err := c.parse(s, row.Get(toleranceColumn...)); err != nil {
			return nil, err
		}
		claims = append(claims, c)
	}
	if len(claims) == 0 {
		return nil, errors.New(`no claim; give an estimate such as 0.06, or a bound such as "low > 0"`)
	}
	return claims, nil
}

var conjunction = regexp.MustCompile(`(?i)\s+and\s+|\s*(?:&&?|;)\s*`)

// statements gathers what a row says, each as "FIELD RELATION VALUE".
func statements(row *tabular.Row) []tabular.Cell {
	var all []tabular.Cell
	for _, names := range fieldNames {
		c, prefix := row.Get(names...), names[0]
		if prefix == string(estimate) { // a table may have a row for each field and relation
			prefix = cmp.Or(name(row.Get("field")), prefix) + " " + name(row.Get(relationColumn...))
		}
		if !c.Missing() {
			all = append(all, c.Part(prefix+" "+c.Text()))
		}
	}
	if c := row.Get(boundColumn...); !c.Missing() {
		for _, part := range conjunction.Split(c.Text(), -1) {
			all = append(all, c.Part(part))
		}
	}
	return all
}

var relations = map[string]Relation{
	"": equal, "=": equal, "==": equal, "~": equal, "≈": equal, "about": equal, "equals": equal,
	">": above, "above": above, "over": above, "greater than": above, "more than": above,
	"<": below, "below": below, "under": below, "less than": below,
	">=": atLeast, "≥": atLeast, "at least": atLeast, "<=": atMost, "≤": atMost, "at most": atMost,
}

var (
	statementForm = regexp.MustCompile(`^(?:the )?([a-z_ -]*?) ?(?:\bis )?([<>=]=?|[~≈≥≤]|\b(?:about|equals|above|over|below|under|(?:greater|more|less) than|at least|at most))? ?` +
		`([-+−–$]*[.,]?\d.*?)(?: ?(?:±|\+/?-) ?(.+))?$`)
	pointsUnit = regexp.MustCompile(`(?i) ?(?:pp|(?:percentage )?points?)$`)
	exponent   = regexp.MustCompile(`[eE].*`)
)

func (c *Claim) parse(statement, tolerance tabular.Cell) (err error) {
	text := strings.ToLower(strings.Join(strings.Fields(statement.Text()), " "))
	parts := statementForm.FindStringSubmatch(strings.ReplaceAll(text, "zero", "0"))
	if parts == nil {
		return fmt.Errorf(`%q is neither a value such as 0.06 ± 0.01 nor a bound such as "low > 0"`, textio.Clip(text, 60))
	}
	field := slices.IndexFunc(fieldNames, func(names []string) bool { return parts[1] == "" || statement.Part(parts[1]).Is(names...) })
	if field < 0 {
		return fmt.Errorf("%q is no field; use estimate, low, high, p, p_holm, count, denominator or tasks", textio.Clip(parts[1], 60))
	}
	c.Field, c.Relation = Field(fieldNames[field][0]), relations[parts[2]]
	if c.Value, err = parseNumber(statement.Part(parts[3])); err != nil {
		return fmt.Errorf("%s: %w", c.Field, err)
	}
	switch whole := c.Field == count || c.Field == denominator || c.Field == tasks; {
	case c.Relation != equal && parts[4] != "":
		return fmt.Errorf("%s: a bound takes no tolerance", c.Field)
	case c.Relation != equal:
	case parts[4] != "":
		c.Tolerance, err = parseTolerance(statement.Part(parts[4]), parts[3])
	case !tolerance.Missing():
		c.Tolerance, err = parseTolerance(tolerance.Part(strings.TrimPrefix(tolerance.Text(), "±")), parts[3])
	case !whole:
		c.Tolerance = rounding(statement.Part(parts[3]), c.Value)
	}
	if err == nil && c.Tolerance < 0 {
		err = errors.New("it is below zero")
	}
	if err != nil {
		return fmt.Errorf("tolerance: %w", err)
	}
	return nil
}

func parseNumber(c tabular.Cell) (float64, error) {
	x, err := c.Part(pointsUnit.ReplaceAllString(c.Text(), "%")).Float()
	if x == nil {
		return 0, cmp.Or(err, fmt.Errorf("%q is not a number", c.Text()))
	}
	return *x, nil
}

// parseTolerance reads a bare number in the unit of the value beside it.
func parseTolerance(c tabular.Cell, value string) (float64, error) {
	inPoints := func(text string) bool { return strings.HasSuffix(text, "%") || pointsUnit.MatchString(text) }
	if inPoints(value) && !inPoints(c.Text()) {
		c = c.Part(c.Text() + "%")
	}
	return parseNumber(c)
}

// loosestRate is the most that rounding may excuse in a fraction. Spreadsheets
// drop the zeros of 0.50 and 1.00, which must not widen a claim.
const loosestRate = 0.005

// rounding is half a unit in the last digit that was typed.
func rounding(typed tabular.Cell, value float64) float64 {
	text := typed.Text()
	if last := strings.LastIndexByte(text, '0'); value == 0 && last >= 0 {
		text = text[:last] + "1" + text[last+1:]
		value, _ = parseNumber(typed.Part(text))
	}
	digits, _ := strconv.ParseFloat(strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, exponent.ReplaceAllString(text, "")), 64)
	half, _ := strconv.ParseFloat(strconv.FormatFloat(math.Abs(value)/max(digits, 1)/2, 'g', 1, 64), 64)
	if math.Abs(value) <= 1 {
		return min(half, loosestRate)
	}
	return half
}
