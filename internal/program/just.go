package program

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const justOptions = "-f|--justfile= -d|--working-directory= --set=2 --shell= --color= --dotenv-path|-E=load -n|--dry-run -l|--list -s|--show= " +
	"--summary --evaluate --variables --dump --fmt --init -e|--edit --choose -V|--version -h"

const justfileNames = "justfile Justfile .justfile JUSTFILE .Justfile"

// justfile holds the recipes of one file and its imports, and the variables that are plain strings.
type justfile struct {
	*Effects
	path, dir word.Word
	recipes   map[string]*justRecipe
	aliases   map[string]string
	modules   map[string]word.Word // the file or folder of each; "" for the usual places
	vars      map[string]string
	first     string
	imported  map[string]bool
	done      map[string]bool // recipes, each with its arguments
}

type justRecipe struct {
	parameters   []string
	dependencies [][]string // each is a name and its arguments
	lines        []string
	dir          word.Word // from an attribute
	open         bool      // it is being followed
}

func refineJust(e *Effects) {
	if e.Has("-n -l -s --summary --evaluate --variables --dump --fmt --init -e --choose -V -h") {
		return
	}
	path, text, ok := e.givenOrNearestFile("-f", justfileNames)
	if !ok {
		return
	}
	dir, moved := e.Value("-d")
	if !moved {
		dir = folderOf(path)
	}
	file := readJustfile(e, path, dir, text)
	for _, option := range e.Options {
		if option.Is("--set") {
			file.vars[option.Value.Text] = option.Second.Text
		}
	}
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

func readJustfile(e *Effects, path, dir word.Word, text string) *justfile {
	file := &justfile{
		Effects: e, path: path, dir: dir, recipes: map[string]*justRecipe{}, aliases: map[string]string{},
		modules: map[string]word.Word{}, vars: map[string]string{}, imported: map[string]bool{}, done: map[string]bool{},
	}
	file.read(path, text, 0)
	return file
}

func (j *justfile) read(path word.Word, text string, depth int) {
	j.imported[path.Text] = true
	var current *justRecipe
	var attributes []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		switch {
		case strings.TrimSpace(line) == "", line[0] == '#':
		case line[0] == ' ' || line[0] == '\t':
			if current != nil {
				current.lines = append(current.lines, strings.TrimSuffix(line, "\n"))
			}
		case line[0] == '[':
			current, attributes = nil, append(attributes, justTokens(strings.Trim(line, "[] \n"))...)
		default:
			current = j.statement(path, justTokens(line), attributes, depth)
			attributes = nil
		}
	}
}

// statement reads a line that is not indented, and returns the recipe that it starts, if any.
func (j *justfile) statement(path word.Word, tokens, attributes []string, depth int) *justRecipe {
	assigns, colon := slices.Index(tokens, ":="), slices.Index(tokens, ":")
	switch {
	case len(tokens) < 2:
	case assigns > 0:
		j.assign(tokens[0], tokens[assigns-1], tokens[assigns+1:])
	case colon > 0:
		return j.define(tokens[:colon], tokens[colon+1:], attributes, depth == 0)
	case tokens[0] == "import" || tokens[0] == "import?":
		name, _ := quotedString(tokens[1])
		file := j.Resolve(word.Under(folderOf(path), j.belowHome(word.Plain(name))))
		if j.imported[file.Text] || !j.canDescend(file, depth) {
			break
		}
		if text, ok := j.ReadCode(file); ok {
			j.read(file, text, depth+1)
		}
	case tokens[0] == "mod" || tokens[0] == "mod?":
		j.modules[tokens[1]] = word.Word{}
		if name, given := quotedString(tokens[len(tokens)-1]); given {
			j.modules[tokens[1]] = word.Under(folderOf(path), j.belowHome(word.Plain(name)))
		}
	}
	return nil
}

func (j *justfile) assign(keyword, name string, expression []string) {
	for _, token := range expression {
		if code, isCommand := strings.CutPrefix(token, "`"); isCommand {
			code = "{ " + strings.TrimSuffix(code, "`") + "\n} >/dev/null"
			j.Runs = append(j.Runs, Run{Code: word.Plain(code), Source: j.taskName(j.path, "variable "+name), Dir: j.dir})
		}
	}
	value, known := j.evaluate(expression, j.vars)
	switch {
	case keyword == "alias" && name != keyword:
		j.aliases[name] = strings.Join(expression, "")
	case keyword == "set" && name == "working-directory" && known:
		j.dir = word.Under(j.dir, word.Plain(value))
	case known:
		j.vars[name] = value
	}
}

// evaluate works out strings and variables that are joined by + or /.
func (j *justfile) evaluate(expression []string, vars map[string]string) (text string, known bool) {
	for _, token := range expression {
		part, ok := quotedString(token)
		switch {
		case ok, token == "+":
		case token == "/":
			part = token
		default:
			if part, ok = vars[token]; !ok {
				return "", false
			}
		}
		if !j.Spend(len(text) + len(part)) {
			return "", false
		}
		text += part
	}
	return text, len(expression) > 0
}

