package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// taskTable is where one of Python's project tools keeps its tasks.
type taskTable struct {
	tool, file string
	key        string // dotted; a * stands for one name
}

var taskTables = [...]taskTable{
	{"poe", "pyproject.toml", "tool.poe.tasks"},
	{"pdm", "pyproject.toml", "tool.pdm.scripts"},
	{"rye", "pyproject.toml", "tool.rye.scripts"},
	{"hatch", "hatch.toml", "envs.*.scripts"},
	{"hatch", "pyproject.toml", "tool.hatch.envs.*.scripts"},
	{"pixi", "pixi.toml", "tasks"},
	{"pixi", "pyproject.toml", "tool.pixi.tasks"},
	{"pipenv", "Pipfile", "scripts"},
}

// pythonTask is the strings of one task, by their setting. Those of a task that is no table are under "".
type pythonTask map[string][]string

// pythonProject is the tasks of one file.
type pythonProject struct {
	*Effects
	file  word.Word
	tasks map[string]pythonTask
	done  map[string]bool
}

// runsPythonTask runs the task that the first operand names, in the place of a program of that name.
func runsPythonTask(e *Effects) {
	name := e.Operand(0).Text
	if _, inEnvironment, found := strings.Cut(name, ":"); found && e.Name == "hatch" {
		name = inEnvironment
	}
	for _, table := range taskTables {
		if table.tool != e.Name || name == "" {
			continue
		}
		if project := e.readTasks(table); project.tasks[name] != nil {
			e.Runs = nil
			project.run(name, e.Operands[1:], 0)
			return
		}
	}
}

func (e *Effects) readTasks(table taskTable) pythonProject {
	path, text, _ := e.nearestFile(table.file)
	project := pythonProject{Effects: e, file: path, tasks: map[string]pythonTask{}, done: map[string]bool{}}
	prefix := strings.Split(table.key, ".")
	e.eachTOMLString(path, text, func(key []string, value string) {
		if len(key) <= len(prefix) || !slices.EqualFunc(prefix, key[:len(prefix)], func(wanted, name string) bool { return wanted == "*" || wanted == name }) {
			return
		}
		name, setting := key[len(prefix)], strings.Join(key[len(prefix)+1:], ".")
		if project.tasks[name] == nil {
			project.tasks[name] = pythonTask{}
		}
		project.tasks[name][setting] = append(project.tasks[name][setting], value)
	})
	return project
}

func (p pythonProject) run(name string, args []word.Word, depth int) {
	if p.done[name] || !p.canDescend(p.file, depth) {
		return
	}
	p.done[name] = true
	task := p.tasks[name]
	dir := folderOf(p.file)
	for _, own := range slices.Concat(task["cwd"], task["working_dir"]) {
		dir = word.Under(dir, word.Plain(own))
	}
	// The tasks that it depends on run first. The empty setting is for a task that is only a string or a list.
	const settings = "deps,depends-on,depends_on,,cmd,shell,ref,sequence,sequence.cmd,sequence.shell,sequence.ref,composite,chain"
	for setting := range strings.SplitSeq(settings, ",") {
		lines := task[setting]
		if isOneCommand := setting == "cmd" || setting == "" && p.Name == "rye"; isOneCommand && len(lines) > 1 {
			lines = []string{strings.Join(lines, " ")}
		}
		for _, line := range lines {
			line = strings.TrimPrefix(line, "- ") // hatch goes on if it fails
			if other, _, _ := strings.Cut(line, " "); other != name && p.tasks[other] != nil && !utils.HasField("cmd shell", setting) {
				p.run(other, nil, depth+1)
			} else {
				p.Runs = append(p.Runs, Run{Code: withArguments(line, args), Source: p.taskName(p.file, name), Dir: dir})
			}
		}
	}
}
