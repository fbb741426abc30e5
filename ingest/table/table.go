// Package table reads plain tables with one row per trial or retrieval query.
package table

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/tabular"
)

// Format takes any file that no other format does; reading tells whether it is a table.
var Format = &source.Format{
	Name:       "table",
	Looks:      "tables of trials (CSV, TSV, JSON lines, Parquet, Arrow)",
	ClaimFile:  func(*source.Head) (source.Identity, bool) { return source.Identity{}, true },
	LastResort: true,
	Read:       read,
}

// Unknown opens the problem of a file that is no table either.
const Unknown = "not in a format that trajstat knows"

// tableName matches the files that are meant as tables, whether or not they can be used.
var tableName = regexp.MustCompile(`(?i)\.(csv|tsv|parquet|arrow|feather|xlsx)(\.gz|\.zst)?$`)

// maxProblems is how many faulty rows of a file are listed one by one.
const maxProblems = 1000

// An entry is a row that stands.
type entry struct {
	line      int
	scores    bool
	selection *data.Selection
}

// A reading is one table on its way to records.
type reading struct {
	in      *source.Input
	source  string
	row     row
	layouts map[*tabular.Header]*layout
	// unusable is why the first header cannot be used; it is nil once any can.
	unusable error
	usable   bool
	// unmapped are the user's columns that no row has had.
	unmapped []data.Rule
	// entries match in.Found.Records, and byID indexes both.
	entries []entry
	byID    map[string][]int
	// telling are the factors in which two rows with one ID are still two runs.
	telling []string
	faulty  int
}

func read(in *source.Input) error {
	if _, err := in.Stat(in.Path); err != nil {
		return err
	}
	r := &reading{
		in: in, source: in.Name(in.Path), row: row{names: interner{}, spellings: map[data.Factor]string{}}, unmapped: slices.Clone(in.Settings.Columns),
		layouts: map[*tabular.Header]*layout{}, byID: map[string][]int{},
		telling: slices.Concat(data.DesignFactors, namedFactors(&in.Settings), strings.Fields(fieldAttempt+" "+aliases[fieldAttempt])),
	}
	err := tabular.Reader{Known: knownColumns(in.Settings.Columns), Bad: r.problem}.Read(in.Path, r.visit)
	if len(r.unmapped) > 0 && r.row.Row != nil {
		rule := r.unmapped[0]
		r.usable, err = false, fmt.Errorf("--column %s=%s: there is no such column (the columns are %s)", rule.Name, rule.Value, columnList(r.row.Header))
	}
	if r.usable {
		r.finish()
		return err
	}
	in.Found.Records = nil
	if in.Path != in.Root && !tableName.MatchString(filepath.Base(in.Path)) {
		in.Found.Problems = nil
		return nil
	}
	if err == nil && r.unusable == nil && r.faulty > 0 {
		return nil
	}
	in.Found.Problems = nil
	switch {
	case err != nil && !tableName.MatchString(in.Path) && r.row.Row == nil:
		return fmt.Errorf("%s, nor a table: %w", Unknown, err)
	case err != nil:
		return err
	case r.unusable != nil:
		return r.unusable
	}
	return errors.New("the table has no rows")
}

func (r *reading) problem(line int, cause error) {
	if r.faulty++; r.faulty <= maxProblems {
		r.in.Problem(r.in.Path, line, cause)
	}
}

func (r *reading) layoutOf(h *tabular.Header) *layout {
	l := r.layouts[h]
	if l == nil {
		if len(r.layouts) > 1000 {
			clear(r.layouts)
		}
		l = newLayout(h, &r.in.Settings)
		r.layouts[h] = l
		r.unmapped = slices.DeleteFunc(r.unmapped, func(rule data.Rule) bool { return h.Index(rule.Value) >= 0 })
		if err := l.missing(h); err == nil {
			r.usable = true
		} else if r.unusable == nil {
			r.unusable = err
		}
	}
	return l
}

