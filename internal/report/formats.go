package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/trajstat/trajstat/internal/textio"
)

var (
	markdownEscaper = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;",
	)
	// Underscores inside a word are no markup, and names are full of them.
	edgeUnderscores = regexp.MustCompile(`\b_+|_+\b`)

	latexEscaper = strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`,
		"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		// After the \\ that ends a row, these would be read as its options.
		"[", "{[}", "]", "{]}", "*", "{*}",
		"--", "-{}-", "−", "$-$", "×", `$\times$`, "…", `\ldots{}`,
	)
)

// EscapeMarkdown makes text one line that Markdown shows as it is.
func EscapeMarkdown(s string) string {
	s = markdownEscaper.Replace(textio.OneLine(s))
	if !strings.Contains(s, "_") {
		return s
	}
	return edgeUnderscores.ReplaceAllStringFunc(s, func(run string) string { return strings.Repeat(`\_`, len(run)) })
}

func escapeLaTeX(s string) string { return latexEscaper.Replace(textio.OneLine(s)) }

// writeRows writes the head of a grid, then a rule, then its rows.
func (g *Grid) writeRows(b *bytes.Buffer, escape func(string) string, open, between, end, rule string) {
	texts := make([]string, len(g.Columns))
	for i, name := range g.Columns {
		texts[i] = escape(name)
	}
	b.WriteString(open + strings.Join(texts, between) + end + rule)
	for _, row := range g.Rows {
		for i, c := range row {
			texts[i] = escape(c.String())
		}
		b.WriteString(open + strings.Join(texts, between) + end)
	}
}

// alignments joins one of two words for each column, by whether it holds numbers.
func (g *Grid) alignments(left, right string) string {
	var b strings.Builder
	for i := range g.Columns {
		if g.Numeric(i) {
			b.WriteString(right)
		} else {
			b.WriteString(left)
		}
	}
	return b.String()
}

// Markdown writes the grid as a table under its title.
func (g *Grid) Markdown() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "**%s**\n\n", EscapeMarkdown(g.Title))
	g.writeRows(&b, EscapeMarkdown, "| ", " | ", " |\n", "|"+g.alignments("---|", "--:|")+"\n")
	if g.Note != "" {
		fmt.Fprintf(&b, "\n%s\n", EscapeMarkdown(g.Note))
	}
	return b.Bytes()
}

func (g *Grid) latex() []byte {
	var b bytes.Buffer
	b.WriteString("% Needs \\usepackage{booktabs}.\n\\begin{table}\n\\centering\n")
	fmt.Fprintf(&b, "\\caption{%s}\n", escapeLaTeX(join(" ", g.Title+".", g.Note)))
	fmt.Fprintf(&b, "\\begin{tabular}{%s}\n\\toprule\n", g.alignments("l", "r"))
	g.writeRows(&b, escapeLaTeX, "", " & ", " \\\\\n", "\\midrule\n")
	b.WriteString("\\bottomrule\n\\end{tabular}\n\\end{table}\n")
	return b.Bytes()
}
