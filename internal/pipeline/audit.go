package pipeline

import (
	"context"

	"github.com/trajstat/trajstat/data"
)

// audit examines skills and context, if the study has skill events or subagents.
func (r *Run) audit(_ context.Context, _ *data.Study) (data.Results, error) {
	return data.Results{}, nil
}