func (j *justfile) define(head, after, attributes []string, inMainFile bool) *justRecipe {
	name, recipe := strings.TrimPrefix(head[0], "@"), &justRecipe{parameters: head[1:]}
	depth := 0
	for _, token := range after {
		switch last := len(recipe.dependencies) - 1; {
		case token == "(":
			if depth++; depth == 1 {
				recipe.dependencies = append(recipe.dependencies, nil)
			}
		case token == ")":
			depth--
		case depth > 0 && last >= 0:
			recipe.dependencies[last] = append(recipe.dependencies[last], token)
		default:
			recipe.dependencies = append(recipe.dependencies, []string{token})
		}
	}
	if at := slices.Index(attributes, "working-directory"); at >= 0 && at+2 < len(attributes) {
		dir, _ := quotedString(attributes[at+2])
		recipe.dir = word.Plain(dir)
	}
	if slices.Contains(attributes, "no-cd") {
		recipe.dir = j.Cwd()
	}
	if slices.Contains(attributes, "default") || j.first == "" && inMainFile {
		j.first = name
	}
	if slices.Contains(attributes, "windows") && j.recipes[name] != nil {
		return recipe // the other one is for this system
	}
	j.recipes[name] = recipe
	return recipe
}

// justTokens splits a line into words, colons and parentheses. A word keeps its quotes, and a comment is dropped.
func justTokens(line string) (tokens []string) {
	for line = strings.TrimSpace(line); line != "" && line[0] != '#'; line = strings.TrimSpace(line) {
		length := justWordLength(line)
		if strings.HasPrefix(line, ":=") {
			length = len(":=")
		}
		length = max(length, 1)
		tokens, line = append(tokens, line[:length]), line[length:]
	}
	return tokens
}

func justWordLength(text string) int {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote == '"', quote == 0 && strings.HasPrefix(text[i:], "::"):
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case strings.IndexByte("\"'`", c) >= 0:
			quote = c
		case strings.IndexByte(" \t:(),#", c) >= 0:
			return i
		}
	}
	return len(text)
}

// run records a recipe after its dependencies, and returns the words that it did not take as arguments.
func (j *justfile) run(name string, words []word.Word, depth int) (rest []word.Word) {
	name = cmp.Or(j.aliases[name], name)
	recipe := j.recipes[name]
	if !j.canDescend(j.path, depth) {
		return nil
	}
	if recipe == nil {
		return j.runInModule(name, words, depth)
	}
	vars, rest := j.bind(recipe, words)
	call := fmt.Sprintf("%s %q", name, word.Join(words[:len(words)-len(rest)], "\n").Text)
	if recipe.open || j.done[call] || !j.Spend(32*len(vars)) {
		return rest
	}
	recipe.open, j.done[call] = true, true
	value := func(expression string) (string, bool) { return j.evaluate(justTokens(expression), vars) }
	for _, dependency := range recipe.dependencies {
		var args []word.Word
		for _, argument := range dependency[min(1, len(dependency)):] {
			args = append(args, j.Holes().Word(j.fillBraces("{{"+argument+"}}", value)))
		}
		if len(dependency) > 0 {
			j.run(dependency[0], args, depth+1)
		}
	}
	recipe.open = false
	code, language := recipe.code()
	if code != "" && j.Spend(len(code)) {
		j.Runs = append(j.Runs, Run{
			Code: j.Holes().Word(j.fillBraces(code, value)), Language: language, Source: j.taskName(j.path, name), Dir: word.Under(j.dir, recipe.dir),
		})
	}
	return rest
}

// runInModule runs "module recipe" or "module::recipe".
func (j *justfile) runInModule(name string, words []word.Word, depth int) (rest []word.Word) {
	name, recipe, _ := strings.Cut(name, "::")
	given, declared := j.modules[name]
	if !declared {
		return words
	}
	path, text, ok := j.firstFile(folderOf(j.path), name+".just "+name+"/mod.just "+name+"/justfile "+name+"/.justfile")
	if given.Text != "" {
		path, text, ok = j.fileOrFolder(given, "mod.just "+justfileNames)
	}
	if !ok {
		return words
	}
	if recipe == "" && len(words) > 0 {
		recipe, words = words[0].Text, words[1:]
	}
	module := readJustfile(j.Effects, path, folderOf(path), text)
	return module.run(cmp.Or(recipe, module.first), words, depth+1)
}

// bind returns the variables that a recipe sees, and the words that its parameters leave over.
func (j *justfile) bind(recipe *justRecipe, words []word.Word) (vars map[string]string, rest []word.Word) {
	vars = maps.Clone(j.vars)
	for _, parameter := range recipe.parameters {
		name, fallback, _ := strings.Cut(strings.TrimLeft(parameter, "+*$"), "=")
		taken := min(1, len(words))
		if parameter[0] == '+' || parameter[0] == '*' {
			taken = len(words)
		}
		value, known := j.evaluate([]string{fallback}, vars)
		switch {
		case taken > 0:
			vars[name] = word.Join(words[:taken], " ").Text
		case known:
			vars[name] = value
		default:
			delete(vars, name)
		}
		words = words[taken:]
	}
	return vars, words
}

// code returns a recipe's body: one script if it starts with #!, and else a subshell for each line.
func (r *justRecipe) code() (string, Language) {
	if len(r.lines) == 0 {
		return "", Shell
	}
	first := strings.TrimLeft(r.lines[0], " \t")
	indent := strings.TrimSuffix(r.lines[0], first)
	var code strings.Builder
	for _, line := range r.lines {
		if strings.HasPrefix(first, "#!") {
			code.WriteString(strings.TrimPrefix(line, indent) + "\n")
		} else if line = strings.TrimLeft(line, "@- \t"); line != "" && line[0] != '#' {
			code.WriteString("( " + line + "\n)\n")
		}
	}
	return code.String(), LanguageOf(first)
}
