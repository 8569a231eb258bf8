package pathguard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/setup/registration"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/internal/store/trust"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const ownPrograms = registration.Programs

func (j *judgement) setup() settings.Place {
	return settings.Place{Env: j.event.Env, Project: j.here.Start()}
}

// settingsPlaces lists the settings files, also behind symlinks.
func settingsPlaces(j *judgement) (places []string) {
	for _, path := range j.settingsFiles() {
		dir, name := filepath.Split(path)
		places = append(places, slices.Compact([]string{path, filepath.Join(utils.Resolve(dir), name), utils.Resolve(path)})...)
	}
	return places
}

// settingsFiles lists the files that decide which hooks run here.
func (j *judgement) settingsFiles() []string {
	if j.settings == nil {
		for _, c := range client.All() {
			j.settings = append(j.settings, c.ControlFiles(j.event.Env, j.here.Start())...)
		}
	}
	return j.settings
}

func coversSettings(j *judgement, f file) bool {
	if f.access.IsDir || isTouch(f) || f.access.Role == program.Chmod && !f.named {
		return false
	}
	path := strings.ToLower(f.path)
	if f.named && client.IsSettingsName(path) {
		isFixture := j.isThrowaway(f.path) || strings.Contains(path, "/testdata/")
		if !isFixture || switchesHooksOff(f) {
			return true
		}
	}
	// Only a file with such a name can be a settings file, or the target of a link to one. Other edits skip the look at the disk.
	if !utils.HasField(".json .jsonc .toml .d", filepath.Ext(path)) && !client.IsShimName(path) && !strings.Contains(path, "settings") {
		return false
	}
	// A settings file can be reached under another name only if it is a symlink, which one system call tells.
	mayBeHere := func(place string) bool {
		if strings.Contains(path, strings.ToLower(filepath.Base(place))) {
			return true
		}
		_, err := os.Readlink(place)
		return err == nil
	}
	return slices.ContainsFunc(j.settingsFiles(), mayBeHere) &&
		slices.ContainsFunc(j.places(j.ruleByID(settingsID)), func(place string) bool { return utils.Within(path, strings.ToLower(place)) })
}

func (j *judgement) ruleByID(id string) *rule {
	if at := slices.IndexFunc(j.rules, func(r *rule) bool { return r.ID == id && r.user == nil }); at >= 0 {
		return j.rules[at]
	}
	return nil
}

func switchesHooksOff(f file) bool {
	return f.access.Content != nil && client.MentionsOffSetting(f.access.Content.Text)
}

// ruleFiles returns the files that the flags of this hook, and of the others in the settings, name.
func (j *judgement) ruleFiles() []string {
	if j.namedFiles != nil {
		return j.namedFiles
	}
	named := slices.Concat(j.configFiles, j.projectPolicy())
	setup := j.setup()
	for _, file := range setup.Files(j.event.Client) {
		// Broken settings are for hookctl doctor to report. Most files are not worth parsing.
		data, _ := utils.ReadFile(file.Path, maxIgnoreFile)
		flags := strings.ReplaceAll(string(data), hook.ProjectFlag, "")
		if !slices.ContainsFunc(strings.Fields(registration.FileFlags), func(name string) bool { return strings.Contains(flags, "-"+name) }) {
			continue
		}
		document, _ := settings.Parse(file, string(data))
		for _, instance := range setup.Instances(document) {
			named = j.appendNamedFiles(named, instance.Args, j.here.Start())
		}
	}
	j.namedFiles = []string{}
	for _, path := range named {
		j.namedFiles = append(j.namedFiles, j.here.Spellings(path)...)
	}
	return j.namedFiles
}

// projectPolicy returns the folder of the project's policy files, if it has one, and the files that were trusted with them.
func (j *judgement) projectPolicy() []string {
	root, found := hook.FindProject(j.event, hook.ProjectFolder)
	if !found {
		return nil
	}
	paths := []string{filepath.Join(root, hook.ProjectFolder)}
	for name := range trust.PolicyOf(j.event.Env, root).Digests {
		paths = append(paths, filepath.Join(root, name))
	}
	return paths
}

// isPolicyFile reports whether a path, in lower case, lies among some project's policy files, or would start them.
func (j *judgement) isPolicyFile(path string, f file) bool {
	isFixture := func() bool { return strings.Contains(path, "/testdata/") || j.isThrowaway(f.path) }
	return strings.Contains(path+"/", "/"+hook.ProjectFolder+"/") && !isFixture()
}

