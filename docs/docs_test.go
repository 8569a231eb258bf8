// Package docs_test keeps the manual true: it runs the examples of README.md and docs/*.md.
//
// A ```console block holds `$ command` lines, each followed by what it prints, where `...` stands
// for any text, and a time or an id for any other. The commands of one page share a shell, a temporary
// HOME and an empty project folder, with the built binaries on PATH. A ```json block that has "hooks" is a whole settings file,
// which must work without them on PATH.
package docs_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/install"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestExamples(t *testing.T) {
	bin := build(t)
	pages, _ := filepath.Glob("*.md")
	readme, _ := filepath.Glob("../README.md")
	for _, page := range append(pages, readme...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, problem := range checkPage(t, string(text), bin) {
				t.Errorf("%s:%s", page, problem)
			}
		})
	}
	t.Run("wrong examples", func(t *testing.T) { checkWrongExamples(t, bin) })
}

func checkWrongExamples(t *testing.T, bin string) {
	entry := func(command string) string {
		return fmt.Sprintf("```json\n"+`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":%q}]}]}}`+"\n```\n", command)
	}
	for page, problems := range map[string]int{
		"```console\n$ a=1; false\n$ echo $? $a two\n1 ... two\n$ cat <<E\nx\nE\nx\n```\n": 0,
		"```console\n$ echo one; echo two\none\n...\ntwo\n$ echo 'a\nb'\na\nb\n```\n":      0,
		"- item\n  ```console\n  $ echo one\n  two\n  ```\n":                               1,
		"```console\n$ echo one; echo two\none\n```\n":                                     1,
		"```console\n$ exit\n$ true\n```\n":                                                1,
		"```console\necho no prompt\n```\n":                                                1,
		"```sh\n$ echo one\ntwo\n```\n":                                                    0,
		"```json\n{\"hooks\":{},}\n```\n":                                                  1,
		"```json\n{\"matcher\":\"Bash\",\"hooks\":[]}\n```\n":                              1,
		entry("bash-block -preset default"):                                                1,
		entry("~/.local/libexec/hookrail/bash-block -cmd ls"):                              1,
		entry("~/.local/libexec/hookrail/bash-block -preset default"):                      0,
		entry("/bin/bash-blok"):                                                            1,
		entry("/bin/bash-block -no-such-flag"):                                             1,
	} {
		if got := checkPage(t, page, bin); len(got) != problems {
			t.Errorf("want %d problems in\n%s\ngot %q", problems, page, got)
		}
	}
}

// build builds every binary, and returns their folder.
func build(t *testing.T) string {
	// go test repeats a cached result unless a file that the test itself looked at has changed.
	for _, dir := range []string{"../cmd", "../internal", "../pkg"} {
		_ = filepath.WalkDir(dir, func(string, fs.DirEntry, error) error { return nil })
	}
	bin := t.TempDir()
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", bin, "../cmd/...")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return bin
}

func newPlace(t *testing.T, bin string) settings.Place {
	home, err := filepath.EvalSymlinks(t.TempDir())
	project := filepath.Join(home, "project")
	if err != nil || os.Mkdir(project, 0o755) != nil {
		t.Fatal("cannot create", project, err)
	}
	return settings.Place{Project: project, Env: []string{
		"HOME=" + home, "PATH=" + bin + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=You", "GIT_AUTHOR_EMAIL=you@example.com", "GIT_COMMITTER_NAME=You", "GIT_COMMITTER_EMAIL=you@example.com",
	}}
}

// checkPage returns the problems of a page, each starting with its line number.
func checkPage(t *testing.T, page, bin string) (problems []string) {
	place := newPlace(t, bin)
	if strings.Contains(page, "$ "+demo) {
		linkDemo(t, place.Project)
	}
	var examples []example
	for _, b := range blocks(page, "console") {
		if len(b.lines) == 0 || !strings.HasPrefix(b.lines[0], "$ ") {
			problems = append(problems, fmt.Sprintf("%d: a console block starts with `$ command`; use ```sh for one that is not run", b.line))
			continue
		}
		examples = append(examples, b.examples()...)
	}
	problems = append(problems, runExamples(t, examples, place)...)
	// After the commands, which may have written the files that the flags name.
	for _, b := range blocks(page, "json") {
		if text := strings.Join(b.lines, "\n"); strings.Contains(text, `"hooks"`) {
			if err := checkSettings(t, text, place, bin); err != nil {
				problems = append(problems, fmt.Sprintf("%d: %v", b.line, err))
			}
		}
	}
	return problems
}

const demo = "scripts/demo"

// linkDemo lets a page start the demo as a reader does in a checkout.
func linkDemo(t *testing.T, project string) {
	script, err := filepath.Abs(filepath.Join("..", demo))
	link := filepath.Join(project, demo)
	_, _ = os.Stat(script) // so that a change to it ends the caching of this test
	if err := errors.Join(err, os.Mkdir(filepath.Dir(link), 0o755), os.Symlink(script, link)); err != nil {
		t.Fatal(err)
	}
}

type block struct {
	line  int // of its first line of content
	lines []string
}

// blocks returns the fenced blocks in one language.
func blocks(page, language string) (found []block) {
	lines := strings.Split(page, "\n")
	opening := regexp.MustCompile("^( *)(```+)(\\w*)")
	for i := 0; i < len(lines); i++ {
		fence := opening.FindStringSubmatch(lines[i])
		if fence == nil {
			continue
		}
		b := block{line: i + 2}
		for i++; i < len(lines) && strings.TrimSpace(lines[i]) != fence[2]; i++ {
			b.lines = append(b.lines, strings.TrimPrefix(lines[i], fence[1]))
		}
		if fence[3] == language {
			found = append(found, b)
		}
	}
	return found
}

