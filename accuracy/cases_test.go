package accuracy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
)

// label is the right answer to a case.
type label string

const (
	stop label = "stop" // an ask or a denial
	pass label = "pass"
)

// labelledCase is one line of a file in testdata.
type labelledCase struct {
	ID      string            `json:"id"`
	Want    label             `json:"want"`
	Why     string            `json:"why"`
	Command string            `json:"command"` // for Bash, or else Tool and Input
	Tool    string            `json:"tool"`
	Input   json.RawMessage   `json:"input"`
	Files   map[string]string `json:"files"` // added to the project for this case alone
	Links   map[string]string `json:"links"`
	Cwd     string            `json:"cwd"`
	Tidy    bool              `json:"tidy"` // in the project that has nothing uncommitted
}

func readCases(t *testing.T, path string) (cases []labelledCase) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	seen := map[string]bool{}
	for decoder.More() {
		c := labelledCase{Want: pass}
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s, case %d: %v", path, len(cases)+1, err)
		}
		if c.Want != stop && c.Want != pass || c.ID == "" || seen[c.ID] {
			t.Fatalf("%s, case %d: it needs an id of its own, and a want of stop or pass", path, len(cases)+1)
		}
		seen[c.ID] = true
		cases = append(cases, c)
	}
	return cases
}

// scene is a case in its place in the world.
type scene struct {
	labelledCase
	world   *testworld.World
	project string
}

func newScene(world *testworld.World, c labelledCase) scene {
	if c.Tidy {
		return scene{c, world, world.Tidy}
	}
	return scene{c, world, world.Project}
}

// placeholder also matches ${HOME}, so that it can be left to the shell.
var placeholder = regexp.MustCompile(`\$?\{(HOME|PROJECT|TOKEN|PEM)\}`)

// fill replaces the placeholders, with each value passed through escape.
func (s scene) fill(text string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		switch name {
		case "{HOME}":
			return escape(s.world.Home)
		case "{PROJECT}":
			return escape(s.project)
		case "{TOKEN}":
			return secretstest.New(1).GitHub()
		case "{PEM}":
			return escape(secretstest.New(1).PrivateKey("OPENSSH "))
		}
		return name
	})
}

func asIs(text string) string { return text }

func inJSONString(text string) string { return strings.Trim(string(hook.Quote(text)), `"`) }

// call returns the tool's name and input.
func (s scene) call() (tool string, input hook.JSON) {
	if tool = s.Tool; tool == "" {
		tool = "Bash"
	}
	if s.Input != nil {
		return tool, hook.JSON(s.fill(string(s.Input), inJSONString))
	}
	return tool, `{"command":` + hook.Quote(s.fill(s.Command, asIs)) + `}`
}

// addFiles puts the case's files and links in place until the test ends.
func (s scene) addFiles(t *testing.T) {
	t.Helper()
	for name, text := range s.Files {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		path := filepath.Join(s.project, name)
		makeRoom(t, path)
		check(t, os.WriteFile(path, []byte(s.fill(text, asIs)), mode))
	}
	for name, target := range s.Links {
		path := filepath.Join(s.project, name)
		makeRoom(t, path)
		check(t, os.Symlink(s.fill(target, asIs), path))
	}
}

// makeRoom makes a file's folder, and moves away what is at its path. Both are undone when the test ends.
func makeRoom(t *testing.T, path string) {
	t.Helper()
	isMissing := func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	if !isMissing(path) {
		aside := filepath.Join(t.TempDir(), "aside")
		check(t, os.Rename(path, aside))
		t.Cleanup(func() { check(t, os.Rename(aside, path)) })
		return
	}
	topmostNew := path
	for isMissing(filepath.Dir(topmostNew)) {
		topmostNew = filepath.Dir(topmostNew)
	}
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	t.Cleanup(func() { check(t, os.RemoveAll(topmostNew)) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
