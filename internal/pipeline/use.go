package pipeline

import (
	"context"

	"github.com/trajstat/trajstat/data"
)

// scoreUse adds to study.Selections the skills that real runs loaded and
// mentioned, against their gold sets, and returns the tables on retrieval.
func (r *Run) scoreUse(_ context.Context, _ *data.Study) (data.Results, error) {
	return data.Results{}, nil
}
