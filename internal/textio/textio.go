// Package textio opens users' files as text, within stated limits, and makes
// their text safe to show.
package textio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is read, in bytes after decompression.
const (
	// MaxValue bounds a line, or a file that must be parsed whole.
	MaxValue = 256 << 20
	// MaxFile bounds a file that is read line by line.
	MaxFile = 16 << 30
)

// ErrTooLarge is returned for input past [MaxValue] or [MaxFile].
var ErrTooLarge = errors.New("past the size limit")

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

type file struct {
	io.Reader
	close func() error
}

func (f file) Close() error { return f.close() }

// Open opens a file, undoing gzip or zstd and heeding a byte-order mark.
func Open(path string) (io.ReadCloser, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	opened := file{close: f.Close}
	r := bufio.NewReaderSize(f, 16)
	switch magic, _ := r.Peek(len(zstdMagic)); {
	case bytes.HasPrefix(magic, gzipMagic):
		z, err := gzip.NewReader(r)
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		r = bufio.NewReader(z)
	case bytes.Equal(magic, zstdMagic):
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxValue))
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		opened.close = func() error { z.Close(); return f.Close() }
		r = bufio.NewReader(z)
	}
	opened.Reader = r
	// Every byte-order mark starts at 0xEF or above. Other files skip the
	// transformer, which would copy them 4 KiB at a time.
	if first, _ := r.Peek(1); len(first) == 1 && first[0] >= 0xEF {
		opened.Reader = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	}
	return opened, nil
}

// ReadFile reads a whole file as [Open] presents it.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return ReadFileInto(new(bytes.Buffer), path, info.Size())
}

// ReadFileInto is [ReadFile] for a file of known size. It replaces the content of buf.
func ReadFileInto(buf *bytes.Buffer, path string, size int64) ([]byte, error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return readInto(buf, r, size)
}

// ReadAll reads up to [MaxValue] bytes, expecting about size.
func ReadAll(r io.Reader, size int64) ([]byte, error) { return readInto(new(bytes.Buffer), r, size) }

func readInto(buf *bytes.Buffer, r io.Reader, size int64) ([]byte, error) {
	tooLarge := func() error { return fmt.Errorf("%w of %d MiB for one document", ErrTooLarge, MaxValue>>20) }
	if size > MaxValue {
		return nil, tooLarge()
	}
	buf.Reset()
	buf.Grow(int(size) + bytes.MinRead)
	_, err := buf.ReadFrom(io.LimitReader(r, MaxValue+1))
	if buf.Len() > MaxValue {
		return nil, tooLarge()
	}
	return buf.Bytes(), err
}

var lineBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// Lines calls visit with each line that is not blank and its number, from 1.
// The bytes are valid only during the call.
func Lines(r io.Reader, visit func(number int, line []byte) error) error {
	limited := &io.LimitedReader{R: r, N: MaxFile + 1}
	scanner := bufio.NewScanner(limited)
	buf := lineBuffers.Get().(*[256 << 10]byte)
	defer lineBuffers.Put(buf)
	scanner.Buffer(buf[:], MaxValue)
	number := 1
	for ; scanner.Scan(); number++ {
		if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	switch {
	case errors.Is(scanner.Err(), bufio.ErrTooLong):
		return fmt.Errorf("line %d is %w of %d MiB for one line", number, ErrTooLarge, MaxValue>>20)
	case limited.N == 0:
		return fmt.Errorf("%w of %d GiB for one file", ErrTooLarge, MaxFile>>30)
	}
	return scanner.Err()
}
