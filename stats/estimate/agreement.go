package estimate

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// PredictionPowered is the method of [Corrected].
const PredictionPowered Method = "prediction-powered"

// kappa is agreement beyond chance, from the means of agreement and of chance.
var kappa = Formula{X: Share, Y: Range{-1, 2}, Range: Range{-1, 1}, Of: func(observed, chance float64) float64 {
	return (observed - chance) / (1 - chance)
}}

// Kappa is Cohen's kappa of two raters who each put the same units in classes.
// It is not finite if both use one and the same class throughout.
func (b *Bootstrap) Kappa(first, second []string) Interval {
	n := float64(len(first))
	inFirst, inSecond := map[string]float64{}, map[string]float64{}
	for i := range first {
		inFirst[first[i]]++
		inSecond[second[i]]++
	}
	var chance float64
	for _, class := range first {
		chance += inSecond[class]
	}
	chance /= n * n
	// Each unit's part in chance agreement, to first order. These average to it exactly.
	agreed, parts := make([]float64, len(first)), make([]float64, len(first))
	for i := range first {
		if parts[i] = (inSecond[first[i]]+inFirst[second[i]])/n - chance; first[i] == second[i] {
			agreed[i] = 1
		}
	}
	return b.Combine(kappa, agreed, parts)
}

// Corrected estimates a share by prediction-powered inference (arXiv:2311.01453).
// truth and judged are 0 or 1 for each of two or more units drawn at random;
// of the other units, the judge marked hits.
func (b *Bootstrap) Corrected(truth, judged []float64, hits, others int) Interval {
	n, rest := float64(len(truth)), float64(others)
	alone := b.Mean(truth, Share)
	spread := stat.Variance(judged, nil)
	if others == 0 || spread == 0 {
		return alone
	}
	weight := min(max(stat.Covariance(truth, judged, nil)/((1+n/rest)*spread), 0), 1)
	if weight == 0 {
		return alone
	}
	residuals := make([]float64, len(truth))
	for i := range residuals {
		residuals[i] = truth[i] - weight*judged[i]
	}
	share, m := float64(hits)/rest, momentsOf(residuals)
	// One more error is allowed for than the sample shows, since it may show none by luck.
	variance := weight*weight*share*(1-share)/rest + (m.sd*m.sd+1/n)/n
	value, half := min(max(weight*share+m.mean, 0), 1), student(len(truth))*math.Sqrt(variance)
	return Interval{value, value - half, value + half, PredictionPowered}.within(Share)
}
