// Package utils holds the few helpers that several hookrail packages share:
// the environment, paths, globs, text files and repeatable flags. It holds no policy.
package utils

import (
	"errors"
	"path/filepath"
	"strings"
)

// Env is a process environment, as returned by [os.Environ].
// Code takes one instead of calling [os.Getenv], so that tests and replays can supply their own.
type Env []string

// Lookup returns the last value given to name.
func (e Env) Lookup(name string) (value string, ok bool) {
	for i := len(e) - 1; i >= 0; i-- {
		if rest, found := strings.CutPrefix(e[i], name); found && strings.HasPrefix(rest, "=") {
			return rest[1:], true
		}
	}
	return "", false
}

// Get returns the value of name, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Home returns the user's home directory, or "" if HOME is not an absolute path.
func (e Env) Home() string { return e.dir("HOME") }

// TempDir returns the folder for temporary files.
func (e Env) TempDir() string {
	if dir := e.dir("TMPDIR"); dir != "" {
		return dir
	}
	return "/tmp"
}

// StateDir returns the folder for hookrail's own files, without creating it.
func (e Env) StateDir() (string, error) {
	if dir := e.dir("XDG_STATE_HOME"); dir != "" {
		return filepath.Join(dir, "hookrail"), nil
	}
	if home := e.Home(); home != "" {
		return filepath.Join(home, ".local", "state", "hookrail"), nil
	}
	return "", errors.New("neither HOME nor XDG_STATE_HOME is set")
}

func (e Env) dir(name string) string {
	if dir := e.Get(name); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return ""
}
