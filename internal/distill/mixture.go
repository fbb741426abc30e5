// Package distill makes guidance for a task from earlier attempts at it: a
// workflow memory by cleaning their transcripts, and skills and baselines
// through a model that is shown the same cleaned attempts.
package distill

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A Mixture is how many passed and failed attempts guidance is made from.
type Mixture struct{ Passes, Failures int }

// String gives the setting's name, such as 3s2f.
func (m Mixture) String() string { return fmt.Sprintf("%ds%df", m.Passes, m.Failures) }

var mixtureName = regexp.MustCompile(`^(\d\d?)s(\d\d?)f$`)

// ParseMixtures reads the values of --mixtures.
func ParseMixtures(names []string) ([]Mixture, error) {
	var mixtures []Mixture
	for _, name := range names {
		var m Mixture
		if match := mixtureName.FindStringSubmatch(strings.ToLower(strings.TrimSpace(name))); match != nil {
			m.Passes, _ = strconv.Atoi(match[1])
			m.Failures, _ = strconv.Atoi(match[2])
		}
		if m == (Mixture{}) {
			return nil, data.BadSetting("--mixtures takes counts of successes and failures, such as 3s2f; not %q", name)
		}
		if !slices.Contains(mixtures, m) {
			mixtures = append(mixtures, m)
		}
	}
	if len(mixtures) == 0 {
		return nil, data.BadSetting("--mixtures cannot be empty")
	}
	return mixtures, nil
}
