package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

func compressed(magic []byte) bool {
	return bytes.HasPrefix(magic, gzipMagic) || bytes.Equal(magic, zstdMagic)
}

var errInflated = fmt.Errorf("%w of %d GiB for one compressed file", ErrTooLarge, MaxInflated>>30)

// An inflater decompresses a file up to [MaxInflated].
type inflater struct {
	io.ReadCloser
	packed *io.SectionReader
	given  int64
}

func inflate(file io.ReaderAt, magic []byte) (z *inflater, err error) {
	z = &inflater{packed: io.NewSectionReader(file, 0, MaxFile)}
	if bytes.HasPrefix(magic, gzipMagic) {
		z.ReadCloser, err = gzip.NewReader(z.packed)
		return z, err
	}
	r, err := zstd.NewReader(z.packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxValue))
	if err == nil {
		z.ReadCloser = r.IOReadCloser()
	}
	return z, err
}

func (z *inflater) Read(p []byte) (int, error) {
	if z.given > MaxInflated {
		return 0, errInflated
	}
	n, err := z.ReadCloser.Read(p)
	z.given += int64(n)
	return n, err
}

// isBomb reports whether a file inflates past the limit, which is far quicker
// to find out than by parsing it. It gives up as soon as the file shrinks as
// little as real logs do.
func isBomb(file io.ReaderAt, size int64, magic []byte) bool {
	const greatestRatio, usualRatio, step = 1 << 16, 50, 1 << 20
	if size*greatestRatio < MaxInflated {
		return false
	}
	z, err := inflate(file, magic)
	if err != nil {
		return false
	}
	defer func() { _ = z.Close() }()
	for read := int64(0); err == nil && z.given >= usualRatio*read; read, _ = z.packed.Seek(0, io.SeekCurrent) {
		_, err = io.CopyN(io.Discard, z, step)
	}
	return errors.Is(err, errInflated)
}
