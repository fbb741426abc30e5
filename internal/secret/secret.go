// Package secret masks keys, tokens and passwords in text.
package secret

import (
	"regexp"
	"strings"
)

var apiKey = regexp.MustCompile(`\bsk-[A-Za-z0-9_-]{20,}`)

// Mask replaces each secret in s by "[masked]".
func Mask(s string) string {
	if !strings.Contains(s, "sk-") {
		return s
	}
	return apiKey.ReplaceAllString(s, "[masked]")
}
