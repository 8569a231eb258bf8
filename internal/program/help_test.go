package program

import (
	"context"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// These commands are known to print their options for --help and do nothing else. Those that are not installed are skipped.
const (
	// With these an operand's place decides its role, so the grammar must list every option that has a value.
	positionalCommands = "cp,mv,ln,install,rsync,timeout,nice,env,stdbuf,flock,xargs,watch,chroot,ionice,setsid,sudo,taskset," +
		"docker run,docker exec,docker-compose run,docker-compose exec,podman run,kubectl exec,uv run,dropdb,createdb"
	otherCommands = "rm,rmdir,mkdir,touch,cat,head,tail,sort,uniq,cut,tee,dd,truncate,shred,chmod,chown,chgrp,ls,du,df,stat,wc,sed,tar,gzip,xz,zstd," +
		"patch,diff,base64,make,wget,jq,rg,psql,pg_restore,mysql,mysqladmin,unshare,nsenter,prlimit,setpriv,script,su,runuser,wipefs,fdisk," +
		"docker,docker rm,docker build,docker push,docker volume rm,docker volume prune,docker system prune,docker image prune,docker-compose,docker-compose down," +
		"kubectl delete,kubectl apply,kubectl get,kubectl logs,kubectl scale,kubectl drain,kubectl create,kubectl run," +
		"helm,helm install,helm upgrade,helm uninstall,helm rollback,helm list,rclone sync,rclone delete,restic forget,uv,gh repo delete,gh release delete,gh api"
)

type arity uint8

const (
	noValue arity = iota
	optionalValue
	needsValue
)

// helpLine matches the spellings at the start of a line, and what follows the last of them.
var helpLine = regexp.MustCompile(`(?m)^ {0,6}((?:--?[\w-]+(?:=\S*)?, )*--\w[\w-]*)(\[?=\S*| [^ \n-]\S*(?:  |$| -))?`)

// kubectl shows every option with its default, and these are those of a switch.
var switchDefaults = []string{"=false:", "=true:"}

// optionsInHelp returns the long options that a help text describes.
func optionsInHelp(help string) map[string]arity {
	options := map[string]arity{}
	for _, match := range helpLine.FindAllStringSubmatch(help, -1) {
		kind, value := needsValue, strings.TrimSpace(match[2])
		switch {
		case value == "" || slices.Contains(switchDefaults, value):
			kind = noValue
		case strings.HasPrefix(value, "[="):
			kind = optionalValue
		}
		for spelling := range strings.SplitSeq(match[1], ", ") {
			if spelling, _, _ = strings.Cut(spelling, "="); strings.HasPrefix(spelling, "--") {
				options[spelling] = max(options[spelling], kind)
			}
		}
	}
	return options
}

func helpOf(t *testing.T, command string) string {
	t.Helper()
	words := strings.Fields(command)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	program := exec.CommandContext(ctx, words[0], append(words[1:], "--help")...)
	program.Dir = t.TempDir()
	program.Env = append(program.Environ(), "HOME="+program.Dir, "LC_ALL=C")
	help, err := program.CombinedOutput()
	if err != nil {
		t.Skipf("%s --help: %v", command, err)
	}
	return string(help)
}

// differsOnPurpose lists options whose help text misleads about their value.
var differsOnPurpose = []string{"rsync --help", "rclone --verbose"}

func TestGrammarsAgreeWithHelp(t *testing.T) {
	positional := strings.Split(positionalCommands, ",")
	for _, command := range slices.Concat(positional, strings.Split(otherCommands, ",")) {
		t.Run(command, func(t *testing.T) {
			described := optionsInHelp(helpOf(t, command))
			var missing []string
			for _, name := range slices.Sorted(maps.Keys(described)) {
				inv := Parse(plainWords(command + " " + name + " word"))
				options := slices.Concat(inv.Globals, inv.Options)
				if len(options) == 0 || slices.Contains(differsOnPurpose, strings.Fields(command)[0]+" "+name) {
					continue
				}
				switch option, hasValue := options[0], described[name] == needsValue; {
				case option.IsAbbreviated(), strings.Contains(option.entry, "=?"): // an optional value is often shown as a needed one
				case strings.HasSuffix(option.entry, "=2"): // help texts show two values in no one way
				case option.Listed() && option.NeedsValue() != hasValue:
					t.Errorf("%s: the help says that it needs a value: %v; the grammar has %s", name, hasValue, option.entry)
				case !option.Listed() && hasValue && slices.Contains(positional, command):
					missing = append(missing, name+"=")
				}
			}
			if len(missing) > 0 {
				t.Errorf("the grammar lacks %s", strings.Join(missing, " "))
			}
		})
	}
}

func TestOptionsInHelp(t *testing.T) {
	got := optionsInHelp("  -k, --kill-after=TIME  text\n      --color[=WHEN]  text\n  -a, --attach list   text\n--quiet, -q   be quiet\n" +
		"    --force=false:\n      --group <GROUP>\n  -v, --verbose  say more\n")
	want := map[string]arity{
		"--kill-after": needsValue, "--color": optionalValue, "--attach": needsValue, "--quiet": noValue,
		"--force": noValue, "--group": needsValue, "--verbose": noValue,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
