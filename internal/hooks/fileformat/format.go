package fileformat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// outcome says what became of a file. It is the rule in the audit log.
type outcome string

const (
	formatted        outcome = "formatted"
	alreadyFormatted outcome = "format-unchanged"
	failed           outcome = "format-failed"
	noFormatter      outcome = "skipped-no-formatter"
	notInstalled     outcome = "skipped-not-installed"
	notTrusted       outcome = "skipped-untrusted"
	editedMeanwhile  outcome = "skipped-edited-meanwhile"
	notAFile         outcome = "skipped-not-a-file"
	readOnly         outcome = "skipped-read-only"
	notUTF8          outcome = "skipped-not-utf8"
	hasConflict      outcome = "skipped-conflict"
	isATemplate      outcome = "skipped-template"
	isALockfile      outcome = "skipped-lockfile"
	isMinified       outcome = "skipped-minified"
)

// job is the formatting of one file.
type job struct {
	event    *hook.Event
	before   snapshot   // the file as the agent wrote it
	filter   *filter    // the preset's formatter, or nil
	commands [][]string // the user's own, which rewrite the file in place
}

// format runs the formatters on a file, or else leaves it as it was. The error may be a [skipError].
func (p *policy) format(ctx context.Context, event *hook.Event, given string) (outcome, error) {
	path := utils.Resolve(given) // a formatter that replaces its file must not replace a symlink
	unlock, err := lockFolder(ctx, path)
	if err != nil {
		return failed, err
	}
	defer unlock()
	j := job{event: event}
	j.before, err = takeSnapshot(path)
	if sys.IsMissing(err) || errors.Is(err, utils.ErrNotRegular) {
		return notAFile, nil
	}
	if err != nil {
		return failed, fmt.Errorf("not formatted: %s", utils.Printable(err.Error()))
	}
	if reason := whyUnsafe(j.before); reason != "" {
		return reason, nil
	}

	usePreset, useCommands := p.uses(given, place.New(event.Env, event))
	special := specialKind(path, j.before.data)
	for _, command := range p.commands {
		// A formatter of the user's own may well be made for templates.
		if !useCommands || special != "" && command.mayRunPresetFormatter() {
			continue
		}
		argv, err := command.expand(path, event.Env.Home())
		if err != nil {
			return failed, err
		}
		j.commands = append(j.commands, argv)
	}
	var skipped error
	if usePreset && special == "" {
		j.filter, skipped = presetFilter(event, path)
	}
	if j.filter == nil && len(j.commands) == 0 {
		return whyIdle(special, skipped), skipped
	}

	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %s", p.timeout))
	defer cancel()
	result, err := j.run(ctx)
	if err != nil {
		return failed, err
	}
	return result, skipped
}

// whyIdle returns the outcome for a file on which no formatter runs.
func whyIdle(special outcome, skipped error) outcome {
	if skip, ok := errors.AsType[skipError](skipped); ok {
		return skip.outcome
	}
	if special != "" {
		return special
	}
	return noFormatter
}

// lockFolder makes instances take turns on a file, since the client starts them together. It locks the
// file's folder, because formatting replaces the file itself.
func lockFolder(ctx context.Context, path string) (unlock func(), err error) {
	if dir := filepath.Dir(path); utils.Exists(dir) {
		unlock, err = sys.Lock(ctx, dir)
	}
	if errors.Is(err, sys.ErrLocked) {
		return nil, fmt.Errorf("another formatter is still at work: %w", context.Cause(ctx))
	}
	if unlock == nil {
		unlock = func() {} // formatting must also work on a file system without locks
	}
	return unlock, nil
}

func (j *job) run(ctx context.Context) (outcome, error) {
	text := j.before.data
	if j.filter != nil {
		var output string
		var err error
		if text, output, err = j.filter.apply(ctx, j.event.Env, text); err != nil {
			return failed, j.failure(j.filter.argv, err, "The file is unchanged.", output)
		}
	}
	changed := !bytes.Equal(text, j.before.data)
	if !j.before.isCurrent() {
		return editedMeanwhile, nil
	}
	if len(j.commands) > 0 {
		return j.inPlace(ctx, text)
	}
	if !changed {
		return alreadyFormatted, nil
	}
	sys.RemoveLeftovers(j.before.path)
	switch err := sys.Replace(j.before.path, text, j.before.stat); {
	case errors.Is(err, sys.ErrChanged):
		return editedMeanwhile, nil
	case errors.Is(err, sys.ErrNotReplaceable):
		return j.inPlace(ctx, text)
	case err != nil:
		return failed, fmt.Errorf("not formatted: %s. The file is unchanged", utils.Printable(err.Error()))
	}
	return formatted, nil
}

// inPlace writes text into the real file and runs the user's commands on it. A backup is on disk
// from before the first write until all has succeeded, or the file has been put back.
func (j *job) inPlace(ctx context.Context, text []byte) (outcome, error) {
	backup, err := startBackup(j.event.Env, j.before)
	if err != nil {
		return failed, fmt.Errorf("not formatted, because no copy of it can be kept: %s", utils.Printable(err.Error()))
	}
	if !j.before.isCurrent() {
		backup.discard()
		return editedMeanwhile, nil
	}
	if !bytes.Equal(text, j.before.data) {
		if err := sys.Overwrite(j.before.path, text); err != nil {
			return failed, j.failure(j.filter.argv, err, backup.restore(), "")
		}
	}
	for _, argv := range j.commands {
		output, err := child.Command{Argv: argv, Dir: j.event.ProjectDir(), Env: j.event.Env}.Run(ctx)
		if err == nil && j.before.wasEmptied() {
			err = errEmptied
		}
		if err != nil {
			return failed, j.failure(argv, err, backup.restore(), output)
		}
	}
	backup.discard()
	if now, _ := takeSnapshot(j.before.path); slices.Equal(now.data, j.before.data) {
		return alreadyFormatted, nil
	}
	return formatted, nil
}

var errEmptied = errors.New("it emptied or removed the file")

// failure reports a formatter's error, what became of the file, and the end of what the formatter printed.
func (j *job) failure(argv []string, cause error, fate, output string) error {
	report := fmt.Sprintf("%s failed (%v). %s", filepath.Base(argv[0]), cause, fate)
	masker := secrets.ForProject(j.event.Env, j.event.ProjectDir(), j.event.Cwd)
	return errors.New(strings.TrimSpace(utils.Printable(report) + "\n" + child.Excerpt(masker.Mask(output))))
}
