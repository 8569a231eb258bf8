package program

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// miseConfigs are the files that mise reads in a folder, the one that wins first.
const miseConfigs = "mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml"

const miseTaskFolders = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks"

// miseTask is one task's table.
type miseTask struct {
	file, root word.Word
	settings   map[string][]string
	done       bool
}

// miseProject holds the tasks that mise would find from its working folder.
type miseProject struct {
	*Effects
	tasks map[string]*miseTask // by name and by alias
	vars  map[string]string
	roots []word.Word // the working folder and those above it
}

// refineMise follows tasks from mise.toml with those that they depend on, and tasks that are files.
func refineMise(e *Effects) {
	runsTasks := e.Sub() == "" || e.Sub() == "run"
	if !runsTasks || len(e.Operands) == 0 || e.Has("-n") {
		return
	}
	project := miseProject{Effects: e, tasks: map[string]*miseTask{}, vars: map[string]string{}}
	for dir := range e.foldersUpward() {
		project.roots = append(project.roots, dir)
		for name := range strings.FieldsSeq(miseConfigs) {
			if path, text, ok := e.firstFile(dir, name); ok {
				project.read(dir, path, text)
			}
		}
	}
	for words := e.Operands; len(words) > 0; {
		end := slices.IndexFunc(words[1:], func(w word.Word) bool { return w.Text == ":::" }) + 1
		if end == 0 {
			end = len(words)
		}
		project.runMatching(words[0].Text, words[1:end], 0)
		words = words[min(end+1, len(words)):]
	}
}

// read adds the tasks and variables that no nearer file has defined.
func (p *miseProject) read(root, path word.Word, text string) {
	var defined []*miseTask
	p.eachTOMLString(path, text, func(key []string, value string) {
		switch {
		case len(key) == 2 && key[0] == "vars":
			if _, has := p.vars[key[1]]; !has {
				p.vars[key[1]] = value
			}
		case len(key) >= 2 && key[0] == "tasks":
			task := p.tasks[key[1]]
			if task == nil {
				task = &miseTask{file: path, root: root, settings: map[string][]string{"name": {key[1]}}}
				p.tasks[key[1]], defined = task, append(defined, task)
			}
			if setting := strings.Join(key[2:], "."); task.file == path {
				task.settings[setting] = append(task.settings[setting], value)
			}
		}
	})
	for _, task := range defined {
		for _, alias := range task.settings["alias"] {
			if p.tasks[alias] == nil {
				p.tasks[alias] = task
			}
		}
	}
}

// runMatching runs the task of that name, or all that a wildcard stands for.
func (p *miseProject) runMatching(pattern string, args []word.Word, depth int) {
	if !strings.Contains(pattern, "*") {
		p.run(pattern, args, depth)
		return
	}
	if !p.Spend(64 * len(p.tasks)) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.tasks)) {
		if word.Match(word.Wild(pattern), name) {
			p.run(name, args, depth)
		}
	}
}

func (p *miseProject) run(name string, args []word.Word, depth int) {
	task := p.tasks[name]
	if task == nil {
		p.runFileTask(name, args)
		return
	}
	if task.done || !p.canDescend(task.file, depth) {
		return
	}
	task.done = true
	for setting := range strings.FieldsSeq("depends depends.task depends_post depends_post.task run.task run.tasks") {
		for _, other := range task.settings[setting] {
			otherName, _, _ := strings.Cut(other, " ")
			p.runMatching(otherName, nil, depth+1)
		}
	}
	fill := func(text string) word.Word {
		return p.Holes().Word(p.fillBraces(text, func(name string) (string, bool) { return p.variable(task, name) }))
	}
	dir := word.Under(task.root, fill(strings.Join(task.settings["dir"], "")))
	for _, file := range task.settings["file"] {
		p.Runs = append(p.Runs, Run{Argv: append([]word.Word{word.Under(task.root, fill(file))}, args...), Dir: dir})
	}
	scripts := slices.Concat(task.settings[""], task.settings["run"])
	for i, script := range scripts {
		run := Run{Code: fill(script), Language: LanguageOf(strings.TrimSpace(script)), Source: p.taskName(task.file, task.settings["name"][0]), Dir: dir}
		if i == len(scripts)-1 && run.Language == Shell {
			run.Code = word.Join([]word.Word{run.Code, withArguments("", args)}, "")
		}
		p.Runs = append(p.Runs, run)
	}
}

func (p *miseProject) variable(task *miseTask, name string) (value string, ok bool) {
	if variable, isEnv := strings.CutPrefix(name, "env."); isEnv {
		return p.Variable(variable).Raw(), true
	}
	switch name {
	case "config_root":
		return task.root.Raw(), true
	case "cwd":
		return p.roots[0].Raw(), true
	}
	key, isVar := strings.CutPrefix(name, "vars.")
	value, ok = p.vars[key]
	return value, isVar && ok && !strings.Contains(value, "{{")
}

// runFileTask runs a task that is a script in one of mise's folders.
func (p *miseProject) runFileTask(name string, args []word.Word) {
	for _, root := range p.roots {
		for folder := range strings.FieldsSeq(miseTaskFolders) {
			file := word.Under(root, word.Plain(folder+"/"+strings.ReplaceAll(name, ":", "/")))
			if _, ok := p.ReadCode(file); ok {
				p.Runs = append(p.Runs, Run{Argv: append([]word.Word{file}, args...), Dir: root})
				return
			}
		}
	}
}

// eachTOMLString visits the strings of a document with their keys, and reports one that it cannot read to its end.
func (e *Effects) eachTOMLString(file word.Word, text string, visit func(key []string, value string)) {
	below := func(key []string, node *unstable.Node) []string {
		const deepestRead = 6 // tool.hatch.envs.ENV.scripts.NAME; one more part tells a deeper key from that
		key = slices.Clip(key)
		for parts := node.Key(); parts.Next() && len(key) <= deepestRead; {
			key = append(key, string(parts.Node().Data))
		}
		return key
	}
	var walk func(key []string, node *unstable.Node)
	walk = func(key []string, node *unstable.Node) {
		switch node.Kind {
		case unstable.String:
			visit(key, word.Clean(string(node.Data)))
		case unstable.KeyValue:
			walk(below(key, node), node.Value())
		default:
			for children := node.Children(); children.Next(); {
				walk(key, children.Node())
			}
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := []string(nil); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			walk(table, node)
		} else {
			table = below(nil, node)
		}
	}
	if err := parser.Error(); err != nil {
		e.doesNotParse(file, err)
	}
}
