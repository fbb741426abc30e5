// Package lexical measures how alike texts are by the words they share: the
// cosine of TF-IDF vectors over English stems. It needs no model, and so knows
// no synonyms.
package lexical

import (
	"maps"
	"math"
	"slices"
)

// An Index holds documents to compare texts with. It is safe for concurrent use.
type Index struct {
	size int
	// terms numbers the stems, and words gives the term of each word that the
	// documents use, or -1 for a stop word.
	terms, words map[string]int
	postings     [][]posting
}

type posting struct {
	document int32
	weight   float32
}

// New indexes documents. A word weighs more the fewer of them use it.
func New(documents []string) *Index {
	x := &Index{size: len(documents), terms: map[string]int{}, words: map[string]int{}}
	counts := map[int]int{}
	for i, document := range documents {
		clear(counts)
		eachWord(document, func(word string) {
			if term := x.add(word); term >= 0 {
				counts[term]++
			}
		})
		for term, n := range counts {
			x.postings[term] = append(x.postings[term], posting{int32(i), float32(damp(n))})
		}
	}
	squares := make([]float64, len(documents))
	for _, list := range x.postings {
		rarity := x.rarity(len(list))
		for i := range list {
			p := &list[i]
			p.weight *= float32(rarity)
			squares[p.document] += float64(p.weight * p.weight)
		}
	}
	for _, list := range x.postings {
		for i := range list {
			list[i].weight /= float32(math.Sqrt(squares[list[i].document]))
		}
	}
	return x
}

func (x *Index) add(word string) int {
	term, known := x.words[word]
	if known {
		return term
	}
	if s := stem(word); s == "" {
		term = -1
	} else if term, known = x.terms[s]; !known {
		term = len(x.postings)
		x.terms[s], x.postings = term, append(x.postings, nil)
	}
	x.words[word] = term
	return term
}

func damp(count int) float64 { return 1 + math.Log(float64(count)) }

func (x *Index) rarity(documents int) float64 {
	return 1 + math.Log(float64(1+x.size)/float64(1+documents))
}

// Scores returns the likeness of text to each document, in their order: 0 for
// no word in common, 1 for the same words as often.
func (x *Index) Scores(text string) []float32 {
	words := map[string]int{}
	eachWord(text, func(word string) { words[word]++ })
	counts := make(map[string]int, len(words))
	for word, n := range words {
		counts[stem(word)] += n
	}
	delete(counts, "")
	scores, square := make([]float32, x.size), 0.0
	// Sums are taken in one order, so that equal inputs give equal bits.
	for _, s := range slices.Sorted(maps.Keys(counts)) {
		var list []posting
		if term, known := x.terms[s]; known {
			list = x.postings[term]
		}
		weight := float32(damp(counts[s]) * x.rarity(len(list)))
		square += float64(weight * weight)
		for _, p := range list {
			scores[p.document] += float32(weight * p.weight)
		}
	}
	if length := float32(math.Sqrt(square)); length > 0 {
		for i := range scores {
			scores[i] /= length
		}
	}
	return scores
}
