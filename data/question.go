package data

import (
	"context"
	"errors"
)

// ErrDryRun is returned by an [Asker] that has priced its questions in place
// of sending them.
var ErrDryRun = errors.New("dry run: nothing was sent")

// An Asker puts questions to a language model.
type Asker interface {
	// Ask returns one answer for each question, in order. When it stops early
	// it returns the answers that it has beside the error.
	Ask(ctx context.Context, questions []Question) ([]Answer, error)
}

// A Question is one request for a JSON reply.
type Question struct {
	// System is the part that many questions share, which providers can cache.
	System, Prompt string
	// Schema is an [Object].
	Schema *Schema
	// ReplyTokens is the likely length of the reply, for estimates of cost.
	ReplyTokens int
	// Check, if set, vets a reply that fits the schema. Its error is shown to
	// the model, which is asked again. It is called from several goroutines,
	// and perhaps more than once with one reply.
	Check func(reply []byte) error
}

// An Answer has a Reply or a Failure, or neither if its question was not reached.
type Answer struct {
	// Reply fits the schema, with enums spelled as there, and passed the check.
	Reply []byte
	// Failure says why there is no reply.
	Failure string
	// Rejected is the last reply that fit the schema but failed the check.
	Rejected []byte
}

// A Schema is the part of JSON Schema that every provider enforces: all fields
// are required, and nothing limits numbers or lengths.
type Schema struct {
	// Type is object, array, string, integer or boolean.
	Type string
	// Fields are in the order in which the model writes them.
	Fields []SchemaField
	Items  *Schema
	Enum   []string
}

// A SchemaField is one field of an object.
type SchemaField struct {
	Name   string
	Schema *Schema
}

// Object returns the schema of an object with just these fields.
func Object(fields ...SchemaField) *Schema { return &Schema{Type: "object", Fields: fields} }

// ArrayOf returns the schema of a list.
func ArrayOf(items *Schema) *Schema { return &Schema{Type: "array", Items: items} }

// String returns the schema of one of the choices, or of any text if there are none.
func String(choices ...string) *Schema { return &Schema{Type: "string", Enum: choices} }

// Integer returns the schema of a whole number.
func Integer() *Schema { return &Schema{Type: "integer"} }

// As makes s a field of an object.
func (s *Schema) As(name string) SchemaField { return SchemaField{name, s} }
