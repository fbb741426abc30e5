package taxonomy

import (
	"context"

	"github.com/trajstat/trajstat/data"
)

// A Judge says how or why trials succeeded or failed. Whether they did is for
// the verifier to say.
type Judge interface {
	// Name is what labels carry in their judge column.
	Name() string
	// Judge returns all of the judge's labels and contrasts under the study's
	// taxonomy, which replace work.Previous. When it stops early it returns
	// what it has beside the error, and that is stored too.
	Judge(ctx context.Context, work Work) (Verdicts, error)
}

// Work is what a judge is given.
type Work struct {
	Taxonomy *data.Taxonomy
	// Arms lists the arms, the baseline first.
	Arms []string
	// Trials are the scored trials to label, sorted by ID. Some may be in no group.
	Trials      []data.Trial
	Groups      []data.Group
	Transcripts data.Transcripts
	// Previous is what this judge said before under this taxonomy.
	Previous Verdicts
}

// Verdicts are one judge's answers.
type Verdicts struct {
	Labels    []data.Label
	Contrasts []data.Contrast
}
