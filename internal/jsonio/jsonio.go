// Package jsonio is trajstat's one way to parse JSON, so that the parser can
// be changed in one place.
package jsonio

import (
	"bytes"
	"errors"
	"io"

	json "github.com/goccy/go-json"
)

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

// Lenient is [Unmarshal] for records whose shape drifts: a field of another
// type than expected is left empty, and the rest is still filled.
func Lenient(b []byte, v any) error {
	err := Unmarshal(b, v)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

// Split returns the JSON values that follow one another at the start of b,
// and the error that ended them if they do not fill it.
func Split(b []byte) ([]Raw, error) {
	var values []Raw
	for decoder := json.NewDecoder(bytes.NewReader(b)); ; {
		var value Raw
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, err
		}
		values = append(values, value)
	}
}
