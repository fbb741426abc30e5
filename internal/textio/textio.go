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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is read, in bytes after decompression.
const (
	// MaxLine bounds a line, or a row of a table.
	MaxLine = 128 << 20
	// MaxValue bounds a file that must be parsed whole.
	MaxValue = 256 << 20
	// MaxFile bounds any file, and MaxInflated one that is compressed.
	MaxFile, MaxInflated = 16 << 30, 4 << 30
)

// ErrTooLarge is returned for input past one of the limits.
var ErrTooLarge = errors.New("past the size limit")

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
	info, err := f.Stat()
	if err == nil && info.Size() > MaxFile {
		err = fmt.Errorf("%w of %d GiB for one file", ErrTooLarge, MaxFile>>30)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	opened, r := file{close: f.Close}, bufio.NewReaderSize(f, 16)
	if magic, _ := r.Peek(len(zstdMagic)); compressed(magic) {
		if isBomb(f, info.Size(), magic) {
			return nil, errors.Join(errInflated, f.Close())
		}
		z, err := inflate(f, magic)
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		opened.close, r = func() error { return errors.Join(z.Close(), f.Close()) }, bufio.NewReader(z)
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

// filling fills each buffer that it is given. A scanner searches a line anew
// after every read, so short reads would make a long line cost its square.
type filling struct{ io.Reader }

func (f filling) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = f.Reader.Read(p[n:])
		n += more
	}
	return n, err
}

// NewScanner scans lines of up to [MaxLine] bytes, in buf at first.
func NewScanner(r io.Reader, buf []byte) *bufio.Scanner {
	scanner := bufio.NewScanner(filling{r})
	scanner.Buffer(buf, MaxLine)
	return scanner
}

// Lines calls visit with each line that is not blank and its number, from 1.
// The bytes are valid only during the call.
func Lines(r io.Reader, visit func(number int, line []byte) error) error {
	buf := lineBuffers.Get().(*[256 << 10]byte)
	defer lineBuffers.Put(buf)
	scanner, number := NewScanner(r, buf[:]), 1
	for ; scanner.Scan(); number++ {
		if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is %w of %d MiB for one line", number, ErrTooLarge, MaxLine>>20)
	}
	return scanner.Err()
}
