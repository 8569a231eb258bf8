package foreign

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

// callOutside makes a call that runs something, prints, or talks to a server.
func (s *scanner) callOutside(action action, c call) value {
	first := c.at(0, "args")
	switch action {
	case runsShell, capturesShell:
		return s.runShell(first, c, action == capturesShell && !inheritsOutput(c))
	case runsEither:
		words, captures := c.positional(), c.name != "system"
		if len(words) == 1 || len(words) > 1 && s.language == program.PHP {
			return s.runShell(words[0], c, captures)
		}
		return s.runArgv(words, c, captures)
	case runsProgram:
		return s.runProgram(first, c)
	case runsArgv:
		if words := c.positional(); len(words) > 1 {
			return s.runArgv(append(words[:1], words[2:]...), c, false)
		}
	case evaluates:
		// Python's eval is mostly a lazy way to parse data.
		parses := s.language == program.Python && c.name == "eval" && first.kind == unknown && !s.word(first).Has(word.Network)
		if first.kind != object && len(c.args) > 0 && !parses && !s.waits(first) {
			s.evaluate(first)
		}
	case imports:
		if first.isKnown() {
			return s.imported(first.text)
		}
	case prints:
		return s.printAll(c)
	case requests:
		return s.request(c)
	case connects:
		return connect(c)
	}
	return value{}
}

func inheritsOutput(c call) bool {
	stdio, _ := c.option("stdio")
	return stdio.text == "inherit"
}

func (s *scanner) runProgram(first value, c call) value {
	_, redirected := c.option("stdout")
	capturesByDefault := c.name == "subprocess.check_output" || s.language == program.JavaScript && !inheritsOutput(c)
	captures := capturesByDefault || redirected || c.has("capture_output")
	s.checkWhole(first)
	return first.each(func(first value) value {
		words := call{args: []value{first}}.positional()
		if s.language == program.JavaScript || strings.HasPrefix(c.name, "asyncio.") {
			more, _ := c.option("args", "cmd")
			words = append(c.positional(), more.items...)
		}
		if c.has("shell") {
			return s.runShell(s.join(value{kind: list, items: words}, textValue(" ")), c, captures)
		}
		return s.runArgv(words, c, captures)
	})
}

func (s *scanner) runShell(code value, c call, captures bool) value {
	if s.checkWhole(code); s.waits(code) {
		return value{}
	}
	return code.each(func(code value) value {
		return s.run(program.Run{Code: s.word(code), Args: []word.Word{word.Plain("sh")}}, c, captures)
	})
}

// runArgv runs a command once for each choice among its words.
func (s *scanner) runArgv(words []value, c call, captures bool) (output value) {
	rounds := min(len(words), 1)
	for _, w := range words {
		s.checkWhole(w)
		if rounds = max(rounds, len(w.choices())); s.waits(w) {
			return value{}
		}
	}
	for round := range rounds {
		argv := make([]word.Word, len(words))
		for i, w := range words {
			choices := w.choices()
			argv[i] = s.word(choices[min(round, len(choices)-1)])
		}
		output = s.run(program.Run{Argv: argv}, c, captures)
	}
	return output
}

func (s *scanner) run(run program.Run, c call, captures bool) value {
	run.Dir = s.dir
	if dir, ok := c.option("cwd", "chdir"); ok && (dir.text != "" || dir.kind != text) {
		if s.waits(dir) {
			return value{}
		}
		run.Dir = word.Under(s.cwd(), s.word(dir))
	}
	var stdin word.Word
	if input, ok := c.option("input"); ok {
		stdin = s.word(input)
	}
	output := s.source(source{text: s.host.Run(run, stdin, "")})
	if !captures {
		s.printed = append(s.printed, s.word(output))
		return value{}
	}
	return output
}

func (s *scanner) evaluate(code value) {
	s.checkWhole(code)
	for _, code := range code.choices() {
		if code.isKnown() && s.rereads < maxRereads {
			s.rereads++
			s.scan(code.text)
			s.rereads--
		} else {
			s.host.Run(program.Run{Code: s.word(code), Language: s.language, Dir: s.dir}, word.Word{}, "eval")
		}
	}
}

// evaluateDownload is for a hole that the shell has put into the code itself, and not into one of its strings.
func (s *scanner) evaluateDownload(raw string) {
	for hole := range s.word(textValue(raw)).Holes() {
		if hole.Origin == word.Network {
			s.evaluate(textValue(s.host.Holes().New(*hole).Raw()))
		}
	}
}

func (s *scanner) printAll(c call) value {
	if s.language == program.Awk && s.isAnySign(">", ">>", "|", "|&") {
		return s.awkOutput(c)
	}
	s.printsUnknown = s.printsUnknown || len(c.args) == 0 && s.perlLike()
	for _, arg := range c.args {
		for _, v := range arg.choices() {
			s.print(v)
		}
	}
	return value{}
}

// request returns a download. One that deletes, or sends a file or the environment, is also
// reported as the curl command that does the same, so that the rules for that apply.
func (s *scanner) request(c call) value {
	method, _ := c.option("method")
	if (c.name == "requests.request" || c.name == "httpx.request") && len(c.args) > 0 && c.args[0].key == "" {
		method, c.args = c.args[0], c.args[1:]
	}
	url := c.at(0, "url")
	body, named := c.option("data", "json", "files", "body", "content")
	if !named && c.at(1, "").kind != object || strings.HasPrefix(c.name, "axios.p") {
		body = c.at(1, "")
	}
	curl := func(stdin word.Word, option, argument string) {
		if !s.waits(url) {
			s.host.Run(program.Run{Argv: []word.Word{word.Plain("curl"), word.Plain(option), word.Plain(argument), s.word(url)}}, stdin, c.name)
		}
	}
	if strings.HasSuffix(c.name, ".delete") || strings.EqualFold(method.text, "DELETE") {
		curl(word.Word{}, "-X", "DELETE")
	}
	// A script sends much that is only computed from its settings, so there the body must be the source itself.
	isVerbatim := body.isText() || body.kind == handle || body.from == wholeEnvironment
	if hasSource := body.from&^marks != 0; hasSource && (isVerbatim || !s.code.OnDisk) {
		s.passOn(body.from)
		curl(word.Join(s.origins(body.from), ""), "--data-binary", "@-")
	}
	return s.source(source{text: s.host.Holes().Derive(word.Network, c.name+"(...)")}).opaque()
}

// awkOutput reads the redirection after a print.
func (s *scanner) awkOutput(c call) value {
	sign := s.tok.text
	s.next()
	switch target := s.sum(); {
	case sign[0] == '|':
		input := s.join(value{kind: list, items: c.args}, textValue(" "))
		input.key = "input"
		s.runShell(target, call{args: []value{input}}, false)
	case strings.HasPrefix(target.text, "/dev/std"):
	case sign == ">":
		s.open(target, "w")
	default:
		s.open(target, "a")
	}
	return value{}
}

// awkOperator reads a comparison, command | getline, or getline < file.
func (s *scanner) awkOperator(left value) (result value, more bool) {
	sign, before := s.tok.text, s.src[:s.tok.start]
	s.next()
	if sign[0] == '|' && s.take("getline") {
		s.printed = append(s.printed, s.word(s.runShell(left, call{}, true)))
		return value{}, true
	}
	right := s.sum()
	const reach = 40 // from getline over its variable
	if sign == "<" && strings.Contains(before[max(len(before)-reach, 0):], "getline") {
		s.print(s.read(right, false))
	}
	return value{}, true
}
