package harness

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// maxOutput is how much of one verifier file is kept: its start and its end.
const maxOutput = 512 << 10

// A test is one check of a verifier.
type test struct {
	name, message string
	passed        bool
}

// Verifier attaches what a verifier left in dir: its output, and its tests
// from ctrf.json or else from pytest's report. Names start with prefix.
func Verifier(in *source.Input, rec *source.Recorder, dir, prefix string) {
	var tests []test
	var outputs []string
	for _, entry := range List(in, dir) {
		name, file := entry.Name(), filepath.Join(dir, entry.Name())
		switch ext := filepath.Ext(name); {
		case entry.IsDir() || name == "reward.txt":
		case name == "ctrf.json":
			tests = ctrfTests(in, file)
		case ext == ".txt" || ext == ".log":
			text := strings.TrimSpace(Text(in, file))
			// Test scripts often print the log that they also save.
			if text != "" && !slices.ContainsFunc(outputs, func(kept string) bool { return strings.Contains(kept, text) }) {
				outputs = append(outputs, text)
				rec.Document(data.DocVerifier, path.Join(prefix, name), withoutMiddle(text))
			}
		}
	}
	for i := 0; len(tests) == 0 && i < len(outputs); i++ {
		tests = pytestTests(outputs[i])
	}
	for _, t := range tests {
		name := t.name
		if prefix != "" {
			name = prefix + "/" + name
		}
		Test(rec, name, t.message, t.passed)
	}
}

// Test attaches the result of one check. Only a failure keeps its message.
func Test(rec *source.Recorder, name, message string, passed bool) {
	if passed {
		rec.Document(data.DocPassedTest, name, "")
	} else {
		rec.Document(data.DocFailedTest, name, withoutMiddle(strings.TrimSpace(message)))
	}
}

// withoutMiddle cuts at line ends, so that no secret is left in part and unmasked.
func withoutMiddle(text string) string {
	if len(text) <= maxOutput {
		return text
	}
	head, tail := text[:maxOutput/4], text[len(text)-maxOutput*3/4:]
	return head[:strings.LastIndexAny(head, "\n ")+1] + "\n[… middle left out …]\n" + tail[strings.IndexAny(tail, "\n ")+1:]
}

// ctrfTests reads a report in the Common Test Report Format.
func ctrfTests(in *source.Input, file string) []test {
	var report struct {
		Results struct {
			Tests []struct {
				Name    string `json:"name"`
				Status  string `json:"status"`
				Message string `json:"message"`
				Trace   string `json:"trace"`
			} `json:"tests"`
		} `json:"results"`
	}
	if !Present(in, file, ReadJSON(in, file, &report)) {
		return nil
	}
	var tests []test
	for _, t := range report.Results.Tests {
		// pytest's plugin gives every failure one stock message; the trace tells them apart.
		if strings.HasPrefix(t.Message, "The test failed in the ") || strings.Contains(t.Trace, t.Message) {
			t.Message = cmp.Or(t.Trace, t.Message)
		} else {
			t.Message += "\n" + t.Trace
		}
		if t.Status == "passed" || t.Status == "failed" {
			tests = append(tests, test{t.Name, t.Message, t.Status == "passed"})
		}
	}
	return tests
}
