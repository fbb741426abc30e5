package show

import (
	"reflect"
	"strings"
)

// JSON returns the whole trial for scripts, under the table and column names
// of the study. What is unknown is null.
func (t *Trial) JSON() map[string]any {
	factors := map[string]string{}
	for _, f := range t.Trial.Factors {
		factors[f.Name] = f.Value
	}
	return map[string]any{
		"trial": columns(reflect.ValueOf(t.Trial), map[string]any{}), "factors": factors,
		"labels": rows(t.Labels), "threads": rows(t.Threads), "steps": rows(t.Steps), "calls": rows(t.Calls),
		"skill_events": rows(t.SkillEvents), "documents": rows(t.Documents),
	}
}

func rows[T any](records []T) []map[string]any {
	all := make([]map[string]any, len(records))
	for i := range records {
		all[i] = columns(reflect.ValueOf(records[i]), map[string]any{})
	}
	return all
}

// columns adds a record's fields to row under the names in their Parquet tags.
func columns(record reflect.Value, row map[string]any) map[string]any {
	for field, value := range record.Fields() {
		switch name, options, _ := strings.Cut(field.Tag.Get("parquet"), ","); {
		case field.Anonymous:
			columns(value, row)
		case name == "-":
		case value.Kind() == reflect.Slice && value.Len() == 0:
			row[name] = []any{}
		case strings.Contains(options, "optional") && value.IsZero():
			row[name] = nil
		default:
			row[name] = value.Interface()
		}
	}
	return row
}
