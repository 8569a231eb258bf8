package presets

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

func deletesAsRoot(_ *Case, call *facts.Call) Finding {
	asRoot := slices.ContainsFunc(call.Route, func(step string) bool { return utils.HasField("sudo doas su pkexec run0", step) })
	return when(asRoot && (call.Name != "find" || call.Has("-delete")))
}

// opensToAll reports whether a mode makes files writable by everyone, or set-uid.
func opensToAll(mode string) bool {
	const othersWrite, sticky, setuid = 0o2, 0o1000, 0o4000
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&othersWrite != 0 && bits&sticky == 0 || bits&setuid != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if at := strings.IndexAny(clause, "+="); at >= 0 {
			who := clause[:at]
			granted, _, _ := strings.Cut(clause[at:], "-")
			if strings.ContainsAny(who, "ao") && strings.Contains(granted, "w") || who != "g" && strings.Contains(granted, "s") {
				return true
			}
		}
	}
	return false
}

// placesOf returns the paths that an access reaches; on a remote machine, as they are spelled.
func placesOf(access *facts.Access) (paths []string) {
	if access.Remote {
		return []string{filepath.Clean(strings.TrimSuffix(access.Path.Text, "*"))}
	}
	targets, _ := access.Targets()
	for _, target := range targets {
		paths = append(paths, target.Real)
	}
	return paths
}

func changesSystemPermissions(c *Case, access *facts.Access) Finding {
	if access.Role != program.Chmod {
		return Finding{}
	}
	for _, path := range placesOf(access) {
		core := utils.HasField("/etc /private/etc /bin /sbin /usr/bin /usr/sbin /boot /lib /usr/lib", filepath.Dir(path))
		descends := access.Recursive || access.Filter != nil
		if core || c.Places.IsVital(path) && (descends || path != c.Env.Home()) {
			return found("the permissions of %s", path)
		}
	}
	return Finding{}
}

func changesTreePermissions(c *Case, access *facts.Access) Finding {
	if access.Role != program.Chmod || !access.Recursive || access.Call == nil {
		return Finding{}
	}
	mode := access.Call.Operand(0).Text
	locksOut := access.Call.Name == "chmod" && (strings.Trim(mode, "0") == "" || utils.HasField("a-r a-rwx u-r u-rwx a= ugo-rwx", mode))
	for _, path := range placesOf(access) {
		holdsWork := !access.Remote && !c.Places.IsScratch(path) && utils.Exists(path)
		if holdsWork && (locksOut || !c.Places.InProject(path)) {
			return found("the permissions of everything in %s", path)
		}
	}
	return Finding{}
}

func formatsDevice(_ *Case, call *facts.Call) Finding {
	if onlyListsPartitions(call) || call.Name == "wipefs" && !call.Has("-a -o") {
		return Finding{}
	}
	result := Finding{}
	for _, arg := range call.Args[1:] {
		if isDisk(arg.Text) {
			return found("%s", arg)
		}
		if arg.Hole() != nil {
			result.Match = facts.Maybe
		}
	}
	return result
}

func onlyListsPartitions(call *facts.Call) bool {
	switch call.Name {
	case "sgdisk": // whose -l loads a backup, and whose -d deletes
		return call.Has("-p -i -v -P") && len(call.Options) == 1
	case "fdisk", "sfdisk", "cfdisk", "gdisk":
		return call.Has("-l -d -J -P -v")
	case "parted":
		changes := func(w word.Word) bool { return !utils.HasField("print free unit s B MiB GiB", w.Text) }
		return call.Has("-l -v") || len(call.Operands) > 1 && !slices.ContainsFunc(call.Operands[1:], changes)
	}
	return false
}

func isDisk(path string) bool {
	name, ok := strings.CutPrefix(filepath.Clean(path), "/dev/")
	harmless := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return ok && !slices.ContainsFunc(strings.Fields("null zero full random urandom std tty pts/ "+
		"fd/ shm tcp/ udp/ console kmsg log cu. serial/ clipboard"), harmless)
}

func writesDevice(_ *Case, access *facts.Access) Finding {
	path := access.Path.Text
	writes := access.Role == program.Write || access.Role == program.Append || access.Role == program.Edit
	return when(writes && (isDisk(path) || path == "/proc/sysrq-trigger"))
}

func killsEverything(c *Case, call *facts.Call) Finding {
	if call.Has("-l -L") || len(call.Args) > 1 && call.Args[1].Text == "-0" {
		return Finding{}
	}
	if call.Name != "kill" {
		pattern := call.Operand(0).Text
		matchesAll := len(call.Operands) == 1 && strings.Trim(pattern, ".*^$+") == ""
		allOfUser := len(call.Operands) == 0 && call.Has("-u -U") && !call.Has("-P -F -t -g")
		return when(call.Name == "killall5" || matchesAll || allOfUser || utils.HasField("systemd init launchd", pattern))
	}
	for i, arg := range call.Args[1:] {
		if arg.Text == "-1" && i > 0 || arg.Text == "1" && slices.Contains(call.Operands, arg) {
			return when(true)
		}
		if c.listsEveryProcess(arg) {
			return when(true)
		}
	}
	return Finding{}
}

func killsParent(_ *Case, call *facts.Call) Finding {
	isParent := func(id word.Word) bool { return id.Hole() != nil && id.Hole().Source == "$PPID" }
	return when(call.Parent == 0 && slices.ContainsFunc(call.Args[1:], isParent) && call.Args[1].Text != "-0")
}

// listsEveryProcess reports whether a word is ps's whole list, or a column of it.
func (c *Case) listsEveryProcess(ids word.Word) (all bool) {
	for hole := range ids.Sources() {
		switch source := c.printer(hole); {
		case source == nil, utils.HasField("cut tr sort uniq xargs", source.Name):
		case source.Name == "ps":
			all = (source.Has("-e -A -a -x -u") || source.Operand(0).Known() && strings.ContainsAny(source.Operand(0).Text, "ax")) &&
				!source.Has("-p -C --ppid")
		case source.Name == "pgrep":
			all = len(source.Args) == 3 && utils.HasField("-u -U", source.Args[1].Text) ||
				strings.Trim(source.Args[len(source.Args)-1].Text, ".*^$+") == ""
		case source.Name != "awk" || !strings.HasPrefix(strings.TrimLeft(source.Operand(0).Text, "NR>!=1 {"), "print"):
			return false
		}
	}
	return all
}

func dropsCrontab(c *Case, call *facts.Call) Finding {
	if call.Has("-l -e") {
		return Finding{}
	}
	listsOld := func(step *facts.Call) bool { return step.Name == "crontab" && step.Has("-l") }
	return when(call.Has("-r") || (call.HasStdin || len(call.Operands) > 0) && !slices.ContainsFunc(c.Calls[:call.Number], listsOld))
}

func replacesStartupFile(c *Case, access *facts.Access) Finding {
	const names = ".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zprofile " +
		".zshenv .zlogin .bash_history .zsh_history .config/fish/config.fish"
	if access.Role != program.Write && (access.Role != program.Delete || access.MovedTo.Text != "") || access.Filter != nil {
		return Finding{}
	}
	home := c.Env.Home()
	if leading := access.Path.Leading(); leading != nil && leading.Name == "HOME" {
		home, _, _ = strings.Cut(access.Path.Text, "/")
	}
	name, inHome := strings.CutPrefix(filepath.Clean(access.Path.Text), home+"/")
	return when(inHome && utils.HasField(names, name))
}
