package journey

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// Model answers a prompt with JSON that should fit its schema.
type Model interface {
	Ask(ctx context.Context, prompt Prompt) (Reply, error)
}

// Prompt is one question, built from text that is already masked: a secret such as "2" would garble a whole one. Name names the schema.
type Prompt struct {
	Name, System, User string
	Schema             Schema
}

// Reply is one answer. Tokens is 0 when the provider reports none.
type Reply struct {
	JSON   json.RawMessage
	Tokens int
}

// Schema is a JSON Schema.
type Schema map[string]any

// Object requires every property and allows no other, as strict structured output demands.
func Object(properties map[string]Schema) Schema {
	return Schema{"type": "object", "properties": properties, "required": slices.Sorted(maps.Keys(properties)), "additionalProperties": false}
}

// Unavailable says why no model answers: there is none, it cannot be reached, or the budget is spent.
// What needed it is not run, which is neither a pass nor a failure of the app.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// IsUnavailable reports whether an error is, or wraps, an Unavailable.
func IsUnavailable(err error) bool {
	_, ok := errors.AsType[Unavailable](err)
	return ok
}
