package bashallow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/place/reach"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	machineFacts     = "/etc/os-release /etc/hostname /etc/hosts /etc/shells /proc/cpuinfo /proc/meminfo /proc/loadavg /proc/uptime /proc/version"
	sourceExtensions = ".go .ts .tsx .mts .js .jsx .mjs .cjs .vue .svelte .py .pyi .rb .rs .java .kt " +
		".scala .c .h .cc .cpp .hpp .cs .swift .php .ex .dart .zig .proto " +
		".md .mdx .rst .sh .css .scss .html"
)

// hasHarmlessAccesses reports whether the command changes no file, and opens none that may hold a secret.
func (p *proof) hasHarmlessAccesses() bool {
	finder := reach.New(p.ctx, p.Env, p.places)
	for _, access := range slices.Concat(p.Accesses, p.Indirect) {
		switch {
		case isApprovalStore(access.Path.Text):
			return false
		case p.InTrustedScript(access.Scope), access.Role == program.List:
			continue
		case p.IsTrusted(access.Call) && access.Role != program.Read:
			continue
		case access.Role.Changes():
			return false
		case p.IsGoSource(access.Path), p.IsRevision(access.Spelled):
			continue
		}
		targets, err := access.Targets()
		if err != nil || slices.ContainsFunc(targets, func(target facts.Target) bool { return p.targetMayHoldSecret(target, access) }) {
			return false
		}
		if finder.MayShowSecret(access, namesSecret) {
			return false
		}
	}
	return true
}

func (p *proof) targetMayHoldSecret(target facts.Target, access *facts.Access) bool {
	if p.mayHoldSecret(target.Path, access) || target.Real != target.Path && p.mayHoldSecret(target.Real, access) {
		return true
	}
	return descends(access) && access.Role == program.Read && reachesGitCredential(target)
}

// isApprovalStore recognises the folder whose file names are the codes with which a waiting call is approved.
func isApprovalStore(path string) bool {
	return strings.Contains(filepath.Clean(path)+"/", "/hookrail/approvals/")
}

func descends(access *facts.Access) bool { return access.Recursive || access.Filter != nil }

// mayHoldSecret goes further than path-guard, since a doubt here costs only the usual prompt.
func (p *proof) mayHoldSecret(path string, access *facts.Access) bool {
	if p.isSecretFile(path) || isGitSettings(path, descends(access)) {
		return true
	}
	project, home := p.places.Start(), p.Env.Home()
	if descends(access) && (utils.Within(home, path) || utils.Within(p.places.Home(), path)) {
		return true
	}
	if !utils.Within(home, project) && (utils.Within(path, project) || utils.Within(path, utils.Resolve(project))) {
		return false
	}
	// Any program may keep a token in its own folder of the home.
	if inHome := p.places.Secrets().InHome(path); strings.HasPrefix(inHome, ".") || strings.HasPrefix(inHome, "library") {
		onlyNamesTranscript := access.Role == program.Load && client.IsInTranscripts(inHome)
		return !isPublishedCode(inHome) && !onlyNamesTranscript && filepath.Ext(inHome) != ".md"
	}
	if rest, ok := strings.CutPrefix(path, "/private/"); ok { // where macOS keeps /etc
		path = "/" + rest
	}
	// gawk takes a path in /inet for a connection.
	top, _, _ := strings.Cut(path[1:], "/")
	return utils.HasField("dev proc sys etc run inet inet4 inet6", top) && !utils.HasField(machineFacts, path)
}

func (p *proof) isSecretFile(path string) bool {
	return p.places.Secrets().Kind(path) != sensitive.None || namesSecret(filepath.Base(path))
}

// isPublishedCode recognises the packages, plugins and skills that are installed in a home's hidden folders.
func isPublishedCode(inHome string) bool {
	return slices.ContainsFunc([]string{"/node_modules/", "/site-packages/", "/.cargo/registry/", "/plugins/cache/", "/skills/"}, func(folder string) bool {
		return strings.Contains("/"+inHome, folder)
	})
}

// isGitSettings reports whether a path is a config file of a repository or a submodule, where a remote's
// URL may have a password in it, or is a folder of git's records that a search would find one in.
func isGitSettings(path string, descends bool) bool {
	_, inRecords, ok := strings.Cut(path+"/", "/.git/")
	if !ok {
		return false
	}
	if name := filepath.Base(path); name == "config" || name == "config.worktree" {
		return true
	}
	return descends && (inRecords == "" || strings.HasPrefix(inRecords, "modules/"))
}

// reachesGitCredential reports whether a search from the top of a repository enters .git, where its settings hold a credential.
func reachesGitCredential(target facts.Target) bool {
	config := target.Real + "/.git/config"
	if reached, _ := target.Reaches(config, false); !reached {
		return false
	}
	const maxSize = 1 << 20
	data, _ := utils.ReadFile(config, maxSize) // the search cannot show what cannot be read
	return secrets.Mask(string(data)) != string(data)
}

// namesSecret reports whether the name of a data file, or of a setting, speaks of a secret.
func namesSecret(name string) bool {
	lower := strings.ToLower(name)
	if utils.HasField(sourceExtensions, filepath.Ext(lower)) {
		return false
	}
	// A copy keeps its kind, as terraform.tfstate.backup and server.key~ do.
	extensions := strings.Split(strings.TrimSuffix(lower, "~"), ".")[1:]
	if slices.ContainsFunc(extensions, func(extension string) bool { return utils.HasField("tfstate tfvars pem key ovpn", extension) }) {
		return true
	}
	return slices.ContainsFunc(utils.NameWords(name), func(part string) bool {
		return utils.HasField("secret secrets credential credentials creds token password passwords passwd pass apikey htpasswd extraheader kubeconfig", part)
	})
}
