package rules

import (
	"bytes"
	"strings"
	"sync"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
)

// A record is one trial under judgement. It works out only what a rule asks
// for, and each thing once.
type record struct {
	*data.Transcript
	book *book
	// uses are those of the skills that do not ship with the agent.
	uses       []adherence.Use
	scanned    map[place]bool
	hits       map[string]*hit
	complaints []data.Quote
	work       *work
}

// A hit is where a sign first showed, and in how many steps or documents it did.
type hit struct {
	quote data.Quote
	times int
	// last is the passage that was counted last.
	last int
}

// evidence is what shows that a fact holds. It may be empty.
type evidence = []data.Quote

// apply returns the first rule that holds, with its evidence.
func (r *record) apply() (*rule, evidence) {
next:
	for i := range r.book.rules {
		var all evidence
		for _, c := range r.book.rules[i].When {
			quotes, holds := r.anyOf(c.names)
			if holds == c.negated {
				continue next
			}
			all = append(all, quotes...)
		}
		return &r.book.rules[i], all
	}
	return nil, nil
}

func (r *record) anyOf(names []string) (evidence, bool) {
	for _, name := range names {
		if fact := facts[name]; fact != nil {
			if quotes, holds := fact(r); holds {
				return quotes, true
			}
		} else if h := r.sign(name); h != nil {
			return evidence{h.quote}, true
		}
	}
	return nil, false
}

// sign returns the hit of a sign that shows often enough, or nil.
func (r *record) sign(name string) *hit {
	s := r.book.signs[name]
	if !r.scanned[s.In] {
		if r.scanned == nil {
			r.scanned, r.hits = map[place]bool{}, map[string]*hit{}
		}
		r.scanned[s.In] = true
		r.scan(s.In)
	}
	if h := r.hits[name]; h != nil && h.times >= s.Times {
		return h
	}
	return nil
}

// reach is how far to each side of a phrase its line is read and quoted.
const reach = 120

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (r *record) scan(in place) {
	scanner, buffer := r.book.scanners[in], buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for at, p := range r.passages(in) {
		text := lowerCase((*buffer)[:0], p.Text)
		*buffer = text
		for _, m := range scanner.automaton.FindAllOverlapping(text) {
			from, to := max(0, m.Start-reach), min(len(text), m.End+reach)
			from += bytes.LastIndexByte(text[from:m.Start], '\n') + 1
			if end := bytes.IndexByte(text[m.End:to], '\n'); end >= 0 {
				to = m.End + end
			}
			for _, s := range scanner.signs[m.PatternID] {
				switch h, line := r.hits[s.name], text[from:to]; {
				case h != nil && (h.last == at || s.Match != nil && h.times >= s.Times):
				case s.Match != nil && !s.Match.Match(line) || s.Unless != nil && s.Unless.Match(line):
				case h == nil:
					r.hits[s.name] = &hit{data.Quote{Step: p.Step, Document: p.Document, Text: p.Text[from:to]}, 1, at}
				default:
					h.times, h.last = h.times+1, at
				}
			}
		}
	}
}

// lowerCase folds only ASCII, so that offsets into the result hold in text too.
func lowerCase(into []byte, text string) []byte {
	into = append(into, text...)
	for i, c := range into {
		into[i] = folded[c]
	}
	return into
}

var folded = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// last returns the last step of the main thread, or nil.
func (r *record) last() *data.Step {
	for i := len(r.Steps) - 1; i >= 0; i-- {
		if s := &r.Steps[i]; s.ThreadID == data.MainThread && s.Kind != data.StepContext {
			return s
		}
	}
	return nil
}

// excerpt quotes the line of a step around the first place where it has part,
// or else its first line.
func excerpt(s *data.Step, part string) data.Quote {
	text := strings.TrimSpace(s.Text)
	at := max(0, strings.Index(text, part))
	from := max(at-reach, strings.LastIndexByte(text[:at], '\n')+1)
	line, _, _ := strings.Cut(text[from:], "\n")
	return data.Quote{Step: s.Step, Text: line}
}

// kept returns quotes fit to store: short, whole characters, each once, and
// sharing no memory with the transcript.
func kept(quotes evidence) (clean evidence) {
	seen := map[data.Quote]bool{}
	for _, q := range quotes {
		q.Text = strings.Clone(strings.TrimSpace(strings.ToValidUTF8(q.Text[:min(len(q.Text), 2*reach+reach/2)], "")))
		if q.Document = data.DocumentKind(strings.Clone(string(q.Document))); q.Text != "" && !seen[q] {
			seen[q], clean = true, append(clean, q)
		}
	}
	return clean
}
