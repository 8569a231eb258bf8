package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

var (
	command          = []Role{Argv}
	operandThenArgv  = []Role{Text, Argv}
	commandAsOneText = []Role{Command}
)

// wrappers run another command, and do little else.
var wrappers = []Spec{
	{
		Names: "sudo", Operands: command, Style: Prefixes, Prints: Nothing, Refine: refineSudo,
		Options: "-A|--askpass -a|--auth-type= -c|--login-class= -b|--background -B|--bell " +
			"-C|--close-from= -D|--chdir=dir -E --preserve-env=? -e|--edit -g|--group= -H|--set-home " +
			"-h|--host= -i|--login -K|--remove-timestamp -k|--reset-timestamp -l|--list -N|--no-update -n|--non-interactive -P|--preserve-groups " +
			"-p|--prompt= -R|--chroot= -r|--role= -S|--stdin -s|--shell -t|--type= " +
			"-T|--command-timeout= -U|--other-user= -u|--user= -V|--version -v|--validate",
	},
	{Names: "doas", Options: "-L -n -s -a= -C= -u=", Operands: command, Prints: Nothing, Refine: runsShellIfIdle},
	{
		Names:   "pkexec run0",
		Options: "-u|--user= -g|--group= -D|--chdir=dir --setenv=env --keep-cwd", Operands: command, Prints: Nothing, Refine: runsShellIfIdle,
	},
	{Names: "gosu su-exec setuidgid envdir faketime setarch runcon repeat", Operands: operandThenArgv, Prints: Nothing},
	{
		Names: "su runuser", Style: Prefixes, Prints: Nothing, Refine: refineSu,
		Options: "-c|--command|--session-command=code -f|--fast -g|--group= -G|--supp-group= -l|--login -m|-p|--preserve-environment -P|--pty " +
			"-s|--shell= -u|--user= -w|--whitelist-environment=",
	},
	{Names: "newgrp", Prints: Nothing, Refine: runsShellIfIdle},
	{Names: "sg", Options: "-c=code", Operands: []Role{Text, Command}, Prints: Nothing},
	{
		Names: "env|genv", Proof: Proof{Words: ManyFiles, Check: checkEnv}, Operands: command, Style: Prefixes, Effect: ReadOnly, Refine: refineEnv,
		Options: "-i|--ignore-environment -0|--null -u|--unset= -C|--chdir=dir -S|--split-string= -v|--debug -P= -a|--argv0= " +
			"--block-signal=? --default-signal=? --ignore-signal=? --list-signal-handling",
	},
	{Names: "exec", Proof: Proof{Doubt: MayChange}, Options: "-c -l -a=", Operands: command, Effect: ReadOnly, Prints: Nothing},
	{
		Names: "time|gtime", Proof: Proof{Words: ManyFiles}, Operands: command, Style: Prefixes, Effect: ReadOnly, Prints: Nothing,
		Options: "-p|--portability -v|--verbose -q|--quiet -l -h -a|--append -f|--format= -o|--output=write",
	},
	{
		Names: "timeout|gtimeout", Proof: Proof{Words: ManyFiles}, Operands: operandThenArgv, Style: Prefixes | OptionsFirst, Effect: ReadOnly, Prints: Nothing,
		Options: "-f|--foreground -p|--preserve-status -v|--verbose -k|--kill-after= -s|--signal=",
	},
	{Names: "nice", Proof: Proof{Words: ManyFiles}, Options: "-n|--adjustment= -NUM", Operands: command, Style: Prefixes, Effect: ReadOnly, Prints: Nothing},
	{Names: "winpty", Operands: command, Prints: Nothing},
	{Names: "nohup", Operands: command, Prints: Nothing},
	{Names: "setsid", Options: "-c|--ctty -f|--fork -w|--wait", Operands: command, Prints: Nothing},
	{Names: "stdbuf|gstdbuf", Options: "-i|--input= -o|--output= -e|--error=", Operands: command, Style: Prefixes, Effect: ReadOnly, Prints: Nothing},
	{
		Names: "flock", Operands: operandThenArgv, Style: Prefixes, Prints: Nothing,
		Options: "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock -o|--close -F|--no-fork --verbose " +
			"-w|--wait|--timeout= -E|--conflict-exit-code= -c|--command=code",
	},
	{
		Names: "watch", Proof: Proof{Doubt: MayChange}, Operands: commandAsOneText, Style: Prefixes, Effect: ReadOnly, Refine: refineWatch,
		Options: "-b|--beep -c|--color -C|--no-color -d|--differences=? -e|--errexit -g|--chgexit -n|--interval= -p|--precise " +
			"-q|--equexit= -r|--no-rerun -t|--no-title -w|--no-wrap -x|--exec",
	},
	{Names: "ionice", Options: "-c|--class= -n|--classdata= -p|--pid= -P|--pgid= -u|--uid= -t|--ignore", Operands: command, Prints: Nothing},
	{
		Names:   "taskset chrt",
		Options: "-a|--all-tasks -c|--cpu-list -p|--pid -f|--fifo -r|--rr -o|--other -b|--batch -i|--idle", Operands: operandThenArgv, Prints: Nothing,
	},
	{Names: "chroot", Options: "--userspec= --groups= --skip-chdir", Operands: operandThenArgv, Style: OptionsFirst, Prints: Nothing, Refine: runsShellIfIdle},
	{
		Names:   "unshare nsenter",
		Options: "-t|--target= -S|--setuid= -G|--setgid= -R|--root=? -w|--wd=?", Operands: command, Prints: Nothing, Refine: runsShellIfIdle,
	},
	{Names: "caffeinate", Options: "-d -i -m -s -u -t= -w=", Operands: command, Prints: Nothing},
	{Names: "busybox toybox coreutils unbuffer chronic fakeroot catchsegv torsocks proxychains eatmydata ifne pkgx", Operands: command, Prints: Nothing},
	{Names: "arch", Proof: Proof{Check: takesNoWords}, Options: "-arch= -e=env -d=", Operands: command, Style: SingleDash, Effect: ReadOnly},
	{Names: "strace ltrace", Options: "-o|--output=write -e= -p= -s= -u= -E=env -P= -a= -I= -b= -S= -X= -O=", Operands: command, Prints: Nothing},
	{Names: "ssh-agent", Options: "-c -s -D -d -k -a= -E= -O= -P= -t=", Operands: command},
	{
		Names:   "prlimit",
		Options: "-p|--pid= -o|--output= -n|--nofile=? -u|--nproc=? -v|--as=? -t|--cpu=? -c|--core=? -s|--stack=? -f|--fsize=?", Operands: command,
	},
	{
		Names:   "setpriv",
		Options: "--reuid= --regid= --ruid= --euid= --rgid= --egid= --groups= --inh-caps= --ambient-caps= --bounding-set= --pdeathsig=", Operands: command,
	},
	{Names: "numactl", Options: "-N|--cpunodebind= -C|--physcpubind= -m|--membind= -i|--interleave= -p|--preferred=", Operands: command},
	{Names: "cpulimit", Options: "-l|--limit= -p|--pid= -e|--exe=", Operands: command},
	{Names: "rlwrap", Options: "-f|--file= -H|--history-filename= -C|--command-name= -S|--substitute-prompt= -s|--histsize=", Operands: command},
	{Names: "firejail dbus-run-session dbus-launch systemd-inhibit linux32 linux64 tini dumb-init", Operands: command},
	{
		Names: "bwrap", Operands: command,
		Options: "--bind=2 --bind-try=2 --ro-bind=2 --ro-bind-try=2 --dev-bind=2 --symlink=2 --setenv=2 " +
			"--unsetenv= --chdir= --proc= --dev= --tmpfs= --dir= --uid= --gid= --hostname=",
	},
	{Names: "sandbox-exec", Options: "-f=load -n= -p= -D=", Operands: command},
	{Names: "xcrun", Options: "-sdk= -toolchain= -f|-find=", Operands: command, Style: SingleDash},
	{Names: "gdb", Style: SingleDash, Refine: func(e *Effects) {
		if at := slices.IndexFunc(e.Args, func(arg word.Word) bool { return arg.Text == "--args" }); at > 0 {
			e.RunArgv(e.Args[at+1:])
		}
	}},
	{
		Names: "perf",
		Subs: []Spec{
			{Names: "stat record trace", Options: "-e|--event= -o|--output= -F|--freq= -p|--pid= -r|--repeat= -C|--cpu= --call-graph=", Operands: command},
		},
	},
	{Names: "watchexec", Options: "-w|--watch= -e|--exts= -f|--filter= -i|--ignore= -d|--debounce= -s|--signal= --shell=", Operands: commandAsOneText},
	{Names: "valgrind", Operands: command, Prints: Nothing},
	{
		Names:   "xvfb-run",
		Options: "-a|--auto-servernum -s|--server-args= -n|--server-num= -e|--error-file= -f|--auth-file= -w|--wait=", Operands: command, Prints: Nothing,
	},
	{
		Names:    "systemd-run",
		Options:  "-u|--unit= -p|--property= -E|--setenv=env --uid= --gid= --working-directory=dir --description= --on-active= --on-calendar=",
		Operands: command,
	},
	{Names: "sshpass", Options: "-p= -f=load -d= -e -P= -v", Operands: command, Prints: Nothing},
	{Names: "entr", Options: "-a -c -d -n -p -r -s -z", Operands: commandAsOneText},
	{
		Names: "hyperfine",
		Options: "-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -S|--shell= -p|--prepare=code " +
			"-s|--setup=code -c|--cleanup=code --export-json=write --export-markdown=write --export-csv=write",
		Operands: []Role{Code},
	},
	{
		Names:    "script",
		Options:  "-a|--append -e|--return -f|--flush -q|--quiet -c|--command=code -t=? -T= -O= -I= -B=",
		Operands: []Role{Append, Argv}, Refine: runsShellIfIdle,
	},
	{Names: "at batch", Options: "-f= -q= -t= -l -r -d -c", Refine: func(e *Effects) { e.RunFile(Shell, e.Values("-f")) }},
	{Names: "screen", Options: "-S= -c= -t= -p= -e= -h= -s= -T= -d -m -D -L -r -x -X", Operands: command},
	{Names: "tmux", Proof: Proof{Check: checkTmux}, Options: "-L= -S= -f=load -c=code -T= -2 -u -v -V", Style: OwnOptions, Subs: []Spec{
		{
			Names:   "new-session|new new-window|neww split-window|splitw run-shell|run respawn-pane|respawnp display-popup|popup",
			Options: "-s= -n= -t= -c=dir -e=env -F= -x= -y= -l= -p=", Operands: commandAsOneText,
		},
		{Names: "send-keys|send", Options: "-t= -N= -l -R -X", Refine: refineSendKeys},
		{Names: "capture-pane|capturep", Proof: Proof{Doubt: ShowsSecret}, Options: "-p -e -J -N -C -q -t= -S= -E=", Effect: ReadOnly},
		tmuxListings, tmuxDisplay,
	}},
}

