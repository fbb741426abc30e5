// Package bundle packs a folder into a checksummed archive, and unpacks one.
package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/trajstat/trajstat/internal/textio"
)

// SumsFile lists every other file as sha256sum does.
const SumsFile = "SHA256SUMS"

// Limits on an archive that is read.
const (
	maxFiles = 1000
	maxBytes = 1 << 30
)

// ErrNotBundle is returned for a file that is no archive, or has no checksums.
var ErrNotBundle = errors.New("not a bundle")

// Files maps slash-separated paths to contents.
type Files map[string][]byte

// Collect reads all files of a folder but the hidden.
func Collect(dir fs.FS) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			files[name], err = fs.ReadFile(dir, name)
		}
		return err
	})
}

func (f Files) names() []string { return slices.Sorted(maps.Keys(f)) }

func sumLine(name string, content []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name)
}

// epoch is the date of every entry, so that the same files give the same archive.
var epoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

// Pack returns the files and their checksums as a gzipped tar archive if name
// ends as one does, else as a zip archive.
func Pack(name string, files Files) ([]byte, error) {
	all := maps.Clone(files)
	for _, name := range files.names() {
		all[SumsFile] = append(all[SumsFile], sumLine(name, files[name])...)
	}
	var b bytes.Buffer
	pack := packZip
	if name = strings.ToLower(name); strings.HasSuffix(name, ".gz") || strings.HasSuffix(name, ".tgz") {
		pack = packTar
	}
	err := pack(&b, all)
	return b.Bytes(), err
}

func packZip(out io.Writer, files Files) error {
	archive := zip.NewWriter(out)
	for _, name := range files.names() {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch})
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func packTar(out io.Writer, files Files) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, name := range files.names() {
		err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name])), ModTime: epoch})
		if err == nil {
			_, err = archive.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

// Read returns the files of an archive once each has matched its checksum.
// Every name is a path inside the folder that they are unpacked to.
func Read(path string) (Files, error) {
	u := unpacker{files: Files{}, room: maxBytes}
	err := u.zip(path)
	if errors.Is(err, zip.ErrFormat) {
		err = u.tar(path)
	}
	if err == nil {
		err = u.files.verify()
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return u.files, nil
}

type unpacker struct {
	files Files
	room  int64
}

func (u *unpacker) add(name string, size int64, content io.Reader) (err error) {
	switch u.room -= size; {
	case !fs.ValidPath(name) || strings.ContainsAny(name, "\\:") || strings.HasPrefix(name, "."):
		return fmt.Errorf("%w: it holds the path %q", ErrNotBundle, name)
	case size < 0 || u.room < 0 || len(u.files) == maxFiles:
		return fmt.Errorf("%w of %d files and %d MiB for a bundle", textio.ErrTooLarge, maxFiles, maxBytes>>20)
	}
	if u.files[name], err = textio.ReadAll(content, size); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

func (u *unpacker) zip(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, f := range archive.File {
		if !f.Mode().IsRegular() {
			continue
		}
		content, err := f.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(f.Name, int64(f.UncompressedSize64), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(path string) error {
	in, err := textio.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	for archive := tar.NewReader(in); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%w, or one that was cut short", ErrNotBundle)
		case header.Typeflag == tar.TypeReg:
			if err := u.add(strings.TrimPrefix(header.Name, "./"), header.Size, archive); err != nil {
				return err
			}
		}
	}
}

func (f Files) verify() error {
	sums, ok := f[SumsFile]
	if !ok {
		return fmt.Errorf("%w: it has no %s", ErrNotBundle, SumsFile)
	}
	lines := slices.Collect(strings.Lines(string(sums)))
	for _, name := range f.names() {
		if name != SumsFile && !slices.Contains(lines, sumLine(name, f[name])) {
			return fmt.Errorf("%s does not match %s: the bundle was changed or damaged", name, SumsFile)
		}
	}
	if len(lines) != len(f)-1 {
		return fmt.Errorf("a file that %s lists is missing: the bundle was changed or damaged", SumsFile)
	}
	return nil
}
