package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// maxFactor is the longest value that serves as a factor; longer ones are prose.
const maxFactor = 120

// maxKept bounds the texts that are remembered, since some columns never repeat one.
const maxKept = 1 << 16

// outcomeWords are the words for how a trial ended, beside true, false and numbers.
var outcomeWords = map[data.Outcome][]string{
	data.Pass:     strings.Fields("pass passed success succeeded successful ok resolved solved correct c"),
	data.Fail:     strings.Fields("fail failed failure unsuccessful unresolved unsolved incorrect wrong i"),
	data.Unscored: strings.Fields("unscored error errored skipped skip cancelled canceled pending running unknown"),
}

var timeoutWords = []string{"timeout", "timed out", "agent timeout"}

// A row reads the fields of one row, and collects what is wrong with them.
type row struct {
	*tabular.Row
	*layout
	names     interner
	spellings map[data.Factor]string
	faults    error
}

// An interner cleans each distinct text once and keeps one copy of it.
type interner map[string]string

func (in interner) text(cell tabular.Cell) string {
	raw := cell.Text()
	clean, ok := in[raw]
	if !ok {
		raw = strings.Clone(raw)
		if clean = source.Clean(raw); len(in) < maxKept {
			in[raw] = clean
		}
	}
	return clean
}

func (r *row) cell(field string) tabular.Cell {
	if i, ok := r.at[field]; ok {
		return r.At(i)
	}
	return tabular.Cell{}
}

func (r *row) text(field string) string { return r.names.text(r.cell(field)) }

// known is the text of a field, unless it says that there is none.
func (r *row) known(field string) string {
	if r.cell(field).Missing() {
		return ""
	}
	return r.spelled(field, r.text(field))
}

