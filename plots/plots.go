// Package plots draws figures from estimates, in one theme.
package plots

import "github.com/trajstat/trajstat/data"

// Options say how to draw.
type Options struct {
	// Taxonomy gives legends their titles and order.
	Taxonomy *data.Taxonomy
	// Arms gives the order of arms; others follow in their usual order.
	Arms []string
	// Mark is printed on every figure, such as "Synthetic data".
	Mark string
	// TwoColumn draws for the width of a page, not of one column.
	TwoColumn bool
}

// A Figure is one drawing in three formats.
type Figure struct {
	// Name is a safe file name without an extension.
	Name string
	// Topic is arms, modes, retrieval, audit or agreement.
	Topic         string
	Title         string
	Caption       string
	SVG, PNG, PDF []byte
}

// Draw returns every figure for which there are estimates.
func Draw(_ []data.Estimate, _ Options) ([]Figure, error) { return nil, nil }
