// Package taxonomy loads taxonomies and says what a judge is. Its
// sub-packages hold the judges.
package taxonomy

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Default returns the taxonomy of 12 modes and 5 mechanisms.
func Default() *data.Taxonomy { return builtIn("skills") }

// builtIn returns the built-in taxonomy with this name or ID, or nil.
func builtIn(nameOrID string) *data.Taxonomy {
	name, version, versioned := strings.Cut(strings.ToLower(nameOrID), "@")
	text, err := builtin.ReadFile("builtin/" + name + ".yaml")
	if err != nil {
		return nil
	}
	t, err := parse(text)
	if err != nil {
		panic(err)
	}
	if versioned && version != t.Version {
		return nil
	}
	return t
}

// Load returns a built-in taxonomy by its name, or reads one from a YAML or
// JSON file. A file's version ends in a fingerprint of its content, so labels
// made before an edit never pass for labels made after it.
func Load(nameOrPath string) (*data.Taxonomy, error) {
	if t := builtIn(nameOrPath); t != nil {
		return t, nil
	}
	text, err := textio.ReadFile(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, data.BadSetting("%s is neither a file nor a built-in taxonomy (skills, mast)", nameOrPath)
	}
	var t *data.Taxonomy
	if err == nil {
		t, err = parse(text)
	}
	if err == nil {
		if t.Name == "" {
			t.Name, _, _ = strings.Cut(strings.TrimLeft(filepath.Base(nameOrPath), "."), ".")
		}
		err = Validate(t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return t, stamp(t)
}

// Marshal writes a taxonomy as YAML that [Load] reads.
func Marshal(t *data.Taxonomy) ([]byte, error) {
	if err := Validate(t); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(t), encoder.Close())
	return text.Bytes(), err
}

var oldStamp = regexp.MustCompile(`(^|\+)[0-9a-f]{10}$`)

// stamp ends the version in the content's fingerprint, unless the taxonomy is
// an unchanged copy of a built-in one.
func stamp(t *data.Taxonomy) error {
	sum, err := fingerprint(*t)
	if err != nil {
		return err
	}
	if original := builtIn(t.ID()); original != nil {
		if same, err := fingerprint(*original); err != nil || same == sum {
			return err
		}
	}
	t.Version = strings.TrimPrefix(oldStamp.ReplaceAllString(t.Version, "")+"+"+sum, "+")
	return nil
}

func fingerprint(t data.Taxonomy) (string, error) {
	t.Version = ""
	text, err := yaml.Marshal(t)
	return fmt.Sprintf("%016x", xxh3.Hash(text))[:10], err
}
