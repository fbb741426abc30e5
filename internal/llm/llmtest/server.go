// Package llmtest is a mock of the Anthropic and OpenAI APIs on loopback. It
// follows their documented protocols and says nothing about any model.
package llmtest

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A Request is one chat request, sent alone or in a batch.
type Request struct {
	// Number counts requests from 1.
	Number                int
	Model, System, Prompt string
	Schema                json.RawMessage
	Limit                 int
	// Key is the API key that came with it.
	Key     string
	Batched bool
}

// A Reply is what the server is to answer.
type Reply struct {
	Text            string
	CutOff, Refused bool
	// Status, if set, makes it an HTTP error with Text as its message and Code as its code.
	Status int
	Code   string
	// Header is added to the response. Errors ask for a retry after 1 ms unless it is set.
	Header http.Header
	// InputTokens, if set, stands in for a quarter of the request's characters.
	InputTokens int
}

// JSON is a finished reply that holds v.
func JSON(v any) Reply {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return Reply{Text: string(text)}
}

// A Server serves both APIs. Its URL is the base URL for either.
type Server struct {
	*httptest.Server
	interceptor atomic.Pointer[Interceptor]

	answer   func(Request) Reply
	mu       sync.Mutex
	requests []Request
	embedded []string
	batches  []*batch
	files    [][]byte
}

// New starts a server that calls answer, from several goroutines, for each chat
// request. It clears the providers' variables for the test, so that no real key is used.
func New(t testing.TB, answer func(Request) Reply) *Server {
	ClearEnv(t)
	s := &Server{answer: answer}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.chat(anthropic))
	mux.HandleFunc("POST /v1/chat/completions", s.chat(openAI))
	mux.HandleFunc("POST /v1/embeddings", s.embeddings)
	s.routeBatches(mux)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := s.interceptor.Load(); intercept != nil {
			(*intercept)(w, r, mux)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// An Interceptor wraps the handling of a request.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Intercept passes each later request through i.
func (s *Server) Intercept(i Interceptor) { s.interceptor.Store(&i) }

// ClearEnv empties the providers' variables for the length of a test.
func ClearEnv(t testing.TB) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"} {
		t.Setenv(name, "")
	}
}

// Requests returns the chat requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Embedded returns the texts that were embedded so far.
func (s *Server) Embedded() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.embedded)
}

func (s *Server) chat(p protocol) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply, response := s.complete(p, r, body, false)
		if reply.Status != 0 && reply.Header == nil {
			w.Header().Set("Retry-After-Ms", "1")
		}
		for name, values := range reply.Header {
			w.Header()[name] = values
		}
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		write(w, response)
	}
}

// complete answers one chat request, or refuses it as the API would.
func (s *Server) complete(p protocol, r *http.Request, body []byte, batched bool) (Reply, object) {
	request, err := p.read(r.Header, body)
	if err != nil {
		reply := Reply{Status: http.StatusBadRequest, Text: err.Error()}
		return reply, failure(reply)
	}
	s.mu.Lock()
	request.Number, request.Batched = len(s.requests)+1, batched
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	reply := s.answer(request)
	if reply.Status != 0 {
		return reply, failure(reply)
	}
	reply.InputTokens = cmp.Or(reply.InputTokens, (len(request.System)+len(request.Prompt))/4+1)
	return reply, p.write(request, reply)
}

// embeddings gives each text the counts of its words in 64 buckets, last text first.
func (s *Server) embeddings(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || slices.Contains(request.Input, "") {
		http.Error(w, "input is a list of texts that are not empty", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.embedded = append(s.embedded, request.Input...)
	s.mu.Unlock()
	var items []object
	tokens := 0
	for i, text := range slices.Backward(request.Input) {
		vector := make([]float32, 64)
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			sum := fnv.New32a()
			_, _ = sum.Write([]byte(word))
			vector[sum.Sum32()%64]++
			tokens++
		}
		items = append(items, object{"object": "embedding", "index": i, "embedding": vector})
	}
	write(w, object{"object": "list", "data": items, "usage": object{"prompt_tokens": tokens}})
}

func write(w io.Writer, v object) { _ = json.NewEncoder(w).Encode(v) }
