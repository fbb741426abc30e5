// Package scan reduces a transcript to the facts that an audit needs: what
// became of skills, what filled each context, and what subagents did. The facts
// of a trial depend on nothing else in its study, so they can be kept.
package scan

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
	"github.com/trajstat/trajstat/internal/skillfile"
	"github.com/trajstat/trajstat/internal/textio"
)

// Facts are what one transcript shows. They share no memory with it.
type Facts struct {
	// Listing is the key of the skills that were offered, at ListingStep.
	// ListingCalls counts the model calls that carried it.
	Listing      string
	ListingStep  int32
	ListingCalls int
	// Assigned has, for each skill that the harness gave the trial, the names that it may go by.
	Assigned [][]string
	Request  data.Quote
	Loads    []Load
	Failures []Failure
	Fits     []Fit
	Windows  []Window
	Children []Child
	Clashes  []Clash
	// Growth is by how many tokens contexts grew from call to call, and Miss by
	// how many the estimates from text were off.
	Growth, Miss int64
	// BytesPerToken turns the trial's text into tokens.
	BytesPerToken float64
}

// An Offer is one skill of a listing.
type Offer struct {
	Skill string
	// Description is nil where the log keeps none.
	Description *string
	Builtin     bool
}

// Bytes is what the offer adds to a listing.
func (o Offer) Bytes() int {
	if o.Description == nil {
		return 0
	}
	return len(o.Skill) + len(*o.Description) + len("- : \n")
}

// A Failure is a skill that did not load.
type Failure struct {
	Skill, Cause string
	Step         int32
	// Recovered says that the skill was loaded later.
	Recovered bool
}

// A Scanner makes facts. It is safe for concurrent use.
type Scanner struct {
	// Listings holds each distinct listing once, by its key.
	Listings map[string][]Offer

	mu       sync.Mutex
	checker  adherence.Checker
	profiles sync.Map
}

// A reading is one transcript while it is scanned.
type reading struct {
	*data.Transcript
	*Scanner
	facts   *Facts
	threads map[string]*thread
}

// Scan returns the facts of a transcript.
func (s *Scanner) Scan(t *data.Transcript) *Facts {
	r := &reading{Transcript: t, Scanner: s, facts: &Facts{}, threads: threadsOf(t)}
	r.calibrate()
	r.offers()
	r.loads()
	r.failures()
	r.fits()
	r.windows()
	r.children()
	r.dropInherited()
	for _, doc := range t.Docs(data.DocSkill) {
		r.facts.Assigned = append(r.facts.Assigned, []string{strings.Clone(doc.Name), strings.Clone(skillfile.Parse(doc.Text).Name)})
	}
	if i := slices.IndexFunc(t.Steps, func(s data.Step) bool { return s.Kind == data.StepUser }); i >= 0 {
		r.facts.Request = quote(&t.Steps[i], "")
	}
	return r.facts
}

func (r *reading) offers() {
	var listing []Offer
	seen, key := map[string]bool{}, xxh3.New()
	for _, e := range r.SkillEvents {
		if e.Event != data.SkillOffered {
			continue
		}
		offer := Offer{e.Skill, e.Description, e.Builtin}
		if th := r.threads[e.ThreadID]; th != nil {
			if th.listingBytes == 0 && offer.Bytes() > 0 {
				r.facts.ListingCalls += len(th.callsAfter(e.Step))
			}
			th.listingBytes += offer.Bytes()
		}
		if !seen[e.Skill] {
			seen[e.Skill], listing = true, append(listing, offer)
			_, _ = key.WriteString(e.Skill + "\x00" + strconv.FormatBool(e.Builtin))
			if e.Description != nil {
				_, _ = key.WriteString("\x00" + *e.Description)
			}
		}
		if r.facts.ListingStep == 0 {
			r.facts.ListingStep = e.Step
		}
	}
	if len(listing) == 0 {
		return
	}
	r.facts.Listing = strconv.FormatUint(key.Sum64(), 36)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Listings[r.facts.Listing] == nil {
		for i, o := range listing {
			if listing[i].Skill = strings.Clone(o.Skill); o.Description != nil {
				listing[i].Description = new(strings.Clone(*o.Description))
			}
		}
		r.Listings[r.facts.Listing] = listing
	}
}

func (r *reading) failures() {
	for _, e := range r.SkillEvents {
		if e.Event == data.SkillLoadFailed {
			recovered := slices.ContainsFunc(r.facts.Loads, func(l Load) bool { return l.Skill == e.Skill && l.Step > e.Step })
			r.facts.Failures = append(r.facts.Failures, Failure{strings.Clone(e.Skill), strings.Clone(e.Cause), e.Step, recovered})
		}
	}
}

// dropInherited leaves to an earlier log what a resumed one only copies from it:
// all before its first call of its own. Skills loaded then still cost it tokens.
func (r *reading) dropInherited() {
	th := r.threads[data.MainThread]
	if th == nil || r.Trial.Task != "" || len(th.calls) == 0 || !slices.ContainsFunc(th.between(0, th.calls[0].Step), byModel) {
		return
	}
	f, own := r.facts, th.calls[0].Step
	f.Failures = slices.DeleteFunc(f.Failures, func(x Failure) bool { return x.Step > 0 && x.Step < own })
	f.Children = slices.DeleteFunc(f.Children, func(c Child) bool {
		child := r.threads[c.Thread]
		return child.SpawnStep > 0 && child.SpawnStep < own && len(child.calls) == 0
	})
	for i := range f.Loads {
		if l := &f.Loads[i]; l.Step < own && th.turnEnd(l.Step) <= own {
			l.Following, l.Skipped, l.Broken, l.Again, l.Via = "", nil, nil, false, ""
		}
	}
}

// quoteLength bounds an excerpt.
const quoteLength = 200

// quote cites a step from the line that holds a phrase, or else from its start.
func quote(s *data.Step, phrase string) data.Quote {
	text := s.Text
	if at := strings.Index(text, phrase); at > 0 {
		text = text[strings.LastIndexByte(text[:at], '\n')+1:]
	}
	return data.Quote{Step: s.Step, Text: textio.Clip(strings.TrimSpace(text), quoteLength)}
}

// step returns a step by its number, or nil.
func (r *reading) step(n int32) *data.Step {
	if n < 1 || int(n) > len(r.Steps) {
		return nil
	}
	return &r.Steps[n-1]
}