func (r *reading) visit(cells *tabular.Row) error {
	r.row.Row, r.row.layout, r.row.faults = cells, r.layoutOf(cells.Header), nil
	if !r.usable && cells.Line > 100*maxProblems {
		return tabular.ErrStop
	}
	t := r.row.trial()
	if t.Task == "" {
		return errors.New("the row names no task")
	}
	t.Source = r.source
	e := entry{cells.Line, r.row.scores(), r.row.selection(&t)}
	records := r.in.Found.Records
	for _, i := range r.byID[r.key(&t)] {
		if r.sameRun(&records[i].Trial, &t) {
			t.Format = r.in.Format.Name
			records[i].Trial, r.entries[i] = t, e
			r.in.Found.Superseded++
			return r.row.faults
		}
	}
	if key := r.key(&t); t.ID != "" {
		r.byID[key] = append(r.byID[key], len(r.entries))
	}
	r.entries = append(r.entries, e)
	r.in.Add(t)
	return r.row.faults
}

func (r *reading) key(t *data.Trial) string {
	if t.ID == "" {
		return ""
	}
	return t.ID + "\x00" + t.Task + "\x00" + t.Arm
}

// sameRun reports whether two rows with one ID, task and arm agree in the
// conditions that both state.
func (r *reading) sameRun(a, b *data.Trial) bool {
	return !slices.ContainsFunc(r.telling, func(name string) bool {
		x, y := a.Factor(name), b.Factor(name)
		return x != y && x != "" && y != ""
	})
}

// finish gives the rows their IDs and sorts them into trials and selections.
func (r *reading) finish() {
	found := &r.in.Found
	uses := make(map[string]int, len(r.byID))
	for i := range found.Records {
		uses[found.Records[i].Trial.ID]++
	}
	// In a file of retrieval queries, a row that does not score is no trial.
	onlySelects := !slices.ContainsFunc(r.entries, func(e entry) bool { return e.scores })
	ordinals, content := map[string]int{}, r.selectionsHash()
	for i, e := range r.entries {
		rec := &found.Records[i]
		t := &rec.Trial
		// An ID that is only a number counts rows, and means nothing outside its file.
		if own := strings.Trim(t.ID, "0123456789") != ""; !own || uses[t.ID] > 1 {
			stem := strings.Join(slices.DeleteFunc([]string{r.source, t.Task, t.Arm}, func(s string) bool { return s == "" }), ":")
			ordinals[stem]++
			t.ID, rec.LocalID = stem+":"+strconv.Itoa(ordinals[stem]), true
		} else {
			// With no arm and no measurement, nothing shows a row to be another file's.
			rec.Row, rec.LocalID = r.identity(t), t.Arm == "" && t.Factor(r.in.Settings.ArmBy) == "" && t.Seconds == nil && t.InputTokens == nil
		}
		if s := e.selection; s != nil {
			if s.ID = s.Measure + ":" + content + ":" + t.ID; !onlySelects {
				s.ID, s.TrialID = s.Measure+":"+t.ID, t.ID
			}
			found.Selections = append(found.Selections, *s)
		}
	}
	if onlySelects {
		found.Records = nil
	}
	if r.faulty > maxProblems {
		r.in.Problem(r.in.Path, 0, fmt.Errorf("%d more rows have faults", r.faulty-maxProblems))
	}
}

func (r *reading) identity(t *data.Trial) uint64 {
	text := append(make([]byte, 0, 256), r.key(t)...)
	for _, name := range r.telling {
		text = append(append(text, 0), t.Factor(name)...)
	}
	return xxh3.Hash(text)
}

// selectionsHash is the same only for copies of a table, whose queries count once.
func (r *reading) selectionsHash() string {
	h := xxh3.New()
	for _, e := range r.entries {
		if s := e.selection; s != nil {
			_, _ = fmt.Fprintf(h, "%q %q %q %q", s.Task, s.Factors, s.Gold, s.Chosen)
		}
	}
	return strconv.FormatUint(h.Sum64(), 36)
}
