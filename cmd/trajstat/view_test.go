package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

// serve runs the viewer until the test ends, and returns its address.
func serve(t *testing.T, dir string) string {
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	ended := make(chan int)
	go func() {
		status := run(ctx, []string{"view", dir}, stdout, io.Discard)
		_ = stdout.Close()
		ended <- status
	}()
	t.Cleanup(func() { stop(); wantEqual(t, "exit status", <-ended, 0) })
	address, err := bufio.NewReader(printed).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(address)
}

func TestTheViewerAnswersOnlyItsOwnPages(t *testing.T) {
	j := newJudged(t, 2)
	trajstat(t, "label", j.dir)
	address := serve(t, j.dir)
	wantMatch(t, address, `^http://127\.0\.0\.1:\d+/$`)
	ask := func(page, form string, header ...string) (int, string) {
		request, err := http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == ""], address+page, strings.NewReader(form))
		check(t, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if len(header) > 0 && header[0] == "Host" {
			request.Host = header[1]
		} else if len(header) > 0 {
			request.Header.Set(header[0], header[1])
		}
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		check(t, err)
		return response.StatusCode, string(body)
	}
	const label = "id=raw-0&mode=shell_code_corruption"
	for _, c := range []struct {
		page, form string
		header     []string
		status     int
		body       string
	}{
		{"trials?find=ROWS+OF+TABLE+1", "", nil, 200, "<h1>2 trials"},
		{"trial?id=raw-0", "", nil, 200, `(?s)The run raw-0.*The run skill-0`},
		{"trial?id=none", "", nil, 404, "no trial"},
		{"", "", []string{"Host", "rebound.example"}, 403, "only its own"},
		{"label", label, []string{"Origin", "http://other.example"}, 403, "only its own"},
		{"label", label, []string{"Sec-Fetch-Site", "cross-site"}, 403, "only its own"},
		{"label", "id=raw-0&mode=skill_guided_success", nil, 400, "no mode for a trial with the outcome fail"},
	} {
		status, body := ask(c.page, c.form, c.header...)
		wantEqual(t, c, status, c.status)
		wantMatch(t, body, c.body)
	}
	wantFailure(t, exitUsage, "holds no labels by people", "agree", j.dir)
	_, body := ask("label", label)
	wantMatch(t, body, "Saved as a person")
	wantMatch(t, trajstat(t, "agree", j.dir), "rules against people")
}
