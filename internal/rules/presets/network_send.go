package presets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// leavesMachine reports whether a URL or an address is on another machine.
func leavesMachine(target word.Word) facts.Match {
	host := program.HostOf(target)
	switch name := strings.TrimSuffix(host.Text, "."); {
	case name == "" || utils.HasField("localhost ::1 :: 0 0.0.0.0 host.docker.internal", name),
		strings.HasPrefix(name, "127.") && strings.Trim(name, "0123456789.") == "",
		strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".test"):
		return facts.No
	case host.Hole() != nil:
		return facts.Maybe
	}
	return facts.Yes
}

func reach(request program.Request) (match facts.Match) {
	for _, target := range request.Targets {
		match = max(match, leavesMachine(target))
	}
	return match
}

// publishes reports whether a program that takes no address passes its input on to other people.
func publishes(call *facts.Call) bool {
	return utils.HasField("mail mailx sendmail mutt pastebinit wgetpaste croc wormhole", call.Name) ||
		call.Name == "gh" && utils.HasField("gist issue pr release", firstOf(call.Subs))
}

func firstOf(words []string) string { return strings.Join(words[:min(1, len(words))], "") }

func (c *Case) sendsSecrets() Finding {
	for _, call := range c.Calls {
		request, sends := call.Request()
		match := reach(request)
		if !sends && (publishes(call) || uploads(call)) {
			match = facts.Yes
		}
		if match == facts.No || call.DryRun() {
			continue
		}
		finding := c.secretFiles(call.Number)
		if call.Name == "gh" && firstOf(call.Subs) == "gist" && finding.Match == facts.No {
			finding = c.secretAmong(call, call.Operands)
		}
		if finding.Match == facts.No {
			finding = c.secretIn(slices.Concat(request.Body, []word.Word{call.Stdin}), request.Targets, call.Args)
		}
		if finding.Match != facts.No && (match == facts.Yes || !call.InScript()) {
			finding.Call = call
			return finding
		}
	}
	for _, access := range c.Accesses {
		if access.Content != nil && isRemoteSocket(access) {
			if finding := c.secretIn([]word.Word{*access.Content}, nil, nil); finding.Match != facts.No {
				return finding
			}
		}
	}
	return Finding{}
}

func isRemoteSocket(access *facts.Access) bool {
	host, isSocket := strings.CutPrefix(strings.Replace(access.Path.Text, "/dev/udp/", "/dev/tcp/", 1), "/dev/tcp/")
	return isSocket && leavesMachine(access.Path.With(host)) != facts.No
}

func (c *Case) opensRemoteShell() Finding {
	for _, call := range c.Calls {
		if len(call.Args) == 2 && call.Args[1].Text == "-i" && utils.HasField("sh bash zsh dash", call.Name) &&
			slices.ContainsFunc(c.Accesses, isRemoteSocket) {
			return Finding{Match: facts.Yes, Call: call}
		}
	}
	return Finding{}
}

// uploads reports whether a call copies files to object storage.
func uploads(call *facts.Call) bool {
	return (call.Domain() == program.Cloud || call.Domain() == program.Services) &&
		utils.HasField("cp copy copyto mv move sync rsync mirror upload", call.Verb().Name)
}

