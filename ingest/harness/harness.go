// Package harness holds what the readers of benchmark harnesses share: times,
// reported totals, instructions, verifier output and the choice among logs.
package harness

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
)

// Time parses a time as Python writes it, with a T or a space. One with no
// zone is taken as UTC, and anything else is unknown.
func Time(text string) data.Time {
	if len(text) < len(time.DateTime) {
		return 0
	}
	if text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	if !strings.ContainsAny(text[len(time.DateTime):], "Z+-") {
		text += "Z"
	}
	t, _ := time.Parse(time.RFC3339Nano, text)
	return data.TimeOf(t)
}

// Seconds returns the time between two of the texts that [Time] parses, or nil.
func Seconds(from, to string) *float64 {
	start, end := Time(from), Time(to)
	if start == 0 || end < start {
		return nil
	}
	return new(float64(end-start) / 1000)
}

// Count turns a reported number into a count, or nil if it cannot be one.
func Count(n *float64) *int64 {
	if n == nil || *n < 0 || *n > 1<<50 {
		return nil
	}
	return new(int64(*n))
}

// Tokens turns reported counts into usage. Producers write zeros for what
// they do not know. A cache larger than the input was left out of it.
func Tokens(input, cached, output *float64) data.Usage {
	u := data.Usage{InputTokens: Count(input), CachedTokens: Count(cached), OutputTokens: Count(output)}
	if orZero(u.CachedTokens) > orZero(u.InputTokens) {
		u.InputTokens = new(orZero(u.InputTokens) + *u.CachedTokens)
	}
	if orZero(u.InputTokens) == 0 {
		u.InputTokens, u.CachedTokens = nil, nil
	}
	if orZero(u.OutputTokens) == 0 {
		u.OutputTokens = nil
	}
	return u
}

func orZero(n *int64) int64 {
	if n == nil {
		return 0
	}
	return *n
}

// Fuller returns the account of one run's usage that has more input tokens, or
// b if they have as many, filling its gaps from the other.
func Fuller(a, b data.Usage) data.Usage {
	if orZero(a.InputTokens) > orZero(b.InputTokens) {
		return a.Or(b)
	}
	return b.Or(a)
}

// Add adds a reported cost or duration to a total. Zero is what producers write
// for one that they do not know, so it leaves the total unknown.
func Add(total, amount *float64) *float64 {
	switch {
	case amount == nil || *amount <= 0:
		return total
	case total == nil:
		return new(*amount)
	}
	return new(*total + *amount)
}

// Known returns a name, or "" if it is a placeholder for one.
func Known(name string) string {
	if strings.EqualFold(name, "unknown") || strings.HasPrefix(name, "<") {
		return ""
	}
	return name
}

// Present reports whether an optional file could be used, given the error from
// trying. Any error but its absence becomes a problem.
func Present(in *source.Input, path string, err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		in.Problem(path, 0, err)
	}
	return err == nil
}

// Text returns the content of an optional file, or "".
func Text(in *source.Input, path string) (content string) {
	Present(in, path, in.ReadFile(path, func(text []byte) error {
		content = string(text)
		return nil
	}))
	return content
}

// List returns the entries of an optional folder.
func List(in *source.Input, path string) []fs.DirEntry {
	entries, err := in.ReadDir(path)
	Present(in, path, err)
	return entries
}