func refineSudo(e *Effects) {
	switch {
	case e.Has("-l -v -V -K"):
		e.Runs = nil
	case e.Has("-e"):
		e.Runs = nil
		for _, file := range e.Operands {
			e.Use(Edit, file)
		}
	case len(e.Runs) == 1 && len(e.Runs[0].Env) > 0 && strings.HasPrefix(e.Runs[0].Argv[0].Text, "-"):
		e.Runs[0].Argv = append(e.Args[:1:1], e.Runs[0].Argv...) // options may follow the variables
	case e.Has("-s -i") && len(e.Operands) == 1:
		e.Runs = nil
		e.RunCode(e.Operands[0])
	case e.Has("-s -i"):
		runsShellIfIdle(e)
	}
}

func refineSu(e *Effects) {
	rest := e.Operands
	if e.Operand(0).Text == "-" {
		rest = rest[1:]
	}
	switch {
	case e.Has("-u"):
		e.RunArgv(rest)
	case len(e.Runs) == 0 && len(rest) > 1:
		e.RunArgv(append([]word.Word{word.Plain("sh")}, rest[1:]...)) // what follows the user goes to the shell
	default:
		runsShellIfIdle(e)
	}
}

func refineEnv(e *Effects) {
	if len(e.Runs) > 0 || e.Has("-S") {
		e.Prints = Nothing
	}
	// -S splits its value much as a shell would, and the pieces may be options or assignments.
	if text, ok := e.Value("-S"); ok {
		start := 1 + slices.IndexFunc(e.Args[1:], func(arg word.Word) bool { return strings.HasSuffix(arg.Text, text.Text) })
		e.Runs = nil
		e.RunCode(text.With("env "+strings.ReplaceAll(text.Raw(), `\_`, " ")+` "$@"`), e.Args[start+1:]...)
		return
	}
	clears, operands := e.Has("-i"), e.Operands
	if e.Operand(0).Text == "-" {
		clears, operands = true, operands[1:]
	}
	// env $(cat .env) npm start
	for len(operands) > 1 && isEnvFile(operands[0]) {
		operands = operands[1:]
	}
	e.Runs = nil
	e.RunArgv(operands)
	for i := range e.Runs {
		var emptied []word.Word
		for _, name := range e.Values("-u") {
			emptied = append(emptied, name.With(name.Raw()+"="))
		}
		e.Runs[i].ClearEnv, e.Runs[i].Env = clears, append(emptied, e.Runs[i].Env...)
	}
}

