package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// percent writes a fraction as a percentage.
func percent(x float64) string { return fmt.Sprintf("%.1f%%", 100*x) }

// points writes a difference of fractions in percentage points, with its sign.
func points(x float64) string {
	if math.Abs(x) < 0.0005 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", 100*x)
}

// amount writes tokens, dollars or seconds to about three figures.
func amount(x float64) string {
	if math.Abs(x) >= 100 {
		return textio.Thousands(int64(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// pValue never rounds a value across the level of significance.
func pValue(p float64) string {
	switch {
	case p < 0.001:
		return "<0.001"
	case p < significance:
		return fmt.Sprintf("%.3f", min(p, significance-0.001))
	case p < 0.1:
		return fmt.Sprintf("%.3f", p)
	}
	return fmt.Sprintf("%.2f", p)
}

// adjustedP writes an estimate's adjusted p, or "" if it has none.
func adjustedP(e *data.Estimate) string {
	if e.PHolm == nil {
		return ""
	}
	return "adjusted p " + pValue(*e.PHolm)
}

// interval writes an estimate's interval, or "" if it has none.
func interval(e *data.Estimate, write func(float64) string) string {
	if e == nil || e.Low == nil || e.High == nil {
		return ""
	}
	return write(*e.Low) + " to " + write(*e.High)
}

// totals writes an estimate's plain totals, or "" if it has none.
func totals(e *data.Estimate) string {
	if e == nil || e.Count == nil || e.Denominator == nil {
		return ""
	}
	return textio.Thousands(*e.Count) + " of " + textio.Thousands(*e.Denominator)
}

// aside puts the parts that are not empty in brackets, after a space.
func aside(parts ...string) string {
	if text := join(", ", parts...); text != "" {
		return " (" + text + ")"
	}
	return ""
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// prefixed puts a prefix before text that is not empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// counted is [textio.Count], or "" for none.
func counted[N ~int | ~int64](n N, noun string) string {
	if n == 0 {
		return ""
	}
	return textio.Count(n, noun)
}

// sliceName writes a slice for people.
func sliceName(s data.Slice) string {
	var parts []string
	for _, f := range s.Factors() {
		parts = append(parts, f.Name+" "+f.Value)
	}
	return strings.Join(parts, ", ")
}

// sentence writes an identifier as words, the first with a capital.
func sentence(id string) string { return upperFirst(strings.ReplaceAll(id, "_", " ")) }

func upperFirst(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

func twoPlaces(x float64) string { return fmt.Sprintf("%.2f", x) }

func reward(x float64) string { return fmt.Sprintf("%.3f", x) }

// signed makes a writer of numbers mark those above zero with a plus.
func signed(write func(float64) string) func(float64) string {
	return func(x float64) string {
		if x > 0 {
			return "+" + write(x)
		}
		return write(x)
	}
}
