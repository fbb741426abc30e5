// Package inspect reads the logs of Inspect AI, as .eval archives or as JSON.
// Each epoch of each sample is a trial.
package inspect

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/textio"
)

// Format reads one log.
var Format = &source.Format{
	Name:      "inspect",
	Looks:     "Inspect logs (.eval, .json)",
	ClaimFile: claim,
	Read:      read,
}

var (
	zipMagic = []byte("PK\x03\x04")
	// jsonStart tells a log from a folder's index of logs, which holds their headers by name.
	jsonStart = regexp.MustCompile(`^\s*\{\s*"(?:version|status|eval)"`)
	// sampleEntry matches a sample, or the outline of one that is stored in chunks.
	sampleEntry = regexp.MustCompile(`(?s)^samples/.*_epoch_\d+(?:/sample)?\.json$`)
)

func claim(file *source.Head) (source.Identity, bool) {
	has := func(key string) bool { return harness.HasKey(file.Bytes, key) }
	if bytes.HasPrefix(file.Bytes, zipMagic) {
		return source.Identity{}, filepath.Ext(file.Path) == ".eval" || bytes.Contains(file.Bytes, []byte("_journal/start.json"))
	}
	return source.Identity{}, jsonStart.Match(file.Bytes) && has("eval") && has("task") && has("created") && has("dataset")
}

func read(in *source.Input) error {
	head, err := (&source.Head{Path: in.Path}).More(int64(len(zipMagic)))
	if err != nil {
		return err
	}
	l := &log{in: in}
	if bytes.Equal(head, zipMagic) {
		err = l.readArchive()
	} else {
		err = l.readJSON()
	}
	// A sample that broke before its first model call belongs to the same arm.
	for i := range in.Found.Records {
		in.Found.Records[i].SkillsGiven = l.skillsGiven
	}
	if err == nil && len(in.Found.Records)+len(in.Found.Problems) == 0 {
		return errors.New("the log has no samples: the eval has only just started, broke at once, or was run with --no-log-samples")
	}
	return err
}

func (l *log) readJSON() error {
	var whole struct {
		header
		Samples []*sample `json:"samples"`
	}
	if err := harness.ReadJSON(l.in, l.in.Path, &whole); err != nil {
		return err
	}
	l.header = whole.header
	for _, s := range whole.Samples {
		if s != nil {
			l.record(s)
		}
	}
	return nil
}

func (l *log) readArchive() error {
	archive, err := zip.OpenReader(l.in.Path)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return fmt.Errorf("cut-off or broken archive: %w", err)
	}
	defer func() { _ = archive.Close() }()
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(textio.MaxValue)))
	// A sample that was run again is appended under its old name.
	entries := map[string]*zip.File{}
	for _, f := range archive.File {
		entries[f.Name] = f
	}
	// An eval that is still running has only the header that it started with.
	first := entries["header.json"]
	if first == nil {
		first = entries["_journal/start.json"]
	}
	if first == nil {
		return errors.New("not an Inspect log: the archive has no header.json")
	}
	if err := parseEntry(first, &l.header); err != nil {
		return err
	}
	for _, name := range slices.SortedFunc(maps.Keys(entries), data.CompareNatural) {
		if !sampleEntry.MatchString(name) {
			continue
		}
		var s sample
		if harness.Present(l.in, l.in.Path, parseEntry(entries[name], &s)) {
			l.record(&s)
		}
	}
	return nil
}

func parseEntry(f *zip.File, v any) error {
	r, err := f.Open()
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	defer func() { _ = r.Close() }()
	text, err := textio.ReadAll(r, int64(min(f.UncompressedSize64, textio.MaxValue+1)))
	if err == nil {
		err = harness.Parse(text, v)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}
