package llm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// schemaJSON writes JSON Schema with the fields in their order, which a map would lose.
func schemaJSON(s *data.Schema) jsonio.Raw {
	text := fmt.Appendf(nil, `{"type":%s`, marshal(s.Type))
	switch {
	case s.Type == "object":
		names, properties := []string{}, []string{}
		for _, f := range s.Fields {
			names = append(names, f.Name)
			properties = append(properties, fmt.Sprintf("%s:%s", marshal(f.Name), schemaJSON(f.Schema)))
		}
		text = fmt.Appendf(text, `,"properties":{%s},"required":%s,"additionalProperties":false`, strings.Join(properties, ","), marshal(names))
	case s.Items != nil:
		text = fmt.Appendf(text, `,"items":%s`, schemaJSON(s.Items))
	case len(s.Enum) > 0:
		text = fmt.Appendf(text, `,"enum":%s`, marshal(s.Enum))
	}
	return append(text, '}')
}

// outline sketches a schema for servers that enforce it but do not show it to the model.
func outline(s *data.Schema) string {
	switch s.Type {
	case "object":
		var fields []string
		for _, f := range s.Fields {
			fields = append(fields, fmt.Sprintf("%s:%s", marshal(f.Name), outline(f.Schema)))
		}
		return "{" + strings.Join(fields, ",") + "}"
	case "array":
		return "[" + outline(s.Items) + "]"
	}
	return s.Type
}

// marshal encodes a value that is known to have an encoding.
func marshal(v any) []byte {
	text, err := jsonio.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

// conform checks a reply against its schema, which servers do not always
// enforce. It drops a code fence and unknown fields, and mends the case of enums.
func conform(s *data.Schema, text string) ([]byte, error) {
	text = strings.TrimSpace(text)
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	var value any
	if jsonio.Unmarshal([]byte(text), &value) != nil {
		return nil, errors.New("the reply is not one JSON value")
	}
	value, err := conformValue(s, value, "reply")
	if err != nil {
		return nil, err
	}
	return jsonio.Marshal(value)
}

func conformValue(s *data.Schema, value any, path string) (_ any, err error) {
	switch v := value.(type) {
	case map[string]any:
		if s.Type == "object" {
			return conformObject(s, v, path)
		}
	case []any:
		if s.Type == "array" {
			for i := 0; i < len(v) && err == nil; i++ {
				v[i], err = conformValue(s.Items, v[i], fmt.Sprintf("%s[%d]", path, i))
			}
			return v, err
		}
	case string:
		if s.Type == "string" {
			return conformString(s, v, path)
		}
	case float64:
		if s.Type == "integer" && v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32 {
			return int(v), nil
		}
	case bool:
		if s.Type == "boolean" {
			return v, nil
		}
	}
	return nil, fmt.Errorf("%s is missing or is no %s", path, s.Type)
}

func conformObject(s *data.Schema, object map[string]any, path string) (_ any, err error) {
	known := make(map[string]any, len(s.Fields))
	for _, f := range s.Fields {
		if known[f.Name], err = conformValue(f.Schema, object[f.Name], path+"."+f.Name); err != nil {
			return nil, err
		}
	}
	return known, nil
}

func conformString(s *data.Schema, text, path string) (any, error) {
	if len(s.Enum) == 0 || slices.Contains(s.Enum, text) {
		return text, nil
	}
	for _, choice := range s.Enum {
		if strings.EqualFold(choice, text) {
			return choice, nil
		}
	}
	return nil, fmt.Errorf("%s cannot be %q; it is one of: %s", path, textio.Clip(text, 60), textio.Clip(strings.Join(s.Enum, ", "), 600))
}
