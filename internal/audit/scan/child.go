package scan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/shellcall"
)

// Work is the most that a subagent did.
type Work string

// The kinds of work. The empty one means that the log lacks the subagent's steps.
const (
	Searched Work = "search" // it only read and searched
	Ran      Work = "run"    // it ran programs
	Wrote    Work = "write"
)

// A Child is a subagent, a fork, or a skill that ran on its own.
type Child struct {
	Thread, Name, Model string
	Kind                data.ThreadKind
	// Spent, Peak, Read (tool output) and Returned are tokens. Zero is unknown.
	Spent, Peak, Read, Returned int64
	// Inherited is a fork's first context, times its calls.
	Inherited int64
	Work      Work
	// Brief cites what it was asked, if the log has that. Then the rest say what that gives.
	Brief                data.Quote
	Scope, Check, Report bool
	// Lookup says that it was asked only to find something, and ReadOnly that it was told to change nothing.
	Lookup, ReadOnly bool
	// Edit cites its first change to a file that was there before.
	Edit data.Quote
}

// A Clash is a file that two subagents wrote while both were running.
type Clash struct {
	File          string
	First, Second int32
}

// briefBytes is how much of a brief is read.
const briefBytes = 12 << 10

// How briefs word things, in lower case.
var (
	givesScope   = regexp.MustCompile(`[\w.~-]/[\w.*-]|\w\.[a-z]{1,4}\b|\b(only|focus|scope|limit(ed)?|do not|don't|diff|branch|director(y|ies)|folder|package|module)\b`)
	givesCheck   = regexp.MustCompile(`\b(verif\w+|confirm\w*|validat\w+|make sure|ensure|double.check|check (that|whether|if|it)|run (the |all )?\w* ?(tests?|lint\w*|build)|tests? (must |should )?pass|done when|evidence|cite|line numbers?|file:line|file.line)`)
	givesReport  = regexp.MustCompile(`\b(return|report\w*|respond|reply|output|summar\w+|provide|give|answer|format|tell me|list|include|show|explain|describe|i need|i want|words|bullets?|table|json|for each|findings|deliver\w*|produce|write.up|flag)\b|\?`)
	asksToFind   = regexp.MustCompile(`\b(find|search|locate|list|look (for|up)|explore|where|which|count|grep|map|survey|inventory)\b`)
	asksToThink  = regexp.MustCompile(`\b(review\w*|audit\w*|analy[sz]\w+|design\w*|plan\w*|evaluat\w+|assess\w*|verif\w+|bugs?|judg\w+|critiqu\w+|diagnos\w+|why|finder|recommend\w*)\b`)
	forbidsEdits = regexp.MustCompile(`\b(do not|don't|never) (edit|modify|change|write) (any ?thing|(any |the )?(files?|code))\s*[.,;\n]|\b(do not|don't) make (any )?(code )?(changes|edits)\s*[.,;\n]|\bread.only (review|task|audit|research)`)
	// looks are the commands, beyond the incidental, that change nothing.
	looks = regexp.MustCompile(`^(git (-C \S+ )?(diff|log|show|status|grep|blame|ls-files|rev-parse|branch|merge-base)|gh (pr|issue) (view|diff|list)|jq|diff|fd|ag)\b`)
)

func (r *reading) children() {
	writers := map[string][]*data.Step{}
	for i := range r.Threads {
		th := r.threads[r.Threads[i].ID]
		if th.Kind == data.ThreadMain || th.Kind == data.ThreadSummary {
			continue
		}
		c := Child{Thread: strings.Clone(th.ID), Name: strings.Clone(th.Name), Model: strings.Clone(th.Model), Kind: th.Kind, Spent: spent(th.Usage)}
		if th.PeakContext != nil {
			c.Peak = *th.PeakContext
		}
		if s := r.step(th.ReturnStep); s != nil {
			c.Returned = r.facts.Tokens(len(s.Text))
		}
		if th.Kind == data.ThreadFork && len(th.calls) > 0 && th.calls[0].InputTokens != nil {
			c.Inherited = *th.calls[0].InputTokens * int64(len(th.carrying(th.calls[0].Step-1)))
		}
		r.brief(&c, th)
		r.work(&c, th, writers)
		r.facts.Children = append(r.facts.Children, c)
	}
	for _, file := range slices.Sorted(maps.Keys(writers)) {
		r.clash(file, writers[file])
	}
}

func (r *reading) brief(c *Child, th *thread) {
	s := r.step(th.SpawnStep)
	if s == nil || s.Action != data.ActionDelegate {
		s = th.nextRequest(0)
	}
	if s == nil || th.Kind == data.ThreadSkill {
		return
	}
	text := strings.ToLower(s.Text[:min(len(s.Text), briefBytes)])
	c.Brief, c.Scope, c.Check, c.Report = quote(s, ""), givesScope.MatchString(text), givesCheck.MatchString(text), givesReport.MatchString(text)
	c.ReadOnly = forbidsEdits.MatchString(text + "\n")
	c.Lookup = asksToFind.MatchString(text[:min(len(text), 300)]) && !asksToThink.MatchString(text)
}

// work finds what a subagent read and did, and adds its writes to those of others.
func (r *reading) work(c *Child, th *thread, writers map[string][]*data.Step) {
	read := 0
	for _, s := range th.steps {
		wrote := func(file string, edited bool) {
			if c.Work = Wrote; file != "" {
				writers[file] = append(writers[file], s)
			}
			if edited && c.Edit.Step == 0 && !strings.HasPrefix(file, "/tmp/") {
				c.Edit = data.Quote{Step: s.Step, Text: strings.Clone(file)}
			}
		}
		if s.Kind == data.StepToolResult {
			read += len(s.Text)
		}
		if s.Kind != data.StepToolCall {
			continue
		}
		switch c.Work = cmp.Or(c.Work, Searched); s.Action {
		case data.ActionWrite, data.ActionEdit:
			wrote(s.Target, s.Action == data.ActionEdit)
		case data.ActionShell:
			for _, command := range shellcall.Commands(s.Text) {
				if file := command.Written(); file != "" && !strings.HasPrefix(file, "/tmp/") && !strings.Contains(file, shellcall.Unknown) {
					wrote(file, command.InPlace())
				} else if c.Work == Searched && !command.Incidental() && !looks.MatchString(strings.Join(command.Args, " ")) {
					c.Work = Ran
				}
			}
		}
	}
	c.Read = r.facts.Tokens(read)
}

// clash notes the first two writers of a file whose lives overlap, neither having started the other.
func (r *reading) clash(file string, writes []*data.Step) {
	writes = slices.CompactFunc(writes, func(a, b *data.Step) bool { return a.ThreadID == b.ThreadID })
	for i, first := range writes {
		for _, second := range writes[i+1:] {
			a, b := r.threads[first.ThreadID], r.threads[second.ThreadID]
			if a != b && a.Parent == b.Parent && a.startsBeforeEndOf(b) && b.startsBeforeEndOf(a) {
				r.facts.Clashes = append(r.facts.Clashes, Clash{strings.Clone(file), first.Step, second.Step})
				return
			}
		}
	}
}

// startsBeforeEndOf goes by the clock where the log has one, and else by the parent's steps.
func (th *thread) startsBeforeEndOf(other *thread) bool {
	if start, end := th.steps[0].Time, other.steps[len(other.steps)-1].Time; start != 0 && end != 0 {
		return start < end
	}
	return th.SpawnStep > 0 && th.SpawnStep < other.ReturnStep
}
