package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
)

// wantNowhere fails the test if a text is in a study's files, or in its rows once decompressed.
func wantNowhere(t *testing.T, dir, text string) {
	t.Helper()
	wantInNoFile(t, dir, text)
	for table, rows := range rowsIn(t, dir) {
		if strings.Contains(rows, text) {
			t.Errorf("the table %s holds %q", table, text)
		}
	}
}

func TestPlantedKeysAreMaskedEverywhere(t *testing.T) {
	key, password := "sk-"+"ant-api03-Zq8xT2vLm4Rw7Kc1Yh5Nb9Df", "hunter2Tango9"
	leak := fmt.Sprintf("export ANTHROPIC_API_KEY=%s; git clone https://me:%s@git.example/x", key, password)
	j := newJudged(t, 2)
	j.write("raw", 0, judgedFailures[0], leak)
	trial := filepath.Join(j.input, "raw", "raw-0")
	writeFile(t, filepath.Join(trial, "verifier", "test-stdout.txt"), "AssertionError: "+leak)
	writeFile(t, filepath.Join(trial, "instruction.md"), leak)
	writeFile(t, filepath.Join(trial, "skills", "deploy", "SKILL.md"), leak)
	table := writeFile(t, filepath.Join(t.TempDir(), "more.csv"), fmt.Sprintf("task,arm,reward,error,note\nextra,raw,0,%s,%[1]s\nextra,skill,%[1]s,,\n", key))
	trajstat(t, "analyze", j.input, table, "-o", j.dir, "--replace")
	server := llmtest.New(t, truthful)
	j.label(server, "openai:mock")
	trajstat(t, "report", j.dir)
	trajstat(t, "sample", j.dir, "-o", filepath.Join(j.dir, "sheet.csv"))
	bundle := filepath.Join(t.TempDir(), "bundle.zip")
	trajstat(t, "export", j.dir, "--bundle", bundle)
	trajstat(t, "report", bundle)

	sent := fmt.Sprint(server.Requests())
	wantMatch(t, sent, `ANTHROPIC_API_KEY=\[masked\]`)
	for _, secret := range []string{key, password} {
		wantNowhere(t, j.dir, secret)
		wantNowhere(t, strings.TrimSuffix(bundle, ".zip"), secret)
		wantEqual(t, "a prompt holds "+secret, strings.Contains(sent+cachesIn(t, j.dir), secret), false)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "=1+1<img src=x onerror=alert(1)>\x1b[31m\\input{x}%&[a](b)"
	var table strings.Builder
	w := csv.NewWriter(&table)
	check(t, w.Write([]string{"task", "arm", "benchmark", "reward", "error"}))
	for i := range 24 {
		check(t, w.Write([]string{fmt.Sprint(name, i/2), []string{"raw", name}[i%2], fmt.Sprint("../../", name, i/12), fmt.Sprint(i % 3 % 2), name}))
	}
	w.Flush()
	root := t.TempDir()
	dir := filepath.Join(root, "deep", "er", "study")
	_, printed := runForStatus("analyze", writeFile(t, filepath.Join(t.TempDir(), "names.csv"), table.String()), "-o", dir, "--by", "task")
	wantMatch(t, printed, `=1\+1<img`)
	outputs := reportIn(t, dir)
	outputs["terminal"], outputs["export.csv"] = printed, trajstat(t, "export", dir, "trials")
	live := map[string][]string{".html": {"<img src=x", "\x1b"}, ".svg": {"<img", "\x1b"}, ".md": {"<img", "[a](b)", "\x1b"}, ".tex": {`\input{x}`, "\x1b"}, "": {"\x1b"}}
	for file, content := range outputs {
		for _, markup := range live[path.Ext(file)] {
			wantEqual(t, fmt.Sprintf("%s holds %q", file, markup), strings.Contains(content, markup), false)
		}
		switch path.Ext(file) {
		case ".svg":
			wantWellFormed(t, file, content)
		case ".csv":
			wantNoFormula(t, file, content)
		}
	}
	for file := range maps.Keys(filesIn(t, root)) {
		wantMatch(t, file, "^deep/er/study/")
	}
}

func wantWellFormed(t *testing.T, file, content string) {
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
	}
}

func wantNoFormula(t *testing.T, file, content string) {
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	check(t, err)
	for _, row := range rows {
		for _, cell := range row {
			wantEqual(t, file+" holds a formula", strings.HasPrefix(cell, "="), false)
		}
	}
}

func TestNamesCannotLeadOutsideAnExperiment(t *testing.T) {
	in, root := t.TempDir(), t.TempDir()
	tasks := writeFile(t, filepath.Join(in, "tasks.csv"), "task,instruction,gold_skills\n../../../../t $(x),Sort rows,../../../../s\n")
	skills := writeFile(t, filepath.Join(in, "skills.csv"), "name,description\n../../../../s,Sort rows\n/abs/olute,Send mail\n")
	trajstat(t, "retrieval", "pools", "--tasks", tasks, "--skills", skills, "--sizes", "2", "-o", filepath.Join(root, "a", "b", "pools"))
	files := filesIn(t, root)
	for file := range files {
		wantMatch(t, file, "^a/b/pools/")
	}
	wantMatch(t, files["a/b/pools/jobs/similar/k2/run.sh"], `='\.\./\.\./\.\./\.\./t \$\(x\)'`)
}

// cachesIn returns the content of what ingest has cached, decompressed.
func cachesIn(t *testing.T, dir string) (all string) {
	files, _ := filepath.Glob(filepath.Join(dir, ".trajstat", "read", "*"))
	for _, file := range files {
		var content json.RawMessage
		check(t, store.Unpack(file, &content))
		all += string(content)
	}
	wantMatch(t, all, "raw-0")
	return all
}
