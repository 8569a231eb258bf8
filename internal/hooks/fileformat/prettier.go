package fileformat

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookrail/hookrail/internal/lang/yamltree"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// prettierConfigs follow package.json and package.yaml in prettier's own order of precedence.
	prettierConfigs = ".prettierrc .prettierrc.json .prettierrc.yaml .prettierrc.yml .prettierrc.json5 " +
		".prettierrc.js .prettierrc.ts .prettierrc.mjs .prettierrc.mts .prettierrc.cjs .prettierrc.cts " +
		"prettier.config.js prettier.config.ts prettier.config.mjs prettier.config.mts prettier.config.cjs prettier.config.cts " +
		".prettierrc.toml"

	// prettierTextOptions are the options that take text and cannot name a module to load.
	prettierTextOptions = "$schema files excludeFiles arrowParens embeddedLanguageFormatting endOfLine " +
		"experimentalOperatorPosition htmlWhitespaceSensitivity objectWrap proseWrap quoteProps trailingComma"
)

func readPackageJSON(dir string) hook.JSON {
	manifest, _ := hook.ParseJSON(readConfig(dir, "package.json"))
	return manifest
}

func usesPrettier(dir string) evidence {
	manifest := readPackageJSON(dir)
	listed := manifest.Field("devDependencies").Field("prettier") != "" || manifest.Field("dependencies").Field("prettier") != ""
	name, _ := prettierConfigIn(dir)
	return grade(name != "", listed || hasPreCommitHook(dir, "prettier"))
}

// prettierIgnoreFiles names the ignore files of every folder, since prettier reads only its working directory's.
func prettierIgnoreFiles(p *project) (args []string) {
	for _, name := range [...]string{".gitignore", ".prettierignore"} { // prettier 2 keeps only the last
		for i := len(p.dirs) - 1; i >= 0; i-- {
			if exists(p.dirs[i], name) {
				args = append(args, "--ignore-path="+filepath.Join(p.dirs[i], name))
			}
		}
	}
	return args
}

// prettierConfigIn returns the name of the file that configures prettier in dir, or "". isPlain says that it
// is a table of options, none of which names a module. A string in its place names a shared configuration, which is one.
func prettierConfigIn(dir string) (name string, isPlain bool) {
	if settings := readPackageJSON(dir).Field("prettier"); settings != "" {
		return "package.json", isPlainJSON(settings)
	}
	if exists(dir, "package.yaml") {
		manifest, err := yamltree.Parse(readConfig(dir, "package.yaml"))
		if settings := manifest.Field("prettier"); settings != nil || err != nil {
			return "package.yaml", err == nil && isPlainYAML(settings)
		}
	}
	for name := range strings.FieldsSeq(prettierConfigs) {
		if exists(dir, name) {
			return name, isPlainConfig(filepath.Join(dir, name))
		}
	}
	return "", false
}

func isPlainConfig(path string) bool {
	text, err := utils.ReadText(path, maxConfigSize)
	if err != nil {
		return false
	}
	switch filepath.Ext(path) {
	case ".json", ".prettierrc", ".yaml", ".yml":
		if settings, err := hook.ParseJSON(text); err == nil {
			return isPlainJSON(settings)
		}
		settings, err := yamltree.Parse(text)
		return err == nil && isPlainYAML(settings)
	case ".toml":
		var table map[string]any
		if toml.Unmarshal([]byte(text), &table) != nil {
			return false
		}
		asJSON, err := json.Marshal(table)
		return err == nil && isPlainJSON(hook.JSON(asJSON))
	}
	return false
}

func isPlainJSON(settings hook.JSON) bool {
	for option := range settings.Strings() {
		if !utils.HasField(prettierTextOptions, option) {
			return false
		}
	}
	return settings.IsObject()
}

func isPlainYAML(settings *yamltree.Node) bool {
	visits := 0
	var isPlain func(option string, value *yamltree.Node) bool
	isPlain = func(option string, value *yamltree.Node) bool {
		const maxVisits = 10_000 // aliases can make a small file stand for a huge tree
		if visits++; visits > maxVisits || utils.HasField("plugins parser pluginSearchDirs", option) {
			return false
		}
		if text := value.Text(); text != "" {
			_, notANumber := strconv.Atoi(text)
			return notANumber == nil || text == "true" || text == "false" || utils.HasField(prettierTextOptions, option)
		}
		return !slices.ContainsFunc(value.Keys(), func(key string) bool { return !isPlain(key, value.Field(key)) }) &&
			!slices.ContainsFunc(value.Items(), func(item *yamltree.Node) bool { return !isPlain(option, item) })
	}
	return settings.Text() == "" && isPlain("", settings)
}

// prettierWithoutCode pins prettier to the nearest configuration, if that loads no code.
func prettierWithoutCode(p *project) (args []string, ok bool) {
	for _, dir := range p.dirs {
		if name, isPlain := prettierConfigIn(dir); name != "" {
			return []string{"--config=" + filepath.Join(dir, name)}, isPlain
		}
	}
	// An empty configuration keeps prettier from looking above the project. Unlike --no-config, it leaves .editorconfig on.
	return []string{"--config=" + os.DevNull}, true
}
