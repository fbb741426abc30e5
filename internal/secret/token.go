package secret

import (
	"encoding/binary"
	"strings"
)

// minToken is the length of the shortest token that is known by its prefix.
const minToken = 20

// prefixes open the tokens of model providers, code hosts, clouds and common services.
var prefixes = strings.Fields(`sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ nvapi- hf_ tvly- lsv2_ dtn_ e2b_
	ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- ATATT npm_ pypi- dckr_pat_
	AIza GOCSPX- dop_v1_ dapi sbp_ sb_secret_ shpat_ lin_api_ ntn_ sntrys_ tskey-
	xoxb- xoxp- xoxa- xoxs- xoxr- xapp- AGE-SECRET-KEY-`)

var opensPrefix = func() *class {
	var first []byte
	for _, prefix := range prefixes {
		first = append(first, prefix[0])
	}
	return classOf(string(first))
}()

// A probe looks at a window of bytes. With this stride, every word that is long
// enough for a token holds a whole window.
const (
	window = 12
	stride = minToken - window + 1
)

// unbroken reports whether a window is free of spaces, quotes, brackets and all
// else that sorts before '-'. It tests eight bytes at a time.
func unbroken(w string) bool {
	const ones = 0x0101010101010101
	a, b := binary.LittleEndian.Uint64([]byte(w[:8])), binary.LittleEndian.Uint64([]byte(w[window-8:window]))
	return ((a-ones*'-')|(b-ones*'-')|a|b)&(ones*0x80) == 0
}

// findTokens adds the tokens that are known by their shape.
func findTokens(s string, spans []span) []span {
	for probe := 0; probe+window <= len(s); probe += stride {
		if !unbroken(s[probe:probe+window]) || word.end(s[:probe+window], probe) < probe+window {
			continue
		}
		start := word.start(s, probe)
		end := word.end(s, probe+window)
		if end-start < minToken {
			continue
		}
		if start > 0 && s[start-1] == '\\' && (s[start] == 'n' || s[start] == 't') {
			start++ // text inside a JSON string
		}
		if strings.HasPrefix(s[start:end], "eyJ") && strings.HasPrefix(s[end:], ".eyJ") { // a JSON web token
			if end = word.end(s, end+1); strings.HasPrefix(s[end:], ".") {
				end = word.end(s, end+1)
			}
			spans = append(spans, span{start, end})
		} else if isToken(s[start:end]) || followsPrefix(s[:start]) {
			spans = append(spans, span{start, end})
		}
		probe = end - 1
	}
	return spans
}

func isToken(w string) bool {
	if len(w) < minToken || !opensPrefix[w[0]] {
		return false
	}
	if len(w) == 20 && (strings.HasPrefix(w, "AKIA") || strings.HasPrefix(w, "ASIA")) { // an AWS key's ID
		return strings.Trim(w, uppers+digits) == ""
	}
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(w, prefix); ok {
			return hasKeyPart(rest)
		}
	}
	return false
}

// hasKeyPart tells a token's body from a name, such as that of the variable
// npm_config_user_agent or of the file hf_llama3_8b_v2_config.
func hasKeyPart(body string) bool {
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= minToken || len(part) >= 10 && looksRandom(part) {
			return true
		}
	}
	return false
}

// followsPrefix reports whether a text ends with a prefix that is no part of the word after it.
func followsPrefix(before string) bool {
	if strings.HasSuffix(before, "/") {
		return strings.Contains(before[max(0, len(before)-56):], "hooks.slack.com/services/") || strings.Contains(before[max(0, len(before)-40):], "/api/webhooks/")
	}
	return strings.HasSuffix(before, "ya29.")
}
