package foreign

import (
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// resolve returns what a library's full name stands for.
func (s *scanner) resolve(name string) value {
	const maxName = 80
	switch name {
	case "os.environ", "process.env", "Deno.env", "Bun.env":
		return value{kind: environment, from: wholeEnvironment}
	case "sys.executable":
		return textValue("python")
	case "process.execPath":
		return textValue("node")
	case "os.sep", "os.path.sep", "path.sep":
		return textValue("/")
	case "os.pardir":
		return textValue("..")
	case "__file__", "require.meta.url", "require.meta.filename", "require.meta.path":
		if s.code.Path.Text != "" {
			return textValue(s.code.Path.Raw())
		}
		return value{}
	case "__dirname", "require.meta.dirname", "require.meta.dir":
		if s.code.Path.Text != "" {
			return textValue(parentOf(s.code.Path.Raw()))
		}
		return textValue(".")
	case "sys.argv", "process.argv":
		args := value{kind: list}
		if name == "process.argv" && s.code.Path.Text != "" {
			args.add(textValue("node"))
		}
		for _, arg := range s.code.Args {
			args.add(textValue(arg.Raw()))
		}
		return args
	case "sys.stdin", "process.stdin":
		input, _ := s.host.Stdin()
		return s.source(source{text: input}).opaque()
	}
	if len(name) > maxName {
		return value{}
	}
	return value{kind: library, text: name}
}

// apply makes a call of a library function.
func (s *scanner) apply(action action, c call) value {
	switch {
	case action == none && c.name == "getattr" && c.at(1, "").isKnown():
		return s.property(c.at(0, ""), c.at(1, "").text)
	case action == none && (c.name == "json.dump" || c.name == "shutil.copyfileobj"):
		if s.passOn(c.taint()); c.at(1, "").text == "sys.stdout" {
			s.print(c.at(0, ""))
		}
	case action == none && c.name == "map" && c.at(0, "").kind == library && c.at(1, "").kind == list:
		s.invoke(c.at(0, ""), []value{c.at(1, "").element()})
	case action == none && strings.HasPrefix(c.name, "configparser."):
		return value{kind: settingsFile}
	case action == none && c.name == "shelljs.rm":
		s.like("rm", c.positional()...)
	case action == none:
		s.filtered = s.filtered || c.taint()&listing != 0
	case action < runsShell:
		return s.useFile(action, c)
	case action < same:
		return s.callOutside(action, c)
	default:
		return s.compute(action, c)
	}
	return s.resultOf(c)
}

// compute works out a function that has no effect.
func (s *scanner) compute(action action, c call) value {
	first := c.at(0, "")
	first.ident = ""
	switch action {
	case same:
		if c.name == "list" && (first.kind == environment || first.kind == object) {
			return value{} // its keys
		}
		return first
	case hides:
		return value{}
	case joinsPath, appendsPath, absolutePath:
		result := value{kind: path}
		if action == absolutePath {
			result.text = s.cwd().Raw()
		}
		for _, part := range c.positional() {
			result = s.joinPath(result, part, action != appendsPath)
		}
		return result.edit(func(raw string) string {
			if raw == "" || word.IsPlain(raw) && (action == absolutePath || s.language == program.JavaScript) {
				return filepath.Clean(raw)
			}
			return raw
		})
	case parentPath:
		return first.edit(parentOf)
	case expandsHome:
		return first.edit(s.expandHome)
	case expandsVariables:
		return first.edit(func(raw string) string {
			return os.Expand(raw, func(name string) string { return s.raw(s.variable(textValue(name))) })
		})
	case home:
		return value{kind: path, text: s.host.Variable("HOME").Raw()}
	case workingFolder:
		return value{kind: path, text: s.cwd().Raw()}
	case tempFolder, newTempFolder:
		return s.tempFolder(action == newTempFolder)
	case globs:
		if s.language == program.Perl {
			first = first.edit(s.expandHome)
		}
		return s.matches(textValue(""), first)
	case listsNames:
		return s.matches(textValue(""), textValue("*"))
	case listsPaths:
		return s.matches(first, textValue("*"))
	case relativeURL:
		if base := c.at(1, ""); base.isKnown() && strings.HasPrefix(base.text, "/") {
			return s.joinPath(base.edit(parentOf), first, true)
		}
	case walks:
		return s.walk(first)
	case getsVariable:
		v := s.variable(first)
		if fallback := c.at(1, "default"); len(c.args) > 1 && !v.isKnown() {
			fallback.from |= v.from
			return fallback
		}
		return v
	case splitsWords:
		if first.isText() {
			return value{kind: list, items: []value{textValue("sh"), textValue("-c"), first}, from: first.from}
		}
	case formats:
		if first.kind == text {
			return s.fill(first, "%", c.args[1:])
		}
	default:
		return decode(action, c)
	}
	return value{from: c.taint()}
}

func decode(action action, c call) value {
	input, encoding := c.at(0, ""), c.at(1, "").text
	var decoded []byte
	var err error
	switch {
	case !input.isKnown():
		return value{from: c.taint()}
	case action == fromCodes:
		for _, code := range c.args {
			number, failure := strconv.ParseUint(code.text, 0, 7)
			if decoded = append(decoded, byte(number)); failure != nil {
				err = failure
			}
		}
	case action == fromBase64 || strings.HasPrefix(encoding, "base64"):
		decoded, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(input.text))
	case action == fromHex || encoding == "hex":
		decoded, err = hex.DecodeString(input.text)
	case encoding == "" || strings.HasPrefix(encoding, "utf"):
		return textValue(input.text)
	default:
		return value{}
	}
	if err != nil {
		return value{}
	}
	return textValue(word.Clean(string(decoded)))
}

func (s *scanner) expandHome(raw string) string {
	if raw == "~" || strings.HasPrefix(raw, "~/") {
		return s.host.Variable("HOME").Raw() + raw[1:]
	}
	return raw
}

func (s *scanner) cwd() word.Word {
	if s.dir.Text != "" {
		return s.dir
	}
	return s.host.Cwd()
}

func (s *scanner) tempFolder(fresh bool) value {
	folder := s.host.Variable("TMPDIR")
	if !folder.Known() || folder.Text == "" {
		folder = word.Plain("/tmp")
	}
	if fresh {
		folder = word.Under(folder, word.Plain("tmpXXXXXXXX"+strconv.Itoa(s.host.Number())))
		s.host.Use(s.dir, program.FileUse{Role: program.Create, Path: folder, IsDir: true})
	}
	return value{kind: path, text: folder.Raw()}
}

// variable returns one from the environment.
func (s *scanner) variable(name value) value {
	return name.each(func(name value) value {
		if !name.isKnown() || name.text == "" {
			return value{}
		}
		found := s.host.Variable(name.text)
		if hole := found.Hole(); hole != nil && hole.Unset {
			// Unlike a shell, these languages do not take a missing variable for empty text.
			checked := *hole
			checked.Unset = false
			found = s.host.Holes().New(checked)
		}
		return s.source(source{text: found})
	})
}
