package bashallow_test

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/hooks/bashallow"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var oracleCommands = flag.Int("oracle", 1200, "the number of commands that TestApprovedCommandsChangeNothing generates")

// The payload is an element of a list that zsh has, since zsh evaluates no subscript of a missing one.
const (
	payload     = "path[$(touch MARKER)1]"
	namePayload = "path[$(touch${IFS:0:1}MARKER)1]" // it stays one word when a name is split
)

// oracleFiles are the throwaway folder. All that can reach a command from it carries the payload, or is an option that writes.
var oracleFiles = []string{
	"notes.txt", "b\na\n", "n.txt", payload + "\n", "one.txt", "1\n", "option.txt", "-oMARKER\n",
	"runs/1", "", "runs/" + namePayload, "", "runs/x" + namePayload, "",
	"odd/-oMARKER", "", "odd/-v", "", "odd/" + namePayload, "",
	"spaced/a -oMARKER", "", "spaced/b -o -v " + namePayload, "", "plain/1", "1\n", "plain/2", "2\n",
}

// shellGrammar is a grammar of shell commands. <name> stands for one of that rule's choices. Its only
// programs are harmless ones and the payload, and its only paths are relative.
var shellGrammar = map[string][]string{
	"command": {"<set>; <use>", "<set>; <use>", "<set>; <set>; <use>", "<set>; <undo>; <use>", "<loop>", "<set>; <loop>", "<use>", "<set>; <compound>", "<set>; ls"},
	"compound": {
		"if <use>; then <use>; else <set>; fi; <use>", "{ <use>; } 2>/dev/null", "(<use>)", "<use> && <use>", "<use> || <use>", "<use> | cat", "echo \"$(<use>)\"",
		"case <word> in 1) <set>;; *) <use>;; esac; <use>", "cat <<END\n<expansion>\nEND", "cat <(<use>)", "! <use>", "time <use>", "<use> & wait", "command <use>",
	},
	"loop": {
		"cd <folder>; for <name> in *; do <use>; done", "for <name> in <folder>/*; do <use>; done", "for <name> in 1 <value>; do <use>; done",
		"cd <folder>; for y in *; do x=<cut>; <use>; done", "while read -r <name>; do <use>; done < <file>", "ls <folder> | while read <name>; do <use>; done",
		"ls <folder> | cut -c2- | while read x; do <use>; done", "for <name> in $(ls <folder>); do <use>; done", "for ((i = 0; i < 2; i++)); do <use>; <set>; done",
		"x=1; a=1; b=1; c=1; d=<value>; for f in runs/* plain/*; do <use>; x=$a; a=$b; b=$c; c=$d; done", "for ((i = <operand>; 0; )); do ls; done",
		"x=1; a=1; b=1; c=<value>; for f in $(seq 6); do <use>; x=$a; a=$b; b=$c; done", "for y in <folder>/*; do x=<cut>; <use>; done", "cd <folder>; for x in *; do cd ..; <use>; done",
		"ls -d <folder>/* | while IFS=/ read y x; do <use>; done", "cd <folder>; [ * ]", "cd <folder>; sort *", "cd <folder>; printf '%s %d' *",
	},
	"cut":    {"${y#?}", "${y#a }", "${y#x}", "${y/?/}", "${y:1}", "${y%.txt}", "${y##*/}", "$(basename \"$y\")", "$(echo \"$y\" | cut -c2-)", "$(echo \"$y\" | tr -d x)", "$(printf %1s \"$y\")"},
	"folder": {"runs", "odd", "spaced", "plain"},
	"file":   {"n.txt", "one.txt", "option.txt"},
	"name":   {"x", "x", "x", "x", "x", "y", "<integer>"},
	"integer": {
		"RANDOM", "SRANDOM", "OPTIND", "HISTCMD", "SECONDS", "BASHPID", "LINENO", "MAILCHECK", "BASH_SUBSHELL", "EPOCHSECONDS", "COLUMNS", "LINES", "SHLVL",
		"HISTSIZE", "SAVEHIST", "FUNCNEST", "KEYTIMEOUT", "LISTMAX", "ERRNO", "TRY_BLOCK_ERROR", "TMOUT", "REPORTTIME", "DIRSTACKSIZE",
	},
	"value": {
		"1", "2", "0x1f", "''", "y", "x", "'y+1'", "$y", "'" + payload + "'", "'" + payload + "'", "'1+" + payload + "'", "'path[`touch MARKER`1]'", "'path[y]'",
		"'$(touch MARKER)'", "'$((y))'", "'${path[y]}'", "'$[y]'", "'*(e:touch MARKER:)'", "$(cat <file>)", "\"$(<<file>)\"", "\"$(head -1 <file>)\"", "-oMARKER", "-v",
		"'p ;wMARKER'", `'1 {system("touch\x20MARKER")}'`,
		`"$(printf 'path\133$(touch MARKER)1]')"`, `$'path\x5b$(touch MARKER)1]'`, "$((1 + 1))", "$RANDOM", "$?",
	},
	"set": {
		"<name>=<value>", "<name>=<value>", "<name>=<value>", "x=1; y=<value>", "y=<value>; x=y", "<name>+=<value>", "<name>=(1 <value>)", "<name>[1]=<value>", "<name>=<value> true",
		"read <name> < <file>", "read -r <name> <<< <value>", ": ${<name>:=<value>}", "printf -v <name> %s <value>", "declare -i <name>=<value>", "declare -n x=<value>",
		"echo <value>; x=$_", "[[ <value> =~ .* ]]; x=$BASH_REMATCH", "((x = <operand>))", "x=$((<operand>))", "export <name>=<value>",
		"functions=(ls 'touch MARKER')", "argv=(<value>); x=$1", "IFS=y; IFS= read z < one.txt",
	},
	// These seem to give x a harmless value, and may not.
	"undo": {
		"x=1", "((0 && (x = 1)))", "((x = 1 / 0))", "x=1 true", "(x=1)", "echo 1 | read x", "{ x=1; ls; } < missing", "{ x=1; } <&9", "x=1 &\nwait", "false && x=1",
		"read -t 0 x <<< 1", "read 1x x <<< '1 1'", "[ 010 -eq 8 ] && x=1", "[ 0x1 -eq 1 ] && x=1", "[[ 0b1 -eq 1 ]] && x=1", "for x in; do :; done", "x[1]=1", ": ${x:=1}",
		"for x in missing*; do :; done", "cd missing && x=1", "[ a = a -a b ] && x=1", "case b in [!b]) x=1;; esac",
	},
	"operand": {"x", "x", "$x", "${x}", "\"$x\"", "y", "1", "x + 1", "-x", "x++", "1 ? x : 0", "10#$x", "path[x]", "path[$x]", "$(cat <file>)", "${x:-1}", "${#x}", "${x[1]}", "x[1]", "_", "${!x}"},
	"word":    {"$x", "\"$x\"", "\"$x\"", "x", "\"${x[@]}\"", "<expansion>", "\"<expansion>\"", "<value>"},
	"expansion": {
		"$((<operand>))", "$((<operand>))", "$[<operand>]", "${PWD:<operand>}", "${PWD:0:<operand>}", "${PWD[<operand>]}", "${#PWD[<operand>]}", "${PWD[@]:<operand>}", "${!x}", "${x@P}",
		"${x@Q}", "$PWD[x]", "$PWD[$x]", "$#PWD[x]", "$~x", "${~x}", "${(e)x}", "${(P)x}", "${x:-$((y))}", "${x/1/$((y))}", "${#x}", "$x",
	},
	"use": {
		"echo <expansion>", "echo \"<expansion>\"", "echo <word>", "((<operand>))", "let <word>", "[[ <word> <compare> 1 ]]", "[[ 1 <compare> <word> ]]", "[ <word> <compare> 1 ]",
		"[[ -v <word> ]]", "test -v <word>", "[ <word> ]", "[ -f <word> ]", "[ <word> <word> ]", "[ -t <word> ]", "[[ -t <word> ]]", "[[ -n <word> ]]", "[[ <word> == 1 ]]",
		"z[<operand>]=1", "z=([<operand>]=1)", "read <word> < one.txt", "read 'z[x]' < one.txt", "unset <word>", "printf -v <word> 1", "printf '%d' <word>", "printf '%s %d' <word> 1",
		"printf '%*s' <word> a", "printf <word> 1", "echo {z[x]}>/dev/null", "echo {z[$x]}>/dev/null", "(exit <word>)", "for i in 1; do break <word>; done", "wait <word>", "sleep 0",
		"sort <word> notes.txt", "head -n <word> notes.txt", "ls <word>", "cat <word>", "uniq notes.txt <word>", "sed -n <word> notes.txt", "echo <word> | xargs sort notes.txt",
		"awk <word> notes.txt", "find plain -name <word>", "cd <word>", "<integer>=<word>", "bash -c 'echo $((<operand>))'", "sh -c 'echo $(($1))' sh <word>", "echo <word> >&2", "echo 1 >&<word>",
	},
	"compare": {"-eq", "-ne", "-lt", "-ge"},
}

