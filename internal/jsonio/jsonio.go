// Package jsonio is trajstat's one way to parse JSON, so that the parser can
// be changed in one place.
package jsonio

import json "github.com/goccy/go-json"

// Raw is a JSON value that is parsed later or kept as it is.
type Raw = json.RawMessage

// Unmarshal parses one JSON value into v. The result shares no memory with b.
func Unmarshal(b []byte, v any) error { return json.Unmarshal(b, v) }

// Marshal encodes v without escaping HTML.
func Marshal(v any) ([]byte, error) {
	return json.MarshalWithOption(v, json.DisableHTMLEscape())
}

// String returns the text of a JSON string, and false for any other value.
func String(raw Raw) (s string, ok bool) {
	ok = len(raw) > 0 && raw[0] == '"' && Unmarshal(raw, &s) == nil
	return s, ok
}
