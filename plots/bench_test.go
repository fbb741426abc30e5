package plots_test

import (
	"testing"

	"github.com/trajstat/trajstat/data/published"
	"github.com/trajstat/trajstat/plots"
)

func BenchmarkPublished(b *testing.B) {
	estimates, drawn := published.Estimates(), 0
	for b.Loop() {
		figures, err := plots.Draw(estimates, plots.Options{Mark: published.Mark})
		if err != nil {
			b.Fatal(err)
		}
		drawn += len(figures)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(drawn), "ms/figure")
}
