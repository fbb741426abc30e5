package rules

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coregx/ahocorasick"
	"go.yaml.in/yaml/v3"
)

var (
	//go:embed rules.yaml
	rulesFile []byte
	//go:embed signs.yaml
	signsFile []byte
)

// A rule names a mode when all of its conditions hold.
type rule struct {
	Mode, Confidence, Why string
	When                  []condition
}

// A condition holds if any of its signs or facts does, or if negated, none.
type condition struct {
	names   []string
	negated bool
}

func (c *condition) UnmarshalText(text []byte) error {
	rest, negated := strings.CutPrefix(string(text), "not ")
	*c = condition{strings.Split(rest, " or "), negated}
	return nil
}

// A sign is wording in one place of a trial. signs.yaml explains its fields.
type sign struct {
	In            place
	Phrases       []string
	Match, Unless *regexp.Regexp
	Times         int
	name          string
}

// A scanner finds all the signs of one place in one pass.
type scanner struct {
	automaton *ahocorasick.Automaton
	// signs holds the signs that each of the automaton's phrases may show.
	signs [][]*sign
}

// A book is the rules, ready to apply.
type book struct {
	rules    []rule
	signs    map[string]*sign
	scanners map[place]*scanner
}

// theBook panics on a fault in the embedded files, which any test reveals.
var theBook = sync.OnceValue(func() *book {
	b, err := compile()
	if err != nil {
		panic(err)
	}
	return b
})

func compile() (*book, error) {
	b := &book{scanners: map[place]*scanner{}}
	if err := decode(rulesFile, &b.rules); err != nil {
		return nil, fmt.Errorf("rules.yaml: %w", err)
	}
	if err := decode(signsFile, &b.signs); err != nil {
		return nil, fmt.Errorf("signs.yaml: %w", err)
	}
	showing := map[place]map[string][]*sign{}
	for _, name := range slices.Sorted(maps.Keys(b.signs)) {
		s := b.signs[name]
		if s.name = name; showing[s.In] == nil {
			showing[s.In] = map[string][]*sign{}
		}
		for _, phrase := range s.Phrases {
			showing[s.In][phrase] = append(showing[s.In][phrase], s)
		}
	}
	for in, signs := range showing {
		phrases := slices.Sorted(maps.Keys(signs))
		automaton, err := ahocorasick.NewBuilder().AddStrings(phrases).Build()
		if err != nil {
			return nil, fmt.Errorf("the signs in %s: %w", in, err)
		}
		s := &scanner{automaton: automaton}
		for _, phrase := range phrases {
			s.signs = append(s.signs, signs[phrase])
		}
		b.scanners[in] = s
	}
	return b, nil
}

func decode[T any](text []byte, into *T) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}
