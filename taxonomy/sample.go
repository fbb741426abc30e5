package taxonomy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// A draw is a trial in a lottery. Earlier turns win, and luck decides within one.
type draw struct {
	*data.Trial
	luck uint64
	turn int
}

type lottery []draw

func newLottery(trials []data.Trial, seed uint64, enters func(*data.Trial) bool) (l lottery) {
	for i := range trials {
		if t := &trials[i]; t.Scored() && enters(t) {
			l = append(l, draw{Trial: t, luck: xxh3.HashStringSeed(t.ID, seed)})
		}
	}
	l.order()
	return l
}

func (l lottery) order() {
	slices.SortFunc(l, func(a, b draw) int {
		return cmp.Or(a.turn-b.turn, cmp.Compare(a.luck, b.luck), strings.Compare(a.ID, b.ID))
	})
}

// takeTurns lets no stratum be drawn from again before all others have been.
func (l lottery) takeTurns(stratum func(*data.Trial) [2]string) {
	turns := map[[2]string]int{}
	for i, d := range l {
		s := stratum(d.Trial)
		l[i].turn = turns[s]
		turns[s]++
	}
	l.order()
}

func (l lottery) winners(n int) []data.Trial {
	sample := make([]data.Trial, min(n, len(l)))
	for i := range sample {
		sample[i] = *l[i].Trial
	}
	return sample
}

// RandomSample draws up to n scored trials, each as likely as any other. With
// one seed, a larger sample starts with the smaller.
func RandomSample(trials []data.Trial, n int, seed uint64) []data.Trial {
	return newLottery(trials, seed, func(*data.Trial) bool { return true }).winners(n)
}

// StratifiedSample draws up to n scored trials that have a transcript, as
// evenly from each stratum as their numbers allow. Within a stratum no task is
// drawn twice before all have been drawn once.
func StratifiedSample(trials []data.Trial, n int, seed uint64, stratum func(*data.Trial) string) []data.Trial {
	l := newLottery(trials, seed, func(t *data.Trial) bool { return t.Digest != "" })
	l.takeTurns(func(t *data.Trial) [2]string { return [2]string{stratum(t), t.Task} })
	l.takeTurns(func(t *data.Trial) [2]string { return [2]string{stratum(t)} })
	return l.winners(n)
}
