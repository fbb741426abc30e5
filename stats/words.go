package stats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/textio"
)

// A tally counts names.
type tally map[string]int

// names lists the commonest first.
func (t tally) names() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
}

func (t tally) String() string {
	names := t.names()
	for i, name := range names {
		names[i] = fmt.Sprintf("%s ×%s", textio.Clip(name, 60), textio.Thousands(t[name]))
	}
	return textio.FirstOf(names, 4)
}

// outOf writes "3 of 20 trials".
func outOf(n, total int, noun string) string {
	return textio.Thousands(n) + " of " + textio.Count(total, noun)
}

func points(x float64) string { return fmt.Sprintf("%+.1f points", 100*x) }

func (t tally) add(names []string) {
	for _, name := range names {
		t[name]++
	}
}
