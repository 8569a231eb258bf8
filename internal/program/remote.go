package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const copyOptions = "-4 -6 -A -C -p -q -v -c= -D= -F=load -i=load -J= -l= -o= -P= -S= -X= "

var remoteShells = []Spec{
	{
		Names: "ssh autossh", Operands: []Role{Text, Command}, Effect: Outside, Prints: Downloaded, Refine: refineSSH,
		Options: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y " +
			"-B= -b= -c= -D= -E=append -e= -F=load -I= -i=load -J= -L= -l= -m= -O= -o= -P= -p= -Q= -R= -S= -W= -w=",
	},
	{
		Names: "pssh|parallel-ssh pdsh clush", Operands: commandAsOneText, Style: Remote | OptionsFirst, Effect: Outside, Prints: Downloaded,
		Options: "-h|--hosts= -H|--host= -w= -x= -g= -l|--user= -p|--par= -t|--timeout= -o= -e= -O= -f= -R=",
	},
	{Names: "mosh", Options: "--ssh= -p|--port= --server=", Operands: operandThenArgv, Style: Remote, Effect: Outside, Prints: Downloaded},
	{Names: "scp", Options: copyOptions + "-r -3 -O -T -B", Effect: Outside, Prints: Downloaded, Refine: refineSCP},
	{Names: "sftp", Options: copyOptions + "-r -a -f -N -b=load -B= -R= -s=", Effect: Outside, Prints: Downloaded, Refine: refineSFTP},
}

func refineSSH(e *Effects) {
	if !e.Has("-N -G -V -n -W") {
		runsShellIfIdle(e)
	}
	for i := range e.Runs {
		e.Runs[i].Remote = true
	}
	runsSSHSettings(e)
}

func runsSSHSettings(e *Effects) {
	for _, setting := range e.Values("-o") {
		if end := strings.IndexAny(setting.Text, "= "); end >= 0 {
			if key := strings.ToLower(setting.Text[:end]); utils.HasField("proxycommand localcommand remotecommand knownhostscommand", key) {
				e.Runs = append(e.Runs, Run{Code: setting.With(setting.Text[end+1:]), Remote: key == "remotecommand", NoStdin: true})
			}
		}
	}
}

func refineSCP(e *Effects) {
	if runsSSHSettings(e); len(e.Operands) < 2 {
		return
	}
	target := e.Operands[len(e.Operands)-1]
	for _, source := range e.Operands[:len(e.Operands)-1] {
		to := target
		if e.IsDir(target) || strings.HasSuffix(target.Text, "/") {
			to = word.Under(target, source.With(source.Text[strings.IndexByte(source.Text, ':')+1:]).Base())
		}
		switch {
		case !IsRemotePath(source) && IsRemotePath(target):
			e.Files = append(e.Files, FileUse{Role: Read, Path: source, Recursive: e.Has("-r")})
		case !IsRemotePath(source):
			e.copyFile(placement{source, to}, e.Has("-r"))
		case IsRemotePath(target):
		case strings.Contains(to.Text, "*") || to.IsGlob():
			e.savesIn(target)
		default:
			e.Use(Write, to)
		}
	}
}

// refineSFTP reads the uploads among the commands in a batch.
func refineSFTP(e *Effects) {
	runsSSHSettings(e)
	batch, _ := e.Stdin()
	if file, ok := e.Value("-b"); ok && !IsStdin(file) {
		text, _ := e.ReadCode(file)
		batch = word.Plain(text)
	}
	for line := range strings.Lines(batch.Text) {
		words := strings.Fields(strings.TrimLeft(line, "-@"))
		if len(words) < 2 || !utils.HasField("put mput reput", words[0]) {
			continue
		}
		if words = words[1:]; words[0][0] == '-' && len(words) > 1 {
			words = words[1:]
		}
		e.Files = append(e.Files, FileUse{Role: Read, Path: batch.With(word.Wild(strings.Trim(words[0], `"'`))), Recursive: true})
	}
}
