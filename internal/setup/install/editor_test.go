package install

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
)

const ourGroup = `{"matcher":"Bash","hooks":[{"type":"command","command":"/x/bash-block"}]}`

func added(t *testing.T, client hook.Client, text string, wasEmpty map[string]string, events ...string) *settings.Document {
	t.Helper()
	edit := mustOf(newEditor(mustOf(settings.Parse(settings.File{Client: client}, text))(t), wasEmpty))(t)
	for _, event := range events {
		edit.add(event, ourGroup)
	}
	return mustOf(edit.document())(t)
}

func removed(t *testing.T, document *settings.Document, wasEmpty map[string]string) string {
	t.Helper()
	edit := mustOf(newEditor(document, wasEmpty))(t)
	for _, instance := range (settings.Place{}).Instances(document) {
		edit.remove(instance.Handlers)
	}
	return mustOf(edit.document())(t).Text
}

// mustOf unwraps a result, and fails the test on an error.
func mustOf[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func roundTrip(t *testing.T, client hook.Client, text string) {
	t.Helper()
	wasEmpty := map[string]string{}
	document := added(t, client, text, wasEmpty, "PreToolUse", "Stop", "PreToolUse")
	if instances := (settings.Place{}).Instances(document); len(instances) != 1 || len(instances[0].Handlers) != 3 {
		t.Fatalf("%q became %q, which lacks the three entries", text, document.Text)
	}
	if got := removed(t, document, wasEmpty); got != text {
		t.Fatalf("%q came back as %q", text, got)
	}
}

func TestAddFollowsTheFilesLayout(t *testing.T) {
	tabs := "{\n\t\"a\": 1,\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{\n\t\t\t\t\"matcher\": \"Bash\",\n\t\t\t\t\"hooks\": [\n\t\t\t\t\t{\n" +
		"\t\t\t\t\t\t\"type\": \"command\",\n\t\t\t\t\t\t\"command\": \"/x/bash-block\"\n\t\t\t\t\t}\n\t\t\t\t]\n\t\t\t}\n\t\t]\n\t}\n}"
	for text, want := range map[string]string{
		`{"a":1}`:                         `{"a":1,"hooks":{"Stop":[` + ourGroup + `]}}`,
		"{\n\t\"a\": 1\n}":                tabs,
		bom + "{\r\n\t\"a\": 1\r\n}\r\n":  bom + strings.ReplaceAll(tabs+"\n", "\n", "\r\n"),
		"{\n\t\"a\": 1 // the first\n}\n": strings.Replace(tabs, "1,", "1, // the first", 1) + "\n",
	} {
		if got := added(t, hook.Gemini, text, map[string]string{}, "Stop").Text; got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestRemoveKeepsNeighboursAndComments(t *testing.T) {
	const ours, theirs = `{"command":"/x/bash-block"}`, `{"command":"other"}`
	wrap := func(entries string) string { return `{"hooks":{"Stop":[{"hooks":[` + entries + `]}]}}` }
	for entries, want := range map[string]string{
		ours + "," + theirs:                theirs,
		ours + "," + theirs + " ," + ours:  theirs + " ",
		theirs + ", // why\n" + ours:       theirs + " // why\n",
		"/* why */ " + ours + "," + theirs: "/* why */" + theirs,
	} {
		document := mustOf(settings.Parse(settings.File{Client: hook.Gemini}, wrap(entries)))(t)
		if got := removed(t, document, map[string]string{}); got != wrap(want) {
			t.Errorf("%s: got %s", entries, got)
		}
	}
}

func TestRemoveUndoesAddByteForByte(t *testing.T) {
	shapes := []string{
		``, `~`, `~{~}~`, `{~"a"~:~1.0e0~}~`, `{~"hooks"~:~{~}~}`, `{~"hooks":{~"Stop"~:~[~]~}~,~"z":"\u00e9"~}`,
		`{~"hooks":{"Stop":[]},~"hooks":{~"PreToolUse":~[~{"hooks":[~]}~,~{"hooks":[{"command":"x"}]}~]~,"Other":5~}~}~`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		client, blanks := hook.Claude, []string{"", "", " ", "\n", "\r\n", "\n    ", "\t", "\n\n"}
		if i%2 == 0 {
			client, blanks = hook.Gemini, append(blanks, " // note\n", "/* note */", "// note\r\n  ")
		}
		text := []string{"", bom}[random.IntN(2)] + shapes[random.IntN(len(shapes))]
		for strings.Contains(text, "~") {
			text = strings.Replace(text, "~", blanks[random.IntN(len(blanks))], 1)
		}
		roundTrip(t, client, text)
	}
}

func FuzzEditor(f *testing.F) {
	f.Add(`{"a":[1, 2],"hooks":{"Stop":[ ],"PreToolUse":[{"hooks":[]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		document, err := settings.Parse(settings.File{Client: hook.Claude}, text)
		if err == nil && validate(document) == nil && len((settings.Place{}).Instances(document)) == 0 {
			roundTrip(t, hook.Claude, text)
		}
	})
}