// appendNamedFiles adds the files among a hook's arguments, and those that its config files name in turn.
func (j *judgement) appendNamedFiles(files, args []string, configDir string) []string {
	const maxFiles = 256
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		isFileFlag := strings.HasPrefix(arg, "-") && utils.HasField(registration.FileFlags, name)
		namesFile := value != "" && value != "off" // -log off
		if !isFileFlag || !namesFile || len(files) > maxFiles {
			continue
		}
		if name != "config" {
			files = append(files, j.flagPath(value))
			continue
		}
		path := utils.Abs(configDir, utils.ExpandHome(value, j.home))
		if slices.Contains(files, path) {
			continue
		}
		files = append(files, path)
		text, _ := utils.ReadText(path, maxIgnoreFile) // its own hook reports a file that cannot be read
		for line := range strings.Lines(text) {
			name, value := hook.SplitConfigLine(strings.TrimSpace(line))
			files = j.appendNamedFiles(files, []string{"-" + name, strings.Trim(value, `"'`)}, filepath.Dir(path))
		}
	}
	return files
}

// ownFolders returns the folders that hold nothing but hookrail's files.
func (j *judgement) ownFolders() (folders []string) {
	if state, err := j.event.Env.StateDir(); err == nil {
		folders = j.here.Spellings(state)
	}
	if plugin := client.Of(j.event.Client).PluginRoot(j.event.Env); filepath.IsAbs(plugin) {
		folders = append(folders, j.here.Spellings(filepath.Clean(plugin))...)
	}
	return folders
}

// programFolders returns the folders in which our programs are installed.
func (j *judgement) programFolders() (folders []string) {
	if self, err := os.Executable(); err == nil && utils.HasField(ownPrograms, filepath.Base(self)) {
		folders = append(folders, filepath.Dir(self))
	}
	if state, err := j.event.Env.StateDir(); err == nil {
		hooks := utils.Resolve(filepath.Join(state, settings.SharedLink))
		folders = append(folders, hooks, filepath.Join(hooks, "..", "..", "bin"))
	}
	if j.home != "" {
		home := utils.Resolve(j.home)
		folders = append(folders, home+"/.local/libexec/hookrail", home+"/.local/bin", home+"/go/bin")
	}
	for _, c := range client.All() {
		if c.Protected.Scripts == "" {
			continue
		}
		folders = append(folders, filepath.Join(j.here.Start(), c.Settings.Folder, c.Protected.Scripts))
		for _, dir := range c.Paths(j.event.Env, c.Protected.Scripts) {
			folders = append(folders, utils.Resolve(dir))
		}
	}
	return append(folders, "/usr/local/bin")
}

func ownPlaces(j *judgement) []string {
	places := slices.Concat(j.ownFolders(), j.ruleFiles())
	for _, dir := range j.programFolders() {
		for name := range strings.FieldsSeq(ownPrograms) {
			places = append(places, dir+"/"+name)
		}
	}
	return places
}

func coversOwnFile(j *judgement, f file) bool {
	path := strings.ToLower(f.path)
	isAt := func(place string) bool { return utils.Within(path, strings.ToLower(place)) }
	if (reading | listing).has(f.access.Role) {
		// One store holds the codes with which a waiting call is approved, and the other holds copies of protected files.
		isClosed := strings.Contains(path+"/", "/hookrail/approvals/") || strings.Contains(path+"/", "/hookrail/saved/")
		return isClosed && slices.ContainsFunc(j.ownFolders(), isAt)
	}
	if f.access.Role == program.Create && f.exists && f.access.IsDir {
		return false
	}
	if utils.HasField(ownPrograms, filepath.Base(path)) &&
		slices.ContainsFunc(j.programFolders(), func(dir string) bool { return strings.EqualFold(dir, filepath.Dir(path)) }) {
		return true
	}
	if j.isPolicyFile(path, f) {
		return f.named || f.access.Role != program.Chmod // chmod -R on the project changes no rule
	}
	isInstalled := strings.Contains(path+"/", "/libexec/hookrail/") || client.IsInPlugins(path) && strings.Contains(path+"/", "/hookrail/")
	return isInstalled && !j.isThrowaway(f.path) || slices.ContainsFunc(j.ownFolders(), isAt) || slices.ContainsFunc(j.ruleFiles(), isAt)
}
