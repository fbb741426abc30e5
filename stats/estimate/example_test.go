package estimate_test

import (
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/stats/estimate"
)

// A skill helped on 10 of 20 tasks, and harmed on 2.
func ExampleBootstrap_SignFlip() {
	differences := slices.Concat(slices.Repeat([]float64{1}, 10), []float64{-1, -1}, make([]float64, 8))
	p, test := estimate.New(1).SignFlip(differences)
	fmt.Printf("p = %.4f by the %s\n", p, test)
	// Output: p = 0.0386 by the exact sign-flip
}

// Seven of ten tasks passed. So few outcomes get Wilson's interval.
func ExampleBootstrap_Mean() {
	rate := estimate.New(1).Mean([]float64{1, 1, 1, 1, 1, 1, 1, 0, 0, 0}, estimate.Share)
	fmt.Printf("%.2f, from %.4f to %.4f\n", rate.Value, rate.Low, rate.High)
	// Output: 0.70, from 0.3968 to 0.8922
}
