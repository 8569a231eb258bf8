package fileformat

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// filter is a call of one of the preset's formatters. It gets the file's text on standard input and
// prints the result, so it never writes the file, and may be killed at any moment.
type filter struct {
	*formatter
	argv []string
	dir  string
}

// apply returns the formatted text, and what the formatter printed on standard error.
func (f *filter) apply(ctx context.Context, env utils.Env, text []byte) (result []byte, output string, err error) {
	result, output, err = f.run(ctx, env, text)
	// Formatting hardly ever adds letters, but a plugin's or a version manager's message on standard output does.
	if err == nil && countLetters(result) > countLetters(text) {
		result, output, err = f.runUntilStable(ctx, env, text)
	}
	switch {
	case err != nil:
		return nil, output, err
	case isBlank(result) && !isBlank(text):
		return nil, output, errEmptied
	case f.checkDamage != nil:
		return result, output, f.checkDamage(text, result)
	}
	return result, output, nil
}

// runUntilStable formats text again, since a message may be printed only once, and accepts the result
// if formatting that changes nothing more. A message that is printed each time fails this test.
func (f *filter) runUntilStable(ctx context.Context, env utils.Env, text []byte) (result []byte, output string, err error) {
	if result, output, err = f.run(ctx, env, text); err != nil || countLetters(result) <= countLetters(text) {
		return result, output, err
	}
	again, output, err := f.run(ctx, env, result)
	if ctx.Err() == nil && (err != nil || countLetters(again) > countLetters(result)) {
		err = errors.New("it, or a plugin of it, prints messages among the formatted text")
	}
	return result, output, err
}

// run returns text itself if the project excludes the file.
func (f *filter) run(ctx context.Context, env utils.Env, text []byte) (result []byte, output string, err error) {
	var printed bytes.Buffer
	output, err = child.Command{Argv: f.argv, Dir: f.dir, Env: env, Stdin: bytes.NewReader(text), Stdout: &printed}.Run(ctx)
	saysExcluded := f.excludedNotice != "" && strings.Contains(output, f.excludedNotice)
	if saysExcluded || err == nil && printed.Len() == 0 {
		return text, output, nil
	}
	return printed.Bytes(), output, err
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func countLetters(text []byte) (count int) {
	for _, r := range string(text) {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}
