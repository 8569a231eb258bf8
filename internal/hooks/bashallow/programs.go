package bashallow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The programs that can be approved, as they must be spelled.
const (
	// inert programs do nothing that an argument could make harmful, so any word will do.
	inert = "echo true false : sleep expr basename dirname seq pwd tr"
	// namers show only names and metadata, whatever their words turn out to be.
	namers = "ls stat readlink realpath"
	// optionProof programs have no option that writes or runs anything, so a file's name cannot be taken for one.
	optionProof = "cat head tail wc grep egrep fgrep du nl md5sum sha1sum sha256sum shasum"
	// byGrammar programs are harmless with the options that their grammar lists without a mark.
	byGrammar = "sed awk rg ag find fd fdfind sort cut tac paste comm join column fold fmt expand od hexdump rev base64 base32 diff cmp iconv " +
		"md5 sha224sum sha384sum sha512sum b2sum cksum zcat bzcat xzcat zstdcat gzip gunzip file tree df date uname hostname id " +
		"whoami groups uptime nproc free lscpu sw_vers getconf locale uuidgen pgrep pidof lsof ss netstat " +
		"which type whereis cd pushd popd gofmt command timeout time nice xargs rtk"
	systemFolders = "/bin /usr/bin /usr/local/bin /opt/homebrew/bin /usr/local/go/bin"
)

// isInstalled reports whether the program comes from PATH or a system folder.
func isInstalled(call *detector.Call) bool {
	spelled := call.Args[0]
	dir, _ := filepath.Split(spelled.Text)
	return word.IsPlain(spelled.Raw()) && (dir == "" || utils.HasField(systemFolders, strings.TrimSuffix(dir, "/")))
}

func (p *proof) onlyReads(call *detector.Call) bool {
	if call.Remote || call.Script != "" || !isInstalled(call) {
		return false
	}
	name, query := call.Args[0].Base().Text, program.ParseQuery(call.Args)
	switch {
	case p.isSteered(name, call):
		return false
	case asksAboutItself(name, call.Args[1:]):
		return !call.Wraps
	case query != nil:
		return !call.Wraps && hasListedOptions(query) && isHarmlessQuery(query)
	case name == "unzip":
		return len(call.Args) == 3 && call.Args[1].Text == "-l" && len(call.Operands) == 1
	case name == "find" && call.Wraps:
		return hasListedOptions(program.Parse(withoutExec(call.Args)))
	case call.Effect != program.ReadOnly:
		return false
	case utils.HasField(inert, name):
		return true
	case name == "test" || name == "[":
		return isPlainTest(call.Args[1:])
	case name == "set":
		return len(call.Args) > 1 && !slices.ContainsFunc(call.Args[1:], func(arg word.Word) bool {
			return !utils.HasField("-e +e -u -o -eu -eo -uo -euo pipefail errexit nounset", arg.Text)
		})
	}
	return hasListedOptions(call.Invocation) && p.isHarmlessUse(name, call)
}

// withoutExec returns find's words less the commands of -exec, which are calls of their own.
func withoutExec(args []word.Word) (own []word.Word) {
	inCommand := false
	for i, arg := range args {
		switch {
		case inCommand:
			inCommand = arg.Text != ";" && (arg.Text != "+" || args[i-1].Text != "{}")
		case arg.Text == "-exec" && !slices.ContainsFunc(program.Parse(own).Options, func(o program.Option) bool { return o.NeedsValue() && !o.HasValue }):
			inCommand = true
		default:
			own = append(own, arg)
		}
	}
	return own
}

