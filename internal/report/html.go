package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"path"
	"slices"
	"strconv"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/plots"
)

// Bounds that keep report.html under 5 MB, whatever the size of the study.
const (
	pageBytes    = 4_800_000
	figureBytes  = 1_200_000
	pageRows     = 3000 // shared among the long tables
	shortTable   = 60
	pageFindings = 200
	longestCell  = 300
	openFindings = 5
)

var (
	//go:embed assets/report.css
	style string
	//go:embed assets/report.js
	script string
	//go:embed assets/*.html
	templates embed.FS

	pageTemplate = template.Must(template.New("report.html").Funcs(template.FuncMap{
		"show": textio.Printable, "clip": func(s string) string { return excerpt(s, longestCell) },
		"sentence": sentence, "place": Place, "checkWord": checkWord, "count": textio.Count[int],
		"percent": func(x float64) string { return strconv.FormatFloat(100*x, 'f', 1, 64) + "%" },
		"sortKey": func(x *float64) string { return strconv.FormatFloat(*x, 'g', 6, 64) },
		"open":    func(i int) bool { return i < openFindings },
		"first":   first[string], "firstCited": first[data.Citation],
		// A page replaces these by its own.
		"href": func(Pick) string { return "" }, "cite": func(string, int32) string { return "" }, "inline": func(plots.Figure) template.HTML { return "" },
		"pick": func(key TagKey, value string) Pick { return Pick{{key, value}} },
	}).ParseFS(templates, "assets/*.html"))
)

// first keeps the few examples that a page has room for.
func first[T any](examples []T) []T { return examples[:min(len(examples), quotesPerNote)] }

// Style is the style sheet of the page, for other pages that go with it.
func Style() string { return style }

// indexSlot stands in the page where the index of trials goes, once it is known
// how much room is left. Escaping keeps users' text from spelling it.
const indexSlot = `<script type="application/json" id="index">`

type htmlPage struct {
	*Summary
	Sections []section
	// Lead is the start of the answer, with a strip each, and Rest counts what it leaves out.
	Lead   []Conclusion
	Strips []*strip
	Rest   int
	// Live says that a server has the trials, so the page carries none.
	Live          bool
	SyntheticNote string
	Holdings      string
	Policy        string
	Style         template.CSS
	Script        template.JS
}

// LivePage returns report.html for a server that answers /trials, with the
// query of a [Pick], and /trial?id=ID&step=N.
func (r *Report) LivePage() ([]byte, error) {
	summary := r.Summary()
	return r.render(&summary, r.sections(&summary), true)
}

func (r *Report) htmlPage(summary *Summary, sections []section) ([]byte, error) {
	page, err := r.render(summary, sections, false)
	if err != nil {
		return nil, err
	}
	index, err := r.index(pageBytes - len(page))
	return bytes.Replace(page, []byte(indexSlot), append([]byte(indexSlot), index...), 1), err
}

func (r *Report) render(summary *Summary, sections []section, live bool) ([]byte, error) {
	hash := sha256.Sum256([]byte(script))
	lead, rest := summary.lead()
	page := htmlPage{
		Summary: summary, Sections: fitted(sections), Lead: lead, Strips: strips(lead), Rest: rest, Live: live,
		SyntheticNote: SyntheticNote, Holdings: summary.holdings(), Style: template.CSS(style), Script: template.JS(script),
		Policy: "default-src 'none'; base-uri 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
	t, err := pageTemplate.Clone()
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.Funcs(pageFuncs(live)).Execute(&b, page)
	return b.Bytes(), err
}

func pageFuncs(live bool) template.FuncMap {
	href := func(p Pick) string {
		if live {
			return "/trials?" + p.Query()
		}
		return "#trials?" + p.Query()
	}
	room := figureBytes
	return template.FuncMap{
		"href": href,
		"cite": func(trial string, step int32) string {
			if live {
				return TrialURL(trial, step)
			}
			return href(Pick{{TagTrial, trial}})
		},
		// Package plots escapes all text in its SVG.
		"inline": func(f plots.Figure) template.HTML {
			if len(f.SVG) > room {
				return template.HTML(template.HTMLEscapeString("Too large for this page: see " + path.Join(figuresDir, f.Name) + ".svg."))
			}
			room -= len(f.SVG)
			return template.HTML(f.SVG)
		},
	}
}

// TrialURL is where the viewer shows a trial, with a step marked unless it is zero.
func TrialURL(id string, step int32) string {
	address := "/trial?id=" + url.QueryEscape(id)
	if step > 0 {
		address += fmt.Sprintf("&step=%d#marked", step)
	}
	return address
}

// fitted cuts long tables and lists down to their share of the page.
func fitted(sections []section) []section {
	long := 0
	for _, s := range sections {
		for _, g := range slices.Concat(s.Grids, s.More) {
			if len(g.Rows) > shortTable {
				long++
			}
		}
	}
	cut := func(grids []Grid) []Grid {
		grids = slices.Clone(grids)
		for i, g := range grids {
			// A row of more than six cells counts for more than one.
			grids[i] = g.head(max(shortTable, pageRows/max(long, 2)*6/max(len(g.Columns), 6)))
		}
		return grids
	}
	sections = slices.Clone(sections)
	for i := range sections {
		s := &sections[i]
		s.Grids, s.More = cut(s.Grids), cut(s.More)
		if n := len(s.Findings); n > pageFindings {
			s.Findings = s.Findings[:pageFindings]
			s.Lead = append(slices.Clip(s.Lead), fmt.Sprintf("The first %d of %s; trajstat report DIR --json prints them all.", pageFindings, textio.Count(n, "finding")))
		}
	}
	return sections
}

// A strip draws a difference and its interval, in fractions of a width that
// has zero in the middle.
type strip struct{ Low, At, High float64 }

// strips has a strip for each conclusion that compares two arms, all on one scale.
func strips(answer []Conclusion) []*strip {
	drawn, reach := make([]*strip, len(answer)), 0.05
	shown := make([]*data.Estimate, len(answer))
	for i, c := range answer {
		if e := c.Estimate; c.Verdict != "" && e != nil && e.Low != nil && e.High != nil {
			if shown[i] = e; c.Verdict == Lower {
				shown[i] = Reversed(e)
			}
			reach = max(reach, math.Abs(*e.Low), math.Abs(*e.High))
		}
	}
	place := func(x float64) float64 { return 0.5 + 0.47*x/reach }
	for i, e := range shown {
		if e != nil {
			drawn[i] = &strip{place(*e.Low), place(e.Value), place(*e.High)}
		}
	}
	return drawn
}
