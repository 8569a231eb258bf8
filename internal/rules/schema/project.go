// Package schema works out which database a framework's command is aimed at, and what its migrations
// would lose there. It reads the command, the environment, .env files, the tool's config and the
// migrations themselves, and never connects to anything.
package schema

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-envparse"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Project is the application that one call of a migration tool works on.
type Project struct {
	ctx   context.Context
	facts *facts.Facts
	call  *facts.Call
	env   utils.Env // the hook's own

	// disk is where the project's files are read. For a call in a container or on
	// another machine that is the folder here, which most likely holds the same code.
	disk  *facts.World
	stage string
}

// Of returns the project of a call.
func Of(ctx context.Context, found *facts.Facts, call *facts.Call, env utils.Env) *Project {
	here := call
	for here.Remote && here.Parent > 0 {
		here = found.Parent(here.Scope)
	}
	return &Project{ctx: ctx, facts: found, call: call, env: env, disk: here.World, stage: program.Stage(call.Invocation, call.World)}
}

func (p *Project) read(path string) (text string, exists bool) { return p.readWord(word.Plain(path)) }

// readWord reads a file in any encoding that an editor saves.
func (p *Project) readWord(path word.Word) (text string, exists bool) {
	text, exists = p.disk.ReadFile(path)
	if decoded, err := utils.DecodeText([]byte(text)); err == nil {
		text = word.Clean(decoded)
	}
	return text, exists
}

func (p *Project) has(path string) bool {
	_, exists := p.read(path)
	return exists
}

func (p *Project) glob(pattern string) []word.Word {
	return slices.DeleteFunc(p.disk.Matches(p.disk.Disk.Holes.Word(word.Wild(word.Clean(pattern)))), word.Word.IsGlob)
}

// configFiles returns the globs for the files in which a tool keeps its connection.
func configFiles(tool string) string {
	switch tool {
	case "prisma":
		return "prisma.config.* prisma/*.prisma prisma/schema/*.prisma schema.prisma"
	case "drizzle-kit":
		return "drizzle.config.*"
	case "knex":
		return "knexfile.*"
	case "sequelize":
		return "config/config.js* config/database.js*"
	case "typeorm":
		return "ormconfig.* data-source.* src/data-source.*"
	case "mikro-orm":
		return "mikro-orm.config.* src/mikro-orm.config.*"
	case "alembic":
		return "alembic.ini"
	case "rails", "rake":
		return "config/database.yml"
	case "flyway":
		return "flyway.conf flyway.toml conf/flyway.conf"
	case "manage.py", "django-admin":
		return "*/settings.py"
	case "wrangler":
		return "wrangler.*"
	case "sql-migrate":
		return "dbconfig.yml"
	case "dotnet", "dotnet-ef":
		return "appsettings.Development.json appsettings.json"
	}
	return ""
}

// config returns the lines of the tool's config that are no comments.
func (p *Project) config() string {
	files := p.call.Values("--config --schema -c --knexfile --dataSource -configFiles")
	if p.call.Name == "typeorm" {
		files = p.call.Values("-d --dataSource")
	}
	if len(files) == 0 {
		for pattern := range strings.FieldsSeq(configFiles(p.call.Name)) {
			files = append(files, p.glob(pattern)...)
		}
	}
	var config strings.Builder
	for _, file := range files {
		text, _ := p.readWord(file)
		for line := range strings.Lines(text + "\n") {
			if code := strings.TrimSpace(line); !strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "//") {
				config.WriteString(line)
			}
		}
	}
	return config.String()
}

// stageNames are the keys under which a config holds one environment's settings.
const stageNames = "development dev local test testing staging production prod"

// section returns the part of a config from an environment's key to the next one's. divided reports whether it has any such key.
func section(config, stage string) (part string, divided bool) {
	start, from := -1, 0
	for {
		colon := strings.IndexByte(config[from:], ':')
		if colon < 0 {
			break
		}
		before := strings.TrimRight(config[from:from+colon], `"' `)
		key := before[strings.LastIndexAny(before, " \t\n\"'{,")+1:]
		rest := strings.TrimLeft(config[from+colon+1:], " ")
		opensBlock := rest == "" || strings.IndexByte("\n{&", rest[0]) >= 0
		if opensBlock && (key == stage || utils.HasField(stageNames, key)) {
			if divided = true; start >= 0 {
				return config[start : from+len(before)-len(key)], true
			}
			if key == stage {
				start = from + colon
			}
		}
		from += colon + 1
	}
	if start < 0 {
		return "", divided
	}
	return config[start:], true
}

