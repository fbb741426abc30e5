package data

import (
	"slices"
	"strings"
)

// Factors that describe the design of a study.
const (
	FactorSetting     = "setting" // mixture of source trajectories, such as 3s2f
	FactorBenchmark   = "benchmark"
	FactorAgent       = "agent"
	FactorModel       = "model"
	FactorPoolSize    = "pool_size"
	FactorRegime      = "regime"       // how distractors were drawn
	FactorIteration   = "iteration"    // version of a skill under development
	FactorSourceAgent = "source_agent" // the agent whose runs the guidance came from
	FactorDistractors = "distractors"  // number of distractor skills
	FactorLibrary     = "library"      // structure of the skill library
	FactorGuidance    = "guidance"     // raw, skill and so on, where the arms are models or agents
	FactorContract    = "contract"     // whether skills state their input and output
)

// Factors that are recorded but neither pair nor slice trials unless the user names them.
const (
	FactorJob   = "job"
	FactorInput = "input"
	// FactorExecution is where the log shows skills to have run: inline, subagent or mixed.
	FactorExecution = "execution"
)

// DesignFactors pair and slice trials without being asked for.
var DesignFactors = []string{
	FactorSetting, FactorBenchmark, FactorAgent, FactorModel, FactorPoolSize, FactorRegime,
	FactorIteration, FactorSourceAgent, FactorDistractors, FactorLibrary, FactorContract, FactorGuidance,
}

// A Factor is one named condition under which a trial ran.
type Factor struct{ Name, Value string }

// Factors is a set of factors, sorted by name. Its methods never change a
// set in place, so sets can be shared.
type Factors []Factor

// Get returns the value of a factor, or "".
func (fs Factors) Get(name string) string {
	for _, f := range fs {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// With returns the set with a factor set, or removed if value is empty.
func (fs Factors) With(name, value string) Factors {
	i, found := slices.BinarySearchFunc(fs, name, func(f Factor, name string) int {
		return strings.Compare(f.Name, name)
	})
	rest := fs[i:]
	if found {
		rest = rest[1:]
	}
	if value == "" {
		return slices.Concat(fs[:i], rest)
	}
	return slices.Concat(fs[:i], Factors{{name, value}}, rest)
}

// A Slice names a part of a study: "" for all of it, else factor=value pairs
// sorted by factor and joined by ";".
type Slice string

var (
	sliceEscaper   = strings.NewReplacer(";", "%3B", "%3B", "%253B", "%25", "%2525")
	sliceUnescaper = strings.NewReplacer("%3B", ";", "%25", "%")
)

// Slice names the part of a study that has these factors. A semicolon in a
// value is written %3B.
func (fs Factors) Slice() Slice {
	pairs := make([]string, len(fs))
	for i, f := range fs {
		pairs[i] = f.Name + "=" + sliceEscaper.Replace(f.Value)
	}
	return Slice(strings.Join(pairs, ";"))
}

// Factors is the inverse of [Factors.Slice]. It accepts pairs in any order.
func (s Slice) Factors() Factors {
	var fs Factors
	for pair := range strings.SplitSeq(string(s), ";") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			fs = fs.With(strings.TrimSpace(name), sliceUnescaper.Replace(strings.TrimSpace(value)))
		}
	}
	return fs
}
