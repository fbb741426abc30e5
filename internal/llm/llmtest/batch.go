package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A batch is answered when it is made, and says that it has ended from the
// second time that it is polled. Its results come last first.
type batch struct {
	id, input string
	created   time.Time
	size      int
	polls     int
	results   []byte
}

var customID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

type batchLine struct {
	ID           string `json:"custom_id"`
	Params, Body json.RawMessage
}

// Batches counts the batches that were made.
func (s *Server) Batches() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.batches)
}

func (s *Server) routeBatches(mux *http.ServeMux) {
	mux.HandleFunc("POST /v1/messages/batches", s.createAnthropic)
	mux.HandleFunc("POST /v1/batches", s.createOpenAI)
	mux.HandleFunc("POST /v1/files", s.upload)
	for _, path := range []string{"/v1/messages/batches", "/v1/batches"} {
		mux.HandleFunc("GET "+path, s.list)
		mux.HandleFunc("GET "+path+"/{id}", s.withBatch(func(w io.Writer, b *batch) { b.polls++; write(w, b.describe()) }))
	}
	results := s.withBatch(func(w io.Writer, b *batch) { _, _ = w.Write(b.results) })
	mux.HandleFunc("GET /v1/messages/batches/{id}/results", results)
	mux.HandleFunc("GET /v1/files/{id}/content", results)
}

// describe gives the fields of both APIs. The output file has the batch's ID.
func (b *batch) describe() object {
	d := object{"id": b.id, "input_file_id": b.input, "status": "in_progress", "processing_status": "in_progress", "request_counts": object{"processing": b.size}}
	if b.input == "" {
		d["created_at"] = b.created
	}
	if b.polls > 1 {
		d["status"], d["processing_status"], d["output_file_id"] = "completed", "ended", b.id
	}
	return d
}

func (s *Server) withBatch(serve func(io.Writer, *batch)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if i := slices.IndexFunc(s.batches, func(b *batch) bool { return b.id == r.PathValue("id") }); i >= 0 {
			serve(w, s.batches[i])
		} else {
			http.NotFound(w, r)
		}
	}
}

func (s *Server) list(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []object
	for _, b := range slices.Backward(s.batches) {
		all = append(all, b.describe())
	}
	write(w, object{"data": all})
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("purpose") != "batch" {
		http.Error(w, "a file and the purpose batch are required", http.StatusBadRequest)
		return
	}
	content, _ := io.ReadAll(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	write(w, object{"id": strconv.Itoa(len(s.files))})
	s.files = append(s.files, content)
}

func (s *Server) createAnthropic(w http.ResponseWriter, r *http.Request) {
	var in struct{ Requests []batchLine }
	_ = json.NewDecoder(r.Body).Decode(&in)
	s.create(w, "", in.Requests, func(line batchLine) object {
		reply, response := s.complete(anthropic, r, line.Params, true)
		if reply.Status != 0 {
			return object{"result": object{"type": "errored", "error": response}}
		}
		return object{"result": object{"type": "succeeded", "message": response}}
	})
}

func (s *Server) createOpenAI(w http.ResponseWriter, r *http.Request) {
	var in struct {
		File int `json:"input_file_id,string"`
	}
	_ = json.NewDecoder(r.Body).Decode(&in)
	s.mu.Lock()
	content := s.files[in.File]
	s.mu.Unlock()
	var lines []batchLine
	for text := range bytes.Lines(content) {
		var line batchLine
		_ = json.Unmarshal(text, &line)
		lines = append(lines, line)
	}
	s.create(w, strconv.Itoa(in.File), lines, func(line batchLine) object {
		reply, response := s.complete(openAI, r, line.Body, true)
		return object{"response": object{"status_code": cmp.Or(reply.Status, http.StatusOK), "body": response}, "error": nil}
	})
}

func (s *Server) create(w http.ResponseWriter, input string, lines []batchLine, answer func(batchLine) object) {
	var results bytes.Buffer
	seen := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		if seen[line.ID] || !customID.MatchString(line.ID) {
			http.Error(w, "custom_id is repeated or malformed", http.StatusBadRequest)
			return
		}
		seen[line.ID] = true
		result := answer(line)
		result["custom_id"] = line.ID
		write(&results, result)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &batch{id: "batch_" + strconv.Itoa(len(s.batches)), input: input, created: time.Now(), size: len(lines), results: results.Bytes()}
	s.batches = append(s.batches, b)
	write(w, b.describe())
}
