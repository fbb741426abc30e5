package rules

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
)

func (r *record) noTestsRan() (evidence, bool) {
	return nil, !slices.ContainsFunc(r.Documents, func(d data.Document) bool { return d.Kind == data.DocFailedTest || d.Kind == data.DocPassedTest })
}

var moduleName = regexp.MustCompile(`(?:named|called|module) ['‘"]([\w@/-]+)['’"]`)

// packageMissing holds if the tests lack a module that was not the agent's to write or install.
func (r *record) packageMissing() (evidence, bool) {
	h := r.sign("module_missing")
	if h == nil {
		return nil, false
	}
	name := moduleName.FindStringSubmatch(h.quote.Text)
	if name == nil || r.Instruction() == "" || strings.Contains(strings.ToLower(r.Instruction()), strings.ToLower(name[1])) {
		return nil, false
	}
	own := slices.ContainsFunc(r.Steps, func(s data.Step) bool {
		return adherence.Wrote(&s) && (strings.Contains(s.Target, name[1]) || strings.Contains(s.Text, name[1]+".py"))
	})
	return evidence{h.quote}, !own
}

var (
	comparison = regexp.MustCompile(`(?:^E?\s*(?:AssertionError: )?assert (.+) == (.+)|AssertionError: (\S.*) != (\S.*)|(?i:expected):? ([-\d.e]+),? (?:but )?(?i:got|found):? ([-\d.e]+\d))$`)
	wholeWords = func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '.' && c != '-' }
)

// nearMiss holds if the first failed comparison is of two spellings of one value.
func (r *record) nearMiss() (evidence, bool) {
	for line := range lines(r.passages(inFirstFailure)) {
		if len(line.Text) > 2*shortMessage {
			continue
		}
		if m := comparison.FindStringSubmatch(line.Text); m != nil {
			got, want := m[1]+m[3]+m[5], m[2]+m[4]+m[6]
			// pytest writes an ellipsis for the part that may well differ.
			return evidence{line}, !strings.Contains(line.Text, "...") && (sameWords(got, want) || sameQuantity(got, want))
		}
	}
	return nil, false
}

// sameWords reports whether two values differ only in case, quotes, brackets and spaces.
func sameWords(a, b string) bool {
	x, y := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(a, `\n`, " ")), wholeWords), strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(b, `\n`, " ")), wholeWords)
	return len(x) > 0 && slices.Equal(x, y)
}

// sameQuantity reports whether one number is the other rounded, or in a unit 100 or 1,000 times as large.
func sameQuantity(a, b string) bool {
	b, _, _ = strings.Cut(b, " ± ")
	if a, b = strings.Trim(a, `'"`), strings.Trim(b, `'"`); len(a) > len(b) {
		a, b = b, a
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	// With fewer digits, two numbers are alike by chance.
	if errX != nil || errY != nil || len(strings.Trim(strings.NewReplacer(".", "", "-", "").Replace(a), "0")) < 2 {
		return false
	}
	if _, decimals, ok := strings.Cut(a, "."); ok && len(b) > len(a) && strconv.FormatFloat(y, 'f', len(decimals), 64) == a {
		return true
	}
	return slices.ContainsFunc([]float64{1e-6, 1e-3, 1e-2, 1e2, 1e3, 1e6}, func(unit float64) bool { return math.Abs(x/y/unit-1) < 1e-3 })
}

var absolutePath = regexp.MustCompile(`(?:^|[\s'"(:=])(/[\w.@+-]+(?:/[\w.@+-]*\w)+)`)

// misplaced holds if the agent wrote the missing file in another folder, or if
// other tests pass and the task never said where the verifier would look.
func (r *record) misplaced() (evidence, bool) {
	var missing string
	for line := range lines(r.passages(inFirstFailure)) {
		for _, m := range absolutePath.FindAllStringSubmatch(line.Text, 4) {
			if missing == "" && !strings.Contains(m[1], "/lib/python") && !strings.HasPrefix(m[1], "/tests/") && !strings.HasPrefix(m[1], "/proc/") {
				missing = m[1]
			}
		}
	}
	if missing == "" || len(r.Steps) == 0 {
		return nil, false
	}
	name := path.Base(missing)
	for i := range r.Steps {
		s := &r.Steps[i]
		if s.Kind == data.StepToolCall && s.Action == data.ActionWrite && path.Base(s.Target) == name && path.IsAbs(s.Target) {
			return evidence{excerpt(s, "")}, s.Target != missing
		}
	}
	_, finished := r.finished()
	return nil, finished && len(r.Docs(data.DocPassedTest)) > len(r.Docs(data.DocFailedTest)) && !strings.Contains(r.Instruction(), name)
}

var formTest = regexp.MustCompile(`(?i)(^|[^a-z])(format(ted|ting)?|schema|well.?formed|headers?|columns|naming|file.?names?|(required|json|output).keys|fields|d?types|precision|signature|valid.json|extra.files)($|[^a-z])`)

// onlyFormTestsFailed holds if every failed test is named for a matter of form, and another test passed.
func (r *record) onlyFormTestsFailed() (evidence, bool) {
	failed := r.Docs(data.DocFailedTest)
	if len(failed) == 0 || len(r.Docs(data.DocPassedTest)) == 0 ||
		slices.ContainsFunc(failed, func(d data.Document) bool { return !formTest.MatchString(testName(d)) }) {
		return nil, false
	}
	quotes := evidence{{Document: data.DocFailedTest, Text: failed[0].Name}}
	if h := r.sign("wrong_result"); h != nil {
		quotes = append(quotes, h.quote)
	}
	return quotes, true
}

// testName is a test's own name, without its file, class and parameters.
func testName(d data.Document) string {
	name, _, _ := strings.Cut(d.Name, "[")
	return name[strings.LastIndexByte(name, ':')+1:]
}