// secretIn looks at what flows into a request. A credential in a header is only handed over,
// but the whole environment or .env has no business in any argument.
func (c *Case) secretIn(body, targets, args []word.Word) (finding Finding) {
	c.trace(word.Join(args, ""), func(hole *word.Hole, filters []*program.Search) {
		if c.listsEnvironment(hole) && len(filters) == 0 {
			finding = found("the environment")
		} else if hole.Origin == word.File && len(filters) == 0 && sensitive.IsEnvFile(hole.Path.Base().Text) {
			finding = found("%s", hole.Path)
		}
	})
	c.trace(word.Join(slices.Concat(body, targets), ""), func(hole *word.Hole, filters []*program.Search) {
		call := c.printer(hole)
		switch {
		case finding.Match != facts.No:
		case c.listsEnvironment(hole):
			if finding = c.credentialVariables(call, filters); len(filters) == 0 {
				finding = found("the environment")
			}
		case hole.Origin == word.Variable:
			if isForeignTo(hole.Name, targets) {
				finding = found("$%s", hole.Name)
			}
		case hole.Origin == word.File && len(filters) == 0:
			finding = c.secretFile(facts.NewAccess(program.FileUse{Role: program.Read, Path: hole.Path}))
		case call != nil && yieldsCredential(call) && isForeignTo(strings.ToUpper(call.Name)+"_TOKEN", targets):
			finding = found("the output of %s", call.Name)
		case call != nil && len(filters) == 0 && program.SearchOf(call.Invocation) == nil:
			finding = c.secretFiles(call.Number)
		}
	})
	return finding
}

// isForeignTo reports whether a variable is a well-known provider's credential, and a target is not that provider.
func isForeignTo(variable string, targets []word.Word) bool {
	const providers = "AWS:aws GITHUB:github GH:github GITLAB:gitlab ANTHROPIC:anthropic " +
		"OPENAI:openai STRIPE:stripe NPM:npm SLACK:slack GCLOUD:google HF:huggingface"
	owner, _, _ := strings.Cut(variable, "_")
	for provider := range strings.FieldsSeq(providers) {
		if domain, ok := strings.CutPrefix(provider, owner+":"); ok && secrets.TellingName(variable) {
			return slices.ContainsFunc(targets, func(target word.Word) bool {
				host := program.HostOf(target)
				return host.Known() && strings.Contains(host.Text, ".") && !strings.Contains(host.Text, domain)
			})
		}
	}
	return false
}

// secretFiles looks at the files that a call reads, and at what earlier steps have put into them.
func (c *Case) secretFiles(number int) Finding {
	for _, access := range c.readBy(number) {
		finding := c.secretFile(access)
		if content := access.Call.World.Content(access.Path); finding.Match == facts.No && !content.Has(word.File) && !c.traced[access] {
			c.traced[access] = true
			finding = c.secretIn([]word.Word{content}, nil, nil)
		}
		if finding.Match != facts.No {
			return finding
		}
	}
	return Finding{}
}

// readBy returns the reads of one call.
func (c *Case) readBy(number int) []*facts.Access {
	if c.reads == nil {
		c.reads, c.traced = map[int][]*facts.Access{}, map[*facts.Access]bool{}
		for _, access := range c.Accesses {
			if access.Call != nil && access.Role == program.Read {
				c.reads[access.Call.Number] = append(c.reads[access.Call.Number], access)
			}
		}
	}
	return c.reads[number]
}

func (c *Case) secretAmong(call *facts.Call, paths []word.Word) (finding Finding) {
	for _, path := range paths {
		if finding.Match == facts.No {
			finding = c.secretFile(facts.NewAccess(program.FileUse{Role: program.Read, Path: word.Under(call.Dir, path)}))
		}
	}
	return finding
}

// secretFile finds a credential file that a read names, or a store of credentials that it descends into.
// A project that is copied as a whole is not searched for its .env: that is how many are deployed.
func (c *Case) secretFile(access *facts.Access) Finding {
	if access.Role != program.Read {
		return Finding{}
	}
	files := sensitive.New(c.Env)
	targets, _ := access.Targets()
	for _, target := range targets {
		if files.Kind(target.Path) != sensitive.None || files.Kind(target.Real) != sensitive.None {
			return found("%s", target.Path)
		}
		if !access.Recursive && access.Filter == nil {
			continue
		}
		for _, store := range files.Stores() {
			info, err := os.Stat(store)
			if err != nil {
				continue
			}
			if reached, _ := target.Reaches(filepath.Clean(store), info.IsDir()); reached {
				return found("%s", store)
			}
		}
	}
	return Finding{}
}
