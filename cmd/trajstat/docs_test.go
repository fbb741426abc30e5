package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/corpus"
	"github.com/trajstat/trajstat/taxonomy"
)

const repository = "../.."

func page(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(repository, name))
	check(t, err)
	return string(text)
}

func pages(t *testing.T) []string {
	names, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	check(t, err)
	for i, name := range names {
		names[i] = "docs/" + filepath.Base(name)
	}
	return append(names, "README.md")
}

func wantNamed(t *testing.T, text, name, pattern string) {
	t.Helper()
	if !regexp.MustCompile("`" + regexp.QuoteMeta(name) + pattern).MatchString(text) {
		t.Errorf("the page does not name %s", name)
	}
}

func TestDocsNameEveryCommandAndFlag(t *testing.T) {
	text := page(t, "docs/commands.md")
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { wantNamed(t, text, "--"+f.Name, "[ `]") })
		for _, sub := range cmd.Commands() {
			wantNamed(t, text, strings.TrimPrefix(sub.CommandPath(), "trajstat "), "[ `]")
			visit(sub)
		}
	}
	visit(newRoot(&console.Console{}))
}

func TestDocsNameEveryColumnAndMetric(t *testing.T) {
	text, r := page(t, "docs/tables.md"), resultOf(t, "analyze", smallJobs(t, 4))
	for _, table := range store.Tables {
		header, _, _ := strings.Cut(trajstat(t, "export", r.dir, table), "\n")
		for _, name := range append(strings.Split(strings.TrimSpace(header), ","), table) {
			wantNamed(t, text, name, "`")
		}
	}
	seen := map[string]bool{}
	for _, e := range r.estimates {
		if name := string(e.Metric); !seen[name] {
			seen[name] = true
			wantNamed(t, text, name, "`")
		}
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	for _, name := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`).FindAllStringSubmatch(page(t, name), -1) {
			target := name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			_, err := os.Stat(filepath.Join(repository, target))
			if check(t, err); link[2] != "" {
				wantMatch(t, strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(page(t, target))), `(?m)^#+-`+link[2]+`$`)
			}
		}
	}
}

// TestDocsHoldTheTaxonomies writes those parts of the page with -update.
func TestDocsHoldTheTaxonomies(t *testing.T) {
	const name = "docs/taxonomy.md"
	text := page(t, name)
	for _, builtin := range []string{"skills", "mast"} {
		tx, err := taxonomy.Load(builtin)
		check(t, err)
		part := tx.Credit + "\n\n| Mode | Category | Definition |\n|---|---|---|\n"
		for _, c := range tx.Categories {
			for _, m := range tx.Modes {
				if m.Category == c.ID {
					part += fmt.Sprintf("| `%s` | %s %s | %s |\n", m.ID, c.ID, c.Title, m.Definition)
				}
			}
		}
		if len(tx.Precedence) > 0 {
			part += "\nWhere several hold, the first of these is given: `" + strings.Join(tx.Precedence, "`, `") + "`.\n"
		}
		if len(tx.Mechanisms) > 0 {
			part += "\n| Mechanism | Definition |\n|---|---|\n"
		}
		for _, m := range tx.Mechanisms {
			part += fmt.Sprintf("| `%s` | %s |\n", m.ID, m.Definition)
		}
		start, end := "<!-- "+builtin+" -->\n", "<!-- /"+builtin+" -->"
		text = regexp.MustCompile(`(?s)`+start+`.*`+end).ReplaceAllLiteralString(text, start+part+"\n"+end)
	}
	if *update {
		writeFile(t, filepath.Join(repository, name), text)
	}
	wantEqual(t, name+" is up to date", page(t, name) == text, true)
}

func TestCorpusReadmeShowsTheRealSummaryAndFigure(t *testing.T) {
	dir := t.TempDir()
	summary := trajstat(t, "analyze", corpus.Path(t, "paper/pair_labels_v1.jsonl"), "-o", dir)
	shown := regexp.MustCompile("(?s)```text\n(.+?)```").FindStringSubmatch(page(t, "README.md"))[1]
	wantMatch(t, summary, "^"+regexp.QuoteMeta(shown))
	const figure = "success_by_setting.svg"
	wantEqual(t, figure+" is up to date", page(t, "docs/"+figure) == filesIn(t, filepath.Join(dir, "figures"))[figure], true)
}
