package stats_test

import (
	"fmt"
	"log"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/stats"
)

// This estimates a small synthetic study that trajstat has stored.
func ExampleAnalyze() {
	folder, err := store.Open("../cmd/trajstat/testdata/studies/format-1")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = folder.Close() }()
	study, err := folder.Load()
	if err != nil {
		log.Print(err)
		return
	}
	results, err := stats.Analyze(study)
	if err != nil {
		log.Print(err)
		return
	}
	for _, e := range results.Estimates {
		if e.Metric == data.SuccessRate && e.Slice == "" {
			fmt.Println(e.Arm, "passed", *e.Count, "of", *e.Denominator)
		}
	}
	// Output:
	// raw passed 0 of 2
	// skill passed 2 of 2
}
