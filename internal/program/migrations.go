package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	migrationOptions = "--env|--environment= --config=load --schema= --name= --url= --database-url= " +
		"--dir= --path= --settings= --database= --connection= --project= --force --all"

	schemaTools = "prisma drizzle-kit knex sequelize|sequelize-cli " +
		"typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm mikro-orm|mikro-orm-esm db-migrate node-pg-migrate graphile-migrate " +
		"kysely migrate-mongo umzug alembic aerich yoyo piccolo dbmate diesel sqlx sea-orm-cli refinery " +
		"liquibase sqitch phinx doctrine-migrations soda tern gel|edgedb hasura skeema dotnet-ef " +
		"psqldef mysqldef mssqldef ridgepole"
	singleDashTools = "goose migrate sql-migrate flyway"
	applications    = "rails hanami artisan console manage.py django-admin|django-admin.py flask mix ace " +
		"yii spark cake wp drush craft buffalo payload medusa redwood|rw blitz wasp"

	// frameworks do much else, so that their command must also name the database.
	frameworks = "rails rake hanami artisan console symfony manage.py django-admin flask mix dotnet mvn gradle " +
		"sbt ace yii spark cake wp drush craft buffalo payload medusa redwood blitz wasp"
	// taskRunners take several commands in a row.
	taskRunners = "rails rake mvn gradle sbt flyway"

	databaseWords = "db database databases schema migrate migration migrations ecto ash doctrine flyway liquibase sql fixtures prisma pop alembic"
	resetVerbs    = "drop dropall dropdb reset fresh refresh wipe clean truncate purge flush nuke destroy replant recreate"
	rollbackVerbs = "rollback down downgrade undo revert redo"
	otherVerbs    = "make generate gen g new create add init diff status show list help info validate " +
		"check revision test spec makemigrations cache history startapp resolve stamp"
)

// migrationTools change a database's schema: ORMs, migration runners and the frameworks that hold one.
var migrationTools = []Spec{
	{
		Names: schemaTools,
		Options: migrationOptions + " -c= -m= -e= -d= -t= -u= -x= --migrations-dir= --source= --knexfile= --changelog-file|--changeLogFile= --dataSource= --force-reset --accept-data-loss --allow-unsafe " +
			"--enable-drop --enable-drop-table --drop-table --host= --endpoint=",
		Domain: Migrations, Refine: byMigration,
	},
	{
		Names:   singleDashTools,
		Options: "-url= -locations= -configFiles= -dir= -path= -source= -database= -table= -env= -config= -all -f -dryrun -dryRunOutput=",
		Style:   SingleDash, Domain: Migrations, Refine: byMigration,
	},
	{Names: "atlas", Options: commonOptions + " -u= --dev-url= --to= --dir= --auto-approve", Domain: Migrations, Refine: refineAtlas},
	{
		Names:   applications,
		Options: migrationOptions + " --app= -e=", Domain: Migrations, Refine: func(e *Effects) {
			startsProject(e)
			byMigration(e)
		},
	},
	{Names: "symfony dotnet", Options: migrationOptions + " -e= -o|--output=", Domain: Migrations, Refine: func(e *Effects) {
		startsProject(e)
		if startsFramework(e); len(e.Runs) == 0 {
			byMigration(e)
		}
	}},
	{Names: "cargo spring", Refine: startsFramework},
	{
		Names:   "rake",
		Options: "-T|--tasks=? -D|--describe=? -P|--prereqs -W|--where=? -n|--dry-run -t|--trace=? -f|--rakefile=load",
		Domain:  Migrations, DryRun: "-T -D -P -W -n", Refine: byMigration,
	},
	{
		Names:    "mvn|mvnw",
		Options:  "-D= -P= -f|--file=load -s|--settings=load -pl|--projects= -T= -B|--batch-mode -q|--quiet -U -X -e -o -am -ntp",
		Operands: []Role{Text}, Domain: Migrations, Refine: byMigration,
	},
	{
		Names:    "gradle|gradlew sbt",
		Options:  "-D= -P= -p|--project-dir= -x|--exclude-task= --tests= --task= -m|--dry-run -q|--quiet",
		Operands: []Role{Text}, Domain: Migrations, DryRun: "-m", Refine: byMigration,
	},
	{Names: "sail ddev lando", Domain: Machines, Refine: refineDevBox, Style: OptionsFirst | Remote},
}

