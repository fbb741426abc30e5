package audit

import (
	"context"
	"fmt"
	"maps"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/audit/scan"
)

// A cache keeps facts by [factsKey]. Losing it costs only time.
type cache struct {
	Edition  string
	Listings map[string][]scan.Offer
	Facts    map[string]*scan.Facts
}

// factsKey changes with anything that a trial's facts follow from.
func factsKey(t *data.Trial) string {
	calls := int64(-1)
	if t.ModelCalls != nil {
		calls = *t.ModelCalls
	}
	return fmt.Sprint(t.ID, t.Digest, calls, t.CutOff)
}

func (a *Audit) readCache() (c cache) {
	if store.Unpack(a.Cache, &c) != nil || c.Edition != a.Edition {
		return cache{Listings: map[string][]scan.Offer{}}
	}
	return c
}

// scan gives every run its facts.
func (a *Audit) scan(ctx context.Context) error {
	old := a.readCache()
	scanner := scan.Scanner{Listings: map[string][]scan.Offer{}}
	maps.Copy(scanner.Listings, old.Listings)
	var unread []data.Trial
	var places []int
	for i := range a.runs {
		if r := &a.runs[i]; old.Facts[factsKey(r.Trial)] != nil {
			r.Facts = old.Facts[factsKey(r.Trial)]
		} else {
			unread, places = append(unread, *r.Trial), append(places, i)
		}
	}
	err := a.Transcripts.Each(ctx, unread, func(i int, t *data.Transcript) error {
		a.runs[places[i]].Facts = scanner.Scan(t)
		return nil
	})
	if err != nil {
		return err
	}
	next := cache{a.Edition, map[string][]scan.Offer{}, make(map[string]*scan.Facts, len(a.runs))}
	for i := range a.runs {
		r := &a.runs[i]
		r.offers = scanner.Listings[r.Listing]
		next.Listings[r.Listing], next.Facts[factsKey(r.Trial)] = r.offers, r.Facts
	}
	if len(unread) > 0 && a.Cache != "" {
		if packed, err := store.Pack(next); err == nil {
			_ = store.WriteFile(a.Cache, packed) // a study that cannot be written to can still be read
		}
	}
	return nil
}
