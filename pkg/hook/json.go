package hook

import "github.com/hookrail/hookrail/internal/jsontext"

// MaxDepth is how deeply the JSON of an event may nest.
const MaxDepth = jsontext.MaxDepth

// JSON is a valid JSON value whose shape only the tool knows, or "" for an absent one.
// Read it with Field, Text, Members and Strings, and change it with MapStrings and MapKeys.
// Keys match exactly and the last duplicate wins, as in the clients.
type JSON = jsontext.JSON

// ParseJSON checks that text is one JSON value within [MaxDepth].
func ParseJSON(text string) (JSON, error) { return jsontext.Parse(text) }

// Quote returns text as a JSON string.
func Quote(text string) JSON { return jsontext.Quote(text) }
