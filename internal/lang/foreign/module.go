package foreign

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// moduleIndex is a place in scanner.modules.
type moduleIndex int16

const noModule moduleIndex = -1

// module is one file of the program. The first is the code that was given.
type module struct {
	path  word.Word
	vars  map[string]value
	text  string
	words string // the text in upper case, without quotes or extra blanks, once it is needed
}

// enterModule makes a module's variables the current ones, until leave is called.
func (s *scanner) enterModule(index moduleIndex) (leave func()) {
	outer, onDisk := s.module, s.code.OnDisk
	use := func(index moduleIndex, onDisk bool) {
		s.module, s.vars, s.code.Path, s.code.OnDisk = index, s.modules[index].vars, s.modules[index].path, onDisk
	}
	use(index, onDisk || index > 0)
	return func() { use(outer, onDisk) }
}

// imported returns a module of the project as an object of its top-level names, or else a library.
func (s *scanner) imported(name string) value {
	if own, ok := s.ownModule(name); ok {
		return own
	}
	if s.language == program.JavaScript {
		name = moduleName(name)
	}
	return s.resolve(name)
}

func (s *scanner) ownModule(name string) (value, bool) {
	for _, path := range s.modulePaths(name) {
		if index := s.moduleAt(path); index != noModule {
			exported := s.modules[index].vars["exports"]
			if exported.kind == function {
				return exported, true
			}
			names := value{kind: object, items: slices.Clone(exported.items)}
			for key, v := range s.modules[index].vars {
				v.key = key
				names.items = append(names.items, v)
			}
			return names, s.host.Spend(64 * len(names.items))
		}
	}
	return value{}, false
}

// moduleAt returns the module in a file, which it reads the first time.
func (s *scanner) moduleAt(path word.Word) moduleIndex {
	const lookCost = 512
	if index, looked := s.looked[path.Text]; looked {
		return index
	}
	if s.looked == nil {
		s.looked = map[string]moduleIndex{}
	}
	s.looked[path.Text] = noModule
	if path.Text == filepath.Clean(s.modules[0].path.Text) {
		s.looked[path.Text] = 0
	} else if text, exists := s.host.ReadCode(path); s.host.Spend(lookCost) && exists {
		s.load(path, text)
	}
	return s.looked[path.Text]
}

// modulePaths returns the files that an import could mean.
func (s *scanner) modulePaths(name string) (paths []word.Word) {
	dirs, suffixes := []word.Word{s.cwd()}, "|.js|.ts|/index.js|/index.ts"
	if s.code.Path.Text != "" {
		dirs = []word.Word{s.code.Path.With(parentOf(s.code.Path.Raw()))}
	}
	switch {
	case s.language == program.Python && !isStandardModule(name):
		bare := strings.TrimLeft(name, ".")
		if bare == name && dirs[0] != s.cwd() {
			dirs = append(dirs, s.cwd())
		}
		name, suffixes = strings.Repeat("../", max(len(name)-len(bare)-1, 0))+strings.ReplaceAll(bare, ".", "/"), ".py|/__init__.py"
	case s.language != program.JavaScript || !strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".json") || strings.Contains(name, "node_modules/"):
		return nil
	}
	for _, dir := range dirs {
		for suffix := range strings.SplitSeq(suffixes, "|") {
			if dir.Known() {
				paths = append(paths, word.Plain(filepath.Join(dir.Text, name+suffix)))
			}
		}
	}
	return paths
}

// isStandardModule spares the look at the disk for the commonest imports.
func isStandardModule(name string) bool {
	switch root, _, _ := strings.Cut(name, "."); root {
	case "os", "sys", "re", "io", "json", "shutil", "subprocess", "pathlib", "glob", "tempfile", "base64", "time", "datetime", "typing", "collections", "urllib":
		return true
	}
	return false
}

