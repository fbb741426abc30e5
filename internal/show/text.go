package show

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/textio"
)

// How much is shown unless all is asked for.
const (
	lineWidth     = 160
	stepLines     = 6
	documentLines = 14
	failedTests   = 8
)

type printer struct {
	*console.Console
	full    bool
	clipped bool
}

// Print writes the trial for a terminal. Unless full is set, long text keeps
// only its first and last lines.
func (t *Trial) Print(c *console.Console, full bool) {
	p := &printer{Console: c, full: full}
	p.facts(&t.Trial)
	p.labels(t.Labels)
	p.documents(t.Transcript)
	p.threads(t.Threads)
	p.Print("")
	p.steps(t.Transcript)
	if p.clipped {
		c.Note("Long text was clipped: --full shows all of it, and --steps N-M some steps whole.")
	}
}

// PrintSteps writes only the steps, whole.
func (t *Trial) PrintSteps(c *console.Console) {
	(&printer{Console: c, full: true}).steps(t.Transcript)
}

// join puts the parts that are known on one line.
func join(separator string, parts ...string) string {
	return textio.OneLine(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator))
}

func known[T any](value *T, write func(T) string) string {
	if value == nil {
		return ""
	}
	return write(*value)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func usage(u data.Usage) string {
	count := func(n *int64, what string) string {
		return known(n, func(n int64) string { return textio.Thousands(n) + " " + what })
	}
	return join(", ", known(u.ModelCalls, func(n int64) string { return textio.Count(n, "model call") }),
		count(u.InputTokens, "tokens in"), count(u.CachedTokens, "of them cached"), count(u.OutputTokens, "out"), count(u.PeakContext, "at peak"))
}

func (p *printer) facts(t *data.Trial) {
	var factors []string
	for _, f := range t.Factors {
		factors = append(factors, f.Name+"="+f.Value)
	}
	for _, fact := range [][2]string{
		{"Trial", t.ID + when(t.Synthetic, " (synthetic data)")},
		{"Task", t.Task},
		{"Arm", t.Arm},
		{"Outcome", join(", ", string(t.Outcome),
			known(t.Reward, func(r float64) string { return "reward " + strconv.FormatFloat(r, 'g', -1, 64) }), t.Exception,
			when(t.CutOff, "cut off"), when(t.Unanswered, "the model never answered"),
			when(t.Control, "a control run, left out of rates"), when(t.Orphan, "a subagent whose parent is missing"))},
		{"Agent", join(" ", t.Agent, t.AgentVersion)},
		{"Model", t.Model},
		{"Factors", join(", ", factors...)},
		{"Spent", join(", ", usage(t.Usage), known(t.CostUSD, func(x float64) string { return fmt.Sprintf("$%.4f", x) }),
			known(t.Seconds, func(x float64) string { return fmt.Sprintf("%.0f s", x) }))},
		{"Skills", join("; ", known(t.SkillsOffered, func(n int32) string { return textio.Thousands(n) + " offered" }),
			when(len(t.SkillsLoaded) > 0, "loaded "+strings.Join(t.SkillsLoaded, ", ")),
			when(len(t.SkillsFailed) > 0, "failed to load "+strings.Join(t.SkillsFailed, ", ")))},
		{"Source", t.Source + " (" + t.Format + ")"},
	} {
		if fact[1] != "" {
			p.Print("%-8s %s", fact[0], textio.OneLine(fact[1]))
		}
	}
}

func (p *printer) labels(labels []data.Label) {
	for _, l := range labels {
		p.Print("\nLabel by %s: %s", textio.OneLine(l.Judge), textio.OneLine(l.Mode))
		p.Print("  (%s)", join(", ", when(string(l.JudgeKind) != l.Judge, string(l.JudgeKind)+"-labelled"), "taxonomy "+l.Taxonomy,
			when(l.Confidence != "", l.Confidence+" confidence"), when(l.GroupID != "", "group "+l.GroupID)))
		if l.Explanation != "" {
			p.Print("  %s", textio.OneLine(l.Explanation))
		}
		for _, q := range l.Evidence {
			place := cmp.Or(when(q.Step > 0, fmt.Sprint("step ", q.Step)), strings.ReplaceAll(string(q.Document), "_", " "), "quote")
			p.Print("  %s: \"%s\"", place, textio.OneLine(q.Text))
		}
	}
}

func (p *printer) documents(t *data.Transcript) {
	section := func(title string, docs []data.Document, lines int) {
		for _, d := range docs {
			p.Print("\n%s", join(" ", title, d.Name))
			p.text(d.Text, lines)
		}
	}
	section("Instruction", t.Docs(data.DocInstruction), documentLines)
	section("Workflow memory", t.Docs(data.DocWorkflow), stepLines)
	section("Assigned skill", t.Docs(data.DocSkill), stepLines)
	section("Exception", t.Docs(data.DocException), stepLines)
	failed, passed := t.Docs(data.DocFailedTest), len(t.Docs(data.DocPassedTest))
	if len(failed)+passed > 0 {
		p.Print("\nVerifier: %s failed, %s passed", textio.Count(len(failed), "test"), textio.Thousands(passed))
	}
	if !p.full && len(failed) > failedTests {
		failed, p.clipped = failed[:failedTests], true
	}
	section("Failed test", failed, stepLines)
	if p.full || len(failed) == 0 && t.Trial.Outcome != data.Pass {
		section("Verifier output", t.Docs(data.DocVerifier), documentLines)
	}
}

func (p *printer) threads(threads []data.Thread) {
	if len(threads) < 2 {
		return
	}
	p.Print("\nThreads")
	for _, t := range threads {
		p.Print("  %s", join(", ", t.ID, when(t.ID != data.MainThread, join(" ", string(t.Kind), t.Name)),
			when(t.SpawnStep > 0, fmt.Sprint("from step ", t.SpawnStep)), usage(t.Usage)))
	}
}

func (p *printer) steps(t *data.Transcript) {
	events := map[int32][]data.SkillEvent{}
	for _, e := range t.SkillEvents {
		events[e.Step] = append(events[e.Step], e)
	}
	p.events(events[0])
	if len(t.Steps) == 0 {
		p.Print("The trial has no transcript.")
	}
	for i := range t.Steps {
		s := &t.Steps[i]
		p.Print("[%d] %s", s.Step, join(" ", when(s.ThreadID != data.MainThread, "("+s.ThreadID+")"), string(s.Kind), s.Tool, s.Target,
			when(s.CallStep > 0 && s.CallStep != s.Step-1, fmt.Sprint("for step ", s.CallStep)), when(s.Failed, "FAILED")))
		p.text(s.Text, stepLines)
		p.events(events[s.Step])
	}
}

// events gives a line to each event, but one line to all offers.
func (p *printer) events(events []data.SkillEvent) {
	var offered []string
	for _, e := range events {
		if e.Event == data.SkillOffered {
			offered = append(offered, e.Skill)
		}
	}
	if len(offered) > 0 {
		p.Print("  * %s offered: %s", textio.Count(len(offered), "skill"), p.line(join(", ", offered...)))
	}
	for _, e := range events {
		if e.Event != data.SkillOffered {
			p.Print("  * skill %s", join(" ", e.Skill+":", string(e.Event), when(e.Route != "", "by "+string(e.Route)), e.Path, p.line(e.Cause)))
		}
	}
}

// text prints users' text behind a bar, so that it cannot pass for a heading.
func (p *printer) text(text string, limit int) {
	if text = strings.Trim(text, "\r\n"); text == "" {
		return
	}
	lines := strings.Split(text, "\n")
	if !p.full && len(lines) > limit+1 {
		gap := "… " + textio.Count(len(lines)-limit, "line") + " …"
		lines, p.clipped = slices.Concat(lines[:limit/2], []string{gap}, lines[len(lines)-limit/2:]), true
	}
	for i, line := range lines {
		lines[i] = p.line(strings.TrimSuffix(line, "\r"))
	}
	p.Print("  | %s", strings.Join(lines, "\n  | "))
}

func (p *printer) line(line string) string {
	if p.full {
		return line
	}
	short := textio.Clip(line, lineWidth)
	p.clipped = p.clipped || short != line
	return short
}
