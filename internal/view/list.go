package view

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
)

const (
	trialsPerPage = 50
	longestQuote  = 600
	// hitContext is how many bytes around a match a list shows.
	hitContext = 240
)

type listPage struct {
	Pick report.Pick
	// Filter narrows by names and quotes, and Find by whole transcripts.
	Filter, Find   string
	Total          int
	Rows           []listRow
	Previous, Next string
}

type listRow struct {
	*report.Entry
	Hit *hit
}

// A hit is the first step of a transcript that holds what was searched for.
type hit struct {
	URL   string
	Step  int32
	Steps int
	Text  passage
}

// with returns the address of a page with some parameters changed, or removed by an empty value.
func with(path string, query url.Values, pairs ...string) string {
	query = maps.Clone(query)
	for pair := range slices.Chunk(pairs, 2) {
		if query.Del(pair[0]); pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return path + "?" + query.Encode()
}

// chip writes a tag for people.
func (s *Server) chip(tag report.Tag) string {
	switch tag.Key {
	case report.TagOutcome:
		return tag.Value
	case report.TagIn:
		return strings.Replace(tag.Value, "=", " ", 1)
	}
	return string(tag.Key) + " " + s.Study.Taxonomy.Title(tag.Value)
}

// Chips are the tags that a list shows of a trial.
func (r listRow) Chips() []report.Tag {
	shown := []report.TagKey{report.TagTask, report.TagArm, report.TagOutcome, report.TagIn, report.TagSkill}
	return slices.DeleteFunc(slices.Clone(r.Tags), func(tag report.Tag) bool {
		return !slices.Contains(shown, tag.Key) || strings.HasSuffix(tag.Value, "=")
	})
}

// URL opens the trial at the match, or else at the first step that is cited.
func (r listRow) URL() string {
	if r.Hit != nil {
		return r.Hit.URL
	}
	for _, note := range r.Notes {
		if i := slices.IndexFunc(note.Quotes, func(q data.Quote) bool { return q.Step > 0 }); i >= 0 {
			return report.TrialURL(r.Trial.ID, note.Quotes[i].Step)
		}
	}
	return report.TrialURL(r.Trial.ID, 0)
}

func (s *Server) listTrials(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	page := listPage{Pick: report.ParsePick(query), Filter: strings.TrimSpace(query.Get("q")), Find: strings.TrimSpace(query.Get("find"))}
	var rows []listRow
	filter := newNeedle(page.Filter)
	for i := range s.entries {
		if e := &s.entries[i]; e.Has(page.Pick) && (page.Filter == "" || mentions(e, filter)) {
			rows = append(rows, listRow{Entry: e})
		}
	}
	if page.Find != "" {
		var err error
		if rows, err = s.search(r.Context(), with("", query, "from", ""), rows, page.Find); err != nil {
			return err
		}
	}
	from, _ := strconv.Atoi(query.Get("from"))
	from = min(max(from, 0), len(rows))
	page.Total, page.Rows = len(rows), rows[from:min(from+trialsPerPage, len(rows))]
	if from > 0 {
		page.Previous = with("/trials", query, "from", strconv.Itoa(from-trialsPerPage))
	}
	if from+trialsPerPage < len(rows) {
		page.Next = with("/trials", query, "from", strconv.Itoa(from+trialsPerPage))
	}
	return s.render(w, "trials.html", page)
}

func mentions(e *report.Entry, n needle) bool {
	return n.in(e.Trial.ID) || slices.ContainsFunc(e.Tags, func(tag report.Tag) bool { return n.in(tag.Value) }) ||
		slices.ContainsFunc(e.Notes, func(note report.Note) bool {
			return n.in(note.Title) || n.in(note.Text) || slices.ContainsFunc(note.Quotes, func(q data.Quote) bool { return n.in(q.Text) })
		})
}

// A searchCache keeps the last search, so that turning its pages reads nothing.
// Its lock also keeps searches, which use every core, from running at once.
type searchCache struct {
	sync.Mutex
	key  string
	rows []listRow
}

// search keeps the rows whose transcripts hold a text.
func (s *Server) search(ctx context.Context, key string, rows []listRow, text string) ([]listRow, error) {
	s.searches.Lock()
	defer s.searches.Unlock()
	if s.searches.key == key {
		return s.searches.rows, nil
	}
	trials := make([]data.Trial, len(rows))
	for i := range rows {
		trials[i] = *rows[i].Trial
	}
	n := newNeedle(text)
	err := s.Folder.Each(ctx, trials, func(i int, t *data.Transcript) error {
		for j := range t.Steps {
			if step := &t.Steps[j]; n.in(step.Text) {
				if rows[i].Hit == nil {
					address := with("/trial", url.Values{}, "id", t.Trial.ID, "step", strconv.Itoa(int(step.Step)), "find", text) + "#marked"
					rows[i].Hit = &hit{URL: address, Step: step.Step, Text: n.passage(step.Text, hitContext)}
				}
				rows[i].Hit.Steps++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.searches.key, s.searches.rows = key, slices.DeleteFunc(rows, func(row listRow) bool { return row.Hit == nil })
	return s.searches.rows, nil
}
