package main

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data/demo"
	"github.com/trajstat/trajstat/data/store"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// smallJobs generates the demo's conditions on a few tasks, and returns their folder.
func smallJobs(t *testing.T, tasks int) string {
	dir := filepath.Join(t.TempDir(), "jobs")
	_, err := demo.Generate(context.Background(), dir, demo.Options{Tasks: tasks, Attempts: 1, Seed: 1})
	check(t, err)
	return dir
}

func writeFile(t testing.TB, path, content string) string {
	t.Helper()
	check(t, store.WriteFile(path, []byte(content)))
	return path
}

// filesIn reads the files below dir, by slash-separated name.
func filesIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

// reportIn reads the pages, tables and figures of a study.
func reportIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := filesIn(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return !strings.HasPrefix(name, "report.") && !strings.HasPrefix(name, "tables/") && !strings.HasPrefix(name, "figures/")
	})
	return files
}

// rowsIn reads every stored table, with its rows sorted, since the parts that
// hold them depend on how the study grew.
func rowsIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	tables := map[string]string{}
	for _, table := range store.Tables {
		tables[table] = strings.Join(slices.Sorted(strings.Lines(trajstat(t, "export", dir, table, "--format", "jsonl"))), "")
	}
	return tables
}

func wantSame(t testing.TB, got, want map[string]string) {
	t.Helper()
	for name := range want {
		if content, ok := got[name]; !ok || content != want[name] {
			t.Errorf("%s differs or is missing", name)
		}
	}
	for name := range got {
		if _, ok := want[name]; !ok {
			t.Errorf("%s should not be there", name)
		}
	}
}

// wantSameStudy holds a study's rows and report against another's.
func wantSameStudy(t testing.TB, got, want string) {
	t.Helper()
	wantSame(t, rowsIn(t, got), rowsIn(t, want))
	wantSame(t, reportIn(t, got), reportIn(t, want))
}

// wantFailure runs a command that must fail, and holds what it prints against a pattern.
func wantFailure(t testing.TB, status int, pattern string, args ...string) {
	t.Helper()
	got, printed := runForStatus(args...)
	wantEqual(t, args, got, status)
	wantMatch(t, printed, pattern)
}
