// Package corpus finds the real data that some tests run on.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a path inside the folder that TRAJSTAT_CORPUS names, and skips
// the test if that is not set.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("TRAJSTAT_CORPUS")
	if dir == "" {
		t.Skip("TRAJSTAT_CORPUS is not set")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
