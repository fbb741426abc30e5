package atif

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// parse reads a document. One that keeps to the specification is parsed once;
// any other is first brought into its shape.
func parse(text []byte) (*trajectory, error) {
	t := &trajectory{}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		var episodes []episode
		err := harness.Parse(text, &episodes)
		t = fromEpisodes(episodes)
		return t, firstFault(err, t)
	}
	if n := bytes.Count(text, []byte(`"step_id"`)); n > 0 {
		t.Steps = make([]step, 0, min(n, 1<<14))
	}
	if jsonio.Unmarshal(text, t) == nil && len(t.Steps) > 0 && !t.hasUnnamedCall() {
		return t, firstFault(nil, t)
	}
	var root map[string]any
	if err := harness.Parse(text, &root); err != nil {
		return nil, err
	}
	for _, s := range objects(root["steps"]) {
		mend(s)
	}
	text, err := jsonio.Marshal(root)
	if t = (&trajectory{}); err == nil {
		err = jsonio.Lenient(text, t)
	}
	return t, firstFault(err, t)
}

func firstFault(err error, t *trajectory) error {
	if err == nil && t.Steps == nil {
		return errors.New("not an ATIF trajectory: it has no steps")
	}
	return err
}

func (t *trajectory) hasUnnamedCall() bool {
	for i := range t.Steps {
		if slices.ContainsFunc(t.Steps[i].ToolCalls, func(c toolCall) bool { return c.Function == "" }) {
			return true
		}
	}
	return false
}

// mend rewrites the shapes that producers give a step in place of ATIF's: an
// observation that is text or a bare list, and tool calls as model APIs have them.
func mend(step map[string]any) {
	switch observation := step["observation"].(type) {
	case string:
		step["observation"] = map[string]any{"results": []any{map[string]any{"content": observation}}}
	case []any:
		step["observation"] = map[string]any{"results": observation}
	}
	for _, call := range objects(step["tool_calls"]) {
		function, nested := call["function"].(map[string]any)
		if !nested {
			function = call
		}
		call["tool_call_id"] = textOf(first(call["tool_call_id"], call["id"]))
		call["function_name"] = first(call["function_name"], function["name"])
		call["arguments"] = first(function["arguments"], function["input"], function["args"])
	}
}

func objects(list any) []map[string]any {
	items, _ := list.([]any)
	var found []map[string]any
	for _, item := range items {
		if object, ok := item.(map[string]any); ok {
			found = append(found, object)
		}
	}
	return found
}

func first(values ...any) any {
	for _, v := range values {
		if v != nil {
			return v
		}
	}
	return nil
}

// An episode is one exchange of Terminus with its model. Some of its variants
// write a list of these where ATIF belongs.
type episode struct {
	Prompt   string `json:"prompt"`
	Response string `json:"response"`
}

func fromEpisodes(episodes []episode) *trajectory {
	t := &trajectory{}
	if episodes != nil {
		t.Steps = []step{}
	}
	for _, e := range episodes {
		if e.Prompt != "" {
			t.Steps = append(t.Steps, step{Source: "user", Message: e.Prompt})
		}
		if e.Response != "" {
			t.Steps = append(t.Steps, step{Source: "agent", Message: e.Response, Calls: new(1.0)})
		}
	}
	return t
}

// Episodes reads Terminus's episode-N folders, which are all that is left of a
// run that was killed before it wrote its trajectory. Its files are those folders.
var Episodes = &source.Format{ReadLog: readEpisodes}

// IsEpisode reports whether a folder's name is that of an episode.
func IsEpisode(name string) bool { return strings.HasPrefix(name, "episode-") }

func readEpisodes(in *source.Input, dirs []source.File, rec *source.Recorder) error {
	slices.SortFunc(dirs, func(a, b source.File) int { return data.CompareNatural(a.Path, b.Path) })
	episodes := make([]episode, len(dirs))
	for i, dir := range dirs {
		episodes[i] = episode{harness.Text(in, filepath.Join(dir.Path, "prompt.txt")), harness.Text(in, filepath.Join(dir.Path, "response.txt"))}
	}
	r := reader{in: in, rec: rec}
	r.record(fromEpisodes(episodes), "", rec.Main())
	return nil
}
