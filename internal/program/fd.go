package program

import (
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

func refineFd(e *Effects) {
	var template []word.Word
	own := e.Invocation
	if at := slices.IndexFunc(e.Args, startsFdCommand); at > 0 {
		template = e.Args[at+1:]
		var after []word.Word
		if end := slices.IndexFunc(template, func(w word.Word) bool { return w.Text == ";" }); end >= 0 {
			template, after = template[:end], template[end+1:]
		}
		if _, program, attached := strings.Cut(e.Args[at].Raw(), "="); attached {
			template = append([]word.Word{e.Args[at].With(program)}, template...)
		}
		own = parseWith(e.Spec(), e.Name, slices.Concat(e.Args[:at+1], after))
	}
	operands := own.Operands
	roots := []word.Word{word.Plain(".")}
	if len(operands) > 1 {
		roots = operands[1:]
	}
	// A regular expression is narrowed only by a plain word that the name must contain.
	pattern := ""
	if len(operands) > 0 && operands[0].Known() && !strings.ContainsAny(operands[0].Text, `.*?+[({|\^$`) {
		pattern = strings.ToLower(operands[0].Text)
	}
	extensions, hidden := own.Values("-e"), own.Has("-H -u")
	filter := &pick.Filter{
		Narrow: len(operands) > 0 && operands[0].Text != "." || len(extensions) > 0, SkipIgnored: !own.Has("-I -u"), FollowLinks: own.Has("-L"),
	}
	filter.Select = func(entry pick.Entry) (picked, enter bool) {
		name := strings.ToLower(path.Base(entry.Path))
		enter = entry.Depth == 0 || hidden || name[0] != '.'
		hasExtension := len(extensions) == 0 || slices.ContainsFunc(extensions, func(w word.Word) bool { return strings.HasSuffix(name, w.Text) })
		return enter && entry.Depth > 0 && hasExtension && strings.Contains(name, pattern), enter
	}
	found := e.Holes().New(word.Hole{Origin: word.Paths, Source: e.Source(), Roots: roots, Path: e.Cwd(), Filter: filter})
	if len(template) == 0 {
		e.Print(line(found))
		return
	}
	argv := e.substitute(template, "{}", found)
	if slices.Equal(argv, template) {
		argv = append(argv, found)
	}
	e.runPerItem(argv)
}

// startsFdCommand reports whether arg is --exec in any form, such as the end of the bundle -Hx.
func startsFdCommand(arg word.Word) bool {
	name, _, _ := strings.Cut(arg.Text, "=")
	return utils.HasField("--exec --exec-batch", name) || strings.HasPrefix(name, "-") && utils.HasField("x X", strings.TrimLeft(name[1:], "HIusigFaLp0"))
}