func configWords(config string) []string {
	words := strings.FieldsFunc(config, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`,{}()[]", r) })
	return slices.DeleteFunc(words, func(w string) bool { return w == ":" || w == "=" })
}

// setting returns the first value that a config in any of the usual syntaxes gives to one of the keys, or "".
func setting(config, keys string) string {
	words := configWords(config)
	for i, key := range words[:max(len(words)-1, 0)] {
		if utils.HasField(keys, strings.ToLower(strings.TrimSuffix(key, ":"))) {
			return words[i+1]
		}
	}
	return ""
}

// variables is one source of settings, such as a .env file.
type variables func(name string) (value word.Word, isSet bool)

// given returns the sources that come before the tool's own .env files, the strongest first.
func (p *Project) given() []variables {
	sources := []variables{p.call.World.Getenv, p.assignedAsOperand}
	for _, file := range p.loadedFiles() {
		sources = append(sources, p.envFile(file))
	}
	if p.call.Remote {
		return sources
	}
	return append(sources, func(name string) (word.Word, bool) {
		value, isSet := p.env.Lookup(name)
		return word.Plain(value), isSet
	})
}

// assignedAsOperand reads rake's NAME=value.
func (p *Project) assignedAsOperand(name string) (word.Word, bool) {
	for _, operand := range p.call.Operands {
		if value, ok := strings.CutPrefix(operand.Raw(), name+"="); ok {
			return operand.With(value), true
		}
	}
	return word.Word{}, false
}

// loadedFiles returns the .env files that the command loads for the call, the latest first.
func (p *Project) loadedFiles() (files []word.Word) {
	wraps := map[*facts.Call]bool{}
	for outer := p.call; outer != nil; outer = p.facts.Parent(outer.Scope) {
		wraps[outer] = true
	}
	for _, earlier := range slices.Backward(p.facts.Calls[:p.call.Number]) {
		var named []word.Word
		switch {
		case utils.HasField("source .", earlier.Name):
			named = earlier.Operands
		case utils.HasField("export eval", earlier.Name), earlier.Name == "env" && wraps[earlier]:
			for hole := range word.Join(earlier.Args, " ").Sources() {
				named = append(named, hole.Path)
			}
		case wraps[earlier]:
			for _, option := range earlier.Options {
				named = append(named, option.Value)
			}
		}
		for _, file := range named {
			if sensitive.IsEnvFile(file.Base().Text) {
				files = append(files, word.Under(earlier.Dir, file))
			}
		}
	}
	return files
}

// ownFiles returns the .env files that the tool loads by itself, the strongest first.
func (p *Project) ownFiles() (sources []variables) {
	names := []string{".env." + p.stage + ".local", ".env." + p.stage, ".env.local", ".env"}
	switch {
	case p.call.Name == "prisma":
		names = []string{".env", "prisma/.env"}
		if schema, isGiven := p.call.Value("--schema"); isGiven {
			names = append(names, filepath.Join(filepath.Dir(schema.Text), ".env"))
		}
	case p.call.Name == "artisan" && p.hasCachedConfig():
		names = []string{".env"} // from which the cache was made
	case p.call.Name == "artisan":
		names = []string{".env." + p.stage, ".env"}
	}
	// A config that is code may load a file by its path.
	loaded := slices.DeleteFunc(configWords(p.config()), func(text string) bool { return !strings.HasPrefix(filepath.Base(text), ".env") })
	for _, name := range append(loaded, names...) {
		sources = append(sources, p.envFile(word.Plain(name)))
	}
	return sources
}

// hasCachedConfig reports whether Laravel would read no .env file at all.
func (p *Project) hasCachedConfig() bool { return p.has("bootstrap/cache/config.php") }

func (p *Project) envFile(path word.Word) variables {
	text, _ := p.readWord(path)
	return func(name string) (value word.Word, isSet bool) {
		// One line at a time, so that a line in another dialect hides no other.
		for line := range strings.Lines(text) {
			if !strings.Contains(line, name) {
				continue
			}
			if parsed, err := envparse.Parse(strings.NewReader(line)); err == nil && parsed[name] != "" {
				value, isSet = word.Plain(parsed[name]), true
			}
		}
		return value, isSet
	}
}
