// Package prompt reads what a user's prompt asks of the hooks: the files that it attaches, and
// whether the user says to send it in spite of a refusal. Each hook that refuses a prompt reads the
// same words, so one "send anyway" satisfies them all, and no state passes between them.
package prompt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// Phrase is how the user overrules a refusal.
	Phrase = "send anyway"
	// Advice tells the user so, at the end of a refusal.
	Advice = `start the prompt with "` + Phrase + `" to let the model see it`
)

// FromTask reports whether the prompt is the output of a background task or a Monitor, which
// the client delivers as if the user had typed it.
func FromTask(event *hook.Event) bool {
	return strings.HasPrefix(strings.TrimSpace(event.Prompt), "<task-notification>")
}

// TaskID returns the id of the background task or subagent that the prompt reports on, or "".
func TaskID(event *hook.Event) string {
	if !FromTask(event) {
		return ""
	}
	_, rest, _ := strings.Cut(event.Prompt, "<task-id>")
	id, _, _ := strings.Cut(rest, "</task-id>")
	return id
}

// SendAnyway reports whether the user started or ended the prompt with [Phrase].
// It does not count in the middle, where pasted text stands.
func SendAnyway(event *hook.Event) bool {
	typed := strings.TrimRight(strings.TrimSpace(event.Typed()), ".! \r\n")
	return !FromTask(event) && len(typed) >= len(Phrase) && (startsWithPhrase(typed) || endsWithPhrase(typed))
}

// startsWithPhrase wants whole words, and no question.
func startsWithPhrase(text string) bool {
	next, _ := utf8.DecodeRuneInString(text[len(Phrase):])
	return strings.EqualFold(text[:len(Phrase)], Phrase) && next != '?' && !unicode.IsLetter(next)
}

// endsWithPhrase wants a sentence of its own, so that "do not send anyway" does not count.
func endsWithPhrase(text string) bool {
	start := len(text) - len(Phrase)
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[:start], " "))
	return strings.EqualFold(text[start:], Phrase) && strings.ContainsRune(".,;!?\n", before)
}

// Files returns the absolute paths that the prompt's @mentions may name, if the client attaches those
// files after the hooks have run. A mention can have several readings, so some of the paths do not exist.
func Files(event *hook.Event) (paths []string) {
	if !event.Client.Can(client.ReadsMentionsLater) {
		return nil
	}
	for _, path := range mentions(event.Prompt) {
		paths = append(paths, utils.Abs(event.Cwd, utils.ExpandHome(path, event.Env.Home())))
	}
	return paths
}

// Appended returns the absolute paths of the files whose text the client has already added to the prompt.
func Appended(event *hook.Event) (paths []string) {
	for line := range strings.Lines(event.Prompt[len(event.Typed()):]) {
		if heading, ok := strings.CutPrefix(line, "Content from @"); ok {
			paths = append(paths, utils.Abs(event.Cwd, strings.TrimSuffix(strings.TrimSpace(heading), ":")))
		}
	}
	return paths
}

// mentions returns the paths that @path, @"a path" and @path#L1-9 may name.
func mentions(text string) (paths []string) {
	seen, from := map[string]bool{}, 0
	for at, c := range text {
		if c != '@' || at < from || endsInASCIILetter(text[:at]) {
			continue
		}
		path := text[at+1:]
		if quoted, ok := strings.CutPrefix(path, `"`); ok {
			path, _, _ = strings.Cut(quoted, `"`)
		} else if end := strings.IndexFunc(path, unicode.IsSpace); end >= 0 {
			path, from = path[:end], at+end
		} else {
			from = len(text)
		}
		file, _, _ := strings.Cut(path, "#")
		for _, spelling := range [...]string{path, file, strings.TrimRightFunc(file, unicode.IsPunct)} {
			if spelling != "" && !seen[spelling] {
				seen[spelling] = true
				paths = append(paths, spelling)
			}
		}
	}
	return paths
}

// endsInASCIILetter tells the @ of an email address from that of a mention.
func endsInASCIILetter(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last < utf8.RuneSelf && unicode.IsLetter(last)
}
