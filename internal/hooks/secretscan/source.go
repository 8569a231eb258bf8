package secretscan

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/shlex"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Claude Code lets no hook change the output of a command that fails. But it runs the shell code in
// $CLAUDE_ENV_FILE before each command, and reads the command's output file only after the shell has
// ended. So at SessionStart the hook adds code that calls it back when the shell exits with a failure.

// exitScript is that code, for bash 3.2 and later and for zsh. It has no comments, since it becomes
// part of every command line. It starts no process unless the command fails.
//
//   - It keeps a copy of the first standard output, so a redirection in the command cannot
//     put a user's file in its place. It leaves a pipe alone, which a background job's copy would keep open.
//   - zsh has a list of functions to call at exit. bash has one EXIT trap, so __hookrail_chain wraps
//     any other: one that was set before (printing it to a closed descriptor fails), or one that the
//     command sets. While that trap runs, exit is a function that redacts first.
//   - trap becomes a function only for a command that mentions it, and not for one that may set a RETURN,
//     DEBUG or ERR trap: those behave differently in a function. The patterns are spelled so that they
//     do not match themselves.
//   - It is one compound command, which the shell parses before it has read the user's aliases.
//
//go:embed exit.sh
var exitScript string

const (
	scriptStart = "# start of secret-scan\n"
	scriptEnd   = "# end of secret-scan\n"

	// failedFlag makes secret-scan redact its standard output. Its operands are the folder in which
	// the shell started, and the shell's whole command line.
	failedFlag = "failed-command"

	maxEnvScript = 4 << 20
)

// installExitScript puts the script into the file that the client runs before each command.
// A resume or a compaction may name the same file again, so it replaces an earlier copy.
func (in *inspection) installExitScript() error {
	path := client.StartupScript(in.event)
	if path == "" {
		return nil
	}
	command, err := in.callbackCommand()
	if err != nil {
		return err
	}
	data, err := utils.ReadFile(path, maxEnvScript)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	script := scriptStart + strings.Replace(exitScript, "@COMMAND@", command, 1) + scriptEnd
	before, rest, _ := strings.Cut(string(data), scriptStart)
	if _, after, installed := strings.Cut(rest, scriptEnd); installed {
		return sys.WriteFile(utils.Resolve(path), []byte(before+script+after), 0o600)
	}
	// Other hooks may be appending to the same file.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + script)
	return errors.Join(err, file.Close())
}

// callbackCommand spells a call of this binary with this instance's flags. It fixes the variables
// that say where the flags' files, the log and a -scanner are, since the command may change them.
func (in *inspection) callbackCommand() (string, error) {
	binary, err := os.Executable()
	words := []string{client.Of(in.event.Client).ProjectVariable + "=" + shellQuote(in.event.ProjectDir())}
	for _, variable := range [...]string{"HOME", "XDG_STATE_HOME", "PATH"} {
		words = append(words, variable+"="+shellQuote(in.event.Env.Get(variable)))
	}
	words = append(words, shellQuote(binary))
	if in.chained {
		words = append(words, name)
	}
	words = append(words, "-"+failedFlag)
	for _, arg := range in.args {
		words = append(words, shellQuote(arg))
	}
	return strings.Join(words, " "), err
}

// shellQuote works alike in bash and in zsh, whatever zsh's RC_QUOTES option says.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }

// redactFailedCommand is what the script calls. It runs the hook on an event of its own making,
// which gives it the usual deadline and audit record. After a failure the output is still held.
func redactFailedCommand(p hook.Process, operands []string) int {
	file, isFile := p.Stdout.(*os.File)
	if !isFile || len(operands) != 2 || !isClientOutput(file) {
		_, _ = fmt.Fprintf(p.Stderr, "%s: -%s is for the client's shell to call, with the client's output file as standard output\n", name, failedFlag)
		return 2
	}
	event := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%s,"cwd":%s,"tool_name":"Bash","tool_input":{"command":%s}}`,
		hook.PostToolUseFailure, hook.Quote(client.SessionIn(p.Env)), hook.Quote(operands[0]), hook.Quote(agentCommand(operands[1])))
	p.Args, p.Stdin, p.Stdout = p.Args[:len(p.Args)-len(operands)], strings.NewReader(event), io.Discard
	return newHook(file, false).Main(p)
}

// isClientOutput reports whether a file is named as the client names a command's output.
func isClientOutput(file *os.File) bool {
	path, err := sys.PathOf(file)
	return err == nil && filepath.Ext(path) == ".output" && filepath.Base(filepath.Dir(path)) == "tasks"
}

// agentCommand takes the agent's command out of the shell's command line, where it is the argument of the last eval.
func agentCommand(line string) string {
	if at := strings.LastIndex(line, scriptEnd[:len(scriptEnd)-1]); at >= 0 {
		line = strings.TrimSpace(line[at+len(scriptEnd)-1:])
	}
	words, _ := shlex.Split(line) // the words before an error are enough
	for i := len(words) - 2; i >= 0; i-- {
		if words[i] == "eval" {
			return words[i+1]
		}
	}
	return line
}

// redactOutputFile rewrites a failed command's output in place, since the client and
// the command's background jobs may have the file open.
func (in *inspection) redactOutputFile(ctx context.Context, output *os.File) (hook.Decision, error) {
	path, err := sys.PathOf(output)
	if err != nil {
		return hook.Decision{}, err
	}
	source, err := readSaved(path)
	if err != nil || source.Text == "" {
		return hook.Decision{}, err
	}
	in.exitDir, _ = os.Getwd() // a folder that is gone has no .env files
	c, scanErr := in.callChecker(ctx, &in.event.Tool, source)
	redacted, rule := c.Redact(source)
	switch {
	case ctx.Err() != nil:
		return hook.Decision{}, nil //nolint:nilerr // the process is about to end, and must not do so in mid-write
	case scanErr != nil:
		redacted = "[withheld: " + name + ": " + scanErr.Error() + "]\n"
	case rule == "":
		return hook.Decision{}, nil
	default:
		redacted += "\n[" + redactionNote + "]\n"
	}
	return hook.Decision{Rule: rule}, cmp.Or(scanErr, replaceOutput(output, path, source, redacted))
}

// replaceOutput keeps what a background job has added since the scan. The hold checks that part.
func replaceOutput(output *os.File, path string, scanned checker.Source, redacted string) error {
	reader, _, err := utils.OpenRegular(path)
	if err != nil {
		return err
	}
	defer reader.Close()
	added, err := io.ReadAll(io.NewSectionReader(reader, int64(len(scanned.Text)), maxSaved))
	if err == nil {
		err = output.Truncate(0)
	}
	if err == nil {
		_, err = output.Seek(0, io.SeekStart)
	}
	if err == nil {
		_, err = output.WriteString(redacted + string(added))
	}
	return err
}
