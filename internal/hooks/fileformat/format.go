package fileformat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxFileSize = hook.MaxInput
)

// step is one run of a formatter.
type step struct {
	argv   []string
	dir    string
	filter bool // it reads the file on standard input and prints the result
}

// format runs all the steps on a file, or else leaves it as it was.
func (p *policy) format(ctx context.Context, event *hook.Event, path string, steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	path = utils.Resolve(path)
	unlock, err := lock(ctx, filepath.Dir(path))
	var before snapshot
	if err == nil {
		defer unlock()
		before, err = takeSnapshot(path)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, utils.ErrNotRegular) {
		return nil // deleted since the edit, or never a source file
	}
	if err != nil {
		return fmt.Errorf("not formatted: %s", utils.Printable(err.Error()))
	}

	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %s", p.timeout))
	defer cancel()
	for _, step := range steps {
		output, err := step.run(ctx, event.Env, path)
		if err == nil {
			err = before.checkSurvived()
		}
		if err != nil {
			report := fmt.Sprintf("%s failed (%v). %s", filepath.Base(step.argv[0]), err, before.restore(event.Env))
			return errors.New(strings.TrimSpace(utils.Printable(report) + "\n" + child.Excerpt(secrets.ForProject(event.Env, event.ProjectDir(), event.Cwd).Mask(output))))
		}
	}
	return nil
}

func (s step) run(ctx context.Context, env utils.Env, path string) (output string, err error) {
	command := child.Command{Argv: s.argv, Dir: s.dir, Env: env}
	if !s.filter {
		return command.Run(ctx)
	}
	input, err := takeSnapshot(path)
	if err != nil {
		return "", err
	}
	var result bytes.Buffer
	command.Stdin, command.Stdout = bytes.NewReader(input.data), &result
	if output, err = command.Run(ctx); err != nil || result.Len() == 0 || bytes.Equal(result.Bytes(), input.data) {
		return output, err
	}
	return output, sys.WriteFile(path, result.Bytes(), input.info.Mode())
}

// lock makes instances take turns, since the client starts them together. It locks the file's
// folder, because a formatter may replace the file itself.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	unlock, err = sys.Lock(ctx, dir)
	if errors.Is(err, sys.ErrLocked) {
		return nil, fmt.Errorf("another formatter is still at work: %w", context.Cause(ctx))
	}
	if err != nil {
		return func() {}, nil //nolint:nilerr // formatting must work on a file system without locks
	}
	return unlock, nil
}

// snapshot is a file at one moment.
type snapshot struct {
	path string
	data []byte
	info fs.FileInfo
}

func takeSnapshot(path string) (snapshot, error) {
	info, err := os.Stat(path)
	if err != nil {
		return snapshot{}, err
	}
	data, err := utils.ReadFile(path, maxFileSize)
	return snapshot{path, data, info}, err
}

// rewrite writes the snapshot over a damaged file, in place to keep its owner and hard links.
func (s snapshot) rewrite() error {
	if now, err := os.Lstat(s.path); err == nil && (!now.Mode().IsRegular() || !os.SameFile(now, s.info)) {
		if err := os.Remove(s.path); err != nil {
			return err
		}
	}
	_ = os.Chmod(s.path, s.info.Mode()) // it may have been made read-only
	if err := os.WriteFile(s.path, s.data, s.info.Mode()); err != nil {
		return err
	}
	if now, err := os.Stat(s.path); err != nil || now.Mode() == s.info.Mode() {
		return err
	}
	return os.Chmod(s.path, s.info.Mode())
}

// checkSurvived catches a command that reports success after `formatter < file > file`.
func (s snapshot) checkSurvived() error {
	info, err := os.Stat(s.path)
	if err != nil || info.Size() == 0 && len(bytes.TrimSpace(s.data)) > 0 {
		return errors.New("it emptied or removed the file")
	}
	return nil
}

// restore puts the file back, and returns a sentence that says what became of it.
func (s snapshot) restore(env utils.Env) string {
	now, err := takeSnapshot(s.path)
	if err == nil && bytes.Equal(now.data, s.data) && now.info.Mode() == s.info.Mode() {
		return "The file is unchanged."
	}
	if err := s.rewrite(); err != nil {
		return fmt.Sprintf("The file may be damaged, and could not be put back: %v.%s", err, s.keep(env, "Its earlier text"))
	}
	// The change may have been somebody's edit, saved while the formatter hung.
	return "The file was put back as it was written." + now.keep(env, "What had replaced it")
}

// keep saves the snapshot in the state folder, and returns a sentence that says where.
func (s snapshot) keep(env utils.Env, what string) string {
	folder, err := state.Open(env, "format-displaced")
	if err != nil || len(s.data) == 0 {
		return ""
	}
	folder.Prune(state.Stale)
	name := state.Key(s.path, string(s.data))
	if folder.WriteFile(name, s.data) != nil {
		return ""
	}
	return " " + what + " is kept in " + folder.Path(name) + "."
}
