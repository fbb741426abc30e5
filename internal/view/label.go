package view

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/secret"
)

// formBytes bounds a form, and with it a person's note.
const formBytes = 64 << 10

// A labelForm lets a person confirm or correct the modes of a trial.
type labelForm struct {
	Multiple bool
	Choices  []choice
	Note     string
}

type choice struct {
	Mode, Definition string
	Chosen           bool
}

// labelForm offers the modes that fit a trial's outcome. It starts from the
// person's last answer, or else from the judge's.
func (s *Server) labelForm(t *data.Trial, labels []data.Label) *labelForm {
	if s.Save == nil || !t.Scored() {
		return nil
	}
	form, judge := &labelForm{Multiple: s.Study.Taxonomy.MultiLabel}, s.Study.Settings.Judge
	if i := slices.IndexFunc(labels, byPeople); i >= 0 {
		judge, form.Note = data.JudgePeople, labels[i].Explanation
	}
	unknown := data.Mode{Term: data.Term{ID: data.Undetermined, Definition: "The record does not support a mode."}}
	for _, mode := range slices.Concat([]data.Mode{unknown}, s.Study.Taxonomy.Modes) {
		chosen := slices.ContainsFunc(labels, func(l data.Label) bool { return l.Judge == judge && l.Mode == mode.ID })
		if chosen || mode.Fits(t.Outcome) {
			form.Choices = append(form.Choices, choice{mode.ID, mode.Definition, chosen})
		}
	}
	return form
}

func byPeople(l data.Label) bool { return l.Judge == data.JudgePeople }

func (s *Server) saveLabel(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, formBytes)
	if err := r.ParseForm(); err != nil {
		return refuse(http.StatusBadRequest, "read the form: %w", err)
	}
	t, err := s.trial(r.PostForm.Get("id"))
	if err != nil {
		return err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	had := s.labels[t.ID] // only saving writes the map
	labels, err := s.answer(t, had, r.PostForm)
	if err != nil {
		return err
	}
	if err := s.Save(r.Context(), labels); err != nil {
		return err
	}
	s.labelsMu.Lock()
	s.labels[t.ID] = append(slices.DeleteFunc(slices.Clone(had), byPeople), labels...)
	s.labelsMu.Unlock()
	http.Redirect(w, r, with("/trial", url.Values{}, "id", t.ID, "saved", "1"), http.StatusSeeOther)
	return nil
}

// answer makes a person's labels from a form that [Server.labelForm] could have sent.
func (s *Server) answer(t *data.Trial, had []data.Label, sent url.Values) ([]data.Label, error) {
	form, modes := s.labelForm(t, had), slices.Compact(slices.Sorted(slices.Values(sent["mode"])))
	switch {
	case form == nil:
		return nil, refuse(http.StatusBadRequest, "trial %q cannot be labelled here", t.ID)
	case len(modes) == 0 || (len(modes) > 1 && !form.Multiple):
		return nil, refuse(http.StatusBadRequest, "choose a mode")
	}
	var labels []data.Label
	for _, mode := range modes {
		if !slices.ContainsFunc(form.Choices, func(c choice) bool { return c.Mode == mode }) {
			return nil, refuse(http.StatusBadRequest, "%q is no mode for a trial with the outcome %s", mode, t.Outcome)
		}
		labels = append(labels, data.Label{
			TrialID: t.ID, Judge: data.JudgePeople, JudgeKind: data.KindPeople, Taxonomy: s.Study.Taxonomy.ID(), Mode: mode,
			Explanation: secret.Mask(strings.ToValidUTF8(strings.TrimSpace(sent.Get("note")), "\uFFFD")),
		})
	}
	return labels, nil
}
