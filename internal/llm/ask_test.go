package llm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/llm/llmtest"
)

var echoSchema = data.Object(data.String().As("echo"))

func echo(r llmtest.Request) llmtest.Reply {
	first, _, _ := strings.Cut(r.Prompt, "\n")
	return llmtest.JSON(map[string]string{"echo": first})
}

func questions(n int) []data.Question {
	all := make([]data.Question, n)
	for i := range all {
		all[i] = data.Question{System: "Repeat it.", Prompt: fmt.Sprint("q", i), Schema: echoSchema}
	}
	return all
}

func newClient(t *testing.T, name, cacheDir string, o Options) *Client {
	t.Helper()
	c, err := New(name, cacheDir, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantEchoes(t *testing.T, c *Client, n int) {
	t.Helper()
	answers, err := c.Ask(context.Background(), questions(n))
	if err != nil {
		t.Fatal(err)
	}
	for i, a := range answers {
		if want := fmt.Sprintf(`{"echo":"q%d"}`, i); string(a.Reply) != want {
			t.Errorf("answer %d is %s (%s), want %s", i, a.Reply, a.Failure, want)
		}
	}
}

func TestSpendFollowsReportedTokensAndTheCacheIsFree(t *testing.T) {
	for _, name := range []string{"anthropic:m", "openai:m"} {
		for batch, dollars := range map[bool]float64{false: 10, true: 5} {
			server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
				reply := echo(r)
				reply.InputTokens = 1_000_000
				return reply
			})
			dir, o := t.TempDir(), Options{BaseURL: server.URL, Batch: batch, Price: &Price{Input: 2}}
			first, second := newClient(t, name, dir, o), newClient(t, name, dir, o)
			wantEchoes(t, first, 5)
			wantEchoes(t, second, 5)
			if a, b := first.Spend(), second.Spend(); a.Calls != 5 || *a.Dollars != dollars || b.Calls != 0 || b.Reused != 5 || len(server.Requests()) != 5 {
				t.Errorf("%s, batch %v: %s Then: %s", name, batch, a, b)
			}
		}
	}
}

func TestEqualQuestionsShareACall(t *testing.T) {
	for _, batch := range []bool{false, true} {
		server := llmtest.New(t, echo)
		c := newClient(t, "openai:m", t.TempDir(), Options{BaseURL: server.URL, Batch: batch})
		if _, err := c.Ask(context.Background(), append(questions(3), questions(3)...)); err != nil || len(server.Requests()) != 3 {
			t.Errorf("batch %v: %d calls, %v", batch, len(server.Requests()), err)
		}
	}
}

func TestABatchAsksAgainOnlyForWhatFailed(t *testing.T) {
	for _, name := range []string{"anthropic:m", "openai:m"} {
		server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
			switch {
			case r.Prompt == "q1":
				return llmtest.Reply{Text: `{"ec`, CutOff: true}
			case r.Prompt == "q2" && r.Number <= 4:
				return llmtest.Reply{Status: 500, Text: "it broke"}
			}
			return echo(r)
		})
		c := newClient(t, name, t.TempDir(), Options{BaseURL: server.URL, Batch: true})
		if answers, err := c.Ask(context.Background(), questions(4)); err != nil || !strings.Contains(answers[2].Failure, "it broke") {
			t.Errorf("%s: %+v, %v", name, answers, err)
		}
		if wantEchoes(t, c, 4); len(server.Requests()) != 6 {
			t.Errorf("%s: %d calls, want 6", name, len(server.Requests()))
		}
	}
}

func TestARaisedLimitGetsPastCutOffReplies(t *testing.T) {
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		reply := echo(r)
		reply.CutOff = r.Limit < 100
		return reply
	})
	dir := t.TempDir()
	answers, _ := newClient(t, "openai:m", dir, Options{BaseURL: server.URL, MaxOutput: 50}).Ask(context.Background(), questions(1))
	if !strings.Contains(answers[0].Failure, "--max-output-tokens") {
		t.Errorf("%+v", answers[0])
	}
	wantEchoes(t, newClient(t, "openai:m", dir, Options{BaseURL: server.URL, MaxOutput: 100}), 1)
}

