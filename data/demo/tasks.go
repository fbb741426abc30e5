package demo

import (
	"fmt"
	"strings"
)

// A theme is a kind of task with the skill that fits it.
type theme struct {
	name, skill string
	// job completes "Your job is to ...", and input and output name its files.
	job, input, output string
}

var themes = []theme{
	{"invoice-totals", "invoice-reconciliation", "reconcile invoices against bank payments", "invoices.csv", "balances.json"},
	{"sensor-drift", "sensor-calibration", "calibrate drifting temperature sensors", "readings.csv", "offsets.json"},
	{"rail-timetable", "timetable-repair", "repair clashing platforms in a rail timetable", "trains.csv", "timetable.json"},
	{"gene-counts", "count-normalization", "normalize gene expression counts", "counts.tsv", "normalized.json"},
	{"access-logs", "log-sessions", "group web access logs into visitor sessions", "access.log", "sessions.json"},
	{"flood-zones", "polygon-overlay", "overlay land parcels with flood zone polygons", "parcels.geojson", "exposure.json"},
	{"subtitle-sync", "subtitle-alignment", "align film subtitles with spoken dialogue", "film.srt", "cues.json"},
	{"shift-roster", "roster-planning", "plan a weekly nurse roster under rest rules", "staff.csv", "roster.json"},
	{"bond-yields", "yield-curves", "fit a yield curve to government bond prices", "bonds.csv", "curve.json"},
	{"citation-keys", "bibliography-cleanup", "deduplicate citations in a bibliography", "papers.bib", "merged.json"},
	{"schema-upgrade", "database-migration", "migrate customer records to a new database schema", "customers.sql", "migration.json"},
	{"beam-loads", "beam-analysis", "compute bending stress in steel beams", "beams.csv", "stress.json"},
}

// A task is one instance of a theme.
type task struct {
	theme
	id, benchmark string
	// ease is the chance that an agent with no guidance passes.
	ease float64
	// size scales the tokens that the task takes.
	size int
}

func newTask(i int, seed uint64) task {
	r := random(seed, "task", i)
	t := task{theme: themes[i%len(themes)], benchmark: "files-bench", ease: 0.25 + 0.35*r.Float64(), size: 2 + r.IntN(8)}
	if t.id = t.name; i >= len(themes) {
		t.id = fmt.Sprintf("%s-%d", t.name, i/len(themes)+1)
	}
	if i%2 == 1 {
		t.benchmark = "tools-bench"
	}
	return t
}

func (t theme) instruction() string {
	return fmt.Sprintf("Your job is to %s. Read /app/%s and write the result to /app/%s, with the fields `rows` and `total`.", t.job, t.input, t.output)
}

func (t theme) description() string { return "Use when asked to " + t.job + "." }
func (t theme) folder() string      { return "/app/skills/" + t.skill }

// The commands that both a task's skill and its workflow memory give.
func (t theme) prepare() string {
	return "python3 " + t.folder() + "/scripts/prepare.py /app/" + t.input
}
func (t theme) check() string { return "python3 " + t.folder() + "/scripts/check.py /app/" + t.output }

func (t theme) skillText() string {
	return strings.Join([]string{
		"---", "name: " + t.skill, "description: " + t.description(), "---", "",
		"Input: /app/" + t.input + ". Output: /app/" + t.output + ".", "",
		"## Steps", "", "1. Clean the input first:", "", "```bash", t.prepare(), "```", "",
		"2. Write the solution and run it.", "",
		"3. If there is a result, verify it:", "", "```bash", t.check(), "```", "",
	}, "\n")
}

func (t theme) memory() string {
	return strings.Join([]string{
		"<workflow_memory>", "Earlier attempts ran these commands:", "",
		"```bash", t.inspect(), "python3 /app/solve.py", t.validate(), "```", "</workflow_memory>",
	}, "\n")
}

func (t theme) inspect() string  { return "sort /app/" + t.input + " | uniq -d | head -n 20" }
func (t theme) validate() string { return "jq -e '.rows and .total' /app/" + t.output }
