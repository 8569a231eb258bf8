// Package hookchain is the hook-chain program: it turns its arguments into a [hook.Chain] of hookrail's hooks.
package hookchain

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/hookrail/hookrail/internal/hooks/secretscan"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const help = `hook-chain runs several hooks in one process, on one analysis of the call, and merges their answers.

  hook-chain bash-block -preset default -- path-guard -preset default -- secret-scan

Each hook takes its usual flags, and runs only for the events and tools that it is meant for.
"hook-chain HOOK -h" lists a hook's flags, and "hookctl install --merged" registers the chain.

Flags:
  -version
    	print the version`

// Run is the program's whole main function.
func Run() {
	os.Exit(Main(hook.Process{Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// Main is [Run] with its I/O injected. It returns the exit status.
func Main(p hook.Process) int {
	first := ""
	if len(p.Args) > 0 && strings.HasPrefix(p.Args[0], "-") {
		first = strings.TrimLeft(p.Args[0], "-")
	}
	switch {
	case first == "version":
		_, _ = fmt.Fprintln(p.Stdout, registration.Chain, utils.Version())
	case first == "h" || first == "help" || !namesOneHook(p.Args) && isTerminal(p):
		_, _ = fmt.Fprintln(p.Stdout, help)
	default:
		return Parse(p.Args).Main(p)
	}
	return 0
}

func isTerminal(p hook.Process) bool {
	file, isFile := p.Stdin.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// namesOneHook reports whether args are those of a single hook, which then answers a person as it would alone.
func namesOneHook(args []string) bool {
	return len(args) > 0 && !slices.Contains(args, registration.ChainSeparator)
}

// Parse returns the chain that args describe. A mistake in them becomes a guard that fails, and so blocks calls.
func Parse(args []string) (chain hook.Chain) {
	entries := catalog.All()
	for start, end := range registration.Links(args) {
		link := linkOf(entries, args[start], args[start+1:end])
		// The clients, too, run an entry only once. A twin would find its approval used up.
		isTwin := func(other hook.Link) bool {
			return other.Hook.Name == args[start] && slices.Equal(other.Args, link.Args)
		}
		if !slices.ContainsFunc(chain, isTwin) {
			chain = append(chain, link)
		}
	}
	if len(chain) == 0 {
		return hook.Chain{mistake(errors.New("no hook is named"))}
	}
	return chain
}

func linkOf(entries []catalog.Entry, name string, args []string) hook.Link {
	at := slices.IndexFunc(entries, func(entry catalog.Entry) bool { return entry.Name == name })
	if at < 0 || entries[at].SendsCalls {
		_, err := catalog.Chainable(name)
		return mistake(err)
	}
	entry := &entries[at]
	if name == secretscan.Hook().Name {
		entry.Hook = secretscan.Chained()
	}
	return hook.Link{Hook: entry.Hook, Args: args, Concerns: entry.Concerns, Last: entry.KeepsRecords}
}

// mistake stands in for a hook that cannot be run. That may be a redactor, so output is withheld too.
func mistake(err error) hook.Link {
	return hook.Link{Hook: hook.Hook{Name: registration.Chain, Role: hook.Redactor, Help: help, Flags: func(*flag.FlagSet) hook.Build {
		return func() (hook.Policy, error) { return hook.Policy{}, err }
	}}}
}
