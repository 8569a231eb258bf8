package pathguard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Files, and folders with all that they hold. One without a leading slash lies in a home.
const (
	shellFiles = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .profile " +
		".zshrc .zshenv .zprofile .zlogin .zlogout .kshrc .cshrc .tcshrc .login " +
		".config/fish/config.fish .config/fish/conf.d .config/fish/functions .config/zsh .oh-my-zsh/custom .config/nushell/config.nu .config/nushell/env.nu " +
		".xprofile .xinitrc .pam_environment .config/environment.d " +
		"/etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zsh /etc/zshrc /etc/zshenv " +
		"/etc/zprofile /etc/environment /etc/paths /etc/paths.d /etc/ld.so.preload"
	loginFiles = ".ssh/authorized_keys .ssh/authorized_keys2 .ssh/config .ssh/rc " +
		"/etc/sudoers /etc/sudoers.d /etc/passwd /etc/group /etc/pam.d /etc/ssh/sshd_config /etc/ssh/sshd_config.d"
	jobFiles = ".config/systemd .local/share/systemd .config/autostart Library/LaunchAgents " +
		"/etc/crontab /etc/anacrontab /etc/cron.d /etc/cron.hourly /etc/cron.daily /etc/cron.weekly " +
		"/etc/cron.monthly /var/spool/cron /var/at/tabs /usr/lib/cron/tabs " +
		"/etc/systemd /lib/systemd /usr/lib/systemd /usr/local/lib/systemd /etc/init.d " +
		"/etc/rc.local /etc/xdg/autostart /Library/LaunchAgents /Library/LaunchDaemons"
	userGitFiles = ".gitconfig .config/git/config .config/git/hooks .git-hooks .githooks .git-templates"
)

func shellPlaces(j *judgement) []string { return append(j.locate(shellFiles), j.clientStartup()...) }
func loginPlaces(j *judgement) []string { return j.locate(loginFiles) }
func jobPlaces(j *judgement) []string   { return j.locate(jobFiles) }

func gitHookPlaces(j *judgement) []string {
	return append(j.locate(userGitFiles), utils.Resolve(filepath.Join(j.here.Start(), ".git", "hooks")))
}

// locate returns the absolute paths of a list.
func (j *judgement) locate(list string) (places []string) {
	home := utils.Resolve(j.home)
	for entry := range strings.FieldsSeq(list) {
		if entry[0] == '/' {
			places = append(places, entry)
		} else if j.home != "" {
			places = append(places, home+"/"+entry)
		}
	}
	return places
}

// isListed reports whether a change reaches one of a list's files. Making an empty folder changes nothing.
func (j *judgement) isListed(f file, list string) bool {
	if f.access.IsDir {
		return false
	}
	inHome, system := j.here.Secrets().InHome(f.path), strings.ToLower(strings.TrimPrefix(f.path, "/private"))
	for entry := range strings.FieldsSeq(list) {
		path := inHome
		if entry[0] == '/' {
			path = system
		}
		if len(path) >= len(entry) && strings.EqualFold(path[:len(entry)], entry) && (len(path) == len(entry) || path[len(entry)] == '/') {
			return !isTouch(f)
		}
	}
	return false
}

// isTouch reports whether an access leaves an existing file as it is.
func isTouch(f file) bool { return f.access.Role == program.Create && f.exists && !f.isDir }

func coversShellFile(j *judgement, f file) bool {
	dir, name := filepath.Split(f.path)
	inZDotDir := strings.HasPrefix(name, ".z") && utils.HasField(shellFiles, name) && filepath.Clean(dir) == j.event.Env.Get("ZDOTDIR")
	return j.isListed(f, shellFiles) || inZDotDir || j.isClientStartup(f)
}

// clientStartup returns the folders of shell code that the clients run before the agent's commands.
func (j *judgement) clientStartup() (folders []string) {
	for _, c := range client.All() {
		folders = append(folders, c.Paths(j.event.Env, c.Protected.Startup)...)
	}
	return folders
}

// isClientStartup lets old snapshots be deleted, which plants no code.
func (j *judgement) isClientStartup(f file) bool {
	return !f.access.IsDir && f.access.Role != program.Delete && slices.ContainsFunc(j.clientStartup(), func(folder string) bool {
		// The name comes first, to spare ordinary edits the look at the disk.
		return strings.Contains(f.path, filepath.Base(folder)) && utils.Within(f.path, utils.Resolve(folder))
	})
}

func coversLoginFile(j *judgement, f file) bool { return j.isListed(f, loginFiles) }
func coversJob(j *judgement, f file) bool       { return j.isListed(f, jobFiles) }

// coversServerList recognises a project's list of MCP servers. One deeper down is a plugin's or a test's.
func coversServerList(j *judgement, f file) bool {
	if !strings.EqualFold(filepath.Base(f.path), ".mcp.json") || f.access.IsDir || isTouch(f) {
		return false
	}
	dir := j.here.Real(filepath.Dir(f.path))
	return dir == j.here.Real(j.here.Start()) || dir == j.here.ProjectOf(dir)
}

func coversGitHook(j *judgement, f file) bool {
	path := strings.ToLower(f.path)
	_, inGit, found := strings.Cut(path, "/.git/")
	if !found {
		return f.access.Role != program.Chmod && j.isListed(f, userGitFiles)
	}
	isHook := inGit == "hooks" || strings.HasPrefix(inGit, "hooks/") || strings.HasPrefix(inGit, "modules/") && strings.Contains(inGit, "/hooks/")
	if !isHook && inGit != "config" {
		return false
	}
	// Deleting or copying a whole repository is no way to plant a hook.
	isIncidental := !f.named && (f.isDir || f.access.Role == program.Delete || f.access.Role == program.Chmod)
	runsNothing := f.access.IsDir || strings.HasSuffix(path, ".sample")
	return !isIncidental && !runsNothing && !j.isThrowaway(f.path) && !findsNothing(f)
}

// findsNothing reports whether a command deletes a file that is not there, or switches it off.
func findsNothing(f file) bool {
	access := f.access
	disarms := access.Role == program.Chmod && access.Call != nil && access.Call.Has("-x")
	deletes := access.Role == program.Delete && access.Call != nil && access.MovedTo.Text == ""
	return (deletes || disarms) && !access.Remote && isAbsent(f.path)
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return sys.IsMissing(err)
}

// movesGitHooks recognises a core.hooksPath that no review will see, since it is global or leads out of the project.
func movesGitHooks(j *judgement, call *facts.Call) facts.Match {
	if call.Name != "git" || !strings.HasPrefix(call.Sub(), "config") || len(call.Operands) != 2 ||
		!strings.EqualFold(call.Operands[0].Text, "core.hooksPath") {
		return facts.No
	}
	if call.Has("--global --system") || !j.isThrowaway(call.Dir.Text) && !j.here.InProject(j.here.Real(j.flagPath(call.Operands[1].Text))) {
		return facts.Yes
	}
	return facts.No
}

func installsCrontab(_ *judgement, call *facts.Call) facts.Match {
	if call.Name != "crontab" || call.Has("-l -r -T -V") || call.AsksForHelp() {
		return facts.No
	}
	if len(call.Operands) > 0 || call.HasStdin || call.Has("-e") {
		return facts.Yes
	}
	return facts.No
}
