package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/lexical"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Fit is a request that a skill's description speaks of, after which the skill was not loaded.
type Fit struct {
	Skill   string
	Request data.Quote
	// Because is the part of the description that fits.
	Because string
	// Instead is a skill with a like description that was loaded.
	Instead string
}

// Bounds on what counts as a fit. They favour missing one over inventing one.
const (
	// How much is read of a benchmark's task, and of a person's request, in
	// which what follows is mostly pasted.
	taskBytes, requestBytes = 3000, 500
	// A sentence of a description fits if this share of its words, and so many, are in the request.
	fitShare, fitWords = 0.7, 4
	// A quoted trigger fits if all its words lie within so many more words of the request.
	triggerSlack = 1
	// likeShare is the share of words that makes two descriptions alike.
	likeShare = 0.4
)

var (
	triggerPhrase = regexp.MustCompile(`["“]([^"”]{4,60})["”]`)
	sentenceEnd   = regexp.MustCompile(`[.;!?]\s+|\n`)
	// exclusion marks a sentence on when not to use the skill.
	exclusion = regexp.MustCompile(`(?i)\b(not|never|don't|skip|except|instead)\b`)
	// putOff is a clause of a request that forbids something, or leaves it for another time.
	putOff = regexp.MustCompile(`(?i)[^.,;!?\n]*\b(don't|do not|never|no need|later|maybe|perhaps|(when|once) (we|i))\b[^.,;!?\n]*`)
	// boilerplate are the stems that descriptions of anything have.
	boilerplate = lexical.Stems("use skill user ask want need say trigger whenever mention request task help also include provide")
)

// A cue is a part of a description, with its stems.
type cue struct {
	text  string
	stems []string
}

// A profile is a description made ready to hold against requests.
type profile struct {
	sentences, triggers []cue
	stems               []string
}

func content(text string) []string {
	stems := slices.DeleteFunc(lexical.Stems(text), func(stem string) bool { return slices.Contains(boilerplate, stem) })
	slices.Sort(stems)
	return slices.Compact(stems)
}

func (s *Scanner) profile(description string) *profile {
	if p, ok := s.profiles.Load(description); ok {
		return p.(*profile)
	}
	description = strings.Clone(description)
	p := &profile{stems: content(description)}
	for _, sentence := range sentenceEnd.Split(description, -1) {
		if exclusion.MatchString(triggerPhrase.ReplaceAllString(sentence, "")) {
			continue
		}
		p.sentences = append(p.sentences, cue{sentence, content(sentence)})
		for _, match := range triggerPhrase.FindAllStringSubmatch(sentence, -1) {
			p.triggers = append(p.triggers, cue{match[1], content(match[1])})
		}
	}
	s.profiles.Store(description, p)
	return p
}

func shared(stems, others []string) (n int) {
	for _, stem := range stems {
		if slices.Contains(others, stem) {
			n++
		}
	}
	return n
}

// match returns the part of the description that the words of a request fit, or "".
func (p *profile) match(request []string) string {
	if shared(p.stems, request) < 2 {
		return ""
	}
	for _, t := range p.triggers {
		for i := 0; len(t.stems) >= 2 && i < len(request); i++ {
			if shared(t.stems, request[i:min(len(request), i+len(t.stems)+triggerSlack)]) == len(t.stems) {
				return t.text
			}
		}
	}
	for _, s := range p.sentences {
		if n := shared(s.stems, request); n >= fitWords && float64(n) >= fitShare*float64(len(s.stems)) {
			return s.text
		}
	}
	return ""
}

func (p *profile) like(other *profile) bool {
	return float64(shared(p.stems, other.stems)) >= likeShare*float64(max(min(len(p.stems), len(other.stems)), 3))
}

// fits holds each request of the main thread against the skills that were on offer and never loaded.
func (r *reading) fits() {
	th := r.threads[data.MainThread]
	profiles := map[string]*profile{}
	var open []*data.SkillEvent
	for i, e := range r.SkillEvents {
		if e.Event != data.SkillOffered || e.Description == nil || e.ThreadID != data.MainThread {
			continue
		}
		profiles[e.Skill] = r.profile(*e.Description)
		if !e.Builtin && !slices.Contains(r.Trial.SkillsLoaded, e.Skill) && !slices.Contains(r.Trial.SkillsFailed, e.Skill) {
			open = append(open, &r.SkillEvents[i])
		}
	}
	if th == nil || r.Trial.Unanswered || r.Trial.Orphan {
		return
	}
	read := requestBytes
	if r.Trial.Task != "" {
		read = taskBytes
	}
	for _, s := range th.steps {
		if len(open) == 0 || s.Kind != data.StepUser || strings.HasPrefix(s.Text, "<") {
			continue
		}
		end := th.turnEnd(s.Step)
		if !slices.ContainsFunc(th.between(s.Step, end), func(s *data.Step) bool { return s.Kind == data.StepToolCall }) {
			continue // a question, or a request that was never worked on
		}
		text := s.Text
		if s.Step == r.facts.ListingStep {
			text = r.withoutListing(text)
		}
		text = text[:min(len(text), read)]
		request := lexical.Stems(text)
		open = slices.DeleteFunc(open, func(e *data.SkillEvent) bool {
			because := profiles[e.Skill].match(request)
			if because != "" {
				because = profiles[e.Skill].match(lexical.Stems(putOff.ReplaceAllString(text, "")))
			}
			if because == "" || e.Step > end {
				return false
			}
			fit := Fit{Skill: strings.Clone(e.Skill), Request: data.Quote{Step: s.Step, Text: textio.Clip(strings.TrimSpace(text), quoteLength)}, Because: textio.Clip(because, 100)}
			served := false
			for _, l := range r.facts.Loads {
				if p := profiles[l.Skill]; p != nil && l.Step < end && p.like(profiles[e.Skill]) {
					fit.Instead, served = l.Skill, served || p.match(request) != ""
				}
			}
			if !served {
				r.facts.Fits = append(r.facts.Fits, fit)
			}
			return true
		})
	}
}

// withoutListing returns the task of a prompt that also lists the skills.
func (r *reading) withoutListing(prompt string) string {
	if docs := r.Docs(data.DocInstruction); len(docs) > 0 {
		return docs[0].Text
	}
	for _, e := range r.SkillEvents {
		if e.Event == data.SkillOffered && e.Description != nil && *e.Description != "" {
			if !strings.Contains(prompt, *e.Description) {
				return "" // it is there in another spelling, and would fit itself
			}
			prompt = strings.ReplaceAll(prompt, *e.Description, "")
		}
	}
	return prompt
}