// spelled makes the values of a condition that differ only in letter case, in
// the width of letters or in a final period one value, as it was first written.
func (r *row) spelled(condition, value string) string {
	if first, ok := r.spellings[data.Factor{Name: condition, Value: value}]; ok {
		return first
	}
	key := data.Factor{Name: condition, Value: strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")}
	first := cmp.Or(r.spellings[key], value)
	if len(r.spellings) < maxKept {
		r.spellings[key], r.spellings[data.Factor{Name: condition, Value: value}] = first, first
	}
	return first
}

func (r *row) fault(field string, err error) {
	if err != nil && r.faults == nil {
		r.faults = fmt.Errorf("%s: %w, so it counts as unknown", r.Header.Names[r.at[field]], err)
	}
}

func amount[N int64 | float64](r *row, field string, parse func(tabular.Cell) (*N, error)) *N {
	if !r.has(field) {
		return nil
	}
	n, err := parse(r.cell(field))
	if n != nil && *n < 0 {
		n, err = nil, errors.New("it is negative")
	}
	r.fault(field, err)
	return n
}

func (r *row) flag(field string) bool {
	truth, _ := r.cell(field).Bool()
	return truth != nil && *truth
}

func (r *row) list(field string) []string {
	items := r.cell(field).List()
	for i := range items {
		items[i] = source.Clean(items[i])
	}
	return items
}

func (r *row) trial() data.Trial {
	t := data.Trial{
		ID: source.Clean(strings.Clone(r.cell(fieldID).Text())), Task: r.text(fieldTask), Arm: r.text(fieldArm),
		Agent: r.known(data.FactorAgent), AgentVersion: r.known(fieldAgentVersion), Model: r.known(data.FactorModel),
		CostUSD: amount(r, fieldCost, tabular.Cell.Float), Seconds: amount(r, fieldSeconds, tabular.Cell.Float),
		Synthetic: r.flag(fieldSynthetic), Unanswered: r.flag(fieldUnanswered),
		Usage: r.usage(), Factors: r.factorSet(),
	}
	if r.guessedID && t.ID == t.Task { // a column called id that only repeats the task
		t.ID = ""
	}
	t.Control = harness.IsControl(t.Agent)
	if t.SkillsLoaded = r.list(fieldLoaded); t.SkillsLoaded != nil {
		t.SkillsLoaded = slices.Compact(slices.Sorted(slices.Values(t.SkillsLoaded)))
	}
	if failed, err := r.cell(fieldException).Bool(); err != nil || failed != nil && *failed {
		t.Exception = textio.Clip(textio.OneLine(r.text(fieldException)), maxFactor)
	}
	r.score(&t)
	if t.Exception == "" && r.cell(fieldStatus).Is(timeoutWords...) {
		t.Exception = harness.Timeout
	}
	kind, _, _ := strings.Cut(t.Exception, ":")
	t.CutOff = r.flag(fieldCutOff) || !r.has(fieldCutOff) && (harness.IsCutOff(kind) || r.cell(fieldException).Is(timeoutWords...))
	return t
}

func (r *row) usage() data.Usage {
	count := func(field string) *int64 { return amount(r, field, tabular.Cell.Int) }
	u := data.Usage{
		ModelCalls: count(fieldCalls), InputTokens: count(fieldInput), CachedTokens: count(fieldCached),
		OutputTokens: count(fieldOutput), PeakContext: count(fieldPeak),
	}
	// Where cache reads and writes have columns of their own, input leaves them out.
	if read := count(fieldCacheRead); u.CachedTokens == nil && u.InputTokens != nil {
		u = u.Plus(data.Usage{InputTokens: read, CachedTokens: read}).Plus(data.Usage{InputTokens: count(fieldCacheWrite)})
	}
	return u
}

// score sets the reward from its own column, or else from the outcome's.
func (r *row) score(t *data.Trial) {
	for _, field := range []string{fieldReward, fieldOutcome} {
		cell := r.cell(field)
		if t.Reward != nil || cell.Missing() {
			continue
		}
		reward, notNumber := cell.Float()
		if t.Reward = reward; notNumber == nil {
			continue
		}
		switch truth, _ := cell.Bool(); {
		case truth != nil && *truth, slices.Contains(outcomeWords[data.Pass], tabular.Key(cell.Text())):
			t.Reward = new(1.0)
		case truth != nil, slices.Contains(outcomeWords[data.Fail], tabular.Key(cell.Text())):
			if !r.flag(fieldCutOff) {
				t.Reward = new(0.0)
			}
		case cell.Is(timeoutWords...):
			t.Exception = harness.Timeout
		case cell.Is(outcomeWords[data.Unscored]...):
		case field == fieldOutcome && !strings.ContainsAny(cell.Text(), "0123456789"):
			r.fault(field, fmt.Errorf("%q is neither pass nor fail", textio.Clip(cell.Text(), 40)))
		default:
			r.fault(field, notNumber)
		}
	}
}

func (r *row) factorSet() data.Factors {
	if len(r.factors) == 0 {
		return nil
	}
	set := make(data.Factors, 0, len(r.factors))
	for _, f := range r.factors {
		cell := r.At(f.at)
		// A factor's value may well be "none", as in guidance=none.
		if text := cell.Text(); len(text) <= maxFactor && !cell.IsList() && !strings.Contains(text, "\n") && (!cell.Missing() || cell.Is("none")) {
			set = append(set, data.Factor{Name: f.name, Value: r.spelled(f.name, r.factorValue(cell))})
		}
	}
	return set
}

// factorValue writes a whole number, and a number with a decimal comma, in one way.
func (r *row) factorValue(cell tabular.Cell) string {
	if text := cell.Text(); strings.Contains(text, ",") || strings.HasSuffix(text, ".0") {
		if x, _ := cell.Float(); x != nil {
			return strconv.FormatFloat(*x, 'f', -1, 64)
		}
	}
	return r.names.text(cell)
}

// selection reads the row as a retrieval query, if it is one.
func (r *row) selection(t *data.Trial) *data.Selection {
	s := data.Selection{Task: t.Task, Ingested: true, Source: t.Source}
	switch {
	case r.selects():
		s.Measure, s.Chosen = data.MeasureSelection, r.list(fieldSelected)
	case r.has(fieldGold) && r.has(fieldLoaded):
		s.Measure, s.Chosen = data.MeasureUse, t.SkillsLoaded
	default:
		return nil
	}
	s.Gold = r.list(fieldGold)
	s.Factors = t.Factors.With(data.FactorAgent, t.Agent).With(data.FactorModel, t.Model).With(fieldArm, t.Arm).Slice()
	if size, err := strconv.ParseInt(t.Factors.Get(data.FactorPoolSize), 10, 32); err == nil {
		s.PoolSize = int32(size)
	}
	return new(s) // a copy, so that a row that is no query allocates nothing
}
