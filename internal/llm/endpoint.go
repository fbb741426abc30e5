package llm

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// A vendor says where a provider is, and which variables its own tools read.
type vendor struct{ url, urlEnv, keyEnv string }

// An endpoint is a server with the key that it may be sent.
type endpoint struct {
	base *url.URL
	// official says that the server is the vendor's own.
	official bool
	key      string
	// keyEnv is the variable that the key was looked for in, if any.
	keyEnv  string
	needKey bool
}

// locate finds the server and its key. The vendor's key goes only to the
// vendor, to the address set beside it in the environment, or to this machine.
func (v vendor) locate(o Options) (endpoint, error) {
	usual := cmp.Or(os.Getenv(v.urlEnv), v.url)
	base, err := url.Parse(strings.TrimRight(cmp.Or(o.BaseURL, usual), "/"))
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" || base.User != nil || base.RawQuery != "" {
		return endpoint{}, data.BadSetting("--base-url (or %s) is an address like http://localhost:8080/v1, with no password or query", v.urlEnv)
	}
	e := endpoint{base: base, official: sameOrigin(base, v.url), keyEnv: o.KeyEnv}
	e.needKey = e.official || o.KeyEnv != ""
	local := base.Hostname() == "localhost" || net.ParseIP(base.Hostname()).IsLoopback()
	if e.keyEnv == "" && (e.official || local || sameOrigin(base, usual)) {
		e.keyEnv = v.keyEnv
	}
	e.key = strings.TrimSpace(os.Getenv(e.keyEnv))
	return e, nil
}

func sameOrigin(a *url.URL, address string) bool {
	b, err := url.Parse(address)
	return err == nil && a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

func (e endpoint) ready() error {
	switch {
	case !e.needKey || e.key != "":
		return nil
	case strings.ContainsFunc(e.keyEnv, func(r rune) bool { return r == '-' || (r >= 'a' && r <= 'z') }): // perhaps the key itself
		return data.BadSetting("--key-env names no variable that is set; give the variable's name, not the key")
	}
	return fmt.Errorf("set %s to a key for %s; --dry-run needs none", e.keyEnv, e.base.Host)
}

// keyAdvice says what to do when the server does not accept the key.
func (e endpoint) keyAdvice() string {
	if e.key == "" {
		return "no key was sent; name the variable that holds it with --key-env"
	}
	return "check the key in " + e.keyEnv
}

// redact takes the key out of text that a server wrote.
func (e endpoint) redact(text string) string {
	if len(e.key) < 8 { // a placeholder, as local servers take
		return text
	}
	return strings.ReplaceAll(text, e.key, "[masked]")
}
