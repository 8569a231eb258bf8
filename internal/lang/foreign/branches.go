package foreign

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// hasNoFlag reports whether a script's command line is known, and has none of the spellings.
func (s *scanner) hasNoFlag(spellings ...string) bool {
	return s.code.Path.Text != "" && !slices.ContainsFunc(s.code.Args, func(arg word.Word) bool {
		return !arg.Known() || arg.IsGlob() || slices.Contains(spellings, arg.Text)
	})
}

// lacksFlag reports whether a flag is certainly neither in a list of arguments nor on the command line.
func (s *scanner) lacksFlag(arguments, flag value) bool {
	isFlag := flag.isKnown() && strings.HasPrefix(flag.text, "-")
	mayBeFlag := func(item value) bool { return !item.isKnown() || item.text == flag.text }
	return isFlag && arguments.kind == list && s.hasNoFlag(flag.text) && !slices.ContainsFunc(arguments.items, mayBeFlag)
}

// setsOwnArguments reports whether the code may turn a switch on by itself.
func (s *scanner) setsOwnArguments(d declaration) bool {
	code := s.code.Text.Text
	onByDefault := d.fallback.kind != unknown && (!d.fallback.isKnown() || d.fallback.isTrue())
	if onByDefault || !s.host.Spend(len(code)) {
		return true
	}
	return strings.Contains(code, "set_defaults") || strings.Contains(code, "."+d.name+" = ")
}

func (s *scanner) wasSet(name string) bool {
	_, was := s.vars[name]
	return was
}

// skipBranch reads the body of an "if" that is not taken.
func (s *scanner) skipBranch(indent int) {
	idle := s.idle
	s.idle = true
	if s.language == program.Python && s.take(":") {
		s.statements(indent)
	} else if s.language == program.JavaScript && s.is("{") {
		s.bracketed()
	}
	s.idle = idle
}

// findForkBomb looks at the loop that starts here for an endless one that does nothing but fork.
func (s *scanner) findForkBomb(keyword string) {
	const reach = 48
	ahead := s.src[s.tok.start:min(s.tok.start+reach, len(s.src))]
	words := strings.FieldsFunc(strings.ReplaceAll(ahead, "os.", ""), func(r rune) bool { return strings.ContainsRune(" \t\n:;(){}", r) })
	if keyword == "while" && len(words) > 0 && slices.Contains([]string{"1", "True", "true"}, words[0]) {
		words = words[1:]
	}
	if slices.Equal(words, []string{"fork"}) {
		s.host.Run(program.Run{Code: word.Plain("fork() { fork | fork & }; fork")}, word.Word{}, "fork")
	}
}
