package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/trajstat/trajstat/internal/textio"
)

// inflating writes a small zstd file that holds head, so many MiB of filler, and tail.
func inflating(t *testing.T, head, filler string, mebibytes int, tail string) string {
	z, err := zstd.NewWriter(nil)
	check(t, err)
	frame := func(text string) []byte { return z.EncodeAll([]byte(text), nil) }
	middle := bytes.Repeat(frame(strings.Repeat(filler, 1<<20/len(filler))), mebibytes)
	return writeFile(t, filepath.Join(t.TempDir(), "runs.zst"), string(frame(head))+string(middle)+string(frame(tail)))
}

const (
	request = `{"type":"user","sessionId":"s","message":{"role":"user","content":"`
	session = request + "Go.\"}}\n"
	header  = "task,arm,reward\n"
)

func TestInputPastALimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("inflates gigabytes")
	}
	sparse := writeFile(t, filepath.Join(t.TempDir(), "runs.csv"), header)
	check(t, os.Truncate(sparse, textio.MaxFile+1))
	for _, c := range []struct{ path, want string }{
		{sparse, "16 GiB for one file"},
		{inflating(t, header, "a,raw,1\n", 4097, ""), "4 GiB for one compressed file"},
		{inflating(t, header+`"`, "some words\n", 150, ""), "is a quote left open"},
		{inflating(t, header+"a,raw,1", ",", 5, "\n"), "4,000,000 separators"},
		{inflating(t, `{"schema_version":"ATIF-v1.6","agent":{},"steps":[`, " ", 257, "]}"), "256 MiB for one document"},
		{inflating(t, `{"schema_version":"ATIF-v1.6","agent":{},"steps":[{"message":`, "[", 1, ""), "exceeded max depth"},
	} {
		wantFailure(t, exitFailed, c.want, "ingest", c.path, "-o", t.TempDir())
	}
}

func TestALineIsReadUpToItsLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a gigabyte")
	}
	for mebibytes, want := range map[int]string{100: `^2 steps, \[\]$`, 129: `^1 steps, .*line 2 is past the size limit of 128 MiB`} {
		dir := t.TempDir()
		trajstat(t, "ingest", inflating(t, session+request, "some words here ", mebibytes, "\"}}\n"), "-o", dir)
		study := loadStudyAt(t, dir)
		wantMatch(t, fmt.Sprint(study.Trials[0].Steps, " steps, ", study.Problems), want)
	}
}
