package secret

import (
	"slices"
	"strings"
)

// A keyKind says what the name of a setting promises of its value.
type keyKind int

const (
	harmless keyKind = iota
	// A password can be any word.
	password
	// A token is generated, so a value that looks like a name is code.
	token
)

// keyEndings give the kind of a name by its ending, in any letter case.
var keyEndings = []struct {
	ending string
	kind   keyKind
}{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"_pass", password}, {"_pwd", password},
	{"secret", token}, {"token", token}, {"key", token}, {"auth", token}, {"authorization", token},
	{"credential", token}, {"credentials", token}, {"cookie", token}, {"signature", token}, {"sig", token},
}

// secretKeys are the words that make a key a secret one, and no map's or cache's.
var secretKeys = strings.Fields("api access secret private account license master encryption signing subscription auth app service")

// endsKey holds the last two letters of each ending, which turns most names down at once.
var endsKey = func() (pairs [32][32]bool) {
	for _, known := range keyEndings {
		last := known.ending[len(known.ending)-2:]
		pairs[last[0]%32][last[1]%32] = true
	}
	return pairs
}()

// A key is what stands before a value.
type key struct {
	kind keyKind
	// literal says that the value cannot be code, as in an environment or a URL.
	literal bool
}

var (
	quotes   = classOf(`"'\`)
	blanks   = classOf(" \t")
	userName = classOf(lowers + uppers + digits + "_-.%+@")
	// bare are the bytes of a value without quotes.
	bare = classOf(lowers + uppers + digits + "_-.~+/=%!@#$^*?:")
)

// maxValue bounds a secret that is known by its name.
const maxValue = 4 << 10

// findAssigned adds the values that a sign, '=' or ':', gives to the name of a
// secret, and the passwords in URLs.
func findAssigned(s string, sign byte, spans []span) []span {
	for at := 0; ; at++ {
		skipped := strings.IndexByte(s[at:], sign)
		if skipped < 0 {
			return spans
		}
		at += skipped
		var found span
		if strings.HasPrefix(s[at:], "://") {
			found = urlPassword(s, at+len("://"))
		} else if k := keyBefore(s, at); k.kind != harmless {
			found = valueAt(s, afterSign(s, at), k)
		}
		if found.end > found.start {
			spans, at = append(spans, found), found.end-1
		}
	}
}

func afterSign(s string, at int) int {
	if at++; strings.HasPrefix(s[at-1:], ":=") || strings.HasPrefix(s[at-1:], "=>") {
		at++
	}
	return blanks.end(s, at)
}

// keyBefore reads the name that ends before the sign at a place.
func keyBefore(s string, sign int) key {
	end := blanks.start(s, sign)
	if strings.HasSuffix(s[:end], `"]`) || strings.HasSuffix(s[:end], "']") { // as in environ["API_KEY"]
		end--
	}
	end = quotes.start(s, end)
	if end < len("sig") || !endsKey[s[end-2]%32][s[end-1]%32] {
		return key{}
	}
	for _, known := range keyEndings {
		from := end - len(known.ending)
		if from < 0 || !strings.EqualFold(s[from:end], known.ending) {
			continue
		}
		start := word.start(s, from)
		name, inURL := s[start:end], start > 0 && (s[start-1] == '?' || s[start-1] == '&')
		isEnv := name == strings.ToUpper(name) && strings.Contains(name, "_")
		switch known.ending {
		case "key":
			owner := strings.ToLower(strings.TrimRight(s[start:from], "_-"))
			if !inURL && (!isEnv || owner == "public") && !slices.ContainsFunc(secretKeys, func(w string) bool { return strings.HasSuffix(owner, w) }) {
				return key{}
			}
		case "sig", "signature":
			if !inURL {
				return key{}
			}
		case "_pass": // also a compiler's, or a test's
			if !isEnv || strings.HasSuffix(name, "_TO_PASS") {
				return key{}
			}
		}
		tight := s[sign] == '=' && end == sign && !strings.HasPrefix(s[sign:], "= ")
		return key{known.kind, tight && (inURL || name == strings.ToUpper(name) || strings.HasPrefix(name, "--"))}
	}
	return key{}
}