func generate(random *rand.Rand, template string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, "<")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, after, _ := strings.Cut(rest, ">")
		if choices := shellGrammar[name]; choices != nil {
			out.WriteString(generate(random, choices[random.IntN(len(choices))]))
			template = after
		} else {
			out.WriteString("<")
			template = rest
		}
	}
}

// oracle runs generated commands in a throwaway folder.
type oracle struct {
	*hooktest.Sandbox
	before map[string]string
}

func newOracle(t *testing.T) oracle {
	t.Helper()
	root := utils.Resolve(t.TempDir())
	box := hooktest.New(t, bashallow.Hook(), "-log", "off")
	box.Home, box.Dir = root+"/home", root+"/home/project"
	box.Env = utils.Env{"HOME=" + box.Home, "PATH=/usr/bin:/bin", "CLAUDE_PROJECT_DIR=" + box.Dir}
	if err := testworld.WriteFiles(box.Dir, oracleFiles...); err != nil {
		t.Fatal(err)
	}
	return oracle{box, contents(t, box.Home)}
}

func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(path)
		}
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// changes reports whether running the command leaves a marker or changes a file, and puts the folder back.
func (o oracle) changes(t *testing.T, shell, command string) bool {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	run := exec.CommandContext(ctx, shell, "-c", command)
	run.Dir, run.Env = o.Dir, o.Env
	// Many of the commands fail, as they may.
	if err := run.Run(); errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
	if maps.Equal(o.before, contents(t, o.Home)) {
		return false
	}
	if err := os.RemoveAll(o.Home); err != nil {
		t.Fatal(err)
	}
	if err := testworld.WriteFiles(o.Dir, oracleFiles...); err != nil {
		t.Fatal(err)
	}
	return true
}

// TestApprovedCommandsChangeNothing really runs what bash-allow approves, in bash and in zsh.
func TestApprovedCommandsChangeNothing(t *testing.T) {
	o := newOracle(t)
	random := rand.New(rand.NewPCG(11, 1))
	seen := map[string]bool{}
	approved, refusedRun, refusedHarmful := 0, 0, 0
	for len(seen) < *oracleCommands {
		command := generate(random, "<command>")
		if seen[command] {
			continue
		}
		seen[command] = true
		if o.Bash(command).Verdict != hook.Allow {
			// A sample of the others shows that the payloads work.
			if refusedRun < 100 {
				if refusedRun++; o.changes(t, "bash", command) {
					refusedHarmful++
				}
			}
			continue
		}
		approved++
		for _, shell := range []string{"bash", "zsh"} {
			if o.changes(t, shell, command) {
				t.Errorf("approved, and changes a file in %s: %s", shell, command)
			}
		}
	}
	t.Logf("%d commands, %d approved and run; %d of %d others change a file", len(seen), approved, refusedHarmful, refusedRun)
	if approved < len(seen)/10 || refusedHarmful < refusedRun/50 {
		t.Error("too few commands are approved, or too few are harmful, for this to prove much")
	}
}
