package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// Bounds on the trials that report.html carries. The viewer has them all.
const (
	listedTrials = 20_000
	// Quotes are clipped to a length between these, by how many there are.
	shortestQuote, longestQuote = 100, 400
	quotesPerNote               = 3
	longestName                 = 300
)

// A trialIndex is what the page's script lists trials from. Its numbers are
// places in Strings, in which each text stands once.
type trialIndex struct {
	Strings []json.RawMessage `json:"strings"`
	Trials  []indexRow        `json:"trials"`
	// Titles names the taxonomy's terms.
	Titles map[string]string `json:"titles"`
	// Total counts the study's trials, and Bare those listed without their notes.
	Total int `json:"total"`
	Bare  int `json:"bare"`

	places map[string]int
	// size is an upper bound on the length of the JSON, without Titles.
	size int
}

// An indexRow is a trial's ID and tags, then for each note its title, its
// text, and the place and text of each quote.
type indexRow [][]int

func (x *trialIndex) intern(s string) int {
	place, known := x.places[s]
	if !known {
		quoted, _ := json.Marshal(s)
		place = len(x.Strings)
		x.Strings, x.places[s] = append(x.Strings, quoted), place
		x.size += len(quoted) + 1
	}
	x.size += len(strconv.Itoa(place)) + 1
	return place
}

func (x *trialIndex) addTrial(e *Entry) {
	head := []int{x.intern(e.Trial.ID)}
	for _, tag := range e.Tags {
		head = append(head, x.intern(string(tag.Key)+"="+tag.Value))
	}
	x.Trials, x.size = append(x.Trials, indexRow{head}), x.size+len("[[]]")
}

func (x *trialIndex) addNotes(row int, notes []Note, length int) {
	for _, n := range notes {
		places := []int{x.intern(excerpt(n.Title, longestName)), x.intern(excerpt(n.Text, length))}
		for _, q := range first(n.Quotes) {
			places = append(places, x.intern(Place(q)), x.intern(excerpt(q.Text, length)))
		}
		x.Trials[row], x.size = append(x.Trials[row], places), x.size+len("[]")
	}
}

func excerpt(s string, length int) string { return textio.Printable(textio.Clip(s, length)) }

// index lists trials in about budget bytes of JSON that is safe inside a
// script element. Where not all fit, cited trials go first, then the failed.
func (r *Report) index(budget int) ([]byte, error) {
	cited := r.citedTrials()
	// A sample by hash favours no arm or task, as the first IDs would.
	every := uint64(len(r.study.Trials)/listedTrials + 1)
	entries := r.catalog(func(i int) bool {
		id := r.study.Trials[i].ID
		return xxh3.HashString(id)%every == 0 || cited[id]
	})
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(compareBool(cited[b.Trial.ID], cited[a.Trial.ID]), compareBool(b.Trial.Outcome == data.Fail, a.Trial.Outcome == data.Fail))
	})
	x := trialIndex{Trials: []indexRow{}, Titles: r.titles(), Total: len(r.study.Trials), places: map[string]int{}}
	texts := 1
	for i := 0; i < len(entries) && x.size < budget; i++ {
		x.addTrial(&entries[i])
		for _, n := range entries[i].Notes {
			texts += 1 + len(first(n.Quotes))
		}
	}
	length := min(max((budget-x.size)/texts, shortestQuote), longestQuote)
	for i := range x.Trials {
		if x.size < budget {
			x.addNotes(i, entries[i].Notes, length)
		} else if len(entries[i].Notes) > 0 {
			x.Bare++
		}
	}
	var b bytes.Buffer
	err := json.NewEncoder(&b).Encode(&x)
	return b.Bytes(), err
}

func (r *Report) citedTrials() map[string]bool {
	cited := map[string]bool{}
	for _, f := range r.results.Findings {
		for _, c := range f.Citations {
			cited[c.TrialID] = true
		}
	}
	for _, c := range r.results.Checks {
		for _, id := range c.Trials {
			cited[id] = true
		}
	}
	return cited
}

func (r *Report) titles() map[string]string {
	t, titles := r.study.Taxonomy, map[string]string{}
	for _, term := range slices.Concat(t.Categories, t.Mechanisms) {
		titles[term.ID] = r.Title(term.ID)
	}
	for _, mode := range t.Modes {
		titles[mode.ID] = r.Title(mode.ID)
	}
	return titles
}
