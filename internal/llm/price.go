package llm

import (
	_ "embed" // for the prices
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed prices.yaml
var prices []byte

const (
	cacheWriteFactor = 1.25
	batchFactor      = 0.5
)

// A Price is in dollars per million tokens.
type Price struct {
	Input  float64 `yaml:"input"`
	Cached float64 `yaml:"cached"`
	Output float64 `yaml:"output"`
}

// ParsePrice reads INPUT,OUTPUT. Cached input is priced as any other.
func ParsePrice(text string) (*Price, error) {
	var dollars [2]float64
	input, output, _ := strings.Cut(text, ",")
	for i, field := range []string{input, output} {
		n, err := strconv.ParseFloat(strings.Trim(field, " $"), 64)
		if err != nil || !(n >= 0) || math.IsInf(n, 0) {
			return nil, errors.New("want dollars per million input and output tokens, as in 3,15")
		}
		dollars[i] = n
	}
	return &Price{Input: dollars[0], Cached: dollars[0], Output: dollars[1]}, nil
}

var snapshotDate = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// priceOf returns the list price of a model or a dated snapshot of it, or nil.
func priceOf(model string) *Price {
	var table map[string]*Price
	if err := yaml.Unmarshal(prices, &table); err != nil {
		panic(err)
	}
	return table[snapshotDate.ReplaceAllString(model, "")]
}

// of is the cost of a call in dollars, and zero at an unknown price.
func (p *Price) of(u usage, batch bool) float64 {
	if u.Dollars != nil {
		return *u.Dollars
	}
	if p == nil {
		return 0
	}
	fresh := float64(max(0, u.Input-u.CacheRead-u.CacheWrite)) + cacheWriteFactor*float64(u.CacheWrite)
	dollars := (fresh*p.Input + float64(u.CacheRead)*p.Cached + float64(u.Output)*p.Output) / 1e6
	if batch {
		return dollars * batchFactor
	}
	return dollars
}

// tokensIn estimates the tokens in so many bytes of transcript, which has
// shorter tokens than prose.
func tokensIn(bytes int) int { return (bytes*2 + 6) / 7 }

func (c call) bytes() int { return len(c.system) + len(c.prompt) + len(schemaJSON(c.schema)) }

// likelyUsage is what the call is expected to use.
func (c call) likelyUsage() usage { return usage{Input: tokensIn(c.bytes()), Output: c.likely} }

// worstUsage is the most that the call can use: no token is shorter than a byte.
func (c call) worstUsage() usage { return usage{Input: c.bytes(), Output: c.limit} }
