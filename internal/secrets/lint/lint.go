// Package lint is secret-scan as a command-line tool, for files, the index and the history.
package lint

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/gitdiff"
	"github.com/hookrail/hookrail/internal/secrets/personal"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The exit statuses.
const (
	clean = iota
	hasFindings
	failed
)

// Linter holds the flags that only the command-line tool has.
type Linter struct {
	flags   *flag.FlagSet
	options *checker.Options

	staged, history, personal bool
	terms, paths              []string
	format                    string
}

// Define adds the flags.
func Define(flags *flag.FlagSet, options *checker.Options) *Linter {
	l := &Linter{flags: flags, options: options}
	flags.BoolVar(&l.staged, "staged", false, "scan what is staged for the next commit")
	flags.BoolVar(&l.history, "history", false, "scan every commit")
	flags.BoolVar(&l.personal, "personal", false, "also report email addresses, home folders and private host names")
	utils.RepeatFlag(flags, &l.terms, "terms", "also report the words in `FILE`, one a line; keep it outside the repository")
	flags.StringVar(&l.format, "format", "", "print findings as `FORMAT`: text, json or sarif (default text)")
	return l
}

// Wanted reports whether the parsed flags ask for the linter rather than the hook.
func (l *Linter) Wanted() bool {
	hasInput := l.flags.NArg() > 0 || l.staged || l.history
	hasLinterFlag := l.personal || len(l.terms) > 0 || l.format != ""
	return hasInput || hasLinterFlag
}

// Run scans, prints the findings, and returns the exit status.
func (l *Linter) Run(p hook.Process) int {
	findings, err := l.scan(context.Background(), p)
	if err == nil || len(findings) > 0 {
		err = errors.Join(err, write(p.Stdout, l.format, findings))
	}
	switch {
	case err != nil:
		printError(p, err)
		return failed
	case len(findings) > 0:
		return hasFindings
	}
	return clean
}

func printError(p hook.Process, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			printError(p, one)
		}
		return
	}
	fmt.Fprintln(p.Stderr, "secret-scan:", utils.Printable(secrets.Mask(err.Error())))
}

func (l *Linter) scan(ctx context.Context, p hook.Process) ([]finding, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	dir = utils.Resolve(dir)
	if err := l.prepare(dir, p.Env); err != nil {
		return nil, err
	}
	root := cmp.Or(utils.RepoRoot(dir), dir)
	work := startPool(ctx, l.options.For(p.Env, root, dir), dir, p.Stderr)
	repo := gitdiff.Repo{Dir: dir, Env: p.Env}
	if l.staged {
		work.fail(repo.Staged(ctx, l.paths, work.addSource))
	}
	if l.history {
		work.fail(repo.History(ctx, l.paths, work.addSource))
	}
	if !l.staged && !l.history {
		for _, path := range l.paths {
			(&walker{work: work, process: p}).start(ctx, dir, path)
		}
	}
	return work.finish()
}

func (l *Linter) prepare(dir string, env utils.Env) error {
	if err := l.readOperands(); err != nil {
		return err
	}
	switch {
	case l.format != "" && !utils.HasField("text json sarif", l.format):
		return fmt.Errorf("-format %s: use text, json or sarif", l.format)
	case (l.staged || l.history) && utils.RepoRoot(dir) == "":
		return errors.New("-staged and -history work only inside a git repository")
	case len(l.paths) == 0 && !l.staged && !l.history:
		return errors.New("name a file or folder to scan, such as ., or give -staged or -history")
	}
	if l.personal {
		l.options.Extra = append(l.options.Extra, personal.Shapes())
	}
	for _, name := range l.terms {
		path := utils.Resolve(utils.Abs(dir, utils.ExpandHome(name, env.Home())))
		root := utils.RepoRoot(path)
		inSameRepo := func(scanned string) bool { return utils.RepoRoot(utils.Resolve(utils.Abs(dir, scanned))) == root }
		if root != "" && (len(l.paths) == 0 && inSameRepo(".") || slices.ContainsFunc(l.paths, inSameRepo)) {
			return fmt.Errorf("-terms %s: a commit could publish this list; move it out of the repository", name)
		}
		find, err := personal.Terms(path)
		if err != nil {
			return fmt.Errorf("-terms: %w", err)
		}
		l.options.Extra = append(l.options.Extra, find)
	}
	l.options.IsLinter = true
	return l.options.Load()
}

// readOperands also takes flags after a path. A file whose name starts with a dash stays a file.
func (l *Linter) readOperands() error {
	for args := l.flags.Args(); len(args) > 0; {
		if _, err := os.Lstat(args[0]); err == nil || len(args[0]) < 2 || args[0][0] != '-' {
			l.paths, args = append(l.paths, args[0]), args[1:]
			continue
		}
		if err := l.flags.Parse(args); err != nil {
			return err
		}
		args = l.flags.Args()
	}
	return nil
}
