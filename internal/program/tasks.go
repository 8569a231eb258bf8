package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// inDir returns a path in the program's working folder, as seen from where the program starts.
func (e *Effects) inDir(path word.Word) word.Word {
	if e.Dir.Text == "" {
		return path
	}
	return word.Under(e.Dir, path)
}

// firstFile reads the first of the space-separated names that is in dir.
func (e *Effects) firstFile(dir word.Word, names string) (path word.Word, text string, ok bool) {
	for name := range strings.FieldsSeq(names) {
		path = word.Under(dir, word.Plain(name))
		if text, ok = e.ReadFile(e.inDir(path)); ok {
			break
		}
	}
	return path, text, ok
}

// nearestFile is firstFile for the working folder and then each one above it.
func (e *Effects) nearestFile(names string) (dir, path word.Word, text string, ok bool) {
	for dir = e.Resolve(e.inDir(word.Plain("."))); dir.Known(); dir = word.Plain(filepath.Dir(dir.Text)) {
		if path, text, ok = e.firstFile(dir, names); ok || len(dir.Text) <= 1 {
			break
		}
	}
	return dir, path, text, ok
}

// taskName is the Script of one task in a file. The shell does not enter a script
// that it is already in, so a name for each task lets them nest and ends their cycles.
func (e *Effects) taskName(file word.Word, task string) string {
	return filepath.Clean(word.Under(e.Cwd(), e.inDir(file)).String()) + " (" + e.Holes().Word(task).String() + ")"
}

// withArguments appends words to shell code, as task runners do.
func withArguments(code string, args []word.Word) word.Word {
	words := []word.Word{word.Plain(strings.TrimRight(code, "\n"))}
	for _, arg := range args {
		words = append(words, arg.With(arg.Quote()))
	}
	return word.Join(words, " ")
}

// refineMise follows a task from mise.toml with those that it depends on, or a task that is a file.
func refineMise(e *Effects) {
	if len(e.Operands) == 0 || e.Has("-n") || e.Sub() != "" && e.Sub() != "run" {
		return
	}
	dir, path, text, ok := e.nearestFile("mise.toml .mise.toml")
	if !ok {
		dir = word.Plain(".")
	}
	settings, done := tomlStrings(text), map[string]bool{}
	var run func(task string, args []word.Word)
	run = func(task string, args []word.Word) {
		const maxTasks = 256
		if done[task] || len(done) > maxTasks {
			return
		}
		done[task] = true
		key := "tasks." + task
		for _, earlier := range settings[key+".depends"] {
			run(earlier, nil)
		}
		lines := slices.Concat(settings[key], settings[key+".run"])
		code := strings.Join(lines, "\n")
		switch in := word.Under(dir, word.Plain(strings.Join(settings[key+".dir"], ""))); {
		case len(lines) > 0 && !strings.Contains(in.Text, "{{") && isShellScript(code):
			code = e.fillBraces(word.Clean(code), func(string) (string, bool) { return "", false })
			e.Runs = append(e.Runs, Run{
				Code: word.Join([]word.Word{e.Holes().Word(code), withArguments("", args)}, ""), Script: e.taskName(path, task), Dir: in,
			})
		case len(lines) == 0 && e.Sub() == "run":
			name := strings.ReplaceAll(task, ":", "/")
			if file, _, ok := e.firstFile(dir, "mise-tasks/"+name+" .mise/tasks/"+name+" .mise-tasks/"+name); ok {
				e.Runs = append(e.Runs, Run{Argv: append([]word.Word{file}, args...), Dir: dir})
			}
		}
	}
	run(e.Operands[0].Text, e.Operands[1:])
}

// isShellScript reports whether code has no #! line, or one for a shell.
func isShellScript(code string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(code), "\n")
	return !strings.HasPrefix(first, "#!") || strings.Contains(first+" ", "sh ")
}

// tomlStrings returns the strings of a document under their dotted keys. It stops at an error.
func tomlStrings(text string) map[string][]string {
	found := map[string][]string{}
	dotted := func(node *unstable.Node) (key string) {
		for parts := node.Key(); parts.Next(); {
			key += string(parts.Node().Data) + "."
		}
		return key
	}
	var collect func(key string, node *unstable.Node)
	collect = func(key string, node *unstable.Node) {
		switch node.Kind {
		case unstable.String:
			key = strings.TrimSuffix(key, ".")
			found[key] = append(found[key], string(node.Data))
		case unstable.KeyValue:
			collect(key+dotted(node), node.Value())
		default:
			for children := node.Children(); children.Next(); {
				collect(key, children.Node())
			}
		}
	}
	const maxBrackets = 10_000 // the parser recurses
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			collect(table, node)
		} else {
			table = dotted(node)
		}
	}
	return found
}

// fillBraces replaces each {{name}} in raw text by its value, or else by a hole.
func (e *Effects) fillBraces(raw string, value func(name string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(raw, "{{")
		name, after, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return strings.TrimRight(out.String()+raw, "\n")
		}
		text, ok := value(strings.TrimSpace(name))
		if !ok || !e.Spend(len(text)) {
			text = e.Holes().Derive(word.Output, "{{"+name+"}}").Raw()
		}
		out.WriteString(before + text)
		raw = after
	}
}
