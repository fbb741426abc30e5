package report

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// How much of a long list report.md shows.
const (
	markdownRows     = 40
	markdownFindings = 40
)

// A document is Markdown in the making. All text passes through [EscapeMarkdown].
type document struct{ bytes.Buffer }

// block writes a paragraph from a format and the texts that fill it.
func (d *document) block(format string, texts ...string) {
	d.item(format, texts...)
	d.WriteByte('\n')
}

func (d *document) item(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, s := range texts {
		args[i] = EscapeMarkdown(s)
	}
	fmt.Fprintf(d, format+"\n", args...)
}

func markdownPage(s *Summary, sections []section) []byte {
	var d document
	d.block("# Report")
	lead, rest := s.lead()
	for i, c := range lead {
		if i == 0 {
			d.block("**%s**%s.", c.Text, aside(c.Detail))
		} else {
			d.block("%s", c.String())
		}
	}
	if rest > 0 {
		d.block("… and %s in the tables below.", textio.Count(rest, "more comparison"))
	}
	if s.Synthetic {
		d.block("> %s", SyntheticNote)
	}
	if w := s.WhatIf; w != nil {
		d.block("%s", w.Lead())
		for _, move := range w.Moved {
			d.block("- %s", move.String())
		}
		for _, note := range w.Notes {
			d.block("%s", note)
		}
	}
	for i := range sections {
		d.section(&sections[i])
	}
	return append(bytes.TrimSpace(d.Bytes()), '\n')
}

func (d *document) section(s *section) {
	d.block("## %s", s.Title)
	for _, lead := range s.Lead {
		d.block("%s", lead)
	}
	for _, c := range s.Checks {
		d.block("- **%s.** %s", checkWord(c), join(" ", c.Message, prefixed("Mend: ", c.Mend)))
	}
	d.findings(s.Findings)
	for _, g := range s.Grids {
		d.grid(g)
	}
	for _, f := range s.Figures {
		fmt.Fprintf(d, "![%s](%s.svg)\n\n", EscapeMarkdown(f.Title), path.Join(figuresDir, f.Name))
		d.block("%s", f.Caption)
	}
	for _, g := range s.More {
		d.grid(g)
	}
	for _, f := range s.Facts {
		d.item("- **%s.** %s", f.Name, f.Text)
	}
}

func (d *document) findings(findings []data.Finding) {
	for _, f := range findings[:min(markdownFindings, len(findings))] {
		d.item("- **%s.** %s", join(": ", sentence(f.Kind), f.Skill), join(" ", f.Message, prefixed("Mend: ", f.Mend)))
		for _, c := range first(f.Citations) {
			d.item("  - %s", join(": ", join(", ", c.TrialID, Place(c.Quote)), textio.Clip(c.Text, longestQuote)))
		}
		d.WriteByte('\n')
	}
	if n := len(findings) - markdownFindings; n > 0 {
		d.block("%s in "+htmlFile+".", textio.Count(n, "more finding"))
	}
}

func (d *document) grid(g Grid) {
	g = g.head(markdownRows)
	d.Write(g.Markdown())
	d.WriteByte('\n')
}

// head keeps a grid's first rows, and says where the rest are.
func (g Grid) head(rows int) Grid {
	if len(g.Rows) > rows {
		rest := "trajstat export DIR problems lists them all"
		if g.Name != "" {
			rest = "all are in " + path.Join(tablesDir, g.fileName()) + ".md"
		}
		g.Note = join(" ", g.Note, fmt.Sprintf("The first %s of %s; %s.", textio.Thousands(rows), textio.Count(len(g.Rows), "row"), rest))
		g.Rows = g.Rows[:rows]
	}
	return g
}

// fileName names the grid's files. Those of the page's own tables may hold a
// user's factor, of which only what is safe in a path is kept.
func (g *Grid) fileName() string {
	if g.stored {
		return g.Name
	}
	words := strings.FieldsFunc("report "+strings.ToLower(g.Name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return strings.TrimSuffix(textio.Clip(strings.Join(words, "-"), 60), "…")
}