// load reads a module's top level. Its functions count only once they are called.
func (s *scanner) load(path word.Word, text string) {
	if len(s.modules) >= MaxModules {
		s.pastLimit("has more than the limit of %d modules", MaxModules)
		return
	}
	index := moduleIndex(len(s.modules)) //nolint:gosec // at most MaxModules
	s.looked[path.Text], text = index, s.withPlainLineEnds(text)
	s.modules = append(s.modules, module{path: path, text: text, vars: map[string]value{}})
	defer s.enterModule(index)()
	for _, guard := range [...]string{"\nif __name__", "\nif (require.main", "\nif (import.meta", "\nif (process.argv[1]"} {
		text, _, _ = strings.Cut(text, guard) // what follows is for when the file is run itself
	}
	outer := s.reading
	s.reading = reading{importing: true, idle: outer.idle}
	s.scan(text)
	s.reading = outer
}

// reading is the state of the pass through one file.
type reading struct {
	inFunction int
	importing  bool
	idle       bool   // the function being read does not run until it is called
	unproven   string // its name, if that depends on whether anything mentions it
}

// define notes that a function's body is read for its definition, until leave is called.
func (s *scanner) define(name string) (leave func()) {
	idle, unproven := s.idle, s.unproven
	s.idle = idle || s.importing || s.code.OnDisk && s.isRequestHandler(name)
	if s.inFunction == 0 {
		s.unproven = name
	}
	return func() { s.idle, s.unproven = idle, unproven }
}

// isRequestHandler reports whether the function whose body starts here is registered for a route of a web server.
func (s *scanner) isRequestHandler(name string) bool {
	const reach = 300
	before := s.src[max(s.tok.start-reach, 0):s.tok.start]
	if s.language == program.Python {
		before = strings.TrimRight(strings.TrimSuffix(before[:max(strings.LastIndex(before, "def "+name), 0)], "async "), " \n")
	}
	owner, route, _ := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], "(")
	if s.language == program.Python && !strings.Contains(owner, "@") {
		return false // there a route is a decorator
	}
	takesURLPath := len(route) > 1 && route[1] == '/'
	return takesURLPath && utils.HasField("route get post put patch delete", owner[strings.LastIndexByte(owner, '.')+1:])
}

// isIdle reports whether an effect stands in a function that is not known to run. It is then left for a call.
func (s *scanner) isIdle() bool {
	const maxSearches = 64
	if name := s.unproven; name != "" && !s.idle && s.searches < maxSearches {
		s.searches++
		s.idle, s.unproven = isNeverCalled(s.code.Text.Raw(), name), ""
	}
	if s.idle {
		s.deferrals++
	}
	return s.idle
}

// isNeverCalled reports whether a plain top-level function's name stands nowhere but in its definition.
func isNeverCalled(code, name string) bool {
	before, after, _ := strings.Cut(code, name)
	before, plain := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(before, "def "), "function "), "async "), "\n")
	previous := before[strings.LastIndexByte(before, '\n')+1:]
	decorated := strings.HasPrefix(previous, "@") || strings.HasSuffix(previous, ")") && strings.Contains(before, "\n@")
	byName := slices.ContainsFunc([]string{"globals()", "locals()", "getattr(", "Fire(", "eval(", "exec("}, func(call string) bool { return strings.Contains(code, call) })
	atTopLevel := plain || before == ""
	return atTopLevel && !decorated && !byName && !strings.Contains(after, name)
}

// gate keeps the effects of idle functions, and the changes of a dry run, from the host.
type gate struct {
	Host
	scanner *scanner
}

func (g gate) Use(dir word.Word, use program.FileUse) {
	if !g.scanner.isIdle() && (!g.scanner.dryRun || !use.Role.Changes()) {
		g.Host.Use(dir, use)
	}
}

func (g gate) Run(run program.Run, stdin word.Word, function string) word.Word {
	if g.scanner.isIdle() || g.scanner.dryRun {
		return word.Word{}
	}
	return g.Host.Run(run, stdin, function)
}
