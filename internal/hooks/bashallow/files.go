package bashallow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/detector"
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
	var files *sensitive.Files
	for _, access := range p.Accesses {
		switch {
		case p.inTrustedScript(access.Scope), access.Role == program.List:
			continue
		case access.Call != nil && p.isTrusted(access.Call.Number) && access.Role != program.Read:
			continue
		case access.Role.Changes():
			return false
		case p.isGoSource(access.Path), p.isRevision(access.Spelled):
			continue
		}
		if files == nil {
			files = sensitive.New(p.event.Env)
		}
		targets, err := access.Targets()
		if err != nil || slices.ContainsFunc(targets, func(target detector.Target) bool {
			return p.mayHoldSecret(files, target.Path, access) || target.Real != target.Path && p.mayHoldSecret(files, target.Real, access)
		}) {
			return false
		}
	}
	return true
}

// mayHoldSecret goes further than path-guard, since a doubt here costs only the usual prompt.
func (p *proof) mayHoldSecret(files *sensitive.Files, path string, access *detector.Access) bool {
	top, _, _ := strings.Cut(path[1:], "/")
	if files.Kind(path) != sensitive.None || namesSecret(filepath.Base(path)) || strings.HasSuffix(path, "/.git/config") {
		return true
	}
	project, home := p.event.ProjectDir(), p.event.Env.Home()
	if (access.Recursive || access.Filter != nil) && (utils.Within(home, path) || utils.Within(utils.Resolve(home), path)) {
		return true
	}
	if !utils.Within(home, project) && (utils.Within(path, project) || utils.Within(path, utils.Resolve(project))) {
		return false
	}
	// Any program may keep a token in its own folder of the home.
	inHome := files.InHome(path)
	if strings.HasPrefix(inHome, ".") || strings.HasPrefix(inHome, "library") {
		isInstalled := strings.Contains(inHome, "/node_modules/") || strings.Contains(inHome, "/site-packages/") ||
			strings.HasPrefix(inHome, ".cargo/registry/") ||
			strings.Contains(inHome, "/plugins/cache/") || strings.Contains(inHome, "/skills/")
		onlyNamesTranscript := access.Role == program.Load && client.IsInTranscripts(inHome)
		return !isInstalled && !onlyNamesTranscript && filepath.Ext(inHome) != ".md"
	}
	// gawk takes a path in /inet for a connection.
	return utils.HasField("dev proc sys etc run inet inet4 inet6", top) && !utils.HasField(machineFacts, path) || strings.HasPrefix(path, "/private/etc")
}

// namesSecret reports whether the name of a data file, or of a setting, speaks of a secret.
func namesSecret(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	if utils.HasField(sourceExtensions, extension) {
		return false
	}
	return utils.HasField(".tfstate .tfvars .pem .key .ovpn", extension) || slices.ContainsFunc(utils.NameWords(name), func(part string) bool {
		return utils.HasField("secret secrets credential credentials creds token password passwords passwd pass apikey htpasswd extraheader kubeconfig", part)
	})
}
