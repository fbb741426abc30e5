package digest

import (
	"container/heap"
	"math"
)

// shares are the parts of the budget that sections may take at first. Steps
// take what is left, and what they leave goes round again.
var shares = [sections]float64{verdictSection: 0.2, taskSection: 0.14, guidanceSection: 0.14, stepSection: 1}

// shortestRepeat keeps short lines, which recur by chance, from being folded.
const shortestRepeat = 20

type chooser struct {
	left int
	// taken holds what has been shown. The verifier's words are kept apart,
	// since it matters whether the agent saw the same error.
	taken map[line]bool
}

type line struct {
	verdict bool
	text    string
}

// choose marks the pieces to show within a budget of characters.
func choose(all []*candidate, budget int) {
	c := chooser{left: budget, taken: map[line]bool{}}
	var bySection [sections][]*candidate
	for _, candidate := range all {
		bySection[candidate.source.section] = append(bySection[candidate.source.section], candidate)
	}
	for s, candidates := range bySection {
		c.fill(candidates, min(c.left, int(shares[s]*float64(budget))))
	}
	for _, candidates := range bySection[:stepSection] {
		c.fill(candidates, c.left)
	}
}

// fill takes the best candidates first. Taking one can only lower the gain of
// others, so a gain is worked out afresh only when it comes to the top.
func (c *chooser) fill(candidates []*candidate, room int) {
	queue := make(queue, 0, len(candidates))
	for order, candidate := range candidates {
		queue = append(queue, ranked{candidate, candidate.gain(), order})
	}
	heap.Init(&queue)
	for len(queue) > 0 && room > 0 {
		top := &queue[0]
		s, key, cost := top.source, line{top.source.section == verdictSection, top.text}, top.cost()
		repeat := c.taken[key] && (len(top.text) >= shortestRepeat || len(s.pieces) == 1)
		if !repeat && !s.pieces[top.index].chosen && cost <= room {
			if gain := top.gain(); gain < top.rank {
				top.rank = gain
				heap.Fix(&queue, 0)
				continue
			}
			top.take()
			c.taken[key] = true
			room, c.left = room-cost, c.left-cost
		}
		heap.Pop(&queue)
	}
}

// gain is worth for length, less for words that are shown already and for a
// source that is.
func (c *candidate) gain() float64 {
	fresh, total := 0.1, 0.1
	for _, t := range c.terms {
		if total += t.rarity; !t.shown[c.source.section] {
			fresh += t.rarity
		}
	}
	crowding := 1 + 0.05*float64(c.source.shown)
	return c.worth * (0.3 + 0.7*fresh/total) / crowding / math.Sqrt(float64(40+len(c.text)))
}

// cost is the most characters that taking the piece adds to the digest.
func (c *candidate) cost() int {
	const mark = 2 // an omission with the space or line break before it
	s := c.source
	cost := length(c.text) + len("\n ")
	if s.shown == 0 {
		cost += 1 + length(s.heading) + 2*mark
	}
	if p := s.pieces; c.index == 0 || !p[c.index-1].chosen || p[c.index].beforeGap {
		cost += mark - 1
	}
	if s.shown == 0 && len(s.pieces) == 1 && !s.clippedStart && !s.pieces[0].beforeGap {
		cost -= 2 * mark
	}
	return cost
}

func (c *candidate) take() {
	c.source.pieces[c.index].chosen = true
	c.source.shown++
	for _, t := range c.terms {
		t.shown[c.source.section] = true
	}
}

type ranked struct {
	*candidate
	rank  float64
	order int
}

// A queue is a heap with the highest rank, and then the latest piece, on top.
type queue []ranked

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].rank > q[j].rank || (q[i].rank == q[j].rank && q[i].order > q[j].order)
}
func (q *queue) Push(r any) { *q = append(*q, r.(ranked)) }
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
