package foreign

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/pick"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

func (s *scanner) useFile(action action, c call) value {
	file := c.at(0, "path")
	switch action {
	case deletes, deletesTree, deletesMaybeTree:
		use := program.FileUse{Role: program.Delete, Recursive: action == deletesTree || c.has("recursive")}
		files := []value{file}
		if file.kind == list || s.perlLike() {
			s.checkWhole(file)
			files = c.positional()
		}
		for _, file := range files {
			s.use(file, use)
		}
	case emptiesFolder:
		s.use(s.joinPath(file, textValue(word.Star), false), program.FileUse{Role: program.Delete, Recursive: true})
	case makesFolder:
		s.use(file, program.FileUse{Role: program.Create, IsDir: true})
	case opens:
		return s.open(c.at(0, "file"), c.at(1, "mode").text)
	case opensPerl:
		return s.openPerl(c)
	case opensLazily:
		return value{kind: handle, text: s.raw(file), from: file.from}
	case reads:
		return s.readAny(file, c.name == "readfile")
	case loadsConfig:
		if given, ok := c.option("path", "dotenv_path"); ok {
			file = given
		} else if len(c.positional()) == 0 {
			file = textValue(".env")
		}
		return value{kind: object, from: s.read(file, true).from}
	case parsesConfig:
		for i := range s.sources {
			s.sources[i].config = s.sources[i].config || file.from&(1<<i) != 0
		}
		s.settings |= file.from &^ marks
		return value{kind: object, from: file.from}
	case writes, appends:
		use := program.FileUse{Role: program.Write}
		if flag, _ := c.option("flag", "flags", "mode"); action == appends || strings.HasPrefix(flag.text, "a") || c.has("append") {
			use.Role = program.Append
		}
		if content := c.at(1, "data"); content.isKnown() && !strings.HasSuffix(c.name, "truncate") {
			text := word.Plain(content.text)
			use.Content = &text
		}
		s.passOn(c.taint())
		s.use(file, use)
	case copies:
		s.like("cp", textValue("-r"), c.at(0, "src"), c.at(1, "dst"))
	case moves:
		s.like("mv", c.at(0, "src"), c.at(1, "dst"))
	case changesMode:
		s.changeMode(file, c.at(1, "mode"), c.name)
	case changesFolder:
		s.dir = word.Under(s.cwd(), s.word(file))
	}
	return value{}
}

// changeMode reports the chmod command that does the same.
func (s *scanner) changeMode(file, mode value, function string) {
	bits, err := strconv.ParseUint(mode.text, 0, 12)
	for _, file := range file.choices() {
		if err == nil && !s.waits(file) && file.isText() {
			argv := []word.Word{word.Plain("chmod"), word.Plain(strconv.FormatUint(bits, 8)), s.word(file)}
			s.host.Run(program.Run{Argv: argv, Dir: s.dir}, word.Word{}, function)
		}
	}
}

// use reports a file. An unknown path is ordinary in code, unless a whole tree is deleted.
func (s *scanner) use(file value, use program.FileUse) {
	if use.Role.Changes() && use.Role != program.Create {
		s.checkWhole(file)
	}
	if s.waits(file) {
		return
	}
	for _, file := range file.choices() {
		use := use
		if use.Path = s.word(file); s.isNarrowed(file) {
			s.deletesSome(use)
			use.Path = s.narrowed(use.Path)
		}
		found := use.Path.Hole()
		switch {
		case found != nil && found.Origin == word.Paths, use.Path.Known():
		case use.Role == program.Delete && use.Recursive, use.Role == program.Load && use.Path.Base().Known():
		default:
			continue
		}
		if use.Role == program.Write && slices.ContainsFunc(s.sources, func(read source) bool { return read.path.Text == use.Path.Text }) {
			use.Role = program.Edit
		}
		s.host.Use(s.dir, use)
	}
}

// isNarrowed reports whether a name comes from a listing of which a test keeps only a part.
func (s *scanner) isNarrowed(file value) bool { return s.filtered && file.from&listing != 0 }

// deletesSome reports the files among which a test picks those to delete.
func (s *scanner) deletesSome(use program.FileUse) {
	isSuffix := s.kept == filepath.Ext(s.kept) // as in path.suffix == ".jpg"
	if use.Role != program.Delete || !isSuffix {
		return
	}
	ending := cmp.Or(s.kept, s.ending)
	if dir, all := strings.CutSuffix(use.Path.Raw(), "/"+word.Star); all && ending != "" && !s.mayInvertTests() {
		use.Path = use.Path.With(dir + "/" + word.Star + ending)
	}
	use.Means = program.Filtering
	s.host.Use(s.dir, use)
}

// mayInvertTests reports whether the code may delete the files that a test does not pick, or those that several do.
func (s *scanner) mayInvertTests() bool {
	signs := []string{"not ", "!", "continue", "else", " or ", "||"}
	return !s.host.Spend(len(s.src)) || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(s.src, sign) })
}

// narrowed returns a path from a listing of which a test keeps only a part.
func (s *scanner) narrowed(path word.Word) word.Word {
	some := s.kept
	if some == "" {
		some = s.raw(value{})
	}
	if found := path.Hole(); found != nil && found.Origin == word.Paths && s.kept != "" {
		return path.With(s.below(found.Roots[0].Text, some, false))
	} else if path.Has(word.Paths) {
		return path.With(s.raw(value{}))
	}
	return path.With(strings.ReplaceAll(path.Raw(), word.Star, some))
}

