package view

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/textio"
)

const (
	mostColumns  = 3
	mostAttempts = 30
)

type trialPage struct {
	Trial   *data.Trial
	Find    string
	Saved   bool
	Columns []column
	// Others are the task's trials in arms that have no column.
	Others []*data.Trial
}

// A column shows one trial.
type column struct {
	Trial *data.Trial
	// Own marks the trial that was asked for.
	Own      bool
	Facts    []string
	Attempts []attempt
	Labels   []data.Label
	Form     *labelForm
	transcript
}

// An attempt is a trial of the column's task and arm.
type attempt struct {
	*data.Trial
	URL string
}

func (s *Server) showTrial(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	own, err := s.trial(query.Get("id"))
	if err != nil {
		return err
	}
	page := trialPage{Trial: own, Find: strings.TrimSpace(query.Get("find")), Saved: query.Has("saved")}
	trials := s.counterparts(own, query["with"])
	if len(trials) > mostColumns {
		shown := append([]*data.Trial{own}, slices.DeleteFunc(slices.Clone(trials), func(t *data.Trial) bool { return t == own })[:mostColumns-1]...)
		page.Others = slices.DeleteFunc(slices.Clone(trials), func(t *data.Trial) bool { return slices.Contains(shown, t) })
		trials = slices.DeleteFunc(trials, func(t *data.Trial) bool { return !slices.Contains(shown, t) })
	}
	page.Columns = make([]column, len(trials))
	var readers errgroup.Group
	for i, t := range trials {
		readers.Go(func() error {
			stored, err := s.Folder.Transcript(r.Context(), *t)
			if err == nil {
				page.Columns[i] = s.column(stored, t == own, query)
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return err
	}
	return s.render(w, "trial.html", page)
}

// counterparts returns a trial of the task for each arm that has one, in the
// order of arms: the trial itself, those chosen, and else those of its group or
// those that share most factors with it.
func (s *Server) counterparts(own *data.Trial, chosen []string) []*data.Trial {
	if own.Control {
		return []*data.Trial{own}
	}
	var grouped []string
	for i := range s.Study.Groups {
		if g := &s.Study.Groups[i]; g.Task == own.Task && slices.Contains(g.Members, data.Member{Arm: own.Arm, TrialID: own.ID}) {
			for _, m := range g.Members {
				grouped = append(grouped, m.TrialID)
			}
			break
		}
	}
	closeness := func(t *data.Trial) (n int) {
		for _, factor := range s.Study.Intake.Factors {
			if t.Factor(factor) == own.Factor(factor) {
				n++
			}
		}
		for i, ids := range [][]string{grouped, chosen} {
			if slices.Contains(ids, t.ID) {
				n += 1000 << i
			}
		}
		return n
	}
	best := map[string]*data.Trial{own.Arm: own}
	for _, t := range s.byTask[own.Task] {
		if t.Arm != own.Arm && (best[t.Arm] == nil || closeness(t) > closeness(best[t.Arm])) {
			best[t.Arm] = t
		}
	}
	return slices.SortedFunc(maps.Values(best), func(a, b *data.Trial) int {
		return cmp.Compare(slices.Index(s.Study.Intake.Arms, a.Arm), slices.Index(s.Study.Intake.Arms, b.Arm))
	})
}

func (s *Server) column(t *data.Transcript, own bool, query url.Values) column {
	c := column{Trial: &t.Trial, Own: own, Facts: s.facts(&t.Trial), Attempts: s.attempts(&t.Trial, own, query)}
	s.labelsMu.Lock()
	c.Labels = slices.CompactFunc(slices.Clone(s.labels[t.Trial.ID]), func(a, b data.Label) bool { return a.Judge == b.Judge && a.Mode == b.Mode })
	s.labelsMu.Unlock()
	at := focus{find: newNeedle(strings.TrimSpace(query.Get("find")))}
	place, _ := slices.BinarySearchFunc(s.entries, t.Trial.ID, func(e report.Entry, id string) int { return strings.Compare(e.Trial.ID, id) })
	for _, note := range s.entries[place].Notes {
		at.quotes = append(at.quotes, note.Quotes...)
	}
	for _, l := range c.Labels {
		at.quotes = append(at.quotes, l.Evidence...)
	}
	if own {
		step, _ := strconv.ParseInt(query.Get("step"), 10, 32)
		at.step = int32(step)
	}
	c.transcript, c.Form = layOut(t, at), s.labelForm(&t.Trial, c.Labels)
	return c
}

func (s *Server) attempts(t *data.Trial, own bool, query url.Values) []attempt {
	var found []attempt
	for _, other := range s.byTask[t.Task] {
		if other.Arm != t.Arm || (len(found) >= mostAttempts && other.ID != t.ID) {
			continue
		}
		address := report.TrialURL(other.ID, 0)
		if !own {
			next := url.Values{"id": query["id"], "step": query["step"], "find": query["find"]}
			next["with"] = append(slices.DeleteFunc(slices.Clone(query["with"]), func(id string) bool { return id == t.ID }), other.ID)
			address = "/trial?" + next.Encode()
		}
		found = append(found, attempt{other, address})
	}
	if len(found) < 2 {
		return nil
	}
	return found
}

// facts describes a trial in a few words each.
func (s *Server) facts(t *data.Trial) []string {
	facts := []string{t.Exception, t.Agent, t.Model}
	if t.Reward != nil {
		facts = append(facts, fmt.Sprintf("reward %.4g", *t.Reward))
	}
	for _, name := range s.Study.Intake.Factors {
		if value := t.Factors.Get(name); value != "" {
			facts = append(facts, name+" "+value)
		}
	}
	if tokens := t.Tokens(); tokens != nil {
		facts = append(facts, textio.Count(*tokens, "token"))
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

// showText answers with the whole of one step or document.
func (s *Server) showText(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	trial, err := s.trial(query.Get("id"))
	if err != nil {
		return err
	}
	t, err := s.Folder.Transcript(r.Context(), *trial)
	if err != nil {
		return err
	}
	step, _ := strconv.Atoi(query.Get("step"))
	document, _ := strconv.Atoi(query.Get("document"))
	switch {
	case step >= 1 && step <= len(t.Steps):
		send(w, "text/plain", []byte(textio.Printable(t.Steps[step-1].Text)))
	case document >= 1 && document <= len(t.Documents):
		send(w, "text/plain", []byte(textio.Printable(t.Documents[document-1].Text)))
	default:
		return refuse(http.StatusNotFound, "trial %q has no such step or document", trial.ID)
	}
	return nil
}
