package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// SchemaChange is what a call does to the schema of a database.
type SchemaChange uint8

// The changes.
const (
	KeepsSchema SchemaChange = iota
	Migrates                 // it runs the migrations that are pending
	RollsBack                // it undoes the latest ones
	Pushes                   // it makes the database fit a model, by statements that are nowhere on disk
)

// schemaCommand is a command that changes a schema. Its words may hold wildcards.
type schemaCommand struct {
	programs string
	change   SchemaChange
	commands []string
}

var schemaCommands = [...]schemaCommand{
	{"manage.py django-admin", RollsBack, []string{"migrate * 0*"}}, // a migration that is named may lie behind

	{"prisma", Pushes, []string{"db push", "migrate dev"}}, // migrate dev resets a database that has drifted
	{"drizzle-kit", Pushes, []string{"push", "push:*"}},
	{"typeorm mikro-orm", Pushes, []string{"schema:sync", "schema:update", "schema:fresh"}},
	{"console", Pushes, []string{"d*:s*:u*"}},
	{"atlas", Pushes, []string{"schema apply"}},

	{"prisma", Migrates, []string{"migrate deploy"}},
	{"supabase", Migrates, []string{"db push", "migration up"}},
	{"wrangler", Migrates, []string{"d1 migrations apply"}},
	{"drizzle-kit flyway artisan manage.py django-admin phinx tern doctrine-migrations", Migrates, []string{"migrate", "migrations:migrate"}},
	{"knex kysely", Migrates, []string{"migrate:latest", "migrate:up", "migrate latest", "migrate up"}},
	{"rails rake sequelize", Migrates, []string{"db:migrate", "db:migrate:up", "db:prepare"}},
	{"typeorm mikro-orm ace", Migrates, []string{"migration:run", "migration:up"}},
	{"alembic flask aerich", Migrates, []string{"upgrade", "db upgrade"}},
	{"migrate dbmate sql-migrate node-pg-migrate db-migrate migrate-mongo", Migrates, []string{"up", "migrate"}},
	{"goose", Migrates, []string{"up*", "* * up*"}},
	{"atlas hasura", Migrates, []string{"migrate apply"}},
	{"sqlx diesel", Migrates, []string{"migrat* run"}},
	{"console", Migrates, []string{"d*:m*:m*"}},
	{"liquibase", Migrates, []string{"update", "update-count", "update-to-tag"}},
	{"mvn gradle", Migrates, []string{"flyway:migrate", "flywayMigrate"}},
	{"mix", Migrates, []string{"ecto.migrate"}},
	{"yoyo", Migrates, []string{"apply"}},
	{"sqitch", Migrates, []string{"deploy"}},
	{"payload refinery graphile-migrate", Migrates, []string{"migrate"}},
	{"dotnet dotnet-ef", Migrates, []string{"ef database update", "database update"}},

	{"artisan knex kysely", RollsBack, []string{"migrate:rollback", "migrate:down", "migrate down"}},
	{"rails rake sequelize", RollsBack, []string{"db:rollback", "db:migrate:down", "db:migrate:redo", "db:migrate:undo"}},
	{"typeorm mikro-orm ace", RollsBack, []string{"migration:revert", "migration:down", "migration:rollback"}},
	{"alembic flask aerich", RollsBack, []string{"downgrade", "db downgrade"}},
	{"migrate dbmate sql-migrate node-pg-migrate db-migrate migrate-mongo phinx flyway", RollsBack, []string{"down", "rollback", "redo", "undo"}},
	{"goose", RollsBack, []string{"down*", "redo", "* * down*", "* * redo"}},
	{"sqlx diesel atlas supabase", RollsBack, []string{"migrat* revert", "migrat* redo", "migrat* down"}},
	{"liquibase", RollsBack, []string{"rollback", "rollback-count", "rollback-to-date"}},
	{"mix", RollsBack, []string{"ecto.rollback"}},
	{"yoyo", RollsBack, []string{"rollback", "reapply"}},
}

