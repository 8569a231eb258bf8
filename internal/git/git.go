// Package git asks git about a working tree, safely: a query runs none of the
// repository's own code, takes no lock, and ends within a deadline.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Timeout is how long one query may take.
const Timeout = 2 * time.Second

var errSlow = errors.New("no answer in time")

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

// Query runs a read-only git command in dir and returns its output.
// Commands that print diffs also need --no-ext-diff and --no-textconv.
func Query(ctx context.Context, env utils.Env, dir string, args ...string) (string, error) {
	return Cached(ctx, "git\x00"+dir+"\x00"+strings.Join(args, "\x00"), func() (string, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, Timeout, errSlow)
		defer cancel()
		return run(ctx, env, dir, slices.Concat(withoutFilters(ctx, env, dir), args))
	})
}

func run(ctx context.Context, env utils.Env, dir string, args []string) (string, error) {
	var output strings.Builder
	// The hook may itself have been started by git, for another repository.
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return utils.HasField("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX", name)
	})
	if err := stream(ctx, env, dir, &output, args); err != nil {
		return "", err
	}
	return output.String(), nil
}

// Stream is [Query] for output of any size. It has no deadline of its own and no cache, and keeps
// env's GIT_INDEX_FILE and the like, through which git tells a pre-commit hook what is staged.
func Stream(ctx context.Context, env utils.Env, dir string, stdout io.Writer, args ...string) error {
	return stream(ctx, env, dir, stdout, slices.Concat(withoutFilters(ctx, env, dir), args))
}

func stream(ctx context.Context, env utils.Env, dir string, stdout io.Writer, args []string) error {
	command := child.Command{
		Argv: append([]string{"git", "--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=false"}, args...),
		Dir:  dir, Env: append(slices.Clip(env), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", emptyVariable+"="), Stdout: stdout,
	}
	if message, err := command.Run(ctx); err != nil {
		if line, _, _ := strings.Cut(child.Excerpt(message), "\n"); line != "" {
			err = fmt.Errorf("%w: %s", err, line)
		}
		return fmt.Errorf("git: %w", err)
	}
	return nil
}

// withoutFilters returns the options that switch off the repository's own content filters,
// which git status would run on a touched file. Most repositories have none, and cost no query.
func withoutFilters(ctx context.Context, env utils.Env, dir string) (options []string) {
	root := utils.RepoRoot(dir)
	config, err := utils.ReadFile(filepath.Join(root, ".git", "config"), 1<<20)
	lower := strings.ToLower(string(config))
	if root == "" || err == nil && !strings.Contains(lower, "filter") && !strings.Contains(lower, "include") && !strings.Contains(lower, "worktreeconfig") {
		return nil
	}
	listing, _ := run(ctx, env, dir, []string{"config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`})
	fields := strings.Split(listing, "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		if scope, key := fields[i], fields[i+1]; scope == "local" || scope == "worktree" {
			// -c would cut a filter's name at an equals sign.
			options = append(options, "--config-env="+key+"="+emptyVariable)
		}
	}
	return options
}

const emptyVariable = "HOOKRAIL_EMPTY"
