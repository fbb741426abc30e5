package llm

import (
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

// Nothing is sent here: locate only decides which key an address would get.
func TestTheVendorsKeyGoesToNoOtherHost(t *testing.T) {
	v := vendor{"https://vendor.invalid/v1", "TEST_BASE_URL", "TEST_KEY"}
	t.Setenv("TEST_KEY", "vendor's")
	t.Setenv("OTHER_KEY", "other")
	for _, c := range []struct{ baseURL, keyEnv, want string }{
		{"", "", "vendor's"},
		{"http://127.0.0.1:8080", "", "vendor's"},
		{"http://vendor.invalid/v1", "", ""},
		{"https://gateway.invalid/v1", "", ""},
		{"https://gateway.invalid/v1", "OTHER_KEY", "other"},
	} {
		if e, err := v.locate(Options{BaseURL: c.baseURL, KeyEnv: c.keyEnv}); err != nil || e.key != c.want {
			t.Errorf("%+v: key %q, %v", c, e.key, err)
		}
	}
}

func TestPrices(t *testing.T) {
	price := priceOf("claude-sonnet-4-5-20250929")
	if got := price.of(usage{Input: 4e6, CacheRead: 2e6, CacheWrite: 1e6, Output: 1e6}, false); got != 3+2*0.3+1.25*3+15 {
		t.Errorf("cost %v", got)
	}
	if priceOf("unheard-of") != nil {
		t.Error("an unknown model has a price")
	}
	for text, valid := range map[string]bool{"3,15": true, "$0.5, $2": true, "0,0": true, "3": false, "-1,2": false, "NaN,1": false, "1,2,3": false} {
		if _, err := ParsePrice(text); (err == nil) != valid {
			t.Errorf("%q: %v", text, err)
		}
	}
}

var sampleSchema = data.Object(data.String("yes", "no").As("a"), data.ArrayOf(data.Integer()).As("n"))

func TestConform(t *testing.T) {
	for text, want := range map[string]string{
		`{"n":[1],"a":"Yes","more":0}`:          `{"a":"yes","n":[1]}`,
		"```json\n{\"a\":\"no\",\"n\":[]}\n```": `{"a":"no","n":[]}`,
		`{"a":"maybe","n":[]}`:                  "reply.a cannot be",
		`{"a":"no","n":[1.5]}`:                  "reply.n[0] is missing or is no integer",
		`{"a":"no"}`:                            "reply.n is missing",
		`{"a":"no","n":[]} {"a":"yes","n":[]}`:  "the reply is not one JSON value",
		``:                                      "the reply is not one JSON value",
	} {
		got, err := conform(sampleSchema, text)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.HasPrefix(string(got), want) {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func FuzzConform(f *testing.F) {
	f.Add(`{"n":[1,2e3],"a":"Yes"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := conform(sampleSchema, text); err == nil {
			if twice, err := conform(sampleSchema, string(once)); err != nil || string(twice) != string(once) {
				t.Errorf("%s became %s: %v", once, twice, err)
			}
		}
	})
}
