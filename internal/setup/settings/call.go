package settings

import (
	"errors"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// A project's settings may come from anyone, and the shell parser recurses without limit.
const (
	maxCommand  = 128 << 10 // what Linux passes to sh as one argument
	maxBrackets = 2000
)

// Word is one argument of a command.
type Word struct {
	Value      string
	Start, End int // its bytes in the entry's "command"; End is 0 if it does not stand there by itself
}

// Call is a program with its arguments. It is never empty.
type Call []Word

// Name returns the program's name without its folder.
func (c Call) Name() string { return filepath.Base(c[0].Value) }

// Args returns the arguments after the program.
func (c Call) Args() []string {
	args := make([]string, 0, len(c)-1)
	for _, word := range c[1:] {
		args = append(args, word.Value)
	}
	return args
}

// variables are what a client offers to the commands of one file.
type variables struct {
	Place
	pluginVariable, pluginRoot string
}

func (v variables) get(name string) string {
	switch {
	case name == "PWD" || client.IsProjectVariable(name):
		return registration.ProjectDir
	case name == v.pluginVariable:
		return v.pluginRoot
	}
	return v.Env.Get(name)
}

func (v variables) callsOf(entry hook.JSON) []Call {
	command, args := entry.Field("command").Text(), entry.Field("args")
	if !args.IsArray() {
		return v.parse(command)
	}
	call := Call{{Value: command}}
	for _, arg := range jsontext.Elements(args) {
		call = append(call, Word{Value: arg.Text()})
	}
	for i := range call {
		call[i].Value = strings.ReplaceAll(call[i].Value, "${"+v.pluginVariable+"}", v.pluginRoot)
	}
	return v.unwrap(call)
}

// parse finds the simple commands in a line of shell. People write their settings in good
// faith, so this plain reading is enough, and far cheaper than an analysis.
func (v variables) parse(command string) []Call {
	file, err := parseShell(command)
	if err != nil {
		return nil
	}
	var calls []Call
	syntax.Walk(file, func(node syntax.Node) bool {
		if simple, ok := node.(*syntax.CallExpr); ok && len(simple.Args) > 0 {
			var call Call
			for _, word := range simple.Args {
				call = append(call, Word{v.expand(word.Parts, false), int(word.Pos().Offset()), int(word.End().Offset())})
			}
			calls = append(calls, v.unwrap(call)...)
		}
		return true
	})
	return calls
}

func parseShell(command string) (*syntax.File, error) {
	if len(command) > maxCommand || strings.Count(command, "(")+strings.Count(command, "{") > maxBrackets {
		return nil, errors.New("the command is too long")
	}
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// IsBadShell reports whether sh would refuse the entry's command, with the status that blocks a call.
func (h Handler) IsBadShell() bool {
	_, err := parseShell(h.JSON.Field("command").Text())
	return err != nil && !h.JSON.Field("args").IsArray()
}

// unwrap looks through the wrappers that people put before a hook.
func (v variables) unwrap(call Call) []Call {
	for len(call) > 0 && utils.HasField("exec command env nice nohup time timeout", call.Name()) {
		if len(call) > 1 && call.Name() == "command" && strings.EqualFold(call[1].Value, "-v") {
			return nil
		}
		for call = call[1:]; len(call) > 0 && isWrapperOption(call[0].Value); {
			call = call[1:]
		}
	}
	if len(call) == 0 {
		return nil
	}
	if len(call) < 3 || !utils.HasField("sh bash zsh dash", call.Name()) || !utils.HasField("-c -lc -ec", call[1].Value) {
		return []Call{call}
	}
	inner := v.parse(call[2].Value)
	for _, call := range inner {
		for i := range call {
			call[i].Start, call[i].End = 0, 0
		}
	}
	return inner
}

// isWrapperOption reports whether a word belongs to the wrapper, as in `env -i A=1` or `timeout 5`.
func isWrapperOption(word string) bool {
	if name, _, assigns := strings.Cut(word, "="); assigns && syntax.ValidName(name) {
		return true
	}
	return word == "" || strings.ContainsAny(word[:1], "-0123456789")
}

func (v variables) expand(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if i == 0 && !quoted && strings.HasPrefix(part.Value, "~/") {
				text.WriteString(utils.ExpandHome(unescape(part.Value, false), v.Env.Home()))
			} else {
				text.WriteString(unescape(part.Value, quoted))
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(v.expand(part.Parts, true))
		case *syntax.ParamExp:
			text.WriteString(v.expandParameter(part, quoted))
		default:
			text.WriteString("$(...)")
		}
	}
	return text.String()
}

func (v variables) expandParameter(parameter *syntax.ParamExp, quoted bool) string {
	if parameter.Param == nil {
		return ""
	}
	value, fallback := v.get(parameter.Param.Value), parameter.Exp
	if value != "" || fallback == nil || fallback.Word == nil {
		return value
	}
	if fallback.Op == syntax.DefaultUnset || fallback.Op == syntax.DefaultUnsetOrNull {
		return v.expand(fallback.Word.Parts, quoted)
	}
	return value
}

func unescape(literal string, quoted bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
