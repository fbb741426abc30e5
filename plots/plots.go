// Package plots draws figures from estimates, in one theme. It decides what
// each figure shows and says; package chart lays it out.
package plots

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/plots/chart"
)

// Options say how to draw.
type Options struct {
	// Taxonomy gives legends their titles and order.
	Taxonomy *data.Taxonomy
	// Arms gives the order of arms, the baseline first; others follow in their usual order.
	Arms []string
	// Mark is printed on every figure, such as "Synthetic data".
	Mark string
	// TwoColumn draws for the width of a page, not of one column.
	TwoColumn bool
}

// A Figure is one drawing in three formats.
type Figure struct {
	// Name is a safe file name without an extension.
	Name string
	// Topic is arms, modes, retrieval, audit or agreement.
	Topic string
	Title string
	// Caption says how to read the figure. Counts and sources are in the drawing.
	Caption       string
	SVG, PNG, PDF []byte
}

// A kind makes the figures of one sort, or none if their estimates are missing.
type kind struct {
	topic string
	plan  func(*study) []plan
}

// kinds are in the order of a report.
var kinds = []kind{
	{"arms", successByArm},
	{"arms", successDifferences},
	{"arms", successByFactor},
	{"arms", differencesByFactor},
	{"arms", noHint},
	{"arms", transfer},
	{"arms", tokensAndSuccess},
	{"modes", modesByArm},
	{"modes", modesBySetting},
	{"modes", categories},
	{"modes", fixedAndIntroduced},
	{"modes", netEffects},
	{"modes", mechanisms},
	{"retrieval", retrievalByMeasure},
	{"retrieval", retrievalByPool},
	{"retrieval", useAndSuccess},
	{"retrieval", successByGold},
	{"audit", skillFunnel},
	{"audit", contextOverTime},
	{"audit", contextFill},
	{"audit", readAndReturned},
	{"audit", spendByModel},
	{"audit", peakAndTotal},
	{"agreement", confusion},
}

// maxPerKind bounds the time and the files that a study of many factors or judges takes.
const maxPerKind = 10

// A plan is a figure that is yet to be drawn.
type plan struct {
	name, title, caption string
	chart                chart.Chart
	// shown are the estimates whose counts, methods and sources the footer states.
	shown rows
	// counted is what their denominators count, in the singular.
	counted string
	// counts says that the values are plain counts, which call for no interval.
	counts bool
	// notes open the footer.
	notes []string

	topic string
}

// Draw returns every figure for which there are estimates.
func Draw(estimates []data.Estimate, options Options) ([]Figure, error) {
	plans := newStudy(estimates, options).plans()
	figures := make([]Figure, len(plans))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range plans {
		group.Go(func() error {
			page := chart.Page{Title: p.title, Mark: options.Mark, Chart: p.chart, Notes: p.footer(), Wide: options.TwoColumn}
			files, err := page.Render(p.caption)
			if err != nil {
				return fmt.Errorf("draw %s: %w", p.name, err)
			}
			figures[i] = Figure{p.name, p.topic, p.title, p.caption, files.SVG, files.PNG, files.PDF}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return figures, nil
}

func (s *study) plans() []plan {
	var all []plan
	taken := map[string]bool{}
	for _, k := range kinds {
		plans := k.plan(s)
		if extra := len(plans) - maxPerKind; extra > 0 {
			plans = plans[:maxPerKind]
			last := &plans[maxPerKind-1]
			last.notes = append(slices.Clip(last.notes), fmt.Sprintf("Not drawn: %d more of this kind of figure.", extra))
		}
		for _, p := range plans {
			base := fileName(p.name)
			p.name, p.topic = base, k.topic
			for n := 2; taken[p.name]; n++ {
				p.name = fmt.Sprintf("%s_%d", base, n)
			}
			taken[p.name] = true
			all = append(all, p)
		}
	}
	return all
}

// fileName keeps the ASCII letters and digits of a name, in lower case, so
// that it is safe on any file system and in LaTeX.
func fileName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name = strings.Join(words, "_")
	return name[:min(len(name), 80)]
}
