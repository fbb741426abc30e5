package digest

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
)

// A candidate is a piece with what it is worth.
type candidate struct {
	source *source
	index  int
	// text is the piece as it is displayed.
	text  string
	terms []*term
	worth float64
}

// A term is a word, as one trial uses it.
type term struct {
	// pieces counts the pieces that hold it, and rarity follows from that.
	pieces int
	rarity float64
	// inTask and inVerdict say that the instruction or a failure names it.
	inTask, inVerdict bool
	shown             [sections]bool
}

var genreWeights = map[genre]float64{speech: 1, command: 0.6, code: 0.6, output: 0.3, aside: 0.15}

// stepWeight favours the end of a run, where it succeeded, gave up or was cut
// off, and whatever it kept repeating.
func stepWeight(step *data.Step, g genre, repeats, stepsAfter, steps int) float64 {
	weight := genreWeights[g]
	switch {
	case step.Kind == data.StepError:
		weight = 1.5
	case step.Failed:
		weight *= 1.5
	case step.Kind == data.StepReasoning, step.Action == data.ActionPlan:
		weight *= 0.8
	case step.Action == data.ActionRead, step.Action == data.ActionSearch, step.Action == data.ActionWeb:
		weight *= 0.5
	}
	if repeats > 2 {
		weight *= 1.3
	}
	progress := 1 - float64(stepsAfter)/float64(steps)
	return weight * (0.7 + 0.5*progress + 1/(1+float64(stepsAfter)/2))
}

// weigh gives every piece a worth, from its source, its own wording, and the
// rare words that it shares with the task and with the verifier's complaints.
func weigh(sources []*source) []*candidate {
	var all []*candidate
	vocabulary := map[string]*term{}
	for _, s := range sources {
		for i, p := range s.pieces {
			c := &candidate{source: s, index: i, text: display(s.text[p.start:p.end])}
			lower := strings.ToLower(c.text)
			cue := cueFactor(s.genre, lower)
			c.worth = s.weight * cue * placeFactor(s, i)
			for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				if len(word) < 2 {
					continue
				}
				word = stem(word)
				t := vocabulary[word]
				if t == nil {
					t = &term{}
					vocabulary[word] = t
				}
				if !slices.Contains(c.terms, t) {
					c.terms = append(c.terms, t)
					t.pieces++
				}
				t.inTask = t.inTask || s.section == taskSection
				t.inVerdict = t.inVerdict || (s.section == verdictSection && cue > 1)
			}
			all = append(all, c)
		}
	}
	for _, t := range vocabulary {
		t.rarity = math.Log(1+float64(len(all))/float64(t.pieces)) / math.Log(1+float64(len(all)))
	}
	for _, c := range all {
		c.worth *= c.relevance()
	}
	return all
}

// stem lets the forms of a word, and names made from it, meet.
func stem(word string) string {
	if word[0] <= '9' {
		return word
	}
	word = strings.TrimSuffix(word, "s")
	return word[:min(len(word), 6)]
}

func (c *candidate) relevance() float64 {
	var task, verdict float64
	for _, t := range c.terms {
		if t.inVerdict {
			verdict += t.rarity
		}
		if t.inTask {
			task += t.rarity
		}
	}
	// Rules, braces and other lines of few words say little.
	substance := min(1, float64(1+len(c.terms))/5)
	switch c.source.section {
	case taskSection, guidanceSection:
		return substance * (1 + 0.3*math.Sqrt(verdict))
	case verdictSection:
		return substance * (1 + 0.3*math.Sqrt(task))
	}
	return substance * (1 + 0.7*math.Sqrt(verdict) + 0.5*math.Sqrt(task))
}

// placeFactor favours the part of a text where its point is usually made.
func placeFactor(s *source, i int) float64 {
	fromStart, fromEnd := float64(i), float64(len(s.pieces)-1-i)
	switch s.genre {
	case brief:
		return 1 + 2/(1+fromStart/3)
	case command:
		return 0.7 + 0.6/(1+fromStart)
	case speech:
		return 0.8 + 0.4/(1+fromStart) + 0.2/(1+fromEnd)
	case output:
		return 0.7 + 0.4/(1+fromStart) + 0.4/(1+fromEnd)
	case verdict:
		return 1.2 + 1/(1+fromStart) + 0.5/(1+fromEnd)
	case log:
		return 0.7 + 0.3/(1+fromEnd/20)
	}
	return 1
}
