package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

var shells = []Spec{
	{
		Names: "sh bash zsh dash ksh mksh ash rbash yash posh osh fish csh tcsh", Proof: Proof{Check: checkShell}, Style: OptionsFirst, Effect: ReadOnly, Prints: Nothing, Refine: refineShell,
		Options: "-c -s -i -l|--login -n -e -u -x -v -f -a -b -h -m -p -r -t -B -C -E -H -P -T -o= -O= --command= --emulate= " +
			"--noprofile --norc --posix --restricted --verbose --noediting --version --rcfile|--init-file=load",
	},
	{Names: "cmd", Refine: refineCmd},
	{Names: "pwsh|powershell", Style: SingleDash, Refine: func(e *Effects) {
		if !e.Has("-version -help") {
			e.Runs = append(e.Runs, Run{Code: word.Join(e.Args[1:], " "), Language: PowerShell})
		}
	}},
}

func refineShell(e *Effects) {
	operands := e.Operands
	// +e and +o name turn options off, and more options may follow them.
	if first := e.Operand(0).Text; strings.HasPrefix(first, "+") || first == "-" {
		skipped := 1
		if strings.HasSuffix(strings.ToLower(first), "o") {
			skipped = min(2, len(operands))
		}
		before := e.Args[:len(e.Args)-len(operands)]
		var same []word.Word
		if strings.Contains(first, "c") {
			same = append(same, word.Plain("-c")) // either sign will do
		}
		if strings.Contains(first, "n") {
			same = append(same, word.Plain("-i")) // which also overrides -n
		}
		e.Runs = append(e.Runs, Run{Argv: slices.Concat(before, same, operands[skipped:])})
		return
	}
	// Except in zsh, the value of -o is the next word even from the middle of a bundle: -oe pipefail.
	for i, arg := range e.Args[:len(e.Args)-len(operands)] {
		at := strings.IndexAny(arg.Text, "oO")
		isBundle := strings.HasPrefix(arg.Text, "-") && !strings.HasPrefix(arg.Text, "--")
		inMiddle := at > 0 && at < len(arg.Text)-1
		if isBundle && inMiddle && e.Name != "zsh" && i+1 < len(e.Args) {
			rest := []word.Word{arg.With(arg.Text[:at] + arg.Text[at+1:])}
			e.Runs = append(e.Runs, Run{Argv: slices.Concat(e.Args[:i], rest, e.Args[i+2:])})
			return
		}
	}
	for _, file := range e.Values("--rcfile") {
		e.RunFile(Shell, []word.Word{file})
	}
	code, hasCode := e.Value("--command")
	switch {
	case e.Has("--version") || e.Has("-n") && !e.Has("-i"):
		e.Prints = OwnText
	case hasCode:
		e.RunCode(code, operands...)
	case e.Has("-c") && len(operands) > 0:
		e.Runs = append(e.Runs, Run{Code: operands[0], Args: operands[1:]})
	case e.Has("-s"):
		e.RunStdin(Shell, operands...)
	default:
		e.RunFile(Shell, operands)
	}
	for i := range e.Runs {
		e.Runs[i].Tracing = tracingOf(e.Invocation)
	}
}

// refineCmd takes what Windows' cmd is given to run, by /c, /k, /r or its input, for unknown code.
func refineCmd(e *Effects) {
	stdin, isFed := e.Stdin()
	runs := func(arg word.Word) bool {
		text := strings.ToLower(arg.Text)
		isSwitch := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "-") // Git Bash needs //c
		takesCommand := strings.Contains(text, "/c") || strings.Contains(text, "/k") || strings.Contains(text, "/r")
		return !arg.Known() || isSwitch && takesCommand
	}
	if isFed || slices.ContainsFunc(e.Args[1:], runs) || isCmdWithSwitch(e.Args[0].Text) {
		e.RunCode(e.Unknown(word.Computed, append([]word.Word{stdin}, e.Args[1:]...)...))
	}
}

// isCmdWithSwitch recognises cmd/c, which Windows takes for cmd /c.
func isCmdWithSwitch(name string) bool {
	return utils.HasField("cmd/c cmd.exe/c cmd/k cmd.exe/k", strings.ToLower(name))
}

// programName returns the name in a program's path, which may be a Windows one.
func programName(path string) string {
	if isCmdWithSwitch(path) {
		return "cmd"
	}
	if strings.HasSuffix(strings.ToLower(path), ".exe") {
		path = path[strings.LastIndexByte(path, '\\')+1:]
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

// runsShellIfIdle is for programs that start a shell on their input when they are given no command.
func runsShellIfIdle(e *Effects) {
	if len(e.Runs) == 0 {
		e.RunStdin(Shell)
	}
}
