package pipeline

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/demo"
	"github.com/trajstat/trajstat/internal/textio"
)

// Demo generates a synthetic study in the folder's own input/ and ingests it.
func (r *Run) Demo(ctx context.Context, options demo.Options) error {
	input := filepath.Join(r.Folder.Dir, "input")
	if r.Folder.Committed() && !demo.Generated(input) {
		return fmt.Errorf("%s holds a study of real inputs and was left alone; give -o a new folder", r.Folder.Dir)
	}
	planted, err := demo.Generate(ctx, input, options)
	if err != nil {
		return fmt.Errorf("generate the demo: %w", err)
	}
	r.Console.Note("Generated %s in %s.", textio.Count(len(planted), "synthetic trial"), input)
	settings := data.DefaultSettings()
	settings.Inputs = []string{input}
	return r.Ingest(ctx, settings, IngestOptions{Replace: true})
}
