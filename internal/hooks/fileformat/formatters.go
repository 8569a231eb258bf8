package fileformat

import (
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/internal/jsontext"
	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/pkg/utils"
)

// formatter is one program that -preset default knows. Lists are separated by spaces.
type formatter struct {
	name       string
	fallback   string // another program that takes the same arguments
	extensions string // how the names of its files end
	args       string // with them it prints the formatted text; {FILEPATH} is the real path, by which settings apply
	ownBins    string // where a project keeps its own copy

	// excludedNotice is what it says on standard error about a file that the project excludes.
	excludedNotice string
	// checkDamage, if set, looks for a change of meaning that the formatter is known to make.
	checkDamage func(before, after []byte) error

	// startsAtFile is set if it finds its settings from its working directory, and cannot be told the path.
	startsAtFile bool
	// excludes, if set, applies the exclusions that the formatter cannot apply without the path.
	excludes func(*project) bool

	// usedIn says whether a folder uses the formatter. The formatter starts in that folder.
	usedIn func(dir string) evidence
	// moreArgs, if set, returns arguments that depend on the project.
	moreArgs func(*project) []string
	// withoutCode is set when the configuration can be code. It returns the arguments that
	// keep any from running, if there are such.
	withoutCode func(*project) (args []string, ok bool)
}

const (
	pythonBins = ".venv/bin venv/bin"
	nodeBins   = "node_modules/.bin"
	biomeFiles = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .json .jsonc .css .graphql .gql"
)

