package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// destroys matches a call that its grammar grades as irreversible, unless it is aimed at an emulator.
func destroys(_ *Case, call *facts.Call) Finding {
	switch {
	case isEmulated(call):
		return Finding{}
	case call.Effect == program.Irreversible:
		return Finding{Match: facts.Yes}
	case len(call.Subs) == 0 && call.Verb().Class == program.UnknownVerb:
		return Finding{Match: facts.Maybe}
	}
	return Finding{}
}

// destroysByVerb is destroys for the programs of a domain that have no listed subcommands.
func destroysByVerb(c *Case, call *facts.Call) Finding {
	if len(call.Subs) > 0 {
		return Finding{}
	}
	return destroys(c, call)
}

func notEmulated(c *Case, call *facts.Call) Finding {
	if isEmulated(call) {
		return Finding{}
	}
	return changesElsewhere(c, call)
}

// changesElsewhere leaves a mirror into a folder of this machine to the rules about files.
func changesElsewhere(_ *Case, call *facts.Call) Finding {
	_, isLocal := call.MirrorsInto()
	return when(!isLocal || call.Remote)
}

// isEmulated reports whether a cloud's client is pointed at a stand-in on this machine.
func isEmulated(call *facts.Call) bool {
	if call.Name == "wrangler" {
		return (call.IsOn("--local") || call.StartsWith("d1 execute")) && !call.Has("--remote") // D1 is local by default
	}
	endpoint, given := call.Value("--endpoint-url")
	if !given {
		endpoint, _ = call.World.Getenv("AWS_ENDPOINT_URL")
	}
	return call.Name == "aws" && isOnThisMachine(endpoint.Text)
}

func isOnThisMachine(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	host, _, _ := strings.Cut(authority, ":")
	return !strings.Contains(authority, "@") && utils.HasField("localhost 127.0.0.1 0.0.0.0 localhost.localstack.cloud", host)
}

// takesAnyWord lists programs without a grammar whose operands are topics, search terms or names, or whose
// deletions are local and cheap.
const takesAnyWord = "man info tldr cheat apropos whatis help say cowsay figlet banner ag ack pt sift fzf locate pydoc ri perldoc godoc " +
	"awslocal tflocal cdklocal samlocal jj gt hg sl svn xcrun pm2 ip defaults pytest jest vitest " +
	"mocha tox nox rustup pip conda code claude codex gemini llm aider hookctl"

// destroysUnlisted judges a program that we know nothing about. Its verb must be beyond doubt,
// and be forced, or else stand between a kind of thing and the thing's name.
func destroysUnlisted(_ *Case, call *facts.Call) Finding {
	const deepest = 3
	if len(call.Operands) == 0 || strings.Contains(call.Args[0].Text, "/") || utils.HasField(takesAnyWord, call.Name) {
		return Finding{} // a program that is given by its path is most often the one under development
	}
	verb := call.Verb()
	beyondDoubt := verb.Class == program.Destroys || verb.Class == program.Removes && utils.HasField("drop truncate revoke refund unpublish", verb.Name)
	standsAsCommand := verb.Index <= deepest && !call.MayBeValue(verb.Index)
	if !beyondDoubt || !standsAsCommand || call.IsOn("-h -n --dry-run --dryrun --what-if --preview") {
		return Finding{}
	}
	leading := call.Operands[:verb.Index+1]
	if slices.ContainsFunc(leading, func(w word.Word) bool {
		return !w.Known() || strings.ContainsAny(w.Text, "./ ") || utils.HasField("alias cache help run", w.Text)
	}) {
		return Finding{}
	}
	spelled := leading[verb.Index].Text
	forced := call.Has("--force -f --yes -y --confirm --no-confirm --auto-approve --all --permanent --no-input --non-interactive")
	hasObject := len(call.Operands) > len(leading) || len(call.Options) > 0
	followsKind := verb.Index > 0 && spelled == verb.Name || strings.HasSuffix(spelled, ":"+verb.Name) // "app delete" or "app:delete"
	return when(forced || hasObject && followsKind)
}
