package retrieval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A Regime is a way to draw distractors.
type Regime string

// The regimes.
const (
	Random     Regime = "random"
	Similar    Regime = "similar"    // the skills most like the pool's gold skills
	Dissimilar Regime = "dissimilar" // and those least like them
	// Whole is the regime of a pool that draws nothing, and its size as users write it.
	Whole Regime = "all"
)

// A Design says which pools to draw for each task.
type Design struct {
	// Sizes are sorted.
	Sizes   []int
	Regimes []Regime
	// Whole adds a pool of the whole library.
	Whole bool
	// AllGold puts all of a task's gold skills in its pools, in place of one.
	AllGold bool
	Seed    uint64
}

// Parse sets the sizes and regimes from the values of their flags.
func (d *Design) Parse(sizes, regimes []string) error {
	for _, text := range sizes {
		text = strings.ToLower(strings.TrimSpace(text))
		if size, err := strconv.Atoi(text); err == nil && size > 0 {
			d.Sizes = append(d.Sizes, size)
		} else if text == string(Whole) {
			d.Whole = true
		} else {
			return data.BadSetting("--sizes takes whole numbers from 1, and all; not %q", text)
		}
	}
	for _, text := range regimes {
		regime := Regime(strings.ToLower(strings.TrimSpace(text)))
		if regime != Random && regime != Similar && regime != Dissimilar {
			return data.BadSetting("--regimes takes random, similar and dissimilar; not %q", text)
		}
		if !slices.Contains(d.Regimes, regime) {
			d.Regimes = append(d.Regimes, regime)
		}
	}
	if len(sizes) == 0 || len(regimes) == 0 {
		return data.BadSetting("--sizes and --regimes cannot be empty")
	}
	slices.Sort(d.Sizes)
	d.Sizes = slices.Compact(d.Sizes)
	return nil
}

// comparesSkills reports whether any pool depends on how alike skills are.
func (d *Design) comparesSkills() bool {
	return len(d.Sizes) > 0 && (slices.Contains(d.Regimes, Similar) || slices.Contains(d.Regimes, Dissimilar))
}