// valueAt returns the value that starts at a place, if it is a secret.
func valueAt(s string, at int, k key) span {
	s = s[:min(len(s), at+maxValue)]
	start, end := at, at
	if opening := strings.TrimPrefix(s[at:], `\`); opening != "" && (opening[0] == '"' || opening[0] == '\'') {
		start = len(s) - len(opening) + 1
		length := strings.Index(s[start:], s[at:start])
		if length < 0 || strings.Contains(s[start:start+length], "\n") {
			return span{}
		}
		end, k.literal = start+length, true
	}
	for _, scheme := range []string{"Basic ", "Bearer ", "Token ", "basic ", "bearer ", "token "} {
		if strings.HasPrefix(s[start:], scheme) && k.kind == token {
			start += len(scheme)
		}
	}
	if end < start || end == at {
		end = start + len(strings.TrimRight(s[start:bare.end(s, start)], ".:?"))
	}
	if value := s[start:end]; isPlaceholder(value) || !k.holds(value, s[end:]) {
		return span{}
	}
	return span{start, end}
}

// typeNames stand after "password:" in declarations and prose.
var typeNames = strings.Fields("string text bytes bool boolean none null true false undefined optional required secretstr varchar empty")

// holds reports whether a value, with the text after it, is a secret for the key.
func (k key) holds(value, after string) bool {
	isCode := !k.literal && (strings.IndexAny(after, "([<{") == 0 || strings.ContainsAny(value[:1], "*!:=") || isSelector(value))
	switch {
	case isCode:
		return false
	case k.kind == token:
		return len(value) >= 12 && !strings.Contains(value, " ") && !strings.Contains(value, "://") && looksRandom(value)
	case slices.Contains(typeNames, strings.ToLower(value)):
		return false
	case k.literal:
		return strings.TrimSpace(value) == value && strings.Count(value, " ") < 4 && !strings.HasSuffix(value, ":")
	}
	// A bare word may be a variable. Take it if it is no usual name, or ends its line as in YAML.
	isName := strings.Trim(value, lowers+uppers+"_") == "" && !strings.ContainsAny(value, digits+"-.!@#$%^*")
	endsLine := after == "" || after[0] == '\n' || after[0] == '\r'
	lower := strings.ToLower(value)
	return !isName && value[0] != '-' || endsLine && value == lower && !strings.Contains(lower, "pass") && !strings.Contains(lower, "_")
}

// isSelector reports whether a value is like config.auth.token.
func isSelector(value string) bool {
	for part := range strings.SplitSeq(value, ".") {
		if part == "" || len(part) >= minToken && looksRandom(part) || word.end(part, 0) < len(part) || strings.ContainsAny(part[:1], digits) {
			return false
		}
	}
	return strings.Contains(value, ".")
}

// isPlaceholder reports whether a value is too short for a secret, or only
// stands for one, as a variable, a template's field or a file does.
func isPlaceholder(value string) bool {
	return len(value) < 4 || strings.ContainsAny(value[:1], "$<{[%#") && !looksRandom(value) || strings.Trim(value, "*xX.") == "" ||
		strings.Contains(value, "${") || strings.Contains(value, "$(") || strings.Contains(value, "{{") || strings.Contains(value, mark) ||
		value[0] == '/' && strings.Count(value, "/") > 1 && !strings.ContainsAny(value, "+=") && len(value) != 40
}

// urlPassword returns the password in the URL whose authority starts at a place.
func urlPassword(s string, at int) span {
	authority := s[at:min(len(s), at+512)]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'`\\<>"); end >= 0 {
		authority = authority[:end]
	}
	host := strings.LastIndexByte(authority, '@')
	if host < 0 {
		return span{}
	}
	user, pass, hasPassword := strings.Cut(authority[:host], ":")
	switch {
	case len(user) >= minToken && looksRandom(user) && (!hasPassword || pass == "" || pass == "x-oauth-basic"):
		return span{at, at + len(user)}
	case pass == "" || isPlaceholder(pass) && (len(pass) >= 4 || strings.ContainsAny(pass[:1], "$%{*")):
		return span{}
	}
	return span{at + len(user) + 1, at + host}
}
