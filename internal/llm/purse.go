package llm

import (
	"errors"
	"fmt"
	"sync"

	"github.com/trajstat/trajstat/internal/textio"
)

// ErrMaxCost is returned when one more call could pass [Options.MaxCost].
var ErrMaxCost = errors.New("stopped by --max-cost")

// Spend is what a client's calls used or, in a dry run, would use.
type Spend struct {
	DryRun bool `json:"dry_run"`
	Calls  int  `json:"calls"`
	// Reused counts what was answered from earlier calls.
	Reused       int `json:"reused"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Dollars is nil if the price is unknown.
	Dollars *float64 `json:"cost_usd"`
}

func (s Spend) String() string {
	verb, about, cost := "Made", "", "price unknown (see --price)"
	if s.DryRun {
		verb, about = "Dry run: would make", "about "
	}
	if s.Dollars != nil {
		cost = about + dollars(*s.Dollars)
	}
	text := verb + " " + textio.Count(s.Calls, "call")
	if s.Calls > 0 {
		text += fmt.Sprintf(": %s%s input and %s output tokens, %s", about, textio.Thousands(s.InputTokens), textio.Thousands(s.OutputTokens), cost)
	}
	if s.Reused > 0 {
		text += fmt.Sprintf("; %s answered from the cache", textio.Thousands(s.Reused))
	}
	return text + "."
}

func dollars(amount float64) string {
	if amount > 0 && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// Spend totals all that the client has done.
func (c *Client) Spend() Spend {
	p := c.purse
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.tally
	if s.DryRun = c.options.DryRun; p.priced {
		s.Dollars = new(p.spent)
	}
	return s
}

// A purse keeps spending under a limit by holding, for each call under way,
// the most that it can cost.
type purse struct {
	price *Price
	limit float64

	mu       sync.Mutex
	released *sync.Cond
	tally    Spend
	priced   bool
	spent    float64
	held     float64
	holds    int
	// dearest is the highest cost of a call yet, in case a server bills more than seems possible.
	dearest float64
}

func newPurse(price *Price, limit float64) *purse {
	p := &purse{price: price, limit: limit, priced: price != nil}
	p.released = sync.NewCond(&p.mu)
	return p
}

// hold sets money aside for a call, waiting for others to end if need be.
func (p *purse) hold(worst usage) (release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	need := func() float64 { return max(p.price.of(worst, false), p.dearest) }
	for p.spent+p.held+need() > p.limit {
		if p.holds == 0 {
			return nil, p.exhausted(need())
		}
		p.released.Wait()
	}
	amount := need()
	p.held, p.holds = p.held+amount, p.holds+1
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.held, p.holds = p.held-amount, p.holds-1
		p.released.Broadcast()
	}, nil
}

// afford returns as many of the calls as a batch can take, while none is under way.
func (p *purse) afford(calls []call) ([]call, error) {
	total := p.spent
	for i, c := range calls {
		need := p.price.of(c.worstUsage(), true)
		if total += need; total > p.limit {
			if i == 0 {
				return nil, p.exhausted(need)
			}
			return calls[:i], nil
		}
	}
	return calls, nil
}

func (p *purse) exhausted(need float64) error {
	return fatalError{fmt.Errorf("%w: %s of %s is spent and the next call could cost %s; run again to go on",
		ErrMaxCost, dollars(p.spent), dollars(p.limit), dollars(need))}
}

// pay records a call.
func (p *purse) pay(u usage, batch bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cost := p.price.of(u, batch)
	p.spent, p.dearest = p.spent+cost, max(p.dearest, cost)
	p.priced = p.priced || u.Dollars != nil
	p.tally.Calls++
	p.tally.InputTokens += u.Input
	p.tally.OutputTokens += u.Output
}

// reuse records answers that needed no call.
func (p *purse) reuse(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tally.Reused += n
}
