package program

import (
	"maps"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const justOptions = "-f|--justfile= -d|--working-directory= --set=2 --shell= --color= --dotenv-path|-E=load -n|--dry-run -l|--list -s|--show= " +
	"--summary --evaluate --variables --dump --fmt --init -e|--edit --choose -V|--version -h"

// justfile holds the recipes of one, and the variables that are plain strings.
type justfile struct {
	*Effects
	path, dir word.Word
	recipes   map[string]*justRecipe
	vars      map[string]string
	first     string
}

type justRecipe struct {
	parameters, dependencies, lines []string
	done                            bool
}

func refineJust(e *Effects) {
	if e.Has("-n -l -s --summary --evaluate --variables --dump --fmt --init -e --choose -V -h") {
		return
	}
	dir, path, text, ok := e.nearestFile("justfile Justfile .justfile")
	if given, has := e.Value("-f"); has {
		text, ok = e.ReadFile(given)
		dir, path = given.With(strings.TrimSuffix(given.Raw(), given.Base().Raw())), given
	}
	if given, has := e.Value("-d"); has {
		dir = given
	}
	if !ok {
		return
	}
	file := justfile{Effects: e, path: path, dir: dir, recipes: map[string]*justRecipe{}, vars: map[string]string{}}
	file.read(text)
	words := e.Operands
	for len(words) > 0 && strings.Contains(words[0].Text, "=") {
		name, value, _ := strings.Cut(words[0].Text, "=")
		file.vars[name], words = value, words[1:]
	}
	if len(words) == 0 {
		file.run(file.first, nil, 0)
	}
	for len(words) > 0 {
		words = file.run(words[0].Text, words[1:], 0)
	}
}

func (j *justfile) read(text string) {
	var current *justRecipe
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		trimmed := strings.TrimSpace(line)
		head, rest, hasColon := strings.Cut(trimmed, ":")
		names := strings.Fields(strings.TrimPrefix(head, "@"))
		switch {
		case trimmed == "":
		case line[0] == ' ' || line[0] == '\t':
			if current != nil {
				current.lines = append(current.lines, trimmed)
			}
		case !hasColon || len(names) == 0 || line[0] == '#' || line[0] == '[':
			current = nil
		case strings.HasPrefix(rest, "=") && names[0] == "alias":
			j.recipes[names[len(names)-1]] = &justRecipe{dependencies: strings.Fields(rest[1:])}
		case strings.HasPrefix(rest, "="):
			if value, ok := justString(rest[1:]); ok {
				j.vars[names[len(names)-1]] = value
			}
			current = nil
		default:
			rest, _, _ = strings.Cut(rest, "#")
			current = &justRecipe{parameters: names[1:], dependencies: strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(rest))}
			if j.recipes[names[0]] = current; j.first == "" {
				j.first = names[0]
			}
		}
	}
}

// justString returns the text of an expression that is one quoted string.
func justString(expression string) (text string, ok bool) {
	expression = strings.TrimSpace(expression)
	text = strings.Trim(expression, `"'`)
	return text, len(text) == len(expression)-2 && !strings.ContainsAny(text, `"'`)
}

// run records a recipe after its dependencies, and returns the words that it did not take as arguments.
func (j *justfile) run(name string, words []word.Word, depth int) []word.Word {
	const maxDepth = 64
	recipe := j.recipes[name]
	if recipe == nil || recipe.done || depth > maxDepth {
		return words
	}
	recipe.done = true
	for _, dependency := range recipe.dependencies {
		j.run(dependency, nil, depth+1)
	}
	vars := maps.Clone(j.vars)
	for _, parameter := range recipe.parameters {
		key, fallback, _ := strings.Cut(strings.TrimLeft(parameter, "+*$"), "=")
		taken := min(1, len(words))
		if parameter[0] == '+' || parameter[0] == '*' {
			taken = len(words)
		}
		if value, ok := justString(fallback); taken == 0 && ok {
			vars[key] = value
		} else if delete(vars, key); taken > 0 {
			vars[key] = word.Join(words[:taken], " ").Text
		}
		words = words[taken:]
	}
	code := strings.Join(recipe.lines, "\n")
	if !strings.HasPrefix(code, "#!") {
		var lines strings.Builder
		for _, line := range recipe.lines {
			if line = strings.TrimLeft(line, "@- "); line != "" && line[0] != '#' {
				lines.WriteString("( " + line + "\n)\n")
			}
		}
		code = lines.String()
	}
	if isShellScript(code) && j.Spend(64*len(vars)) {
		code = j.fillBraces(code, func(name string) (string, bool) { value, ok := vars[name]; return value, ok })
		j.Runs = append(j.Runs, Run{Code: j.Holes().Word(code), Script: j.taskName(j.path, name), Dir: j.dir})
	}
	return words
}
