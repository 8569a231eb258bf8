package bashallow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/git"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// commandSections and commandNames make up the settings through which a query runs a command or fetches.
	// A name counts if it has one of these in it, which also covers sshCommand and the like.
	commandSections = "filter include includeif hook pager protocol"
	commandNames    = "fsmonitor external textconv command pager program promisor partialclone uploadpack helper askpass proxy vcs driver " +
		"clean smudge transferagent"

	// git status and git diff run this hook when they refresh the index.
	indexHook = "/post-index-change"

	maxSubmoduleDepth = 8
)

// repositorySteersGit reports whether the settings of the repository around dir could make a query run a command or contact a host.
func (p *proof) repositorySteersGit(call *facts.Call, dir string) bool {
	// A bare repository can be checked in, with settings of its own.
	if call.Wraps || git.BareAround(dir) != "" {
		return true
	}
	repo, ok := git.Find(dir)
	if !ok {
		return false
	}
	config, runsCode := p.settingsOf(repo)
	switch sub := call.Subs[0]; {
	case runsCode:
		return true
	case sub == "ls-remote":
		return !hasOnlyUsualRemotes(config)
	case utils.HasField("status diff diff-index diff-files describe submodule grep show stash ls-files", sub) || showsDiff(call):
		return p.submodulesRunCode(repo, 0)
	}
	return false
}

// settingsOf reads a repository's settings, and reports whether git may run code of the repository's.
func (p *proof) settingsOf(repo git.Repository) (config git.Config, runsCode bool) {
	config, err := git.Cached(p.ctx, "settings\x00"+repo.Root, repo.Config)
	if err != nil || utils.Exists(repo.CommonDir+"/hooks"+indexHook) {
		return nil, true
	}
	return config, slices.ContainsFunc(config, func(setting git.Setting) bool { return mayRunCode(repo, setting) })
}

func mayRunCode(repo git.Repository, setting git.Setting) bool {
	switch name := setting.Name(); {
	case setting.Key == "core.hookspath":
		isExpanded := strings.HasPrefix(setting.Value, "~") || strings.HasPrefix(setting.Value, "%")
		return isExpanded || utils.Exists(follow(repo.Root, setting.Value)+indexHook)
	case setting.Key == "core.worktree":
		return follow(repo.GitDir, setting.Value) != repo.Root
	case name == "url" || name == "insteadof":
		return strings.Contains(setting.Key+setting.Value, "::") // a remote helper, such as ext::
	case utils.HasField(commandSections, setting.Section()) || strings.HasPrefix(setting.Key, "lfs.customtransfer."):
		return true
	case setting.Section() == "alias": // none can take the place of a subcommand
		return false
	}
	return slices.ContainsFunc(strings.Fields(commandNames), func(part string) bool { return strings.Contains(setting.Name(), part) })
}

// follow resolves a path as the system would: a .. after a symlink leaves the link's target.
func follow(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	return utils.Resolve(path)
}

// hasOnlyUsualRemotes reports whether each remote is a folder or a repository on a public forge.
// Any other host is one that the repository has chosen.
func hasOnlyUsualRemotes(config git.Config) bool {
	return !slices.ContainsFunc(config, func(setting git.Setting) bool {
		switch setting.Section() {
		case "url", "http":
			return true
		case "branch": // its remote may be a URL
			return setting.Name() == "remote" && !isUsualRemote(setting.Value)
		}
		return setting.Section() == "remote" && setting.Name() == "url" && !isUsualRemote(setting.Value)
	})
}

func isUsualRemote(url string) bool {
	for host := range strings.FieldsSeq("github.com gitlab.com bitbucket.org codeberg.org") {
		for _, start := range [...]string{"https://" + host + "/", "git@" + host + ":", "ssh://git@" + host + "/"} {
			if strings.HasPrefix(url, start) {
				return true
			}
		}
	}
	return !strings.Contains(url, ":")
}

// submodulesRunCode covers the repositories in which git starts itself again, under their own settings.
func (p *proof) submodulesRunCode(repo git.Repository, depth int) bool {
	submodules, err := repo.Submodules(p.ctx, p.Env)
	return err != nil || slices.ContainsFunc(submodules, func(inner git.Repository) bool {
		_, runsCode := p.settingsOf(inner)
		return runsCode || depth == maxSubmoduleDepth || p.submodulesRunCode(inner, depth+1)
	})
}

// showsSecretSetting reports whether a query may print a setting that holds a credential.
func (p *proof) showsSecretSetting(call *facts.Call, repo git.Repository) bool {
	if call.Subs[0] == "config" && namesSecret(call.Operand(0).Text) {
		return true
	}
	config, _ := p.settingsOf(repo)
	return slices.ContainsFunc(config, func(setting git.Setting) bool {
		line := setting.Key + " = " + setting.Value
		return secrets.Mask(line) != line
	})
}
