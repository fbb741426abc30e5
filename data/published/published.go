// Package published holds the numbers of Jiang et al., Demystifying Agent
// Skills (arXiv:2608.14036), as estimates. They are as published: nothing here
// was recomputed, and the modes and mechanisms are a model's labels.
//
// One value differs between the paper's own tables: the success of the skill
// arm with Gemini CLI on SkillsBench at 0s5f is 0.4286 in one and 0.4095 in
// another. The first is kept, and its method notes the second.
package published

import (
	_ "embed"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/estimatefile"
)

// Mark is printed on whatever shows these numbers.
const Mark = "As published, not recomputed"

var (
	//go:embed triples.csv
	triples []byte
	//go:embed experiments.csv
	experiments []byte
)

// Estimates returns all of the paper's numbers.
func Estimates() []data.Estimate { return slices.Concat(decode(triples), decode(experiments)) }

// Recomputable returns the numbers that follow from the paper's released
// labels, pair_labels_v1.jsonl. Their intervals resample triples, not tasks.
func Recomputable() []data.Estimate { return decode(triples) }

func decode(table []byte) []data.Estimate {
	estimates, err := estimatefile.Decode(table)
	if err != nil {
		panic("published: " + err.Error())
	}
	return estimates
}
