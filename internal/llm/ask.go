package llm

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

const (
	// leastLimit leaves room for reasoning, which counts as output.
	leastLimit = 8192
	// failureRun is how many questions in a row may fail before the job stops.
	failureRun = 5
)

// An exchange is one question on its way to an answer. Each try depends only on
// the replies before it, so the cache can replay an exchange as far as it got.
type exchange struct {
	question data.Question
	answer   *data.Answer
	next     call
	try      int
}

func (e *exchange) done() bool { return e.answer.Reply != nil || e.answer.Failure != "" }

// Ask implements [data.Asker]. A reply that is cut off or does not hold is
// asked for again; a refusal is not. In a dry run it returns the cached answers
// and [data.ErrDryRun], unless those are all.
func (c *Client) Ask(ctx context.Context, questions []data.Question) ([]data.Answer, error) {
	answers := make([]data.Answer, len(questions))
	var open []*exchange
	for i, q := range questions {
		e := &exchange{question: q, answer: &answers[i]}
		likely := cmp.Or(q.ReplyTokens, 200)
		e.next = call{system: q.System, schema: q.Schema, likely: likely, limit: cmp.Or(c.options.MaxOutput, max(leastLimit, 2*likely))}
		c.prepare(e, "")
		if c.replay(e); !e.done() {
			open = append(open, e)
		}
	}
	c.purse.reuse(len(questions) - len(open))
	if len(open) == 0 {
		return answers, nil
	}
	if c.options.DryRun {
		return answers, c.estimate(open)
	}
	if err := c.ready(); err != nil {
		return answers, err
	}
	open, err := c.resumeBatches(ctx, open)
	switch {
	case err != nil || len(open) == 0:
		return answers, err
	case c.options.Batch:
		return answers, c.askInBatches(ctx, open)
	}
	return answers, c.askAtOnce(ctx, open)
}

func (c *Client) ready() error {
	if err := c.provider.ready(); err != nil {
		return err
	}
	return c.cache.writable()
}

func (c *Client) estimate(open []*exchange) error {
	submitted, err := c.submitted()
	if err != nil {
		return err
	}
	for _, next := range distinctCalls(open) {
		if !submitted[next.key] {
			c.purse.pay(next.likelyUsage(), c.options.Batch)
		}
	}
	return data.ErrDryRun
}

// prepare sets up the next try, telling the model what was wrong with the last.
func (c *Client) prepare(e *exchange, complaint string) {
	e.try++
	n := &e.next
	if n.prompt = e.question.Prompt; complaint != "" {
		n.prompt += "\n\nAn earlier reply to this was rejected: " + complaint + "\nReply again in full, without that fault."
	}
	// The limit stays out of the key, so that raising it keeps finished replies.
	n.key = keyOf(c.name, n.system, n.prompt, string(schemaJSON(n.schema)), strconv.Itoa(e.try))
}

// replay advances an exchange through the replies that the cache holds.
func (c *Client) replay(e *exchange) {
	for !e.done() {
		var r reply
		if !c.cache.get(e.next.key, &r) {
			return
		}
		c.advance(e, r)
	}
}

// advance ends an exchange with a reply, or prepares its next try.
func (c *Client) advance(e *exchange, r reply) {
	var fault error
	switch r.Ending {
	case endRefused:
		e.answer.Failure = "the model refused (" + textio.Clip(r.Detail, 200) + ")"
		return
	case endCutOff:
		// Naming the limit makes the next try a new call when the user raises it.
		fault = fmt.Errorf("the reply was cut off at %s tokens (--max-output-tokens)", textio.Thousands(e.next.limit))
		if c.options.MaxOutput == 0 {
			e.next.limit = 2 * max(leastLimit, 2*e.next.likely)
		}
	case endFinished:
		fault = e.accept(r.Text)
	default:
		fault = fmt.Errorf("the reply ended with %q", r.Detail)
	}
	switch {
	case fault == nil:
	case e.try >= c.options.Tries:
		e.answer.Failure = textio.Clip(fault.Error(), 1000)
	default:
		c.prepare(e, textio.Clip(fault.Error(), 2000))
	}
}

func (e *exchange) accept(text string) error {
	conformed, err := conform(e.question.Schema, text)
	if err != nil {
		return err
	}
	if e.question.Check != nil {
		if err := e.question.Check(conformed); err != nil {
			e.answer.Rejected = conformed
			return err
		}
	}
	*e.answer = data.Answer{Reply: conformed}
	return nil
}

// askAtOnce works through the exchanges with several workers. Once one of them
// must stop, the others finish the calls that are already being paid for.
func (c *Client) askAtOnce(ctx context.Context, open []*exchange) error {
	c.options.Progress.Start(len(open))
	defer c.options.Progress.Finish()
	job, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var failures atomic.Int32
	work := func(e *exchange) {
		defer c.options.Progress.Step()
		switch err := c.converse(ctx, job, e); {
		case err != nil:
			stop(err)
		case e.answer.Failure == "":
			failures.Store(0)
		case failures.Add(1) >= failureRun:
			stop(fmt.Errorf("stopped after %d failures in a row; the last: %s", failureRun, e.answer.Failure))
		}
	}
	// The first goes alone: it finds a wrong key or model at the price of one
	// call, and fills the provider's prompt cache for the rest.
	work(open[0])
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(c.options.Workers, len(open)) {
		workers.Go(func() {
			for i := taken.Add(1); i < int64(len(open)) && job.Err() == nil; i = taken.Add(1) {
				work(open[i])
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return context.Cause(job)
}

// converse takes an exchange to its end. It starts no call once job is done,
// and returns only errors that end the job.
func (c *Client) converse(ctx, job context.Context, e *exchange) error {
	for !e.done() {
		r, err, _ := c.flights.Do(e.next.key, func() (any, error) { return c.fetch(ctx, job, e.next) })
		switch {
		case err == nil:
			c.advance(e, r.(reply))
		case isFatal(err) || job.Err() != nil:
			return err
		default:
			e.answer.Failure = err.Error()
		}
	}
	return nil
}

func (c *Client) fetch(ctx, job context.Context, next call) (r reply, err error) {
	if c.cache.get(next.key, &r) {
		return r, nil
	}
	release, err := c.purse.hold(next.worstUsage())
	if err != nil {
		return r, err
	}
	defer release()
	if err := job.Err(); err != nil {
		return r, err
	}
	if r, err = c.provider.send(ctx, next); err != nil {
		return r, err
	}
	if r.Usage.Input == 0 { // the server does not count tokens
		r.Usage.Input, r.Usage.Output = next.likelyUsage().Input, tokensIn(len(r.Text))
	}
	c.purse.pay(r.Usage, false)
	if r.unread { // not cached, since the same call works once the server is mended
		return r, fmt.Errorf("the server read only %s tokens of a prompt of about %s; raise its context size",
			textio.Thousands(r.Usage.Input), textio.Thousands(next.likelyUsage().Input))
	}
	return r, c.cache.put(next.key, r)
}
