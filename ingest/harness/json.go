package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// ResultFile is where Harbor and BenchFlow keep a trial's result.
const ResultFile = "result.json"

// HasKey reports whether the start of a JSON file names a key.
func HasKey(head []byte, key string) bool { return bytes.Contains(head, []byte(`"`+key+`"`)) }

// Parse is [jsonio.Lenient] for JSON as Python writes it, in which a number
// may be NaN or Infinity. Those are read as null.
func Parse(text []byte, v any) error {
	err := jsonio.Lenient(text, v)
	if err != nil && (bytes.Contains(text, []byte("NaN")) || bytes.Contains(text, []byte("Infinity"))) {
		err = jsonio.Lenient(withoutConstants(text), v)
	}
	if err != nil {
		return fmt.Errorf("cut-off or broken JSON: %w", err)
	}
	return nil
}

func withoutConstants(text []byte) []byte {
	plain, quoted := make([]byte, 0, len(text)), false
next:
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\' && i+1 < len(text):
			plain = append(plain, c)
			i++
		case !quoted && (c == 'N' || c == 'I' || c == '-'):
			for _, constant := range []string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(text[i:], []byte(constant)) {
					plain, i = append(plain, "null"...), i+len(constant)-1
					continue next
				}
			}
		}
		plain = append(plain, text[i])
	}
	return plain
}

// ReadJSON reads a file with [Parse].
func ReadJSON(in *source.Input, path string, v any) error {
	return in.ReadFile(path, func(text []byte) error { return Parse(text, v) })
}

// ReadResult reads the claimed folder's result into v, whose field task it must fill.
func ReadResult(in *source.Input, v any, task *string) error {
	file := filepath.Join(in.Path, ResultFile)
	err := ReadJSON(in, file, v)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("the trial has no result.json: it is still running or was interrupted")
	case err == nil && *task == "":
		return &fs.PathError{Op: "parse", Path: file, Err: errors.New("no task_name")}
	}
	return err
}

// Number reads a decoded number, truth value or numeral. Anything else is nil.
func Number(value any) *float64 {
	switch v := value.(type) {
	case float64:
		return &v
	case bool:
		if v {
			return new(1.0)
		}
		return new(0.0)
	case string:
		if n, err := strconv.ParseFloat(strings.TrimSpace(v), 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return &n
		}
	}
	return nil
}

// Reward picks the reward that decides: the one that the user named, else the
// first of usual that is present, else the only one. Having to guess among
// several is a problem, and leaves the trial unscored.
func Reward(in *source.Input, rewards map[string]any, usual ...string) *float64 {
	names, named := slices.Sorted(maps.Keys(rewards)), in.Settings.Reward
	if named != "" {
		usual = []string{named}
	} else if len(names) == 1 {
		usual = names
	}
	for _, name := range usual {
		if value, ok := rewards[name]; ok {
			reward := Number(value)
			if reward == nil && value != nil {
				in.Problem(in.Path, 0, fmt.Errorf("the reward %s is not a number", name))
			}
			return reward
		}
	}
	switch {
	case len(names) == 0:
	case named != "":
		in.Problem(in.Path, 0, fmt.Errorf("has no reward named %s, only %s", named, strings.Join(names, ", ")))
	default:
		in.Problem(in.Path, 0, fmt.Errorf("has the rewards %s; choose one with --reward", strings.Join(names, ", ")))
	}
	return nil
}
