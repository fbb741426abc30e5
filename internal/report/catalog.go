package report

import (
	"net/url"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A TagKey is a way to select trials.
type TagKey string

// The keys of tags. A trial has TagSkill for each skill that it loaded, failed
// to load or is cited for.
const (
	TagTrial   TagKey = "trial"
	TagTask    TagKey = "task"
	TagArm     TagKey = "arm"
	TagOutcome TagKey = "outcome"
	TagMode    TagKey = "mode"
	TagSkill   TagKey = "skill"
	// TagIn has a value such as setting=3s2f. A trial without the factor, as in
	// a baseline that serves every setting, has "setting=" and matches them all.
	TagIn        TagKey = "in"
	tagCategory  TagKey = "category"
	tagMechanism TagKey = "mechanism"
	// These mark a trial against the baseline trial of its group.
	tagFixed      TagKey = "fixed"
	tagIntroduced TagKey = "introduced"
	tagEffect     TagKey = "effect"
)

var tagKeys = []TagKey{TagTrial, TagTask, TagSkill, TagMode, tagCategory, tagMechanism, tagFixed, tagIntroduced, tagEffect, TagArm, TagOutcome, TagIn}

// A Tag is one thing that is true of a trial.
type Tag struct {
	Key   TagKey
	Value string
}

// A Pick selects the trials that have all of its tags.
type Pick []Tag

// Query writes the pick as the query of a URL.
func (p Pick) Query() string {
	pairs := make([]string, len(p))
	for i, tag := range p {
		pairs[i] = string(tag.Key) + "=" + url.QueryEscape(tag.Value)
	}
	return strings.Join(pairs, "&")
}

// ParsePick is the inverse of [Pick.Query]. It passes over other parameters.
func ParsePick(query url.Values) Pick {
	var p Pick
	for _, key := range tagKeys {
		for _, value := range query[string(key)] {
			if value != "" {
				p = append(p, Tag{key, value})
			}
		}
	}
	return p
}

func sliceTags(s data.Slice) Pick {
	var p Pick
	for _, f := range s.Factors() {
		p = append(p, Tag{TagIn, f.Name + "=" + f.Value})
	}
	return p
}

// An Entry is a trial with all that the report says of it.
type Entry struct {
	Trial *data.Trial
	Tags  []Tag
	Notes []Note
}

// A Note is a label or a finding on one trial.
type Note struct {
	Title, Text string
	Quotes      []data.Quote
}

// Has reports whether a pick selects the entry.
func (e *Entry) Has(p Pick) bool {
	for _, tag := range p {
		switch {
		case slices.Contains(e.Tags, tag), tag == Tag{TagTrial, e.Trial.ID}:
		case tag.Key == TagIn && slices.Contains(e.Tags, Tag{TagIn, tag.Value[:strings.IndexByte(tag.Value, '=')+1]}):
		default:
			return false
		}
	}
	return true
}

// tag adds a tag, and reports whether it is new.
func (e *Entry) tag(key TagKey, value string) bool {
	if value == "" || slices.Contains(e.Tags, Tag{key, value}) {
		return false
	}
	e.Tags = append(e.Tags, Tag{key, value})
	return true
}

// Catalog returns an entry for each of the study's trials, in their order.
func (r *Report) Catalog() []Entry { return r.catalog(func(int) bool { return true }) }

func (r *Report) catalog(keep func(trial int) bool) []Entry {
	var entries []Entry
	factors, places := slices.Concat(r.slicings(data.SuccessRate)...), map[string]int{}
	for i := range r.study.Trials {
		if t := &r.study.Trials[i]; keep(i) {
			places[t.ID] = len(entries)
			entries = append(entries, newEntry(t, factors))
		}
	}
	find := func(id string) *Entry {
		if i, ok := places[id]; ok {
			return &entries[i]
		}
		return nil
	}
	r.noteLabels(find)
	r.tagContrasts(find)
	for _, f := range r.results.Findings {
		for _, c := range f.Citations {
			if e := find(c.TrialID); e != nil {
				e.tag(TagSkill, f.Skill)
				e.Notes = append(e.Notes, Note{Title: join(": ", sentence(f.Kind), f.Skill), Quotes: []data.Quote{c.Quote}})
			}
		}
	}
	return entries
}

func newEntry(t *data.Trial, factors []string) Entry {
	e := Entry{Trial: t, Tags: make([]Tag, 0, 8)}
	e.tag(TagTask, t.Task)
	e.tag(TagArm, t.Arm)
	if e.tag(TagOutcome, string(t.Outcome)); t.Control {
		e.Tags[len(e.Tags)-1].Value = data.LevelControl
	}
	for _, name := range factors {
		e.tag(TagIn, name+"="+t.Factor(name))
	}
	for _, skill := range slices.Concat(t.SkillsLoaded, t.SkillsFailed) {
		e.tag(TagSkill, skill)
	}
	if t.Exception != "" {
		e.Notes = []Note{{Title: "Exception", Text: t.Exception}}
	}
	return e
}

func (r *Report) noteLabels(find func(id string) *Entry) {
	taxonomy, id := r.study.Taxonomy, r.study.Taxonomy.ID()
	for i := range r.study.Labels {
		l := &r.study.Labels[i]
		if l.Judge != r.study.Settings.Judge || l.Taxonomy != id {
			continue
		}
		if e := find(l.TrialID); e != nil && e.tag(TagMode, l.Mode) {
			mode, _ := taxonomy.Mode(l.Mode)
			e.tag(tagCategory, mode.Category)
			e.Notes = append(e.Notes, Note{r.Title(l.Mode), l.Explanation, l.Evidence})
		}
	}
}

func (r *Report) tagContrasts(find func(id string) *Entry) {
	taxonomy := r.study.Taxonomy.ID()
	for i := range r.study.Contrasts {
		c := &r.study.Contrasts[i]
		if c.Judge != r.study.Settings.Judge || c.Taxonomy != taxonomy || c.Baseline != r.baseline() {
			continue
		}
		if e := find(c.TrialID); e != nil {
			e.tag(tagMechanism, c.Mechanism)
			e.tag(tagEffect, string(c.NetEffect))
			for _, mode := range c.Fixed {
				e.tag(tagFixed, mode)
			}
			for _, mode := range c.Introduced {
				e.tag(tagIntroduced, mode)
			}
		}
	}
}

// Title names a mode, category or mechanism for people.
func (r *Report) Title(id string) string {
	if title := r.study.Taxonomy.Title(id); title != id {
		return title
	}
	return sentence(id)
}