func (p *proof) isHarmlessUse(name string, call *detector.Call) bool {
	switch name {
	case "git":
		return p.isTameGit(call)
	case "gh":
		return staysOnGitHub(call)
	case "go":
		// With @version, go fetches from whatever host the path names.
		return call.Sub() != "env" && !mentionsAny(call.Operands, "@") ||
			call.Sub() == "env" && len(call.Operands) > 0 && !mentionsAny(call.Operands, "PROXY AUTH")
	case "docker":
		return listsContainers(call)
	case "kubectl":
		return listsCluster(call)
	case "helm":
		return utils.HasField("list history version", call.Sub()) && !call.Has("--debug")
	case "tar":
		return listsArchive(call)
	case "jq":
		return !program.JqLooksOutside(call.Operand(0).Text)
	case "yq":
		return !mentionsAny(call.Operands, "env ENV load eval( system")
	case "ps":
		return !call.Has("-E") && !mentionsAny(call.Operands, "e E") && !mentionsAny(call.Values("-o -O"), "env")
	case "env":
		return call.Wraps && len(call.Options) == 0
	case "sh", "bash":
		return call.Has("-c") && program.OnlyOf(call.Options, "-c -e -u -l")
	case "xargs":
		return !call.Has("--process-slot-var")
	case "printf":
		return !call.Has("-v") && onlyFormats(call.Operands)
	case "exit", "break", "continue", "wait":
		return !slices.ContainsFunc(call.Args[1:], isNoNumber) // zsh evaluates anything else
	case "read":
		return !mentionsAny(call.Args, "[") // a subscript is evaluated
	case "strings":
		return !mentionsAny(call.Operands, "@") // a file of further arguments
	case "tee":
		return !slices.ContainsFunc(call.Operands, program.IsStdin) // it makes a file named -
	case "uniq", "xxd":
		// Some take whatever follows their input for the file to write.
		return len(call.Operands) == 0 || call.Args[len(call.Args)-1] == call.Operands[0]
	case "arch":
		return len(call.Args) == 1
	}
	return utils.HasField(namers, name) || utils.HasField(optionProof, name) || utils.HasField(byGrammar, name)
}

// onlyFormats refuses printf's %n, which assigns, and text where a number is due, which zsh evaluates.
func onlyFormats(operands []word.Word) bool {
	if len(operands) == 0 {
		return true
	}
	for _, conversion := range strings.Split(strings.ReplaceAll(operands[0].Text, "%%", ""), "%")[1:] {
		verb := strings.TrimLeft(conversion, "0123456789.-+# ") + " "
		if !strings.ContainsAny(verb[:1], "sbqc") &&
			(!strings.ContainsAny(verb[:1], "diufxoeg") || mentionsAny(operands[1:], "[ =") || slices.ContainsFunc(operands, isUnknownText)) {
			return false
		}
	}
	return true
}

func isUnknownText(w word.Word) bool { return !isPlain(w) || w.IsGlob() }

func isNoNumber(w word.Word) bool {
	return isUnknownText(w) || strings.Trim(w.Fill(func(*word.Hole) string { return "" }).Text, "0123456789") != ""
}

// hasListedOptions also refuses abbreviations, which the real program may complete differently.
func hasListedOptions(call *program.Invocation) bool {
	for _, option := range slices.Concat(call.Globals, call.Options) {
		if !option.Listed() || option.Changes() || option.Role.Changes() || option.IsAbbreviated() {
			return false
		}
		// Were the option to take no value in this version of the program, its value would be an option.
		value := option.Value.Text
		if len(value) > 1 && value[0] == '-' && (value[1] < '0' || value[1] > '9') && !option.Is("--regexp") && slices.Contains(call.Args, option.Value) {
			return false
		}
	}
	return true
}

// isPlainTest refuses -v, whose operand is evaluated, and any unknown word that could be -v.
func isPlainTest(args []word.Word) bool {
	for i, arg := range args {
		followsOperator := i > 0 && utils.HasField("-e -f -d -s -r -w -x -L -n -z = == != -eq -ne -lt -le -gt -ge", args[i-1].Text)
		precedesOperator := i+1 < len(args) && utils.HasField("= == != -eq -ne -lt -le -gt -ge", args[i+1].Text)
		if arg.Text == "-v" || arg.Text == "-R" || !isPlain(arg) && (arg.Splits || !followsOperator && !precedesOperator) {
			return false
		}
	}
	return true
}

func mentionsAny(words []word.Word, texts string) bool {
	for text := range strings.FieldsSeq(texts) {
		if slices.ContainsFunc(words, func(w word.Word) bool { return strings.Contains(w.Text, text) }) {
			return true
		}
	}
	return false
}
