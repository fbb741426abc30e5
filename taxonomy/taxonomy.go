// Package taxonomy loads taxonomies and says what a judge is. Its
// sub-packages hold the judges.
package taxonomy

import (
	"embed"
	"fmt"
	"os"

	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/data"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Default returns the taxonomy of 12 modes and 5 mechanisms.
func Default() *data.Taxonomy {
	t, err := Load("skills")
	if err != nil {
		panic(err)
	}
	return t
}

// Load returns a built-in taxonomy by its name, or reads one from a file.
func Load(nameOrPath string) (*data.Taxonomy, error) {
	text, err := builtin.ReadFile("builtin/" + nameOrPath + ".yaml")
	if err != nil {
		text, err = os.ReadFile(nameOrPath)
	}
	if err != nil {
		return nil, fmt.Errorf("load taxonomy: %w", err)
	}
	var t data.Taxonomy
	if err := yaml.Unmarshal(text, &t); err != nil {
		return nil, fmt.Errorf("load taxonomy %s: %w", nameOrPath, err)
	}
	return &t, nil
}
