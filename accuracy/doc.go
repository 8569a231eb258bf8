// Package accuracy holds the project's labelled cases: harmful calls that the default guards must
// stop, and harmless twins that they must leave alone. The labels are a model's. A case is only ever
// judged, never run. `make accuracy` prints the figures, and docs/accuracy.md describes the format.
package accuracy
