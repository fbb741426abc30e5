// Package view serves a study on loopback: its report, lists of trials, and
// whole transcripts side by side, with a form to confirm or correct a label.
package view

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/report"
	"github.com/trajstat/trajstat/internal/textio"
)

//go:embed assets
var assets embed.FS

// A Source is a study to serve.
type Source struct {
	Study  *data.Study
	Report *report.Report
	Folder *store.Folder
	// Save stores a person's labels of one trial. It is nil for a study that cannot be changed.
	Save func(context.Context, []data.Label) error
}

// A Server answers from memory, but for transcripts.
type Server struct {
	Source
	home      []byte
	style     string
	templates *template.Template
	// entries are in the order of Study.Trials.
	entries []report.Entry
	byTask  map[string][]*data.Trial
	// labels are those under the study's taxonomy, by trial. Saving replaces a trial's slice.
	labels   map[string][]data.Label
	labelsMu sync.Mutex
	saving   sync.Mutex
	searches searchCache
}

// New prepares all that does not depend on a request.
func New(source Source) (*Server, error) {
	s := &Server{Source: source, entries: source.Report.Catalog(), byTask: map[string][]*data.Trial{}, labels: map[string][]data.Label{}}
	for i := range s.Study.Trials {
		if t := &s.Study.Trials[i]; t.Task != "" && !t.Control {
			s.byTask[t.Task] = append(s.byTask[t.Task], t)
		}
	}
	taxonomy := s.Study.Taxonomy.ID()
	for _, l := range s.Study.Labels {
		if l.Taxonomy == taxonomy {
			s.labels[l.TrialID] = append(s.labels[l.TrialID], l)
		}
	}
	synthetic := report.Synthetic(s.Study)
	style, err := assets.ReadFile("assets/view.css")
	if err != nil {
		return nil, err
	}
	s.style = report.Style() + string(style)
	s.templates, err = template.New("").Funcs(template.FuncMap{
		"show": textio.Printable, "clip": func(s string) string { return textio.Printable(textio.Clip(s, longestQuote)) },
		"title": s.Report.Title, "place": report.Place, "trialURL": report.TrialURL, "count": textio.Count[int], "chip": s.chip,
		"synthetic": func() string { return map[bool]string{true: report.SyntheticNote}[synthetic] },
	}).ParseFS(assets, "assets/*.html")
	if err != nil {
		return nil, err
	}
	s.home, err = s.Report.LivePage()
	return s, err
}

// Serve answers on a loopback listener until ctx ends, and lets a save finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.Handler(listener.Addr().(*net.TCPAddr).Port),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() {
		s.saving.Lock()
		defer s.saving.Unlock()
		_ = server.Close()
	})
	defer stop()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler answers requests to a port of loopback.
func (s *Server) Handler(port int) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		// The page states its own policy, but cannot refuse to be framed.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		send(w, "text/html", s.home)
	})
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, _ *http.Request) { send(w, "text/css", []byte(s.style)) })
	mux.Handle("GET /trials", handler(s.listTrials))
	mux.Handle("GET /trial", handler(s.showTrial))
	mux.Handle("GET /text", handler(s.showText))
	mux.Handle("POST /label", handler(s.saveLabel))
	return ownOnly(port, mux)
}

// ownOnly refuses requests that name another host, as after DNS rebinding, and
// those that another site makes, other than by a link that was followed.
func ownOnly(port int, next http.Handler) http.Handler {
	hosts := []string{fmt.Sprintf("127.0.0.1:%d", port), fmt.Sprintf("localhost:%d", port)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		followed := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
		foreign := (origin != "" && origin != "http://"+r.Host) || (!slices.Contains([]string{"", "none", "same-origin"}, site) && !followed)
		if foreign || !slices.Contains(hosts, r.Host) {
			http.Error(w, "This viewer answers only its own pages, at http://"+hosts[0]+"/.", http.StatusForbidden)
			return
		}
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// A refusal is an error that is the request's fault.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// A handler has written nothing if it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if refused, ok := errors.AsType[refusal](err); ok {
		http.Error(w, refused.Error(), refused.status)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func send(w http.ResponseWriter, kind string, content []byte) {
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(content)
}

func (s *Server) render(w http.ResponseWriter, name string, page any) error {
	var b bytes.Buffer
	if err := s.templates.ExecuteTemplate(&b, name, page); err != nil {
		return err
	}
	send(w, "text/html", b.Bytes())
	return nil
}

func (s *Server) trial(id string) (*data.Trial, error) {
	if t := s.Study.Trial(id); t != nil {
		return t, nil
	}
	return nil, refuse(http.StatusNotFound, "the study has no trial %q", id)
}
