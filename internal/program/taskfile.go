package program

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/lang/yamltree"
)

const taskOptions = "-t|--taskfile= -d|--dir=dir -g|--global -C|--concurrency= -o|--output= -I|--interval= " +
	"-n|--dry -l|--list -a|--list-all --summary --status -i|--init --version -h"

const taskfileNames = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

// taskVars holds variables as raw text.
type taskVars map[string]string

// taskRun is one call of go-task.
type taskRun struct {
	*Effects
	main  *taskfile
	given taskVars // from the command line
	done  map[taskCall]bool
	open  map[*yamltree.Node]int // how often each task is among those being followed
}

// taskCall tells the calls of one task apart by their variables.
type taskCall struct {
	file       *taskfile
	name, vars string
}

// taskfile is one of go-task's files.
type taskfile struct {
	path, dir word.Word
	root      *yamltree.Node
	vars      taskVars
	parent    *taskfile
	included  map[string]*taskfile // by namespace, once each is needed
}

func refineTask(e *Effects) {
	if e.Has("-n -l -a --summary --status -i --version -h") {
		return
	}
	if e.Has("-g") {
		e.Dir = e.Variable("HOME")
	}
	path, text, ok := e.givenOrNearestFile("-t", taskfileNames)
	if !ok {
		return
	}
	t := taskRun{Effects: e, given: taskVars{"CLI_ARGS": ""}, done: map[taskCall]bool{}, open: map[*yamltree.Node]int{}}
	words := e.Operands
	if e.DashDash >= 0 {
		words, t.given["CLI_ARGS"] = words[:e.DashDash], strings.TrimSpace(withArguments("", words[e.DashDash:]).Text)
	}
	var names []string
	for _, w := range words {
		if name, value, assigns := strings.Cut(w.Text, "="); assigns {
			t.given[name] = value
		} else {
			names = append(names, w.Text)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	t.main = &taskfile{path: path, dir: folderOf(path)}
	t.load(t.main, text, taskVars{"ROOT_DIR": e.Resolve(t.main.dir).Raw(), "USER_WORKING_DIR": e.Cwd().Raw()})
	for _, name := range names {
		t.run(t.main, name, nil, 0)
	}
}

func (t *taskRun) load(file *taskfile, text string, inherited taskVars) {
	file.root, file.included = t.parseYAML(file.path, text), map[string]*taskfile{}
	inherited["TASKFILE_DIR"] = t.Resolve(folderOf(file.path)).Raw()
	maps.Copy(inherited, t.given)
	file.vars = t.withVars(file, inherited, file.root.Field("env"), file.root.Field("vars"))
	maps.Copy(file.vars, t.given)
}

// withVars returns outer with the variables that some mappings define. One that is
// a command's output is unknown, and that command is recorded.
func (t *taskRun) withVars(file *taskfile, outer taskVars, definitions ...*yamltree.Node) taskVars {
	vars := taskVars{}
	maps.Copy(vars, outer)
	for _, mapping := range definitions {
		if !t.Spend(32 * (len(vars) + len(mapping.Keys()))) {
			break
		}
		for _, name := range mapping.Keys() {
			definition := mapping.Field(name)
			if code := definition.Field("sh").Text(); code != "" {
				t.runCode(file, "variable "+name, "{ "+code+"\n} >/dev/null", file.dir, vars)
			}
			if definition.Text() != "" {
				vars[name] = t.fill(definition.Text(), vars).Raw()
			} else {
				vars[name] = t.Holes().Derive(word.Output, "{{."+name+"}}").Raw()
			}
		}
	}
	return vars
}

// fill replaces {{.NAME}} and {{.NAME | default "text"}}. Any other template is unknown.
func (t *taskRun) fill(text string, vars taskVars) word.Word {
	return t.Holes().Word(t.fillBraces(word.Clean(text), func(template string) (string, bool) {
		reference, filter, filtered := strings.Cut(template, "|")
		name, isVariable := strings.CutPrefix(strings.TrimSpace(reference), ".")
		fallback, hasDefault := quotedString(strings.TrimPrefix(strings.TrimSpace(filter), "default "))
		if !isVariable || filtered && !hasDefault {
			return "", false
		}
		value, defined := vars[name]
		if inherited := t.Variable(name); !defined && inherited.Known() {
			value, defined = inherited.Text, true
		}
		return cmp.Or(value, fallback), defined || hasDefault
	}))
}

// run records a task after those that it depends on. passed holds the variables of the step that calls it.
func (t *taskRun) run(from *taskfile, name string, passed taskVars, depth int) {
	if rooted, ok := strings.CutPrefix(name, ":"); ok {
		from, name = t.main, rooted
	}
	if name == "" || !t.canDescend(from.path, depth) {
		return
	}
	file, task := t.find(from, name, depth)
	call := taskCall{file, name, fmt.Sprint(passed)}
	const mostRecursions = 2 // a task that calls itself ends by a test that we do not follow
	if task == nil || t.done[call] || t.open[task] >= mostRecursions {
		return
	}
	t.done[call] = true
	t.open[task]++
	defer func() { t.open[task]-- }()

	vars := t.withVars(file, file.vars, nil)
	maps.Copy(vars, passed)
	vars = t.withVars(file, vars, task.Field("env"), task.Field("vars"))
	dir := word.Under(file.dir, t.fill(task.Field("dir").Text(), vars))
	follow := func(step *yamltree.Node, callee, code string) {
		for _, vars := range t.rounds(step, vars) {
			t.run(file, t.fill(callee, vars).Text, t.passedBy(file, step, vars), depth+1)
			t.runCode(file, name, code, dir, vars)
		}
	}
	for _, dependency := range task.Field("deps").Items() {
		follow(dependency, dependency.Text()+dependency.Field("task").Text(), "")
	}
	for _, check := range slices.Concat(task.Field("preconditions").Items(), task.Field("status").Items()) {
		follow(check, "", check.Text()+check.Field("sh").Text())
	}
	for _, step := range slices.Concat(task.Items(), task.Field("cmd").Items(), task.Field("cmds").Items()) {
		if deferred := step.Field("defer"); deferred != nil {
			step = deferred
		}
		follow(step, step.Field("task").Text(), step.Text()+step.Field("cmd").Text())
	}
}

// passedBy returns the variables that a step gives to the task that it calls.
func (t *taskRun) passedBy(file *taskfile, step *yamltree.Node, vars taskVars) taskVars {
	if step.Field("vars") == nil {
		return nil
	}
	all, passed := t.withVars(file, vars, step.Field("vars")), taskVars{}
	for _, name := range step.Field("vars").Keys() {
		passed[name] = all[name]
	}
	return passed
}

// rounds returns the variables for each round of a step's "for". A step without one has a single round.
func (t *taskRun) rounds(step *yamltree.Node, vars taskVars) (rounds []taskVars) {
	loop := step.Field("for")
	items := strings.Fields(vars[loop.Field("var").Text()])
	if loop.Text() == "" {
		for _, item := range loop.Items() {
			items = append(items, t.fill(item.Text(), vars).Raw())
		}
	}
	for _, item := range items {
		if !t.Spend(taskCost + 32*len(vars)) {
			return nil
		}
		round := maps.Clone(vars)
		round[cmp.Or(loop.Field("as").Text(), "ITEM")] = item
		rounds = append(rounds, round)
	}
	if rounds == nil && t.Spend(64) {
		return []taskVars{vars}
	}
	return rounds
}

func (t *taskRun) runCode(file *taskfile, task, code string, dir word.Word, vars taskVars) {
	if code != "" && t.Spend(taskCost+len(code)) {
		t.Runs = append(t.Runs, Run{Code: t.fill(code, vars), Source: t.taskName(file.path, task), Dir: dir})
	}
}

// find returns the task that a name, an alias or a wildcard stands for, in a file or in one that it includes.
func (t *taskRun) find(file *taskfile, name string, depth int) (*taskfile, *yamltree.Node) {
	tasks, includes := file.root.Field("tasks"), file.root.Field("includes")
	if task := tasks.Field(name); task != nil {
		return file, task
	}
	if !t.Spend(16*len(tasks.Keys())) || !t.canDescend(file.path, depth) {
		return nil, nil
	}
	for _, key := range tasks.Keys() {
		if hasAlias(tasks.Field(key), name) || strings.Contains(key, "*") && word.Match(word.Wild(word.Clean(key)), name) {
			return file, tasks.Field(key)
		}
	}
	prefix, rest, _ := strings.Cut(name, ":")
	for _, namespace := range includes.Keys() {
		entry, inner := includes.Field(namespace), ""
		switch {
		case entry.Field("flatten").Text() == "true":
			inner = name
		case strings.HasPrefix(name, namespace+":"):
			inner = name[len(namespace)+1:]
		case name == namespace || hasAlias(entry, prefix):
			inner = cmp.Or(rest, "default")
		default:
			continue
		}
		if holder, task := t.find(t.include(file, namespace), inner, depth+1); task != nil {
			return holder, task
		}
	}
	return nil, nil
}

func hasAlias(entry *yamltree.Node, name string) bool {
	return slices.ContainsFunc(entry.Field("aliases").Items(), func(alias *yamltree.Node) bool { return alias.Text() == name })
}

// include returns the file behind a namespace. One that cannot be read has no tasks.
func (t *taskRun) include(parent *taskfile, namespace string) *taskfile {
	if file := parent.included[namespace]; file != nil {
		return file
	}
	entry := parent.root.Field("includes").Field(namespace)
	file := &taskfile{dir: parent.dir, parent: parent}
	parent.included[namespace] = file
	given := t.fill(entry.Text()+entry.Field("taskfile").Text(), parent.vars)
	if !given.Known() || strings.Contains(given.Text, "://") {
		t.Unreadable(t.shownPath(parent.path) + " includes a file that cannot be read beforehand: " + given.String())
		return file
	}
	path, text, ok := t.fileOrFolder(t.Resolve(word.Under(folderOf(parent.path), t.belowHome(given))), taskfileNames)
	for including := parent; including != nil; including = including.parent {
		ok = ok && including.path != path // go-task refuses a cycle
	}
	if dir := entry.Field("dir").Text(); dir != "" {
		file.dir = word.Under(folderOf(parent.path), t.fill(dir, parent.vars))
	}
	if file.path = path; ok {
		t.load(file, text, t.withVars(parent, parent.vars, entry.Field("vars")))
	}
	return file
}
