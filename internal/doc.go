// Package internal has no code. Its test holds the order in which the packages below it may import each other,
// which docs/architecture.md explains.
package internal
