package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const taskOptions = "-t|--taskfile= -d|--dir=dir -C|--concurrency= -o|--output= -I|--interval= " +
	"-n|--dry -l|--list -a|--list-all --summary --status -i|--init --version -h"

// taskfile is one of go-task's files.
type taskfile struct {
	*Effects
	root      *outline
	path, dir word.Word
	given     map[string]string // variables from the command line
	done      map[*outline]bool
}

func refineTask(e *Effects) {
	if e.Has("-n -l -a --summary --status -i --version -h") {
		return
	}
	dir, path, text, ok := e.nearestFile("Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml")
	if given, has := e.Value("-t"); has {
		text, ok = e.ReadFile(given)
		dir, path = given.With(strings.TrimSuffix(given.Raw(), given.Base().Raw())), given
	}
	if !ok {
		return
	}
	file := taskfile{Effects: e, root: readOutline(text), path: path, dir: dir, given: map[string]string{"CLI_ARGS": ""}, done: map[*outline]bool{}}
	words := e.Operands
	if e.DashDash >= 0 {
		words, file.given["CLI_ARGS"] = words[:e.DashDash], withArguments("", words[e.DashDash:]).Text
	}
	var names []string
	for _, w := range words {
		if name, value, assigns := strings.Cut(w.Text, "="); assigns {
			file.given[name] = value
		} else {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	for _, name := range names {
		file.run(name)
	}
}

// run records a task after those that it depends on.
func (t *taskfile) run(name string) {
	const maxTasks = 256
	tasks := t.root.field("tasks")
	task := tasks.field(name)
	if task == nil || t.done[task] || len(t.done) > maxTasks || !t.Spend(64*len(tasks.children)) {
		return
	}
	t.done[task] = true
	for _, dependency := range task.field("deps").items() {
		t.run(dependency.text + dependency.field("task").value())
	}
	fill := func(text string) word.Word {
		return t.Holes().Word(t.fillBraces(text, func(name string) (string, bool) { return t.variable(task, strings.TrimPrefix(name, ".")) }))
	}
	for _, step := range slices.Concat(task.items(), task.field("cmd").items(), task.field("cmds").items()) {
		t.run(step.field("task").value())
		if code := step.text + step.field("cmd").value() + step.field("defer").value(); code != "" {
			t.Runs = append(t.Runs, Run{Code: fill(code), Script: t.taskName(t.path, name), Dir: word.Under(t.dir, fill(task.field("dir").value()))})
		}
	}
}

// variable returns one that is plain text.
func (t *taskfile) variable(task *outline, name string) (value string, ok bool) {
	own := task.field("vars").field(name)
	if given, has := t.given[name]; has && own == nil {
		return given, true
	}
	if own == nil {
		own = t.root.field("vars").field(name)
	}
	return own.value(), own.value() != "" && !strings.Contains(own.value(), "{{")
}
