package prompt

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/pkg/hook"
)

func eventOf(text string) *hook.Event {
	return &hook.Event{Client: hook.Claude, Cwd: "/p", Env: []string{"HOME=/h"}, Prompt: text}
}

func TestSendAnyway(t *testing.T) {
	for text, want := range map[string]bool{
		"send anyway": true, " Send anyway: x": true, "x. Send anyway.": true, "x\nsend anyway\n": true,
		"x, send anyway\n--- Content from referenced files ---\ny": true,
		"": false, "send anyways": false, "send anyway? What is that": false, "do not send anyway": false, "x. Send it later": false,
		"x. Do not send": false, "a. send anyway. b": false, "<task-notification>x. send anyway": false,
		"x\n--- Content from referenced files ---\ny. send anyway": false,
	} {
		event := eventOf(text)
		event.Client = hook.Gemini // which appends the mentioned files
		if got := SendAnyway(event); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestFiles(t *testing.T) {
	for text, want := range map[string][]string{
		"see @a.txt.":     {"/p/a.txt.", "/p/a.txt"},
		"@a#L1-2 @a":      {"/p/a#L1-2", "/p/a"},
		`@"my notes" now`: {"/p/my notes"},
		"見て@~/b @/c@/d":   {"/h/b", "/c@/d"},
		"@a/@b":           {"/p/a/@b"},
		"me@host":         nil,
	} {
		if got := Files(eventOf(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzPrompt(f *testing.F) {
	f.Add(`see @"a b" and @c#L1, send anyway`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range mentions(text) {
			if !strings.Contains(text, path) {
				t.Errorf("%q is not in the prompt", path)
			}
		}
		SendAnyway(eventOf(text))
	})
}
