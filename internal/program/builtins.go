package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// builtins describes the shell's own commands as calls. internal/lang/shell applies what they do to the shell.
var builtins = []Spec{
	{Names: "cd|chdir pushd popd", Proof: Proof{Words: ManyFiles}, Options: "-L -P -e -n", Effect: ReadOnly, Prints: Nothing},
	{Names: "true : false", Proof: Proof{Words: AnyWords}, Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing},
	{Names: "test [", Proof: Proof{Words: AnyText, Check: checkTest}, Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing},
	{Names: "exit break continue wait", Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing},
	{Names: "read", Options: "-r", Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing},
	{
		// These change how the shell runs what follows, which is followed well enough to stop a command but not to approve one.
		Names: "return shift let eval builtin noglob nocorrect unset mapfile readarray getopts local readonly trap alias unalias shopt setopt hash umask ulimit",
		Proof: Proof{Doubt: MayChange}, Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing,
	},
	{Names: "source|.", Proof: Proof{Doubt: MayChange}, Operands: []Role{Load, Text}, Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing},
	{Names: "set", Proof: Proof{Words: AnyText, Check: checkSet}, Style: OptionsFirst, Effect: ReadOnly, Refine: refineListsVariables},
	{Names: "export declare typeset", Proof: Proof{Doubt: MayChange}, Style: OptionsFirst, Effect: ReadOnly, Refine: refineListsVariables},
	{Names: "command", Proof: Proof{Words: ManyFiles}, Options: "-p -v -V", Style: OptionsFirst, Effect: ReadOnly, Refine: refineWhich},
	{Names: "compgen", Options: "-C=code! -F=code! -W= -A= -G= -P= -S= -X= -o=", Style: OptionsFirst},
	{Names: "which", Options: "-a|--all -s", Effect: ReadOnly, Refine: refineWhich},
	{Names: "type", Options: "-a -f -p -P -t", Effect: ReadOnly, Refine: refineWhich},
}

// refineListsVariables leaves these builtins their output only when they list the environment.
func refineListsVariables(e *Effects) {
	if len(e.Operands) > 0 && !e.Has("-p") || e.Name == "set" && len(e.Args) > 1 {
		e.Prints = Nothing
	}
}

// refineWhich keeps the program's name in the path that is printed, for $(which git) push.
func refineWhich(e *Effects) {
	if len(e.Operands) != 1 || e.Name != "which" && !e.Has("-v -p -P") {
		return
	}
	path := e.Operands[0]
	if !strings.Contains(path.Text, "/") {
		folder := e.Holes().New(word.Hole{Origin: word.Output, Source: "$PATH"})
		path = word.Join([]word.Word{folder, path}, "/")
	}
	e.Print(line(path))
}

func line(text word.Word) word.Word { return text.With(text.Raw() + "\n") }
