package analysis

import (
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/foreign"
	"github.com/hookrail/hookrail/internal/lang/shell"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// foreign handles code in a language other than the shell's, and returns what it prints.
func (a *analysis) foreign(outer *shell.Command, call *facts.Call, run program.Run, code shell.Code) word.Word {
	cmd, language := *outer, run.Language.String()
	if !a.shell.Enter(&cmd.Scope) {
		return word.Word{}
	}
	defer a.shell.Leave()
	if code.InScript() {
		if code.Source == cmd.Source {
			return word.Word{} // it starts itself
		}
		cmd.Source = code.Source
	}
	if !utils.HasField(cmd.Languages, language) {
		cmd.Languages += " " + language
	}
	switch hole := code.Text.With(strings.TrimSpace(code.Text.Raw())).Hole(); {
	case hole != nil && hole.Origin == word.Network:
		a.gap(cmd.Scope, facts.NetworkCode, "downloaded text runs as "+language+" code")
	case run.Language == program.PowerShell:
		a.gap(cmd.Scope, facts.PowerShell, facts.OfPowerShell().Gaps[0].Detail)
	case hole != nil && hole.Origin == word.File:
		var outputs []word.Word
		for _, code := range a.load(cmd.Scope, hole.Path, run.Language) {
			if code.Text.Hole() == nil {
				outputs = append(outputs, a.foreign(&cmd, call, run, code))
			}
		}
		return word.Join(outputs, "")
	case hole != nil && hole.Origin != word.Output:
		a.gap(cmd.Scope, facts.UnknownCode, "unknown text runs as "+language+" code: "+hole.Source)
	default:
		a.gap(cmd.Scope, facts.Unseen, language+" code is only skimmed")
		if (run.Language != program.OtherLanguage || !code.InScript()) && !isInstalled(code.Script) {
			return a.skim(&cmd, call, run, code)
		}
	}
	return word.Word{}
}

func (a *analysis) skim(cmd *shell.Command, call *facts.Call, run program.Run, code shell.Code) word.Word {
	source := foreign.Code{Text: code.Text, Language: run.Language, Args: run.Args, OnDisk: cmd.InScript()}
	if run.File.Text != "" {
		source.Path = word.Under(cmd.Dir, run.File)
	}
	cmd.Scope = cmd.Via(a.Decoders(code.Text.Raw())...)
	return foreign.Scan(source, &foreignHost{world: a.worldOf(cmd, call.Number), call: call})
}

// foreignHost turns what foreign code does into facts.
type foreignHost struct {
	*world
	call *facts.Call
}

func (h *foreignHost) Use(dir word.Word, use program.FileUse) {
	at := h.cmd.Scope
	if dir.Text != "" {
		at.Dir = h.analysis.disk.Folder(at, dir)
	}
	h.analysis.access(at, h.call, use)
}

func (h *foreignHost) Run(run program.Run, stdin word.Word, function string) word.Word {
	cmd := *h.cmd
	cmd.Stdin, cmd.HasStdin = stdin, stdin.Text != ""
	switch {
	case function != "":
		cmd.Scope = cmd.Via(function + "()")
	case len(run.Argv) == 0:
		cmd.Scope = cmd.Via("sh")
	}
	h.analysis.shell.Capture(&cmd)
	return h.analysis.start(cmd, h.call, run).Output
}
