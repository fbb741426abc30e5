// Package llm asks language models for JSON replies and embeddings, without
// paying twice for one call or spending more than it was told to.
package llm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"golang.org/x/sync/singleflight"

	"github.com/trajstat/trajstat/data"
)

// Defaults of [Options].
const (
	DefaultWorkers = 4
	DefaultTries   = 3
)

// Options govern one command's calls. The zero value is usable.
type Options struct {
	// BaseURL is the server's address, in place of the provider's own.
	BaseURL string
	// KeyEnv names the variable that holds the key for that server.
	KeyEnv string
	// DryRun counts and prices calls in place of making them.
	DryRun bool
	// MaxCost is the most dollars to spend, or nil for no limit.
	MaxCost *float64
	// Price stands in for the built-in price of the model.
	Price *Price
	// Batch uses the provider's batch API.
	Batch bool
	// Workers is how many calls are made at once.
	Workers int
	// Tries is how often a question is asked before it is given up.
	Tries int
	// MaxOutput limits a reply's tokens, reasoning included. Zero leaves it to the question.
	MaxOutput int
	// LimitField is the name under which an OpenAI-compatible server takes that limit.
	LimitField string

	// Note, if set, is told of waits and batches.
	Note func(format string, args ...any)
	// Progress, if set, counts the questions that need a call.
	Progress Progress
}

// Progress is told how much work there is, and when each piece is done.
type Progress interface {
	Start(total int)
	Step()
	Finish()
}

type noProgress struct{}

func (noProgress) Start(int) {}
func (noProgress) Step()     {}
func (noProgress) Finish()   {}

// A Client calls one model. It implements [data.Asker].
type Client struct {
	name     string
	options  Options
	provider provider
	cache    cache
	purse    *purse
	flights  singleflight.Group
}

// A provider speaks one protocol.
type provider interface {
	// ready says what keeps calls from being made, such as a missing key.
	ready() error
	send(ctx context.Context, c call) (reply, error)
}

// providers makes a provider from a model's name, by the prefix of that name.
var providers = map[string]func(model string, o Options) (provider, error){
	"anthropic": newAnthropic,
	"openai":    newOpenAI,
	"claude":    newProgram,
}

// IsModel reports whether name has the form PROVIDER:MODEL for a known provider.
func IsModel(name string) bool {
	prefix, model, _ := strings.Cut(name, ":")
	return providers[prefix] != nil && model != ""
}

// New returns a client for anthropic:MODEL, openai:MODEL or claude:MODEL that
// keeps replies under cacheDir. It needs no key until a call has to be made.
func New(name, cacheDir string, o Options) (*Client, error) {
	if !IsModel(name) {
		return nil, data.BadSetting("%q is no model; write anthropic:MODEL, openai:MODEL or claude:MODEL", name)
	}
	if o.Workers < 0 || o.Tries < 0 || o.MaxOutput < 0 {
		return nil, data.BadSetting("--workers, --tries and --max-output-tokens cannot be negative")
	}
	o.Workers, o.Tries = cmp.Or(o.Workers, DefaultWorkers), cmp.Or(o.Tries, DefaultTries)
	if o.Note == nil {
		o.Note = func(string, ...any) {}
	}
	if o.Progress == nil {
		o.Progress = noProgress{}
	}
	prefix, model, _ := strings.Cut(name, ":")
	p, err := providers[prefix](model, o)
	if err != nil {
		return nil, err
	}
	if _, ok := p.(batcher); o.Batch && !ok {
		return nil, data.BadSetting("--batch needs an anthropic: or openai: model")
	}
	price, limit := cmp.Or(o.Price, priceOf(model)), math.Inf(1)
	if o.MaxCost != nil {
		if limit = *o.MaxCost; !(limit >= 0) {
			return nil, data.BadSetting("--max-cost is a number of dollars, at least 0")
		}
		if price == nil {
			return nil, data.BadSetting("--max-cost needs the price of %s; add --price INPUT,OUTPUT in dollars per million tokens", model)
		}
	}
	return &Client{name: name, options: o, provider: p, cache: cache(cacheDir), purse: newPurse(price, limit)}, nil
}

// Name is the model as it was given to [New].
func (c *Client) Name() string { return c.name }

// A call is one request to a chat model.
type call struct {
	// key names the call by its content, in hexadecimal.
	key            string
	system, prompt string
	schema         *data.Schema
	// limit is the most tokens that the reply may have, and likely the number to expect.
	limit, likely int
}

// An ending says why a model stopped writing.
type ending string

const (
	endFinished ending = "finished"
	endCutOff   ending = "cut_off"
	endRefused  ending = "refused"
	endOther    ending = "other"
)

// A reply is what a finished call gave, usable or not.
type reply struct {
	Text   string `json:"text"`
	Ending ending `json:"ending"`
	// Detail is the provider's own word for a refusal or other ending.
	Detail string `json:"detail,omitempty"`
	// Model is the one that answered.
	Model string `json:"model,omitempty"`
	Usage usage  `json:"usage"`

	// unread says that the server dropped part of the prompt.
	unread bool
}

// usage is what a call was billed for. Input includes both kinds of cached tokens.
type usage struct {
	Input      int `json:"input"`
	CacheRead  int `json:"cache_read,omitempty"`
	CacheWrite int `json:"cache_write,omitempty"`
	Output     int `json:"output"`
	// Dollars is set by a provider that states the cost itself.
	Dollars *float64 `json:"dollars,omitempty"`
}

// A fatalError would befall every other call too, so it stops the job.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

func isFatal(err error) bool {
	_, fatal := errors.AsType[fatalError](err)
	return fatal
}
