package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The checks of the tools for text, files and the machine.

// checkGrep leaves out zgrep and its kin, which are shell scripts that pass file names to sed.
func checkGrep(inv *Invocation) Doubt { return MayChange.unless(inv.Name == "grep") }

func checkJq(inv *Invocation) Doubt { return ShowsSecret.unless(!JqLooksOutside(inv.Operand(0).Text)) }

func checkYq(inv *Invocation) Doubt {
	if mentionsAny(inv.Operands, "eval( system") {
		return MayChange
	}
	return ShowsSecret.unless(!mentionsAny(inv.Operands, "env ENV load"))
}

// checkStrings refuses @FILE, a file of further arguments.
func checkStrings(inv *Invocation) Doubt { return ShowsSecret.unless(!mentionsAny(inv.Operands, "@")) }

// checkTee refuses -, of which tee makes a file.
func checkTee(inv *Invocation) Doubt {
	return MayChange.unless(!slices.ContainsFunc(inv.Operands, IsStdin))
}

// inputComesLast is for programs of which some versions take whatever follows their input for the file to write.
func inputComesLast(inv *Invocation) Doubt {
	return MayChange.unless(len(inv.Operands) == 0 || inv.Args[len(inv.Args)-1] == inv.Operands[0])
}

// checkCompressor needs nothing more than its Refine, which reads the options exactly.
func checkCompressor(inv *Invocation) Doubt {
	return MayChange.unless(inv.Has("-c -l -t") || len(inv.Operands) == 0)
}

func checkTar(inv *Invocation) Doubt {
	switch {
	case len(inv.Args) > 1 && !strings.HasPrefix(inv.Args[1].Text, "-"):
		return MayChange.unless(len(inv.Args[1].Text) < maxTarLetters) // tar tf FILE is judged again as tar -t -f FILE
	case !inv.Has("--list") || !OnlyOf(inv.Options, "--list --file --verbose --gzip --bzip2 --xz --zstd"):
		return MayChange
	}
	// With a colon, tar takes the archive to be on another machine.
	return ReachesHost.unless(!mentionsAny(inv.Values("--file"), ":"))
}

// listsZip recognises unzip -l FILE.
func listsZip(inv *Invocation) bool {
	return len(inv.Args) == 3 && inv.Args[1].Text == "-l" && len(inv.Operands) == 1
}

func refineUnzip(e *Effects) {
	if listsZip(e.Invocation) {
		e.Effect = ReadOnly
	}
}

func checkUnzip(inv *Invocation) Doubt { return MayChange.unless(listsZip(inv)) }

// checkPs refuses the ways to show the environment of processes.
func checkPs(inv *Invocation) Doubt {
	return ShowsSecret.unless(!inv.Has("-E") && !mentionsAny(inv.Operands, "e E") && !mentionsAny(inv.Values("-o -O"), "env"))
}

// checkLsof refuses -i @HOST, which looks the name up, and the options that start with a plus.
func checkLsof(inv *Invocation) Doubt {
	if slices.ContainsFunc(inv.Operands, func(w word.Word) bool { return strings.HasPrefix(w.Text, "+") && w.Text != "+D" && w.Text != "+d" }) {
		return MayChange
	}
	return ReachesHost.unless(!mentionsAny(inv.Args, "@"))
}

// checkSockets refuses the filters of ss, in which a host's name is looked up.
func checkSockets(inv *Invocation) Doubt {
	return ReachesHost.unless(!slices.ContainsFunc(inv.Operands, func(w word.Word) bool {
		for field := range strings.FieldsSeq(w.Text) {
			isPort := strings.Trim(field, ":0123456789") == ""
			if !isPort && !utils.HasField("state listening established sport dport = == ( ) or and", field) {
				return true
			}
		}
		return false
	}))
}