// isEnvFile reports whether a word is what a .env file on disk holds, as it is or filtered.
func isEnvFile(w word.Word) (found bool) {
	for hole := range w.Sources() {
		name := hole.Path.Base().Text
		switch {
		case hole.Origin == word.File && hole.From == nil && (strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env")):
			found = true
		case hole.Origin != word.Computed || slices.ContainsFunc(hole.From, func(from word.Word) bool { return from.Known() && from.Text != "" }):
			return false
		}
	}
	return found && w.Splits && w.Hole() != nil
}

func refineWatch(e *Effects) {
	if e.Has("-x") {
		e.Runs = nil
		e.RunArgv(e.Operands)
	}
}

// refineSendKeys reads keys that end in Enter as a command. The pane may hold any program,
// so the text is searched like a script, for definite matches only.
func refineSendKeys(e *Effects) {
	last := len(e.Operands) - 1
	if key := e.Operand(last).Text; key == "Enter" || key == "C-m" {
		e.Runs = append(e.Runs, Run{Code: word.Join(e.Operands[:last], " "), Source: Source{Task: "tmux send-keys"}})
	}
}

// runAsUnknownWrapper follows a program without a grammar into a well-known command that stands where wrappers
// take theirs: after "--", or after "run" or "exec" and at most one more word, such as a version.
func (e *Effects) runAsUnknownWrapper() {
	const wellKnown = "git rm sh bash zsh find rsync make npm npx pnpm yarn"
	if len(e.Specs) > 0 || len(e.Args) < 4 || strings.Contains(e.Args[0].Text, "/") {
		return
	}
	at := slices.IndexFunc(e.Args[:len(e.Args)-1], func(arg word.Word) bool { return utils.HasField(wellKnown, arg.Text) })
	if at < 2 {
		return
	}
	own := slices.DeleteFunc(slices.Clone(e.Args[1:at]), func(arg word.Word) bool { return strings.HasPrefix(arg.Text, "-") })
	followsVerb := len(own) > 0 && len(own) <= 2 && utils.HasField("run exec", own[0].Text)
	if followsVerb || e.Args[at-1].Text == "--" {
		e.RunArgv(e.Args[at:])
	}
}
