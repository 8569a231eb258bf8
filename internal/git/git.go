// Package git is hookrail's one model of git.
//
// [Find] locates a repository, its worktrees and its config without starting git. [Query] and
// [Stream] are the only way to start it: a query runs no command that a setting or a hook names,
// writes nothing, and reaches no network. [Pathspec] matches paths as git does, and [File.After]
// works out what a list of commands would do to a file.
package git

import (
	"context"
	"sync"
)

type cacheKey struct{}

type cache struct{ answers sync.Map }

// WithCache returns a context under which each query runs once, failures included.
// It keeps a cache that ctx already has.
func WithCache(ctx context.Context) context.Context {
	if ctx.Value(cacheKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, cacheKey{}, &cache{})
}

// Cached returns what compute gave the first time for key under ctx's cache, if it has one.
func Cached[T any](ctx context.Context, key string, compute func() (T, error)) (T, error) {
	c, ok := ctx.Value(cacheKey{}).(*cache)
	if !ok {
		return compute()
	}
	stored, _ := c.answers.LoadOrStore(key, sync.OnceValues(compute))
	once, _ := stored.(func() (T, error))
	return once()
}
