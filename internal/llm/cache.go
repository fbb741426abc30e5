package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A cache is a folder with one JSON file for each finished call. Files appear
// whole or not at all, so several processes can share it.
type cache string

// keyOf names content. The result is a valid ID for a request in a batch.
func keyOf(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (c cache) path(key string) string { return filepath.Join(string(c), key[:2], key+".json") }

// get reports whether it found the entry. A damaged one counts as missing.
func (c cache) get(key string, into any) bool {
	text, err := os.ReadFile(c.path(key))
	return err == nil && jsonio.Unmarshal(text, into) == nil
}

func (c cache) put(key string, entry any) error { return save(c.path(key), entry) }

// writable finds a cache that could not keep a reply before one is paid for.
func (c cache) writable() error { return save(filepath.Join(string(c), "format.json"), 1) }

// save writes JSON that is on the disk when it returns. Its errors are fatal,
// since further calls would be paid for and lost.
func save(path string, entry any) error {
	text, err := jsonio.Marshal(entry)
	if err == nil {
		err = store.WriteSynced(path, text)
	}
	if err != nil {
		return fatalError{fmt.Errorf("keep the model's replies: %w", err)}
	}
	return nil
}
