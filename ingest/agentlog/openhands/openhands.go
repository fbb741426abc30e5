// Package openhands reads OpenHands's events: a file for each, from the SDK or
// from the application before it, or that application's array of them.
package openhands

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// Format is that of the folders under ~/.openhands/conversations and ~/.openhands/sessions.
var Format = &source.Format{
	Name:      "openhands",
	Looks:     "OpenHands events",
	ClaimFile: claim,
	ReadLog:   read,
}

var (
	eventFile = regexp.MustCompile(`^(?:event-(\d+)-[\w-]+|(\d+))\.json`)
	// numberedEvent matches the start of an event of the older application, or of an array of them.
	numberedEvent = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"id":\s*\d+,\s*"timestamp":\s*"[^"]*",\s*"source":\s*"(agent|user|environment)"`)
)

// claim makes a session of the folder in which events lie, since they name none.
func claim(head *source.Head) (source.Identity, bool) {
	dir, name := filepath.Dir(head.Path), filepath.Base(head.Path)
	if !eventFile.MatchString(name) {
		match := numberedEvent.FindSubmatch(head.Bytes)
		return source.Identity{}, match != nil && match[1] != nil && filepath.Base(dir) != "event_cache"
	}
	isSDK := strings.HasPrefix(name, "event-") && bytes.Contains(head.Bytes, []byte(`"source"`))
	return source.Identity{Session: dir}, isSDK || numberedEvent.Match(head.Bytes)
}

func eventNumber(file source.File) (n int) {
	if match := eventFile.FindStringSubmatch(filepath.Base(file.Path)); match != nil {
		n, _ = strconv.Atoi(match[1] + match[2])
	}
	return n
}

func read(in *source.Input, files []source.File, rec *source.Recorder) error {
	rec.SetAgent("openhands", "")
	c := &conversation{Thread: rec.Main(), rec: rec}
	if dir := files[0].Session; dir != "" {
		if filepath.Base(dir) == "events" {
			dir = filepath.Dir(dir)
		}
		if rec.Trial.ID == files[0].Session {
			rec.Trial.ID, rec.Trial.Source = in.Name(dir), in.Name(files[0].Session)
		}
		_ = in.ReadJSON(filepath.Join(dir, "base_state.json"), &c.state) // optional
	}
	c.session = rec.Trial.ID
	c.indexUsage()
	files = slices.SortedStableFunc(slices.Values(files), func(a, b source.File) int { return cmp.Compare(eventNumber(a), eventNumber(b)) })
	for _, file := range files {
		if err := c.readFile(in, file.Path); err != nil {
			in.Problem(file.Path, 0, err)
		}
	}
	c.countRest()
	return nil
}

func (c *conversation) readFile(in *source.Input, path string) error {
	events := make([]event, 1)
	err := in.ReadFile(path, func(text []byte) error {
		if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
			return jsonio.Lenient(text, &events)
		}
		return jsonio.Lenient(text, &events[0])
	})
	for i := 0; err == nil && i < len(events); i++ {
		c.event(&events[i])
	}
	return err
}