// The earlier entry wins a tie. The options make each honour the project's own exclusions.
var formatters = [...]formatter{
	{name: "gofmt", extensions: ".go", usedIn: always},
	{name: "rustfmt", extensions: ".rs", usedIn: usesRustfmt, moreArgs: rustEdition, startsAtFile: true, excludes: rustfmtIgnores},
	{name: "black", extensions: ".py .pyi", args: "--quiet --stdin-filename={FILEPATH} -", ownBins: pythonBins, usedIn: usesBlack, moreArgs: blackExclusions},
	{name: "ruff", extensions: ".py .pyi .ipynb", args: "format --force-exclude --no-cache --stdin-filename={FILEPATH}", ownBins: pythonBins, usedIn: usesRuff},
	{
		name: "biome", extensions: biomeFiles, args: "format --stdin-file-path={FILEPATH}", ownBins: nodeBins, usedIn: usesBiome,
		excludedNotice: "The content was not formatted because", checkDamage: checkSymbols,
	},
	{
		name: "prettier", extensions: biomeFiles + " .scss .less .html .vue .md .mdx .yaml .yml", args: "--ignore-unknown --stdin-filepath={FILEPATH}",
		ownBins: nodeBins, usedIn: usesPrettier, moreArgs: prettierIgnoreFiles, withoutCode: prettierWithoutCode,
	},
	{name: "shfmt", extensions: ".sh .bash .bats", args: "--apply-ignore --filename={FILEPATH}", usedIn: usesShfmt, checkDamage: checkArrayKeys},
	// It reads the file itself, because not every version applies .clang-format-ignore to standard input.
	{name: "clang-format", extensions: ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .cuh", args: "{FILEPATH}", ownBins: pythonBins, usedIn: usesClangFormat},
	{name: "terraform", fallback: "tofu", extensions: ".tf .tfvars .tftest.hcl .tfmock.hcl terragrunt.hcl", args: "fmt -no-color -", usedIn: always},
}

// always is for languages that have one formatter and no style to configure.
func always(string) evidence { return configured }

func grade(isConfigured, isMentioned bool) evidence {
	switch {
	case isConfigured:
		return configured
	case isMentioned:
		return mentioned
	}
	return unused
}

func usesClangFormat(dir string) evidence {
	return grade(exists(dir, ".clang-format _clang-format"), false)
}

func usesRustfmt(dir string) evidence {
	return grade(exists(dir, "Cargo.toml rustfmt.toml .rustfmt.toml"), false)
}

// rustEdition does what cargo fmt does: rustfmt alone would parse the 2015 edition.
func rustEdition(p *project) []string {
	type pkg struct{ Edition any } // a year, or a table that defers to the workspace
	inherits := false
	for _, dir := range p.dirs {
		var manifest struct {
			Package   *pkg
			Workspace struct{ Package pkg }
		}
		_ = toml.Unmarshal([]byte(readConfig(dir, "Cargo.toml")), &manifest)
		if manifest.Package != nil && !inherits {
			if year, ok := manifest.Package.Edition.(string); ok {
				return []string{"--edition=" + year}
			}
			if inherits = manifest.Package.Edition != nil; !inherits {
				return nil
			}
		}
		if year, ok := manifest.Workspace.Package.Edition.(string); ok {
			return []string{"--edition=" + year}
		}
	}
	return nil
}

// rustfmtIgnores applies the list "ignore" of the nearest rustfmt.toml, which has the syntax of .gitignore.
func rustfmtIgnores(p *project) bool {
	for _, dir := range p.dirs {
		if text := readConfig(dir, ".rustfmt.toml rustfmt.toml"); text != "" {
			var config struct{ Ignore []string }
			_ = toml.Unmarshal([]byte(text), &config) // rustfmt itself reports a file that does not parse
			var patterns place.Patterns
			for _, line := range config.Ignore {
				if line == "/" {
					return true
				}
				_ = patterns.Set(line) // a line that is no pattern excludes nothing
			}
			return patterns.In(place.At(nil, dir)).Covers(p.path, false)
		}
	}
	return false
}

// pyproject is what pyproject.toml says about formatters.
type pyproject struct {
	Tool struct {
		Black *struct {
			Exclude       string
			ExtendExclude string `toml:"extend-exclude"`
			ForceExclude  string `toml:"force-exclude"`
		}
		Ruff *ruffConfig
	}
}

type ruffConfig struct{ Format *struct{} }

func readPyproject(dir string) (config pyproject) {
	// The formatter itself reports a file that does not parse.
	_ = toml.Unmarshal([]byte(readConfig(dir, "pyproject.toml")), &config)
	return config
}

func usesBlack(dir string) evidence {
	// A project that has moved to ruff's formatter often keeps its old [tool.black].
	if ruffEvidence(dir) == configured {
		return unused
	}
	return grade(readPyproject(dir).Tool.Black != nil || hasPreCommitHook(dir, "black black-jupyter"), dependsOn(dir, "black"))
}

// blackExclusions is needed because black applies only force-exclude to a file that is named.
func blackExclusions(p *project) []string {
	for _, dir := range p.dirs {
		black := readPyproject(dir).Tool.Black
		if black == nil {
			continue
		}
		var choices []string
		for _, pattern := range [...]string{black.Exclude, black.ExtendExclude, black.ForceExclude} {
			if strings.Contains(pattern, "\n") {
				choices = append(choices, "(?x:"+pattern+"\n)") // black reads several lines as a verbose pattern
			} else if pattern != "" {
				choices = append(choices, "(?-x:"+pattern+")")
			}
		}
		if len(choices) > 0 {
			return []string{"--force-exclude=" + strings.ReplaceAll(strings.Join(choices, "|"), "(?x)", "")}
		}
		break
	}
	return nil
}

// usesRuff is false for a project that only lints with ruff, also for the notebooks that black is not given.
func usesRuff(dir string) evidence {
	if usesBlack(dir) != unused {
		return unused
	}
	return ruffEvidence(dir)
}

func ruffEvidence(dir string) evidence {
	config := readPyproject(dir).Tool.Ruff
	if exists(dir, ".ruff.toml ruff.toml") {
		config = &ruffConfig{}
		_ = toml.Unmarshal([]byte(readConfig(dir, ".ruff.toml ruff.toml")), config)
	}
	formats := config != nil && config.Format != nil || hasPreCommitHook(dir, "ruff-format")
	return grade(formats, config != nil || dependsOn(dir, "ruff"))
}

// dependsOn reports whether a Python project lists a package, in any of the usual spellings.
func dependsOn(dir, name string) bool {
	for file := range strings.FieldsSeq("pyproject.toml requirements.txt requirements-dev.txt dev-requirements.txt") {
		for line := range strings.Lines(readConfig(dir, file)) {
			// isort has a profile of the same name as black.
			if line, _, _ = strings.Cut(line, "#"); strings.HasPrefix(strings.TrimSpace(line), "profile") {
				continue
			}
			for item := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(`"',`, r) }) {
				rest, found := strings.CutPrefix(strings.TrimSpace(item), name)
				rest = strings.TrimSpace(rest)
				if found && (rest == "" || strings.ContainsAny(rest[:1], "=<>~![;(")) {
					return true
				}
			}
		}
	}
	return false
}

func usesBiome(dir string) evidence {
	config := readConfig(dir, "biome.json biome.jsonc")
	return grade(config != "" && gjson.Get(jsontext.WithoutComments(config), "formatter.enabled").Type != gjson.False, false)
}

// usesShfmt looks for a style in .editorconfig, since shfmt's own would reindent every script.
func usesShfmt(dir string) evidence {
	const ownKeys = "shell_variant binary_next_line switch_case_indent space_redirects function_next_line keep_padding"
	for line := range strings.Lines(readConfig(dir, ".editorconfig")) {
		line = strings.TrimSpace(line)
		if key, _, _ := strings.Cut(line, "="); utils.HasField(ownKeys, strings.TrimSpace(key)) {
			return configured
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("[]{},.*", r) }) {
			if line[0] == '[' && utils.HasField("sh bash shell", word) {
				return configured
			}
		}
	}
	return unused
}
