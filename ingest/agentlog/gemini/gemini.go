// Package gemini reads Gemini CLI's chat records, both as one JSON document
// and as JSON lines.
package gemini

import (
	"bytes"
	"path/filepath"
	"regexp"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// Format is that of the logs under ~/.gemini/tmp/PROJECT/chats.
var Format = &source.Format{
	Name:      "gemini-cli",
	Looks:     "Gemini CLI chats",
	ClaimFile: claim,
	ReadLog:   read,
}

// A document cannot be parsed from its head, so its fields are found by pattern.
var (
	headerField   = regexp.MustCompile(`[{,]\s*"(sessionId|projectHash|startTime|kind)"\s*:\s*"([^"]*)"`)
	geminiMessage = regexp.MustCompile(`(?s)^\{.*"messages"\s*:\s*\[.*[{,]\s*"type"\s*:\s*"gemini"`)
)

func claim(head *source.Head) (source.Identity, bool) {
	text := bytes.TrimSpace(head.Bytes)
	if !bytes.HasPrefix(text, []byte("{")) || !bytes.Contains(text, []byte(`"projectHash"`)) && !bytes.Contains(text, []byte(`"gemini"`)) {
		return source.Identity{}, false
	}
	header := map[string]string{}
	for _, match := range headerField.FindAllSubmatch(text, 4) {
		header[string(match[1])] = string(match[2])
	}
	id := source.Identity{Session: header["sessionId"], Started: source.TimeOf(header["startTime"])}
	if header["kind"] == "subagent" {
		// Its file lies in a folder named after its parent.
		id.Parent = filepath.Base(filepath.Dir(head.Path))
	}
	return id, header["projectHash"] != "" && id.Started != 0 || geminiMessage.Match(text)
}

// A record is a line, or the whole of the older form: a header, a message or an operation.
type record struct {
	message
	Messages []message
	Set      struct{ Messages []message } `json:"$set"`
}

// A reader reads a session and its subagents.
type reader struct {
	in  *source.Input
	rec *source.Recorder
	// unread holds the files of each session until it is read.
	unread map[string][]string
}

func read(in *source.Input, files []source.File, rec *source.Recorder) error {
	rec.SetAgent("gemini-cli", "")
	r := &reader{in, rec, map[string][]string{}}
	for _, file := range files {
		r.unread[file.Session] = append(r.unread[file.Session], file.Path)
	}
	r.readSession(files[0].Session, rec.TopThread(files[0].Session, files[0].Parent))
	for _, file := range files {
		if r.unread[file.Session] != nil {
			r.readSession(file.Session, rec.Thread(file.Session))
		}
	}
	return nil
}

func (r *reader) readSession(session string, t *source.Thread) {
	paths := r.unread[session]
	delete(r.unread, session)
	c := &chat{Thread: t, reader: r, session: session, seen: source.Seen{}}
	for _, path := range paths {
		if err := c.readFile(path); err != nil {
			r.in.Problem(path, 0, err)
		}
	}
}

func (c *chat) readFile(path string) error {
	head, err := source.ReadHead(path)
	if err != nil {
		return err
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(head.Bytes), []byte("\n"))
	if len(bytes.TrimSpace(first)) > 1 {
		return source.Records(c.in, path, func(rec *record, _ source.Line) { c.record(rec) }, nil)
	}
	var whole record
	err = c.in.ReadFile(path, func(text []byte) error { return jsonio.Lenient(text, &whole) })
	if err == nil {
		c.record(&whole)
	}
	return err
}

// record passes over $rewindTo: calls that were rewound were still made and paid for.
func (c *chat) record(rec *record) {
	c.message(&rec.message)
	for i := range rec.Messages {
		c.message(&rec.Messages[i])
	}
	// History is set anew at the start, on resuming and after a compaction.
	// What it then repeats can have new IDs, but never has new tokens.
	fresh := !c.begun
	for i := range rec.Set.Messages {
		if m := &rec.Set.Messages[i]; fresh || m.Tokens != nil || m.Type == "user" && kindOf(source.TextOf(m.Content)) == data.StepCompaction {
			c.message(m)
		}
	}
}
