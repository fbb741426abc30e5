package induce

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/secret"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Code is an account of one trial in free words, made with no taxonomy in mind.
type Code struct {
	TrialID string `json:"trial_id"`
	// Outcome is empty if it is not known.
	Outcome data.Outcome `json:"outcome,omitempty"`
	// Phrase names the pattern, and Summary says what happened.
	Phrase   string       `json:"code"`
	Summary  string       `json:"summary,omitempty"`
	Evidence []data.Quote `json:"evidence,omitempty"`
	// Mode is the induced mode that the trial was assigned to.
	Mode string `json:"mode,omitempty"`
}

func phrase(text string) string   { return textio.Clip(textio.OneLine(secret.Mask(text)), 200) }
func sentence(text string) string { return textio.Clip(textio.OneLine(secret.Mask(text)), 600) }

// The names of columns: ours first, then those of the paper's release.
var (
	idColumns      = []string{"trial_id", "trial", "id"}
	outcomeColumns = []string{"outcome", "status"}
	phraseColumns  = []string{"code", "open_code", "labels.primary_mode_candidate", "primary_mode_candidate"}
	summaryColumns = []string{"summary", "notes", "labels.freeform_reasoning_short", "freeform_reasoning_short"}
)

// ReadCodes reads open codes from a table, or from the files of a folder. Of
// rows with one trial ID the last stands. skipped counts the rows with no code.
func ReadCodes(path string) (codes []Code, skipped int, err error) {
	places := map[string]int{}
	for _, file := range tablesAt(path) {
		err := tabular.Read(file, slices.Concat(idColumns, outcomeColumns, phraseColumns, summaryColumns), func(row *tabular.Row) error {
			code, err := codeOf(row, filepath.Base(file))
			if i, seen := places[code.TrialID]; code.Phrase == "" {
				skipped++
			} else if seen {
				codes[i] = code
			} else {
				places[code.TrialID], codes = len(codes), append(codes, code)
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	if len(codes) == 0 {
		return nil, 0, fmt.Errorf("%s holds no open codes; want a table with the columns trial_id, outcome, code and summary", path)
	}
	return codes, skipped, nil
}

func tablesAt(path string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		if ext := strings.ToLower(filepath.Ext(entry.Name())); !entry.IsDir() && entry.Name()[0] != '.' && ext != ".md" && ext != ".yaml" {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}

func codeOf(row *tabular.Row, file string) (Code, error) {
	code := Code{
		TrialID: cmp.Or(strings.Clone(row.Get(idColumns...).Text()), file+":"+strconv.Itoa(row.Line)),
		Summary: sentence(row.Get(summaryColumns...).Text()),
	}
	if cell := row.Get(phraseColumns...); !cell.Missing() {
		code.Phrase = phrase(cell.Text())
	}
	switch outcome := row.Get(outcomeColumns...); {
	case outcome.Is("pass", "passed", "success", "true", "1"):
		code.Outcome = data.Pass
	case outcome.Is("fail", "failed", "failure", "false", "0"):
		code.Outcome = data.Fail
	case !outcome.Missing() && code.Phrase != "":
		return code, errors.New("the outcome is pass or fail, not " + strconv.Quote(textio.Clip(outcome.Text(), 40)))
	}
	return code, nil
}