// SchemaChange returns what the call does to a schema.
func (inv *Invocation) SchemaChange() SchemaChange {
	runs := func(command string) bool {
		isTask := func(operand word.Word) bool { return operand.Text == command }
		return inv.StartsWith(command) || utils.HasField(taskRunners, inv.Name) && slices.ContainsFunc(inv.Operands, isTask)
	}
	onlyPrints := inv.Name == "mikro-orm" && strings.HasPrefix(inv.Operand(0).Text, "schema:") && !inv.Has("--run -r")
	if onlyPrints || inv.Name == "prisma" && inv.IsOn("--create-only") {
		return KeepsSchema
	}
	for i := range schemaCommands {
		if c := &schemaCommands[i]; utils.HasField(c.programs, inv.Name) && slices.ContainsFunc(c.commands, runs) {
			return c.change
		}
	}
	return KeepsSchema
}

// MigrationFolders returns the folders in which the call is told to look for migrations.
func (inv *Invocation) MigrationFolders() (folders []word.Word) {
	values := inv.Values("--dir -dir --path -path -source --source -locations --migrations-dir --migrations-path --migration-dir")
	switch inv.Name {
	case "dbmate":
		values = append(values, inv.Values("-d")...)
	case "node-pg-migrate", "db-migrate":
		values = append(values, inv.Values("-m")...)
	case "sqitch":
		values = append(values, word.Plain("deploy"))
	}
	for _, value := range values {
		for folder := range strings.SplitSeq(value.Raw(), ",") {
			folders = append(folders, value.With(strings.TrimPrefix(strings.TrimPrefix(folder, "file://"), "filesystem:")))
		}
	}
	if schema, ok := inv.Value("--schema"); ok {
		folders = append(folders, word.Under(folderOf(schema), word.Plain("migrations")))
	}
	return folders
}

// Changelog returns the one file that holds all of Liquibase's migrations.
func (inv *Invocation) Changelog() (word.Word, bool) { return inv.Value("--changelog-file") }

// DatabaseAddresses returns the arguments that may say which database the call works on.
// Those that name a helper, such as a shadow database, are left out.
func (inv *Invocation) DatabaseAddresses() []word.Word {
	addresses := inv.Values("--url -url -u --database-url --db-url -database --database --connection --conn-string -x -D -P")
	for _, operand := range inv.Operands {
		if strings.Contains(operand.Text, "://") || inv.Name == "goose" {
			addresses = append(addresses, operand)
		}
	}
	for _, server := range inv.Values("--host --endpoint") {
		addresses = append(addresses, word.Join([]word.Word{word.Plain("host"), HostOf(server)}, "="))
	}
	return addresses
}

// Stage returns the environment that a framework's command is told to work in, such as "test", or "".
// Each framework heeds only its own variables.
func Stage(inv *Invocation, world Surroundings) string {
	if stage, ok := inv.Value("--env -e -env"); ok && inv.Name != "dbmate" { // whose --env names a variable
		return stage.Text
	}
	if stage := djangoStage(inv, world); stage != "" {
		return stage
	}
	for name := range strings.FieldsSeq(stageVariables(inv.Name)) {
		for _, operand := range inv.Operands {
			if stage, ok := strings.CutPrefix(operand.Text, name+"="); ok {
				return stage
			}
		}
		if stage, ok := world.Getenv(name); ok {
			return stage.Text
		}
	}
	return ""
}

// djangoStage returns the deployment after which Django's module of settings is named, or "".
func djangoStage(inv *Invocation, world Surroundings) string {
	module, isGiven := inv.Value("--settings")
	if !isGiven {
		module, _ = world.Getenv("DJANGO_SETTINGS_MODULE")
	}
	if parts := utils.NameWords(module.Text); len(parts) > 0 && utils.HasField("prod production staging", parts[len(parts)-1]) {
		return parts[len(parts)-1]
	}
	return ""
}

func stageVariables(program string) string {
	switch program {
	case "rails", "rake":
		return "RAILS_ENV RACK_ENV APP_ENV"
	case "hanami":
		return "HANAMI_ENV RACK_ENV"
	case "mix":
		return "MIX_ENV"
	case "artisan", "console", "symfony":
		return "APP_ENV"
	case "flask":
		return "FLASK_ENV APP_ENV"
	case "dotnet", "dotnet-ef":
		return "ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT"
	}
	return "NODE_ENV APP_ENV"
}
