package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"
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

// A Marked is one unit that a judge read. Judged and Truth are 0 or 1.
type Marked struct {
	Judged float64
	// Truth is known only of the units drawn at random.
	Truth float64
	// Cluster numbers, from zero, the units that may vary together.
	Cluster int
}

// Corrected estimates a share by prediction-powered inference (arXiv:2311.01453),
// from two or more units drawn at random and the others.
func (b *Bootstrap) Corrected(drawn, others []Marked) Interval {
	n, rest := float64(len(drawn)), float64(len(others))
	truth, judged := make([]float64, len(drawn)), make([]float64, len(drawn))
	for i, u := range drawn {
		truth[i], judged[i] = u.Truth, u.Judged
	}
	var share, weight float64
	for _, u := range others {
		share += u.Judged / rest
	}
	if spread := stat.Variance(judged, nil); rest > 0 && spread > 0 {
		weight = min(max(stat.Covariance(truth, judged, nil)/((1+n/rest)*spread), 0), 1)
	}
	residuals := make([]float64, len(drawn))
	for i := range residuals {
		residuals[i] = truth[i] - weight*judged[i]
	}
	m, in := momentsOf(residuals), b.Mean(truth, Share)
	if weight > 0 {
		// One more error is allowed for than the sample shows, since it may show none by luck.
		variance := weight*weight*max(0, share*(1-share))/rest + (m.sd*m.sd+1/n)/n
		value, half := min(max(weight*share+m.mean, 0), 1), student(len(drawn))*math.Sqrt(variance)
		in = Interval{value, value - half, value + half, PredictionPowered}
	}
	var parts clusterSums
	for i, u := range drawn {
		parts.add(u.Cluster, (residuals[i]-m.mean)/n)
	}
	for _, u := range others {
		parts.add(u.Cluster, weight*(u.Judged-share)/rest)
	}
	if extra := parts.extraHalfWidth(); extra > 0 {
		in.Low, in.High = in.Value-math.Hypot(in.Value-in.Low, extra), in.Value+math.Hypot(in.High-in.Value, extra)
	}
	return in.within(Share)
}

// clusterSums gathers each unit's part in the error of an estimate.
type clusterSums struct {
	sums    []float64
	units   int
	squares float64
}

func (c *clusterSums) add(cluster int, part float64) {
	c.sums = append(c.sums, make([]float64, max(0, cluster+1-len(c.sums)))...)
	c.sums[cluster] += part
	c.units, c.squares = c.units+1, c.squares+part*part
}

// extraHalfWidth is what clustering adds, in quadrature, to an interval over units.
func (c *clusterSums) extraHalfWidth() float64 {
	clusters := len(c.sums)
	if clusters < 2 || clusters == c.units {
		return 0
	}
	variance := floats.Dot(c.sums, c.sums) * float64(clusters) / float64(clusters-1)
	return student(clusters) * math.Sqrt(max(0, variance-c.squares))
}
