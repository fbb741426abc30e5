package store

import (
	"os"

	"github.com/trajstat/trajstat/internal/jsonio"
)

// Pack encodes a value for a cache file, which only the same build reads back.
func Pack(v any) ([]byte, error) {
	text, err := jsonio.Marshal(v)
	if err != nil {
		return nil, err
	}
	return codec.Encode(nil, text)
}

// Unpack reads a file that holds what [Pack] returned.
func Unpack(path string, v any) error {
	packed, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := codec.Decode(nil, packed)
	if err != nil {
		return err
	}
	return jsonio.Unmarshal(text, v)
}
