package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Timeout is how long one query may take.
const Timeout = 2 * time.Second

var errSlow = errors.New("no answer in time")

// ErrDubiousOwner is the error for a repository that git refuses because another user owns it.
var ErrDubiousOwner = errors.New("git refuses a repository that another user owns; " +
	"if you trust it, run `git config --global --add safe.directory FOLDER`")

// ErrPartialClone is the error for a query that needs objects which a partial clone has not downloaded.
var ErrPartialClone = errors.New("this partial clone lacks files of its history, and hookrail downloads nothing; " +
	"fetch them with `git fetch --refetch --no-filter`, or use a full clone")

// safetyOptions switch off the settings through which a query would run a command or write the index.
const safetyOptions = "--no-optional-locks --no-pager -c core.fsmonitor=false -c core.hooksPath=/dev/null -c log.showSignature=false " +
	"-c diff.autoRefreshIndex=false -c submodule.recurse=false -c status.submoduleSummary=false"

// safetyVariables keep a partial clone from fetching: no transport is allowed, so none of their commands runs.
const safetyVariables = "GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL= GIT_TERMINAL_PROMPT=0 LC_ALL=C " + emptyVariable + "="

// Left to itself git starts again in each submodule, under that one's settings.
const (
	staysOutOfSubmodules = "--ignore-submodules=dirty"
	plainDiff            = "--no-ext-diff --no-textconv --submodule=short " + staysOutOfSubmodules
)

// A subcommand is one that hookrail may run. Each has a sample in TestQueriesRunNoCode.
type subcommand struct {
	name       string
	options    string // always given
	readsFiles bool   // it looks into the working tree's files, which git passes through filters
}

var subcommands = [...]subcommand{
	{name: "cat-file"},
	{name: "check-attr"},
	{name: "check-ignore"},
	{name: "config"},
	{name: "diff", options: plainDiff, readsFiles: true},
	{name: "for-each-ref"},
	{name: "hash-object", readsFiles: true},
	{name: "init", options: "--template="},
	{name: "log", options: plainDiff},
	{name: "ls-files", readsFiles: true},
	{name: "ls-tree"},
	{name: "rev-list"},
	{name: "rev-parse"},
	{name: "status", options: staysOutOfSubmodules, readsFiles: true},
	{name: "update-index", readsFiles: true}, // see Write
	{name: "update-ref"},
}

// Query runs a read-only git command in dir and returns its output. The first argument is the subcommand.
func Query(ctx context.Context, env utils.Env, dir string, args ...string) (string, error) {
	return Cached(ctx, "git\x00"+dir+"\x00"+strings.Join(args, "\x00"), func() (string, error) {
		return queryWith(ctx, env, dir, nil, args...)
	})
}

// queryWith is [Query] with an input, and so without the cache.
func queryWith(ctx context.Context, env utils.Env, dir string, stdin io.Reader, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, Timeout, errSlow)
	defer cancel()
	var output strings.Builder
	if err := run(ctx, child.Command{Argv: args, Dir: dir, Env: ownEnv(env), Stdin: stdin, Stdout: &output}); err != nil {
		return "", err
	}
	return output.String(), nil
}

// ownEnv drops the variables that point at another repository, since git may itself have started the hook.
func ownEnv(env utils.Env) utils.Env {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return utils.HasField("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX", name)
	})
}

// Stream is [Query] for output of any size. It has no deadline of its own and no cache, and keeps
// env's GIT_INDEX_FILE and the like, through which git tells a pre-commit hook what is staged.
func Stream(ctx context.Context, env utils.Env, dir string, stdout io.Writer, args ...string) error {
	return run(ctx, child.Command{Argv: args, Dir: dir, Env: env, Stdout: stdout})
}

// run runs one of the listed subcommands, with which the command's Argv begins.
func run(ctx context.Context, command child.Command) error {
	at := slices.IndexFunc(subcommands[:], func(sub subcommand) bool { return sub.name == command.Argv[0] })
	if at < 0 {
		return fmt.Errorf("git %s is not known to be safe in a stranger's repository", command.Argv[0])
	}
	sub, dir, env := subcommands[at], command.Dir, command.Env
	var off switchedOff
	if sub.readsFiles {
		var err error
		if off, err = switchOff(ctx, env, dir); err != nil {
			return err
		}
	}
	command.Argv = slices.Concat(off.options(), []string{sub.name}, strings.Fields(sub.options), command.Argv[1:])
	command.Env = slices.Concat(env, off.variables)
	message, err := start(ctx, command)
	if sub.name == "diff" && exitStatus(err) == 129 {
		// Where it finds no usable repository, git diff prints only its usage. Another command gives the cause.
		if _, cause := Query(ctx, env, dir, "rev-parse", "--git-dir"); cause != nil {
			return cause
		}
	}
	return explain(err, message)
}

// start is the one function that starts git.
func start(ctx context.Context, command child.Command) (message string, err error) {
	command.Argv = slices.Concat([]string{"git"}, strings.Fields(safetyOptions), command.Argv)
	command.Env = slices.Concat(command.Env, strings.Fields(safetyVariables))
	return command.Run(ctx)
}

// explain turns a failure of git into an error that names its cause.
func explain(err error, message string) error {
	switch line, _, _ := strings.Cut(child.Excerpt(message), "\n"); {
	case err == nil:
		return nil
	case strings.Contains(message, "safe.directory"):
		return ErrDubiousOwner
	case strings.Contains(message, "lazy fetching disabled") || strings.Contains(message, "from promisor remote"):
		return ErrPartialClone
	case line != "":
		return fmt.Errorf("git: %w: %s", err, line)
	}
	return fmt.Errorf("git: %w", err)
}

// exitStatus returns the status with which git has failed, or 0.
func exitStatus(err error) int {
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return 0
}

// fields splits the output of a query with -z.
func fields(listing string) []string {
	if listing == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00")
}

// terminated is the inverse of fields, for a query's input.
func terminated(items []string) io.Reader {
	return strings.NewReader(strings.Join(items, "\x00") + "\x00")
}

// WithSetting returns an environment under which git has one more setting, as if from -c.
func WithSetting(env utils.Env, key, value string) utils.Env {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	const name = "GIT_CONFIG_PARAMETERS"
	return append(slices.Clip(env), name+"="+strings.TrimSpace(env.Get(name)+" "+quote(key+"="+value)))
}