// startsFramework surfaces the framework that a program is given, as in "php artisan migrate", as a call of its own.
// Its entry point is known by its name, and its words say more than its code.
func startsFramework(e *Effects) { e.runFramework(e.Args[1:]) }

func (e *Effects) runFramework(words []word.Word) {
	at := slices.IndexFunc(words, func(w word.Word) bool { return !strings.HasPrefix(w.Text, "-") && !utils.HasField("run tool", w.Text) })
	if at < 0 {
		return
	}
	name, _, _ := strings.Cut(words[at].Base().Text, "@")
	if findName(schemaTools+" "+singleDashTools+" "+applications+" rake atlas setup.py", name) != "" && words[at].Text != "migrate" {
		e.RunArgv(append([]word.Word{word.Plain(name)}, words[at+1:]...))
	}
}

// refineDevBox follows the tools that run a project's commands in its containers.
func refineDevBox(e *Effects) {
	switch first := e.Operand(0).Text; {
	case first == "exec":
		e.RunCode(word.Join(e.Operands[1:], " "))
	case first == "down":
		e.RunArgv(append([]word.Word{word.Plain("docker-compose")}, e.Operands...))
	case utils.HasField("artisan php wp drush mysql mariadb psql console", first):
		e.RunArgv(e.Operands)
	case utils.HasField("delete destroy", first) &&
		!slices.ContainsFunc(e.Operands, func(w word.Word) bool { return utils.HasField("--help -h images", w.Text) }):
		e.Raise(Irreversible)
	}
}

// refineAtlas serves two programs of one name: a schema tool and MongoDB's client.
func refineAtlas(e *Effects) {
	if utils.HasField("schema migrate", e.Operand(0).Text) {
		byMigration(e)
	} else {
		byVerb(e)
	}
}

// MaxMigrationTasks is the number of tasks that are read in one call of rake, gradle or the like.
const MaxMigrationTasks = 1000

// byMigration grades a command as irreversible if it empties a database, or rolls all its migrations back.
func byMigration(e *Effects) {
	tool := migrationTool{
		Effects: e, dedicated: !utils.HasField(frameworks, e.Name), takesSeveral: utils.HasField(taskRunners, e.Name) || e.Operand(0).Text == "do",
	}
	aboutDatabase := tool.dedicated
	for i, operand := range e.Operands {
		if i == MaxMigrationTasks {
			if tool.takesSeveral {
				e.PastLimit(fmt.Sprintf("%s is given more than the limit of %d tasks", e.Name, MaxMigrationTasks))
			}
			return
		}
		task, ok := tool.task(i, operand.Text)
		if !ok {
			continue
		}
		// One word such as "db" governs those after it, unless each word is a task of its own.
		staysOnTopic := tool.dedicated || !tool.takesSeveral
		aboutDatabase = task.has(databaseWords) || aboutDatabase && staysOnTopic
		switch {
		case task.has(otherVerbs) && !tool.mayBeFollowedByTask(task):
			return
		case task.has(otherVerbs):
		case tool.isKnownWipe(task), aboutDatabase && !tool.isName(task) && tool.wipes(task):
			e.Raise(Irreversible)
			return
		}
	}
}

// migrationTool is a call of one of migrationTools.
type migrationTool struct {
	*Effects
	dedicated    bool // it does nothing but manage a schema
	takesSeveral bool // it runs several tasks in a row
}

// migrationTask is an operand that could be a command, such as db:migrate:reset.
type migrationTask struct {
	index int
	text  string
	parts []string
}

func (t migrationTask) has(words string) bool {
	return slices.ContainsFunc(t.parts, func(part string) bool { return utils.HasField(words, part) })
}

func (m migrationTool) task(index int, text string) (task migrationTask, ok bool) {
	isPath := strings.Contains(text, "/") && m.Name != "yii" // whose commands are spelled migrate/fresh
	if isPath || len(text) > maxVerbLength || strings.ContainsAny(text, " =") {
		return task, false
	}
	name := text
	if m.Name == "gradle" { // the task's name comes after the path of its project
		name = text[strings.LastIndexByte(text, ':')+1:]
	}
	return migrationTask{index, text, utils.NameWords(name)}, true
}

