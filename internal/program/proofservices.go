package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The checks of the clients of services. An object's full text and a log often hold a secret, so only tables pass.

// checkGit judges the words alone. What the repository's settings make of a query is for the caller to check.
func checkGit(inv *Invocation) Doubt {
	// --submodule=diff also enters the submodules that only old commits have.
	if len(inv.Subs) == 0 || inv.Has("--submodule") || !OnlyOf(inv.Globals, "-C --no-pager --no-optional-locks") {
		return MayChange
	}
	// A merge that is made again runs the merge drivers, and writes objects.
	if slices.ContainsFunc(inv.Values("--diff-merges"), func(w word.Word) bool { return w.Text == "r" || w.Text == "remerge" }) {
		return MayChange
	}
	switch inv.Subs[0] {
	case "ls-remote":
		return ReachesHost.unless(len(inv.Operands) == 0 || utils.HasField("origin upstream", inv.Operands[0].Text))
	case "config": // the settings as a whole may hold tokens
		return ShowsSecret.unless(len(inv.Operands) == 1 && !inv.Has("--get-regexp") && !mentionsAny(inv.Operands, "http"))
	}
	return NoDoubt
}

// checkGh allows the queries whose answers hold no secret, to the host that the user is logged in to.
func checkGh(inv *Invocation) Doubt {
	switch {
	case len(inv.Subs) == 0 || !onlyAccepts(inv.Values("--header")):
		return MayChange
	case inv.Has("--hostname") || namesOtherForge(inv):
		return ReachesHost
	case inv.Subs[0] == "api":
		return ShowsSecret.unless(!mentionsAny(inv.Operands, "secret token variables hooks"))
	}
	return ShowsSecret.unless(utils.HasField("pr issue run workflow repo release search label status version", inv.Subs[0]) || inv.Sub() == "auth status")
}

func onlyAccepts(headers []word.Word) bool {
	return !slices.ContainsFunc(headers, func(header word.Word) bool {
		name, _, _ := strings.Cut(strings.ToLower(header.Text), ":")
		return name != "accept" && name != "x-github-api-version"
	})
}

func namesOtherForge(inv *Invocation) bool {
	const gitHub = "https://github.com/"
	isOtherURL := func(w word.Word) bool {
		isURL := strings.Contains(w.Text, "://") || strings.HasPrefix(w.Text, "//") || strings.HasPrefix(w.Text, "git@")
		return isURL && !strings.HasPrefix(w.Text, gitHub)
	}
	repositories := inv.Values("--repo")
	if inv.Subs[0] == "repo" {
		repositories = append(repositories, inv.Operands...)
	}
	return slices.ContainsFunc(inv.Operands, isOtherURL) || slices.ContainsFunc(repositories, func(w word.Word) bool {
		name := strings.TrimPrefix(w.Text, gitHub)
		return strings.Count(name, "/") > 1 || strings.ContainsAny(name, "@:") // more than OWNER/NAME
	})
}

func checkKubectl(inv *Invocation) Doubt {
	switch {
	case inv.Name != "kubectl" || len(inv.Subs) == 0 || inv.Has("--kustomize"):
		return MayChange
	case inv.Has("--filename"): // it may be a URL
		return ReachesHost
	case utils.HasField("describe logs", inv.Subs[0]) || inv.Has("--template --sort-by -v"):
		return ShowsSecret
	}
	isTable := !slices.ContainsFunc(inv.Values("--output"), func(format word.Word) bool { return !utils.HasField("wide name", format.Text) })
	return ShowsSecret.unless(isTable && !slices.ContainsFunc(inv.Operands, func(w word.Word) bool { return strings.Contains(strings.ToLower(w.Text), "secret") }))
}

func checkHelm(inv *Invocation) Doubt {
	if utils.HasField("search show", inv.Sub()) {
		return ReachesHost
	}
	return ShowsSecret.unless(inv.Sub() != "status" && !inv.Has("--debug"))
}

func checkDocker(inv *Invocation) Doubt {
	tables := []string{"ps", "images", "version", "container ls", "image ls", "volume ls", "network ls", "context ls", "system df", "compose version"}
	switch {
	case inv.Name != "docker" || len(inv.Subs) == 0:
		return MayChange
	case len(inv.Globals) > 0 || inv.Sub() == "search":
		return ReachesHost
	case slices.Contains(tables, inv.Sub()):
		return NoDoubt
	case inv.Subs[0] == "compose": // a project's files can include others from any host
		return ReachesHost
	}
	return ShowsSecret
}

// checkTmux allows only the plain facts about sessions, windows and panes. A format can run a command, or show a variable.
func checkTmux(inv *Invocation) Doubt {
	if len(inv.Globals) > 0 || mentionsAny(inv.Args, ";") {
		return MayChange
	}
	for _, arg := range inv.Args {
		for _, field := range strings.Split(arg.Text, "#")[1:] {
			kind, _, _ := strings.Cut(field, "_")
			if !utils.HasField("{session {window {pane {?session {?window {?pane S W I P", strings.TrimRight(kind, ":. ")) {
				return MayChange
			}
		}
	}
	return NoDoubt
}