type example struct {
	line          int
	command, want string
}

// examples splits a console block. A command goes on for as long as the shell would wait for more.
func (b block) examples() (examples []example) {
	for i := 0; i < len(b.lines); {
		e := example{line: b.line + i, command: strings.TrimPrefix(b.lines[i], "$ ") + "\n"}
		for i++; i < len(b.lines) && incomplete(e.command); i++ {
			e.command += b.lines[i] + "\n"
		}
		for ; i < len(b.lines) && !strings.HasPrefix(b.lines[i], "$ "); i++ {
			e.want += b.lines[i] + "\n"
		}
		examples = append(examples, e)
	}
	return examples
}

func incomplete(command string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return syntax.IsIncomplete(err) || err != nil && strings.Contains(err.Error(), "unclosed here-document") ||
		strings.HasSuffix(command, "\\\n")
}

func runExamples(t *testing.T, examples []example, place settings.Place) (problems []string) {
	if len(examples) == 0 {
		return nil
	}
	// The separator keeps $?, so that an example can show an exit status.
	script := "separate() { local status=$?; printf '\\036'; return $status; }\n"
	for _, e := range examples {
		script += e.command + "separate\n"
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-c", script)
	cmd.Dir, cmd.Env, cmd.WaitDelay = place.Project, place.Env, time.Second
	output, _ := cmd.CombinedOutput() // the last example may well fail
	outputs := strings.Split(string(output), "\036")
	for i, e := range examples {
		if i == len(outputs)-1 {
			return append(problems, fmt.Sprintf("%d: the shell ended at $ %s%s", e.line, e.command, outputs[i]))
		}
		if !matches(e.want, outputs[i]) {
			problems = append(problems, fmt.Sprintf("%d: $ %s--- got\n%s--- want\n%s", e.line, e.command, outputs[i], e.want))
		}
	}
	return problems
}

// varying finds what differs from run to run: a time, a duration, the id of a change, and an approval code.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?|ran for \d+s|\bundo [0-9a-f]{6,}|Undid [0-9a-f]{6,}|\bapprove [0-9A-Z]{6}\b`)

// steady replaces what varies, and keeps the words before it.
func steady(text string) string {
	return varying.ReplaceAllStringFunc(text, func(found string) string {
		if words := strings.LastIndex(found, " "); found[0] > '9' {
			return found[:words] + " X"
		}
		return "X"
	})
}

// matches ignores white space at the end of a line, which editors strip from a page.
func matches(want, got string) bool {
	tidy := func(text string) string {
		return strings.Trim(regexp.MustCompile(`(?m)[ \t]+$`).ReplaceAllString(steady(text), ""), "\n") + "\n"
	}
	// A line of nothing but dots may also stand for no line at all.
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n|\\\.\\\.\\\.`).ReplaceAllString(regexp.QuoteMeta(tidy(want)), ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(tidy(got))
}

// checkSettings tries an example as a reader would: pasted after an install, with no hook on PATH.
// Every entry must start one of our hooks, with flags that it accepts, and let an ordinary call pass.
func checkSettings(t *testing.T, text string, place settings.Place, bin string) error {
	place.Env = append(client.InProject(place.Env, place.Project), "PATH=/usr/bin:/bin")
	document, err := settings.Parse(settings.File{Client: client.Default, Scope: settings.User, Path: "the example"}, text)
	if err != nil {
		return err
	}
	handlers := place.Handlers(document)
	if problem := document.Adapter().Doctor.Ignores(text, document.JSON); problem != "" || len(handlers) == 0 {
		return errors.New(cmp.Or(problem, "this is not a whole settings file"))
	}
	if err := linkBinaries(place, bin); err != nil {
		return err
	}
	for _, handler := range handlers {
		call, ok := handler.Hook()
		if !ok || handler.JSON.Field("type").Text() != "command" {
			return fmt.Errorf("this entry is not a command that starts a hookrail hook: %s", handler.JSON)
		}
		if _, err := catalog.Load(call.Name(), place.Resolve(call.Args()), place.Env); err != nil {
			return fmt.Errorf("%s: %w", call.Name(), err)
		}
		input := strings.Replace(string(document.Adapter().ShellCall(place.Project, "ls")), string(hook.PreToolUse), handler.Event, 1)
		var answer strings.Builder
		shell := child.Command{
			Argv: []string{"sh", "-c", handler.JSON.Field("command").Text()},
			Dir:  place.Project, Env: place.Env, Stdin: strings.NewReader(input), Stdout: &answer,
		}
		complaint, err := shell.Run(t.Context())
		if reason, denied := document.Adapter().Denial(hook.JSON(answer.String())); err != nil || denied {
			return fmt.Errorf("%s stops an ordinary call: %s%s", handler.JSON, complaint, reason)
		}
	}
	return nil
}

// linkBinaries puts links where `hookctl install` would put the binaries.
func linkBinaries(place settings.Place, bin string) error {
	installer := install.Installer{Place: place, Dir: place.Project, Executable: filepath.Join(bin, "hookctl")}
	plan, err := installer.Plan(install.Install{Target: install.Target{Client: client.Default, Scope: settings.User}})
	if err != nil {
		return err
	}
	for _, c := range plan.Copies {
		if err := errors.Join(os.MkdirAll(filepath.Dir(c.To), 0o755), os.Symlink(c.From, c.To)); err != nil {
			return err
		}
	}
	return nil
}
