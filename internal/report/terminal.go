package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// How much of each list fits on one screen. The pages have the rest.
const (
	shownConclusions = 3
	shownArms        = 8
	shownRows        = 12
	shownColumns     = 8
	shownChecks      = 4
	shownFindings    = 1
	shownSkills      = 6
	widestCell       = 44
)

// SyntheticNote goes with whatever is shown of generated trials.
const SyntheticNote = "Synthetic data: these trials were generated, and say nothing about any real agent or skill."

// A screen collects lines of text that are safe for a terminal.
type screen struct {
	lines []string
	// width is where prose is broken, or zero for nowhere.
	width int
}

func (s *screen) line(indent, text string) {
	line := indent
	for i, word := range strings.Split(textio.OneLine(text), " ") {
		if i > 0 && s.width > 0 && utf8.RuneCountInString(line+word) >= s.width {
			s.lines, line = append(s.lines, line), indent+"  "
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	s.lines = append(s.lines, line)
}

// conclusion puts how sure a statement is on a line of its own.
func (s *screen) conclusion(prefix string, c Conclusion) {
	s.line("", prefix+c.Text)
	if c.Detail != "" {
		s.line("  ", c.Detail)
	}
}

// gap ends a paragraph.
func (s *screen) gap() {
	if n := len(s.lines); n > 0 && s.lines[n-1] != "" {
		s.lines = append(s.lines, "")
	}
}

func (s *screen) more(indent string, n int, noun string) {
	if n > 0 {
		s.line(indent, fmt.Sprintf("… and %s in the report.", textio.Count(n, "more "+noun)))
	}
}

func (s *screen) grid(g Grid, rows int, noun string) {
	s.wideGrid(g, rows, min(len(g.Columns), shownColumns), noun)
}

func (s *screen) wideGrid(g Grid, rows, columns int, noun string) {
	table := [][]string{slices.Clone(g.Columns[:columns])}
	for _, row := range g.Rows[:min(rows, len(g.Rows))] {
		texts := make([]string, columns)
		for i := range texts {
			texts[i] = row[i].String()
		}
		table = append(table, texts)
	}
	widths := make([]int, columns)
	for _, row := range table {
		for i := range row {
			row[i] = clipMiddle(textio.OneLine(row[i]), widestCell)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	for _, row := range table {
		for i := range row {
			if g.Numeric(i) {
				row[i] = fmt.Sprintf("%*s", widths[i], row[i])
			} else {
				row[i] = fmt.Sprintf("%-*s", widths[i], row[i])
			}
		}
		s.lines = append(s.lines, strings.TrimRight("  "+strings.Join(row, "  "), " "))
	}
	s.more("  ", len(g.Rows)-rows, noun)
	s.more("  ", len(g.Columns)-columns, "column")
}

// clipMiddle keeps both ends of a long name, since names of jobs and models differ at either.
func clipMiddle(s string, n int) string {
	runes := []rune(s)
	if len(runes) <= n {
		return s
	}
	return string(runes[:n/2]) + "…" + string(runes[len(runes)-(n-1)/2:])
}

// Text lays the summary out for a terminal of some width, or zero for a file.
// The report was written to dir.
func (s *Summary) Text(dir string, width int) string {
	if s.LogsAlone {
		return s.AuditText(dir, width)
	}
	out := screen{width: width}
	lead, rest := s.lead()
	for _, c := range lead {
		out.conclusion("", c)
	}
	out.more("", rest, "comparison")
	if s.Synthetic {
		out.line("", SyntheticNote)
	}
	for _, paragraph := range []func(*screen){s.printWhatIf, s.printArms, s.printSlices, s.printModes, s.printChecks, s.printFindings} {
		out.gap()
		paragraph(&out)
	}
	out.gap()
	out.line("", s.holdings())
	s.printProblems(&out, dir)
	out.line("", fmt.Sprintf("Report: %s, beside %s, %s/ and %s/.", filepath.Join(dir, htmlFile), markdownFile, tablesDir, figuresDir))
	return strings.Join(out.lines, "\n")
}

func (s *Summary) printWhatIf(out *screen) {
	if s.WhatIf == nil {
		return
	}
	out.line("", s.WhatIf.Lead())
	for _, move := range s.WhatIf.Moved[:min(shownRows, len(s.WhatIf.Moved))] {
		out.line("  ", move.String())
	}
	out.more("  ", len(s.WhatIf.Moved)-shownRows, "conclusion")
	for _, note := range s.WhatIf.Notes {
		out.line("", note)
	}
}

func (s *Summary) printArms(out *screen) {
	if g := s.armsGrid(); len(g.Rows) > 0 {
		out.grid(g, shownArms, "arm")
		out.line("", g.Note)
	}
}

func (s *Summary) printSlices(out *screen) {
	for _, c := range s.Retrieval[:min(1, len(s.Retrieval))] {
		out.conclusion("Retrieval, ", c)
	}
	for _, g := range s.Slices {
		out.gap()
		out.line("", g.Title+":")
		out.grid(g, shownRows, "row")
	}
}

func (s *Summary) printModes(out *screen) {
	if len(s.Modes) > 0 {
		out.line("", fmt.Sprintf("Failure modes%s (%s):", prefixed(" against ", s.Modes[0].Baseline), s.Labels))
	}
	for _, m := range s.Modes {
		out.line("  ", m.Text)
	}
}

func (s *Summary) printChecks(out *screen) {
	shown := 0
	// A study with no grave doubt has room for its first lesser one.
	for _, c := range s.Checks {
		if shown < shownChecks && (c.Serious || shown == 0) {
			out.line("", checkWord(c)+": "+c.Message)
			if c.Mend != "" {
				out.line("  ", "Mend: "+c.Mend)
			}
			shown++
		}
	}
	out.more("", len(s.Checks)-shown, "check")
}

func checkWord(c data.Check) string {
	if c.Serious {
		return "Warning"
	}
	return "Note"
}

// printFindings has the misfires; the audit's own screen has the rest.
func (s *Summary) printFindings(out *screen) {
	shown := varied(slices.DeleteFunc(slices.Clone(s.Findings), func(f data.Finding) bool { return f.Concern != data.ConcernMisfire }), shownFindings)
	for _, f := range shown {
		out.finding("", "Audit: ", f, 0)
	}
	if len(shown) > 0 {
		out.more("", len(s.Findings)-len(shown), "finding")
	} else if len(s.Findings) > 0 {
		out.line("", fmt.Sprintf("Audit: no misfire, and %s on context in the report.", textio.Count(len(s.Findings), "finding")))
	}
}

func (s *Summary) printProblems(out *screen, dir string) {
	if s.Problems > 0 {
		out.line("", fmt.Sprintf("List the %s with: trajstat export %s problems", textio.Count(s.Problems, "problem"), dir))
	}
}

// Place says where in its trial a quote is, or "" if that is unknown.
func Place(q data.Quote) string {
	if q.Step > 0 {
		return fmt.Sprintf("step %d", q.Step)
	}
	return strings.ReplaceAll(string(q.Document), "_", " ")
}
