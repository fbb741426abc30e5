package harness

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// pytestVerdicts says for each word that ends a test whether it passed.
var pytestVerdicts = map[string]bool{"PASSED": true, "FAILED": false, "ERROR": false}

// pytestTests finds the tests in pytest's output, from its verbose lines and
// its short summary. A failure's message is its traceback, if that was printed.
func pytestTests(output string) []test {
	if strings.Contains(output, "\x1b[") {
		output = colours.ReplaceAllString(output, "")
	}
	var tests []test
	at := map[string]int{}
	for line := range strings.Lines(output) {
		t, ok := pytestLine(strings.TrimSpace(line))
		if i, seen := at[t.name]; ok && seen {
			// A test that passed can still fail in its teardown.
			tests[i] = test{t.name, cmp.Or(t.message, tests[i].message), t.passed && tests[i].passed}
		} else if ok {
			at[t.name], tests = len(tests), append(tests, t)
		}
	}
	if slices.ContainsFunc(tests, func(t test) bool { return !t.passed }) {
		traces := pytestTraces(output)
		for i, t := range tests {
			title := t.name
			if _, inFile, ok := strings.Cut(t.name, "::"); ok {
				title = strings.ReplaceAll(inFile, "::", ".")
			}
			tests[i].message = cmp.Or(traces[title], t.message)
		}
	}
	return tests
}

// pytestLine reads "FAILED file.py::name - message" or "file.py::name FAILED [ 50%]".
func pytestLine(line string) (test, bool) {
	word, rest, _ := strings.Cut(line, " ")
	if passed, ok := pytestVerdicts[word]; ok {
		name, message, _ := strings.Cut(rest, " - ")
		file, _, _ := strings.Cut(name, "::")
		return test{name, message, passed}, strings.HasSuffix(file, ".py") && !strings.Contains(file, " ")
	}
	if strings.Contains(word, ".py::") {
		for verdict, passed := range pytestVerdicts {
			if name, after, ok := strings.Cut(line, " "+verdict); ok && strings.Trim(after, " [0123456789%]") == "" {
				return test{name: name, passed: passed}, true
			}
		}
	}
	return test{}, false
}

// pytestTraces returns the text under each "___ title ___" rule, by the test that it names.
func pytestTraces(output string) map[string]string {
	traces := map[string]string{}
	title, start, end := "", 0, 0
	finish := func() {
		if title != "" && traces[title] == "" {
			traces[title] = output[start:end]
		}
	}
	for line := range strings.Lines(output) {
		rule := strings.TrimSpace(line)
		name := strings.Trim(rule, "_")
		opens := len(name) < len(rule) && strings.HasPrefix(name, " ") && strings.HasSuffix(name, " ") && strings.Trim(name, "_ ") != ""
		if opens || strings.HasPrefix(rule, "=====") && strings.Contains(rule, " ") {
			finish()
			title, start = "", end+len(line)
		}
		if opens {
			title = strings.TrimSpace(name)
			for _, phase := range []string{"ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting "} {
				title = strings.TrimPrefix(title, phase)
			}
		}
		end += len(line)
	}
	finish()
	return traces
}
