package program

import (
	"slices"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// fileChangers are the programs that change nothing but the paths in their Files, each with the options under
// which that holds. Backups are left out, and so is cp -r, which writes through the links below its target.
var fileChangers = [...]struct{ name, options string }{
	{"rm", "-r -f -d -v"},
	{"unlink", ""},
	{"mv", "-f -n -v"},
	{"cp", "-f -n -p -v"},
	{"mkdir", "-p -v -m"},
	{"touch", "-a -c -m"},
	{"tee", "-a"},
	{"truncate", "-c -s"},
	{"chmod", "-R -v"},
	{"sed", "-i -e -E -n -s -z"},
}

// NamesItsChanges reports whether a call with known words changes only the paths that its grammar
// reports, apart from making the missing folders above them. What it runs in turn is not counted.
func (inv *Invocation) NamesItsChanges() bool {
	for _, changer := range fileChangers {
		if inv.Args[0].Base().Text == changer.name && OnlyOf(inv.Options, changer.options) {
			return inv.Name != "sed" || isPlainSedEdit(inv)
		}
	}
	return false
}

// isPlainSedEdit reports whether sed keeps no backup, and all of its script is understood.
func isPlainSedEdit(inv *Invocation) bool {
	if slices.ContainsFunc(inv.Values("-i"), func(suffix word.Word) bool { return suffix.Text != "" }) {
		return false
	}
	scripts, files := inv.Values("-e"), inv.Operands
	if len(files) > 0 && files[0].Text == "" { // BSD's -i ''
		files = files[1:]
	}
	if len(files) == 0 || isBackupSuffix(files[0].Text) {
		return false
	}
	if len(scripts) == 0 {
		scripts = files[:1]
	}
	script := word.Join(scripts, "\n")
	_, understood := parseSed(script.Text)
	return understood && script.Known()
}

// Detaches reports whether the program is one that lets a command outlive the shell.
func (inv *Invocation) Detaches() bool {
	return utils.HasField("nohup setsid disown daemonize systemd-run at batch tmux screen", inv.Name)
}
