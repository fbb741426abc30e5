package inspect_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/trajstat/trajstat/ingest/inspect"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

// archive is an eval that is still running, with a sample that was run twice and a broken one.
func archive(t testing.TB, method uint16) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for _, entry := range [][2]string{
		{"_journal/start.json", `{"eval":{"task":"quiz"}}`},
		{"samples/1_epoch_1.json", `{"id":1,"uuid":"first","scores":{"match":{"value":"I"}}}`},
		{"samples/1_epoch_1.json", `{"id":1,"uuid":"second","scores":{"match":{"value":"C"}}}`},
		{"samples/2_epoch_1.json", `{"id":2,`},
	} {
		f, err := w.CreateHeader(&zip.FileHeader{Name: entry[0], Method: method})
		if err == nil {
			_, err = f.Write([]byte(entry[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func readArchive(t testing.TB, content string) *sourcetest.Result {
	return sourcetest.Read(t, []*source.Format{inspect.Format}, sourcetest.Files(t, map[string]string{"a.eval": content}), "a.eval")
}

func TestArchives(t *testing.T) {
	for _, method := range []uint16{zip.Deflate, zstd.ZipMethodWinZip} {
		r := readArchive(t, archive(t, method))
		if len(r.Records) != 1 || r.Records[0].Trial.ID != "second" || *r.Records[0].Trial.Reward != 1 ||
			len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "samples/2_epoch_1.json") {
			t.Errorf("with method %d:\n%s", method, r.Outline())
		}
	}
}

func FuzzArchive(f *testing.F) {
	for _, method := range []uint16{zip.Store, zip.Deflate, zstd.ZipMethodWinZip} {
		f.Add(archive(f, method))
	}
	f.Fuzz(func(t *testing.T, content string) { readArchive(t, content).Check(t) })
}
