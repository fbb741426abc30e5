package scan

import (
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// Fillers are the things that fill a context, in the order of [Window.Fill].
// What the log does not show is mostly the system prompt and tool definitions.
var Fillers = []string{"listing", "skill_bodies", "tool_output", "conversation", "not_in_log"}

// Places in [Fillers].
const (
	FillListing = iota
	FillSkills
	FillTools
	FillConversation
	FillUnseen
)

// A Window is the context of one thread.
type Window struct {
	Thread, Model string
	Kind          data.ThreadKind
	Calls         int
	// Spent is the thread's own tokens in and out, and Peak its largest context. Zero is unknown.
	Spent, Peak int64
	Compactions int
	// Fill divides the peak among [Fillers], if the log has the call that reached it.
	Fill []int64
	// Largest cites the largest tool result at the peak, which Tool gave.
	Largest       data.Quote
	Tool          string
	LargestTokens int64
}

func (r *reading) windows() {
	for i := range r.Threads {
		th := r.threads[r.Threads[i].ID]
		w := Window{Thread: strings.Clone(th.ID), Model: strings.Clone(th.Model), Kind: th.Kind, Calls: len(th.calls), Spent: spent(th.Usage), Compactions: len(th.compactions)}
		if th.PeakContext != nil {
			w.Peak = *th.PeakContext
		}
		if at := slices.IndexFunc(th.calls, func(c data.Call) bool { return c.InputTokens != nil && *c.InputTokens == w.Peak }); at >= 0 && w.Peak > 0 {
			r.fill(&w, th, th.calls[at].Step)
		}
		r.facts.Windows = append(r.facts.Windows, w)
	}
}

// spent is the tokens in and out, or those in alone where the output is unknown.
func spent(u data.Usage) (tokens int64) {
	for _, n := range []*int64{u.InputTokens, u.OutputTokens} {
		if n != nil && u.InputTokens != nil {
			tokens += *n
		}
	}
	return tokens
}

// fill divides the context of the call at a step by the text that it held.
func (r *reading) fill(w *Window, th *thread, step int32) {
	from, _ := th.stretch(step - 1)
	bytes, bodies := make([]int, len(Fillers)), map[int32]bool{}
	for _, e := range r.SkillEvents {
		bodies[e.BodyStep] = true
	}
	var largest *data.Step
	for _, s := range th.between(from, step) {
		switch size := len(s.Text) + stepBytes; {
		case bodies[s.Step]:
			bytes[FillSkills] += size
		case s.Kind == data.StepToolResult:
			if bytes[FillTools] += size; largest == nil || len(s.Text) > len(largest.Text) {
				largest = s
			}
		default:
			bytes[FillConversation] += size
		}
	}
	if bytes[FillListing] = th.listingBytes; from <= r.facts.ListingStep && r.facts.ListingStep > 0 {
		bytes[FillConversation] = max(0, bytes[FillConversation]-th.listingBytes)
	}
	total := 0
	for _, n := range bytes {
		total += n
	}
	// Agents also drop old results without saying so, and then the text is more than the context.
	scale := min(1, float64(w.Peak)/float64(max(1, r.facts.Tokens(total))))
	w.Fill = make([]int64, len(Fillers))
	w.Fill[FillUnseen] = w.Peak
	for i, n := range bytes[:FillUnseen] {
		w.Fill[i] = min(w.Fill[FillUnseen], int64(scale*float64(r.facts.Tokens(n))))
		w.Fill[FillUnseen] -= w.Fill[i]
	}
	if largest != nil {
		w.Largest, w.Tool, w.LargestTokens = quote(largest, ""), strings.Clone(largest.Tool), r.facts.Tokens(len(largest.Text))
	}
}

// A Point is the size of a trial's main context at one call, counted from 1.
type Point struct {
	Call   int
	Tokens int64
	// Loaded and Compacted say what has happened since the call before.
	Loaded, Compacted bool
}

// Curve returns the main context at every call that records its size.
func Curve(t *data.Transcript) (points []Point) {
	th := threadsOf(t)[data.MainThread]
	if th == nil {
		return nil
	}
	var before int32
	for i, c := range th.calls {
		since := func(step int32) bool { return before <= step && step < c.Step }
		if c.InputTokens != nil {
			loaded := slices.ContainsFunc(t.SkillEvents, func(e data.SkillEvent) bool {
				return e.Event == data.SkillLoaded && e.ThreadID == th.ID && since(max(e.Step, e.BodyStep))
			})
			points, before = append(points, Point{i + 1, *c.InputTokens, loaded, slices.ContainsFunc(th.compactions, since)}), c.Step
		}
	}
	return points
}