func TestAReplyToATruncatedPromptIsNeitherUsedNorKept(t *testing.T) {
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		reply := echo(r)
		if r.Number == 1 {
			reply.InputTokens = 4096
		}
		return reply
	})
	c := newClient(t, "openai:m", t.TempDir(), Options{BaseURL: server.URL})
	long := []data.Question{{Prompt: "start\n" + strings.Repeat("some words ", 2000), Schema: echoSchema}}
	if answers, _ := c.Ask(context.Background(), long); answers[0].Reply != nil || !strings.Contains(answers[0].Failure, "context size") {
		t.Errorf("%+v", answers[0])
	}
	if answers, _ := c.Ask(context.Background(), long); answers[0].Reply == nil {
		t.Errorf("after the server was mended: %+v", answers[0])
	}
}

func TestMaxCostHoldsWhenEveryReplyIsAsLongAsAllowed(t *testing.T) {
	for _, batch := range []bool{false, true} {
		server := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
			return llmtest.JSON(map[string]string{"echo": strings.Repeat("x", 389)}) // 100 tokens, at a dollar each
		})
		c := newClient(t, "anthropic:m", t.TempDir(), Options{BaseURL: server.URL, Batch: batch, Workers: 8, MaxOutput: 100, Price: &Price{Output: 1e6}, MaxCost: new(520.0)})
		if _, err := c.Ask(context.Background(), questions(30)); !errors.Is(err, ErrMaxCost) || math.Round(*c.Spend().Dollars) != 500 {
			t.Errorf("batch %v: %s %v", batch, c.Spend(), err)
		}
	}
}

func TestNoCallIsMadeThatCouldNotBeKept(t *testing.T) {
	server, file := llmtest.New(t, echo), filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := newClient(t, "openai:m", file, Options{BaseURL: server.URL}).Ask(context.Background(), questions(1)); err == nil || len(server.Requests()) > 0 {
		t.Errorf("%d calls, %v", len(server.Requests()), err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := llmtest.New(t, echo)
	server := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL + "/v1/messages"}}}
	})
	if _, err := newClient(t, "anthropic:m", t.TempDir(), Options{BaseURL: server.URL}).Ask(context.Background(), questions(2)); err == nil || len(elsewhere.Requests()) > 0 {
		t.Errorf("%d calls went elsewhere, %v", len(elsewhere.Requests()), err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestOneWorkersRateLimitHoldsBackTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		a := &api{gate: &gate{note: t.Logf, next: roundTripper(func(*http.Request) (*http.Response, error) {
			return nil, fmt.Errorf("sent after %s", time.Since(start))
		})}}
		a.backoff(time.Second, time.Minute, 0, &http.Response{StatusCode: 429, Header: http.Header{"Retry-After": {"20"}}})
		if _, err := a.gate.RoundTrip(&http.Request{}); err.Error() != "sent after 20s" {
			t.Error(err)
		}
	})
}

func TestEmbedKeepsOrderAndSendsEachTextOnce(t *testing.T) {
	server := llmtest.New(t, echo)
	c := newClient(t, "openai:m", t.TempDir(), Options{BaseURL: server.URL})
	for range 2 {
		vectors, err := c.Embed(context.Background(), []string{"a", "b b", "a", "c c c"})
		if err != nil {
			t.Fatal(err)
		}
		words := make([]float32, len(vectors))
		for i, vector := range vectors {
			for _, n := range vector {
				words[i] += n
			}
		}
		if fmt.Sprint(words) != "[1 2 1 3]" || len(server.Embedded()) != 3 {
			t.Errorf("vectors of %v words, from %q", words, server.Embedded())
		}
	}
}
