package schema

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// IsTestName reports whether a database is called a test or scratch database.
func IsTestName(name string) bool {
	for _, suffix := range [...]string{"_test", "-test", "_testing", "_tests", "_tmp", "_scratch", ":memory:"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	first, _, isCompound := strings.Cut(name, "_")
	return isCompound && utils.HasField("test tmp scratch", first)
}

// UsesTestDatabase reports whether the call works on a database that is there for tests. Naming the test
// environment is not enough: many frameworks fall back to the usual database if it is not set up.
func (p *Project) UsesTestDatabase() bool {
	if !utils.HasField("test testing", strings.ToLower(p.stage)) {
		return IsTestName(p.Target().Name) || p.hasDjangoTestSettings()
	}
	if given := lookUp(p.given(), nil); given.Name != "" && !p.loadsTestFile() {
		return IsTestName(given.Name) || utils.HasField("test testing", given.Name) // it beats the environment's settings
	}
	return p.hasTestEnvironment() || IsTestName(p.Target().Name)
}

// hasDjangoTestSettings reports whether Django is given a module of test settings that names its own databases.
func (p *Project) hasDjangoTestSettings() bool {
	module, isGiven := p.call.Value("--settings")
	if !isGiven {
		module, _ = p.call.World.Getenv("DJANGO_SETTINGS_MODULE")
	}
	if !strings.Contains(module.Text[strings.LastIndexByte(module.Text, '.')+1:], "test") {
		return false
	}
	text, _ := p.read(strings.ReplaceAll(module.Text, ".", "/") + ".py")
	return strings.Contains(text, "DATABASES")
}

func (p *Project) loadsTestFile() bool {
	files := p.loadedFiles()
	return len(files) > 0 && strings.Contains(files[0].Base().Text, "test")
}

func (p *Project) hasTestEnvironment() bool {
	switch p.call.Name {
	case "rails", "rake", "hanami":
		// Rails refuses an environment that database.yml lacks, unless a .env file supplies DATABASE_URL.
		settings, _ := section(p.config(), p.stage)
		if p.sharesDatabase(settings) {
			return false
		}
		url, isSet := p.envFile(word.Plain(".env"))("DATABASE_URL")
		return !isSet || IsTestName(parseText(url.Text).Name) || strings.Contains(settings, "url:") || p.stageFileNamesOtherDatabase()
	case "artisan":
		if p.hasCachedConfig() {
			return false
		}
		isNoLaravelProject := !p.has("artisan") && !p.namedIn(".env").Known
		return p.stageFileNamesOtherDatabase() || isNoLaravelProject
	case "console", "symfony":
		doctrine, exists := p.read("config/packages/doctrine.yaml")
		hasOwnSettings := strings.Contains(doctrine, "when@"+p.stage) || p.has("config/packages/"+p.stage+"/doctrine.yaml")
		return hasOwnSettings || p.stageFileNamesOtherDatabase() || !exists && !p.namedIn(".env").Known
	case "mix":
		return p.has("config/"+p.stage+".exs") || !p.has("config/config.exs")
	case "knex", "sequelize":
		config := p.config()
		settings, _ := section(config, p.stage)
		if p.sharesDatabase(settings) {
			return false
		}
		return settings != "" || config == "" || len(variablesIn(config)) > 0 && p.stageFileNamesOtherDatabase()
	case "sql-migrate", "phinx", "db-migrate", "atlas", "soda", "buffalo":
		return true // these refuse an environment that their config lacks
	case "dotnet", "dotnet-ef":
		return p.has("appsettings." + p.stage + ".json")
	case "prisma":
		return p.loadsTestFile() // it knows no environments
	}
	return p.stageFileNamesOtherDatabase()
}

// sharesDatabase reports whether an environment's settings name the same database as those for development.
func (p *Project) sharesDatabase(settings string) bool {
	usual, _ := section(p.config(), "development")
	name := setting(settings, "database")
	isComputed := strings.HasPrefix(name, "<%") || strings.Contains(name, "env.")
	return name != "" && name == setting(usual, "database") && !isComputed
}

// stageFileNamesOtherDatabase reports whether the environment has a .env file of its own, with another database than .env has.
func (p *Project) stageFileNamesOtherDatabase() bool {
	for _, name := range [...]string{".env." + p.stage + ".local", ".env." + p.stage} {
		// Laravel reads this file in the place of .env, and the others on top of it.
		if own := p.namedIn(name); own.Known || p.call.Name == "artisan" && p.has(name) {
			usual := p.namedIn(".env")
			return own != usual || !usual.Known
		}
	}
	return false
}

func (p *Project) namedIn(envFile string) Target {
	return lookUp([]variables{p.envFile(word.Plain(envFile))}, nil)
}
