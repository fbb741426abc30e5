package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// Both providers take batches of this size, with room for JSON's escapes.
const (
	maxBatchCalls = 50_000
	maxBatchBytes = 100 << 20
)

// A batcher is a provider with a batch API.
type batcher interface {
	// stage uploads the calls, if the provider wants that first, and returns the file's ID.
	stage(ctx context.Context, calls []call) (string, error)
	// submit starts a batch and returns its ID.
	submit(ctx context.Context, t *ticket, calls []call) (string, error)
	// find looks for a batch whose ID never came back, and returns "" if there is none.
	find(ctx context.Context, t *ticket) (string, error)
	// collect visits the results, in any order, if the batch has ended.
	collect(ctx context.Context, id string, visit func(result) error) (ended bool, err error)
}

// A result is the outcome of one call in a batch.
type result struct {
	key   string
	reply reply
	err   error
}

// batchRefused says that a batch ended without running.
type batchRefused struct{ error }

// A ticket is the record of a batch that has not been collected. It is saved
// before the batch is sent, so that no batch is paid for and then forgotten.
type ticket struct {
	ID   string    `json:"id,omitempty"`
	File string    `json:"file,omitempty"`
	Sent time.Time `json:"sent"`
	Keys []string  `json:"keys"`

	path string
}

func (c *Client) ticketDir() string {
	return filepath.Join(string(c.cache), "batches", keyOf(c.name)[:16])
}

func (c *Client) tickets() ([]*ticket, error) {
	entries, _ := os.ReadDir(c.ticketDir()) // missing until the first batch
	var tickets []*ticket
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		t := &ticket{path: filepath.Join(c.ticketDir(), entry.Name())}
		text, err := os.ReadFile(t.path)
		if err == nil {
			err = jsonio.Unmarshal(text, t)
		}
		if err != nil {
			return nil, fmt.Errorf("read the record of a batch, %s: %w", t.path, err)
		}
		tickets = append(tickets, t)
	}
	return tickets, nil
}

// submitted is the set of calls that wait in batches.
func (c *Client) submitted() (map[string]bool, error) {
	tickets, err := c.tickets()
	keys := map[string]bool{}
	for _, t := range tickets {
		for _, key := range t.Keys {
			keys[key] = true
		}
	}
	return keys, err
}

func distinctCalls(open []*exchange) []call {
	var calls []call
	seen := map[string]bool{}
	for _, e := range open {
		if !seen[e.next.key] {
			seen[e.next.key] = true
			calls = append(calls, e.next)
		}
	}
	return calls
}

// resumeBatches collects the batches of earlier runs that hold a call which is
// needed now, with or without --batch. It returns the exchanges that are left.
func (c *Client) resumeBatches(ctx context.Context, open []*exchange) ([]*exchange, error) {
	tickets, err := c.tickets()
	if err != nil {
		return nil, err
	}
	for _, t := range tickets {
		needed := map[string]bool{}
		for _, e := range open {
			needed[e.next.key] = true
		}
		if !slices.ContainsFunc(t.Keys, func(key string) bool { return needed[key] }) {
			continue
		}
		if t.ID == "" {
			if t.ID, err = c.provider.(batcher).find(ctx, t); err != nil {
				return nil, fmt.Errorf("look for the batch recorded in %s: %w", t.path, err)
			}
		}
		if t.ID == "" {
			err = os.Remove(t.path)
		} else {
			_, err = c.await(ctx, t)
		}
		if open = c.settle(open, nil); err != nil {
			return nil, err
		}
	}
	return open, nil
}

// askInBatches sends one batch after another until every exchange has ended.
func (c *Client) askInBatches(ctx context.Context, open []*exchange) error {
	for len(open) > 0 {
		calls, err := c.purse.afford(oneBatch(distinctCalls(open)))
		if err != nil {
			return err
		}
		t, err := c.submit(ctx, calls)
		if err != nil {
			return fmt.Errorf("send a batch: %w", err)
		}
		failures, err := c.await(ctx, t)
		if open = c.settle(open, failures); err != nil {
			return err
		}
		if len(failures) == len(calls) {
			return fmt.Errorf("every call of batch %s failed; the first: %w", t.ID, failures[calls[0].key])
		}
	}
	return nil
}

func oneBatch(calls []call) []call {
	size := 0
	for i, c := range calls {
		if size += c.bytes(); i == maxBatchCalls || (i > 0 && size > maxBatchBytes) {
			return calls[:i]
		}
	}
	return calls
}

func (c *Client) submit(ctx context.Context, calls []call) (t *ticket, err error) {
	b := c.provider.(batcher)
	t = &ticket{}
	for _, next := range calls {
		t.Keys = append(t.Keys, next.key)
	}
	t.path = filepath.Join(c.ticketDir(), keyOf(t.Keys...)[:16]+".json")
	if t.File, err = b.stage(ctx, calls); err != nil {
		return nil, err
	}
	t.Sent = time.Now()
	if err := save(t.path, t); err != nil {
		return nil, err
	}
	t.ID, err = b.submit(context.WithValue(ctx, onlyOnce{}, true), t, calls)
	if status, ok := errors.AsType[statusError](err); ok && status.code < http.StatusInternalServerError {
		return nil, errors.Join(err, os.Remove(t.path)) // plainly not started
	} else if err != nil {
		return nil, err
	}
	return t, save(t.path, t)
}

// await waits for a batch and moves its replies to the cache. It returns the
// calls that got none, which were not billed.
func (c *Client) await(ctx context.Context, t *ticket) (failures map[string]error, err error) {
	c.options.Note("Waiting for batch %s of %s. It is safe to stop: the same command resumes it.", t.ID, textio.Count(len(t.Keys), "call"))
	failures = make(map[string]error, len(t.Keys))
	for _, key := range t.Keys {
		failures[key] = errors.New("the batch ended without a result for it")
	}
	keep := func(r result) error {
		switch {
		case failures[r.key] == nil: // not ours, or given twice
			return nil
		case r.err != nil:
			failures[r.key] = r.err
			return nil
		}
		delete(failures, r.key)
		c.purse.pay(r.reply.Usage, true)
		return c.cache.put(r.key, r.reply)
	}
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, time.Minute) {
		ended, err := c.provider.(batcher).collect(ctx, t.ID, keep)
		if _, refused := errors.AsType[batchRefused](err); refused {
			return nil, errors.Join(fmt.Errorf("batch %s did not run: %w", t.ID, err), os.Remove(t.path))
		} else if err != nil {
			return nil, fmt.Errorf("collect batch %s (to give it up, delete %s): %w", t.ID, t.path, err)
		}
		if ended {
			return failures, os.Remove(t.path)
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// settle advances the exchanges after a batch, and returns those still open.
func (c *Client) settle(open []*exchange, failures map[string]error) []*exchange {
	return slices.DeleteFunc(open, func(e *exchange) bool {
		if err := failures[e.next.key]; err != nil {
			e.answer.Failure = err.Error()
		}
		c.replay(e)
		return e.done()
	})
}

// lines visits the lines of a file of results.
func (a *api) lines(ctx context.Context, path string, visit func(line []byte) error) error {
	r, err := a.open(ctx, http.MethodGet, path, "application/json", nil)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return textio.Lines(r, func(_ int, line []byte) error { return visit([]byte(a.redact(string(line)))) })
}
