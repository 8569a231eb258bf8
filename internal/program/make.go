package program

import (
	"slices"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/lang/makefile"
	"github.com/hookrail/hookrail/internal/lang/word"
)

const makeOptions = "-C|--directory=dir -f|--file|--makefile= -I|--include-dir= -j|--jobs=? -l|--load-average=? -o|--old-file= -W|--what-if|--new-file= " +
	"-n|--just-print|--dry-run|--recon -q|--question -t|--touch -v|--version -h -E|--eval= " +
	"-O|--output-sync=? -B|--always-make -k|--keep-going -s|--silent -i -e -p -r -R -w"

func refineMake(e *Effects) {
	if e.Has("-v -h") {
		return
	}
	host := makeHost{e}
	request := makefile.Request{Dir: e.Resolve(e.inDir(word.Plain("."))).Raw(), DryRun: e.Has("-n -q -t"), Always: e.Has("-B")}
	for _, text := range e.Values("-E") {
		request.Texts = append(request.Texts, makefile.File{Text: text.Raw()})
	}
	files := e.Values("-f")
	if len(files) == 0 {
		if file, _, ok := e.firstFile(word.Plain("."), "GNUmakefile Makefile makefile"); ok {
			files = []word.Word{file.Base()}
		}
	}
	name := word.Plain("Makefile")
	for _, name = range files {
		text, ok := host.ReadFile(name.Raw())
		if stdin, _ := e.Stdin(); IsStdin(name) {
			text, ok = stdin.Raw(), true
		}
		if ok {
			request.Texts = append(request.Texts, makefile.File{Name: name.Raw(), Text: text})
		}
	}
	var env []word.Word
	for _, operand := range e.Operands {
		switch {
		case strings.Contains(operand.Text, "="):
			// NAME:=value and NAME+=value reach the recipes' environment as NAME=value does.
			name, value, _ := strings.Cut(operand.Raw(), "=")
			request.Overrides, env = append(request.Overrides, operand.Text), append(env, operand.With(strings.TrimRight(name, ":+?")+"="+value))
		case strings.Trim(operand.Text, "0123456789") != "" && !operand.Has(word.Output): // and not the number after -j
			request.Goals = append(request.Goals, operand.Text)
		}
	}
	if len(request.Texts) == 0 {
		return
	}
	for _, recipe := range makefile.Plan(request, host) {
		run := Run{Code: e.Holes().Word(recipe.Code), Source: e.taskName(name, recipe.Target), Env: slices.Clip(env), NoStdin: true}
		for _, assignment := range recipe.Env {
			run.Env = append(run.Env, e.Holes().Word(assignment))
		}
		e.Runs = append(e.Runs, run)
	}
}

type makeHost struct{ *Effects }

func (h makeHost) ReadFile(path string) (string, bool) {
	return h.ReadCode(h.inDir(h.Holes().Word(path)))
}

func (h makeHost) Glob(pattern string) (paths []string) {
	dir := h.Resolve(h.inDir(word.Plain(".")))
	for _, match := range h.Matches(word.Under(dir, h.Holes().Word(word.Wild(pattern)))) {
		if _, exists := h.Effects.Modified(match); exists {
			paths = append(paths, strings.TrimPrefix(match.Text, dir.Text+"/"))
		}
	}
	return paths
}

func (h makeHost) Modified(path string) (time.Time, bool) {
	return h.Effects.Modified(h.inDir(h.Holes().Word(path)))
}

func (h makeHost) Unknown(source string) string { return h.Holes().Derive(word.Output, source).Raw() }

func (h makeHost) Getenv(name string) string {
	value := h.Variable(name)
	if hole := value.Hole(); hole != nil && hole.Unset {
		return ""
	}
	return value.Raw()
}
