package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/secret"
	"github.com/trajstat/trajstat/internal/textio"
)

const (
	statusOverloaded = 529
	maxRetries       = 7
	longestWait      = 10 * time.Minute
	callTimeout      = 30 * time.Minute
)

// spendCaps are the signs, in an error's body, that an account may spend no more.
var spendCaps = []string{"enforced_spend_limit_reached", "insufficient_quota", "billing_hard_limit", "billing_error", "credit balance is too low", "usage limits"}

// fatalStatuses would answer every call alike.
var fatalStatuses = []int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed}

// An api is an endpoint reached over HTTP, with retries.
type api struct {
	endpoint
	header http.Header
	client *retryablehttp.Client
	gate   *gate
	// reached says that the server has answered, so that its address is right.
	reached atomic.Bool
}

func newAPI(e endpoint, header http.Header, o Options) *api {
	a := &api{endpoint: e, header: header, client: retryablehttp.NewClient()}
	a.gate = &gate{next: a.client.HTTPClient.Transport, note: o.Note}
	a.client.HTTPClient = &http.Client{
		Transport: a.gate,
		Timeout:   callTimeout,
		// A redirect would take the key and the transcripts somewhere that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	a.client.Logger, a.client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	a.client.RetryMax, a.client.RetryWaitMin = maxRetries, time.Second/2
	a.client.CheckRetry, a.client.Backoff = a.shouldRetry, a.backoff
	return a
}

// onlyOnce marks the context of a request that must not take effect twice.
type onlyOnce struct{}

func throttled(resp *http.Response) bool {
	return resp != nil && (resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == statusOverloaded)
}

func (a *api) shouldRetry(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if ctx.Value(onlyOnce{}) != nil && !throttled(resp) {
		return false, nil
	}
	if err != nil {
		if !a.reached.Load() && cannotConnect(err) {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	}
	a.reached.Store(true)
	if resp.StatusCode < http.StatusBadRequest || isSpendCap(peek(resp)) {
		return false, nil
	}
	if advice, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry")); err == nil {
		return advice, nil
	}
	code := resp.StatusCode
	return throttled(resp) || code == http.StatusRequestTimeout || code == http.StatusConflict || (code >= 500 && code != http.StatusNotImplemented), nil
}

func cannotConnect(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial"
}

// backoff says how long to wait, and has all workers wait if the server is busy.
func (a *api) backoff(least, most time.Duration, attempt int, resp *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(least, most, attempt, resp)
	if resp != nil {
		if ms, err := strconv.ParseFloat(resp.Header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
			wait = time.Duration(ms * float64(time.Millisecond))
		} else if s, err := strconv.ParseFloat(resp.Header.Get("Retry-After"), 64); err == nil && s >= 0 {
			wait = time.Duration(s * float64(time.Second))
		}
	}
	if wait = min(wait, longestWait); throttled(resp) {
		a.gate.close(wait)
	}
	return wait
}

// peek returns the start of an error's body, and leaves it to be read again.
func peek(resp *http.Response) string {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<16))
	_ = resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

func isSpendCap(body string) bool {
	return slices.ContainsFunc(spendCaps, func(sign string) bool { return strings.Contains(body, sign) })
}

// open makes a request, and returns the body of a successful response.
func (a *api) open(ctx context.Context, method, path, contentType string, body []byte) (io.ReadCloser, error) {
	req, err := retryablehttp.NewRequestWithContext(ctx, method, a.base.String()+path, body)
	if err != nil {
		return nil, err
	}
	req.Header = a.header.Clone()
	req.Header.Set("Content-Type", contentType)
	resp, err := a.client.Do(req)
	switch {
	case err != nil && cannotConnect(err):
		return nil, fatalError{fmt.Errorf("cannot reach %s: %w", a.base.Host, err)}
	case err != nil:
		return nil, err
	case resp.StatusCode >= http.StatusMultipleChoices:
		return nil, a.explain(resp)
	}
	return resp.Body, nil
}

// do sends JSON, or nothing if in is nil, and parses the response into out.
func (a *api) do(ctx context.Context, method, path string, in, out any) error {
	var body []byte
	if in != nil {
		body = marshal(in)
	}
	r, err := a.open(ctx, method, path, "application/json", body)
	if err != nil {
		return err
	}
	return a.parse(r, out)
}

func (a *api) parse(r io.ReadCloser, out any) error {
	defer func() { _ = r.Close() }()
	text, err := textio.ReadAll(r, 0)
	if err == nil {
		err = jsonio.Unmarshal([]byte(a.redact(string(text))), out)
	}
	if err != nil {
		return fmt.Errorf("read the response of %s: %w", a.base.Host, err)
	}
	return nil
}

// A statusError is a response that says that the request failed.
type statusError struct {
	error
	code int
}

func (a *api) explain(resp *http.Response) error {
	body := a.redact(peek(resp))
	var parsed struct{ Error struct{ Message string } }
	_ = jsonio.Unmarshal([]byte(body), &parsed) // any other body is shown as it is
	message := textio.Clip(textio.OneLine(secret.Mask(cmp.Or(parsed.Error.Message, body))), 300)
	if id := cmp.Or(resp.Header.Get("Request-Id"), resp.Header.Get("X-Request-Id")); id != "" {
		message += " (request " + textio.Clip(id, 80) + ")"
	}
	err := statusError{fmt.Errorf("%s answered %d: %s", a.base.Host, resp.StatusCode, message), resp.StatusCode}
	switch code := resp.StatusCode; {
	case isSpendCap(body):
		return fatalError{fmt.Errorf("the account has reached its spend limit; %w", err)}
	case code < http.StatusBadRequest:
		return fatalError{fmt.Errorf("%s redirects, and redirects are not followed; give the final address with --base-url", a.base.Host)}
	case code == http.StatusUnauthorized:
		return fatalError{fmt.Errorf("%w; %s", err, a.keyAdvice())}
	case slices.Contains(fatalStatuses, code):
		return fatalError{err}
	}
	return err
}

// A gate holds back every request while the server has asked for a pause.
type gate struct {
	next http.RoundTripper
	note func(format string, args ...any)

	mu    sync.Mutex
	opens time.Time
}

func (g *gate) close(wait time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if wait >= 5*time.Second && time.Now().After(g.opens) {
		g.note("The server is busy; waiting %s.", wait.Round(time.Second))
	}
	if opens := time.Now().Add(wait); opens.After(g.opens) {
		g.opens = opens
	}
}

func (g *gate) RoundTrip(req *http.Request) (*http.Response, error) {
	for {
		g.mu.Lock()
		wait := time.Until(g.opens)
		g.mu.Unlock()
		if wait <= 0 {
			return g.next.RoundTrip(req)
		}
		if err := sleep(req.Context(), wait); err != nil {
			return nil, err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