// like reports the files that a program would touch, for a function that does the same.
func (s *scanner) like(name string, args ...value) {
	argv := []word.Word{word.Plain(name)}
	for _, arg := range args {
		s.checkWhole(arg)
		if s.waits(arg) || !arg.isText() || word.HasHole(arg.text) || s.isNarrowed(arg) {
			return
		}
		argv = append(argv, s.word(arg))
	}
	for _, use := range program.Describe(program.Parse(argv), s.host).Files {
		s.host.Use(s.dir, use)
	}
}

func (s *scanner) open(file value, mode string) value {
	switch {
	case strings.Contains(mode, "w"):
		use := program.FileUse{Role: program.Write}
		if !s.mayWrite() {
			use.Content = &word.Word{}
		}
		s.use(file, use)
	case strings.Contains(mode, "a"):
		s.use(file, program.FileUse{Role: program.Append})
	case strings.Contains(mode, "x"):
		s.use(file, program.FileUse{Role: program.Create})
	default:
		content := s.read(file, false)
		if strings.Contains(mode, "+") {
			s.use(file, program.FileUse{Role: program.Edit})
		}
		if file.isText() {
			return value{kind: handle, text: file.text, items: []value{content}, from: content.from}
		}
		return content.opaque()
	}
	return value{}
}

// mayWrite is false for a one-liner that can only empty a file that it opens.
func (s *scanner) mayWrite() bool {
	const oneLiner = 300
	code := s.code.Text.Text
	return len(code) > oneLiner || slices.ContainsFunc([]string{"write", "print", "puts", "dump", "stdout", "save", "copy", "<<"}, func(name string) bool {
		return strings.Contains(code, name)
	})
}

// openPerl reads open(HANDLE, MODE, FILE), and the form with mode and file in one string.
func (s *scanner) openPerl(c call) value {
	mode, file := c.at(1, ""), c.at(2, "")
	if len(c.args) == 2 && mode.isText() {
		file = mode.edit(func(raw string) string { return strings.Trim(raw, "<>+| ") })
	}
	var opened value
	switch sign := strings.TrimSpace(mode.text); {
	case strings.HasPrefix(sign, "|") || strings.HasSuffix(sign, "|"):
		opened = s.callOutside(runsEither, call{name: "open", args: append([]value{file}, c.args[min(3, len(c.args)):]...)})
	case strings.HasPrefix(sign, ">>"):
		s.open(file, "a")
	case strings.HasPrefix(strings.TrimPrefix(sign, "+"), ">"):
		s.open(file, "w")
	default:
		opened = s.open(file, "r")
	}
	s.bind(c.at(0, ""), opened.opaque())
	return value{}
}

// readAny also takes what some functions accept in a file's place: a URL, or standard input.
func (s *scanner) readAny(file value, shows bool) (content value) {
	switch {
	case strings.HasPrefix(file.text, "http://") || strings.HasPrefix(file.text, "https://"):
		content = s.request(call{args: []value{file}})
	case file.text == "0" || file.text == "/dev/stdin":
		content = s.resolve("sys.stdin")
	default:
		content = s.read(file, false)
	}
	if shows {
		s.print(content)
	}
	return content
}

// read returns a file's content. It counts as loaded until the content is seen to go somewhere.
func (s *scanner) read(file value, config bool) value {
	return file.each(func(file value) value {
		if s.waits(file) || !file.isText() || !s.word(file).Base().Known() && s.word(file).Hole() == nil {
			return file.opaque()
		}
		s.use(file, program.FileUse{Role: program.Load})
		path := s.word(file)
		if s.isNarrowed(file) || path.Hole() != nil && !path.Has(word.Paths) {
			return value{}
		}
		return s.source(source{text: s.host.Content(word.Under(s.cwd(), path)), path: path, dir: s.dir, config: config})
	})
}

// matches returns the list of the files below dir that a pattern finds.
func (s *scanner) matches(dir, pattern value) value {
	s.filtered, s.kept, s.ending = false, "", ""
	found := s.joinPath(dir, pattern.edit(word.Wild), true).each(func(v value) value {
		if root, name, deep := strings.Cut(v.text, word.Star+word.Star+"/"); deep && word.IsPlain(root) && !strings.Contains(name, "/") {
			v.text = s.below(root, name, false)
		}
		v.from |= listing
		return v
	})
	return value{kind: list, items: found.choices(), from: found.from}
}

// below returns a hole for the entries at any depth under root whose names match.
func (s *scanner) below(root, name string, filesOnly bool) string {
	filter := &pick.Filter{Narrow: name != word.Star, Select: func(entry pick.Entry) (picked, enter bool) {
		return entry.Depth > 0 && (!filesOnly || !entry.Dir) && word.Match(name, filepath.Base(entry.Path)), true
	}}
	root = filepath.Clean(root)
	return s.host.Holes().New(word.Hole{
		Origin: word.Paths, Source: filepath.Join(root, "**", word.Tame(name)), Path: s.cwd(), Roots: []word.Word{word.Plain(root)}, Filter: filter,
	}).Raw()
}

// walk returns what os.walk yields, such that joining the folder and a name gives any file below root.
func (s *scanner) walk(root value) value {
	if s.filtered, s.kept = false, ""; !root.isKnown() {
		return root.opaque()
	}
	names := func(filesOnly bool) value {
		return value{kind: list, items: []value{{kind: path, text: s.below(root.text, word.Star, filesOnly), from: listing}}, from: listing}
	}
	return value{kind: list, items: []value{{kind: list, items: []value{textValue(""), names(false), names(true)}}}}
}