// mayBeFollowedByTask reports whether the words after a harmless verb can be more than its arguments.
func (m migrationTool) mayBeFollowedByTask(verb migrationTask) bool {
	takesArguments := m.Name == "rails" && len(verb.parts) == 1 // rails generate migration drop
	return m.takesSeveral && !takesArguments || m.MayBeValue(verb.index)
}

// isKnownWipe lists the commands whose words do not name the database.
func (m migrationTool) isKnownWipe(task migrationTask) bool {
	switch task.text {
	case "flush":
		return task.index == 0 && utils.HasField("manage.py django-admin", m.Name)
	case "dropAll": // Liquibase's
		return true
	case "queue:clear", "queue:flush", "horizon:clear":
		return m.Name == "artisan"
	}
	if m.Name == "gradle" {
		return AbbreviatesTask(task.text[strings.LastIndexByte(task.text, ':')+1:], "flywayClean")
	}
	abbreviates := func(command string) bool {
		return slices.EqualFunc(strings.Split(command, ":"), strings.Split(task.text, ":"), strings.HasPrefix)
	}
	return task.index == 0 && utils.HasField("artisan console", m.Name) && slices.ContainsFunc(strings.Fields(consoleWipes), abbreviates) &&
		!m.Has("--append")
}

// AbbreviatesTask reports whether Gradle would take a word for a task. It accepts the start of each part of the name.
func AbbreviatesTask(given, task string) bool {
	const shortest = 3 // fewer letters fit other tasks too
	return len(given) >= shortest && slices.EqualFunc(utils.NameWords(task), utils.NameWords(given), strings.HasPrefix)
}

// consoleWipes are commands of Symfony's console, which takes a prefix for each part of a name. Laravel uses it too.
const consoleWipes = "migrate:fresh migrate:refresh migrate:reset db:wipe doctrine:database:drop doctrine:schema:drop doctrine:fixtures:load"

// isName reports whether a word names a file, a migration or a model, and so is no command.
func (m migrationTool) isName(task migrationTask) bool {
	isCompoundName := !m.dedicated && len(task.parts) > 1 && !task.has(databaseWords)
	isFile := strings.Contains(task.text, ".") && m.Name != "mix" // whose commands are spelled ecto.drop
	isGeneratorsArgument := m.Name == "rails" && task.index > 0 && utils.HasField("destroy d", m.Operand(0).Text)
	return isCompoundName || isFile || isGeneratorsArgument
}

// wipes reports whether a command that is about the database empties it.
func (m migrationTool) wipes(task migrationTask) bool {
	replacesContent := task.has("load") && task.has("schema structure fixtures") && !m.Has("--append")
	rollsBack := task.has(rollbackVerbs) && (task.has("all") || rollsBackAll(m.Effects, task.index))
	migratesToStart := task.has("migrate update") && slices.ContainsFunc(following(m.Effects, task.index), isFirstVersion)
	return task.has(resetVerbs) || replacesContent || rollsBack || migratesToStart
}

// following returns the few operands that can belong to a command.
func following(e *Effects, verb int) []word.Word {
	return e.Operands[verb+1 : min(verb+4, len(e.Operands))]
}

func isFirstVersion(w word.Word) bool {
	return utils.HasField("0 zero base first all VERSION=0", w.Text)
}

// rollsBackAll tells a rollback of everything, or in production, from the single step of daily work.
func rollsBackAll(e *Effects, verb int) bool {
	target, _ := e.Value("-t --to --target")
	after := following(e, verb)
	toFirstVersion := isFirstVersion(target) || slices.ContainsFunc(after, isFirstVersion)
	allByDefault := len(after) == 0 && target.Text == "" && utils.HasField("migrate sqitch", e.Name)
	inProduction := e.Name == "artisan" && e.Has("--force") || strings.HasPrefix(Stage(e.Invocation, e.World), "prod")
	return e.Has("--all -all -a") || toFirstVersion || allByDefault || inProduction
}
