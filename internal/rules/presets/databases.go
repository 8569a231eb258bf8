package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/schema"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var databases = Preset{
	Name: "databases",
	Summary: "These rules stop dropping or emptying databases, tables and collections, whether by a statement, a tool or a migration. A " +
		"database passes if it is named as a test database, lies in memory or in the temp folder, or has just been made.",
	Rules: []Rule{{
		ID: "databases.statement", Verdict: hook.Ask, Grade: 3, Domain: program.Databases, Call: sendsWipe, ReadsStatements: true,
		Programs: "nc telnet aws gcloud bq heroku fly railway wrangler supabase turso pscale snow " +
			"influx prisma rails artisan console manage.py django-admin wp drush",
		Reason:  "this drops or empties a table, a collection or a database, or changes every row",
		Instead: "add a WHERE clause or a filter, or try it between BEGIN and ROLLBACK; take a backup first",
		Stops: []string{
			"psql -h db -c 'DROP DATABASE shop'", "mysql -uroot -p shop -e 'delete from orders'",
			"psql <<'SQL'\nUPDATE users SET admin = true;\nSQL", "sqlite3 data/app.sqlite 'DROP TABLE users'",
			"echo 'TRUNCATE orders' > x.sql; psql -f x.sql",
			"echo 'DROP TABLE a' > x.sql; cat x.sql | mysql shop", `echo 'DROP TABLE a' > x.sql; psql -c '\i x.sql'`, `psql -c "DROP TABLE $TABLE"`,
			"docker compose exec -T db psql -c 'DROP SCHEMA public CASCADE'",
			"mongosh shop --eval 'db.orders.deleteMany({})'", "redis-cli -n 2 flushdb", "echo flush_all | nc cache 11211", "echo FLUSHALL | redis-cli",
			"redis-cli --scan | xargs redis-cli del",
			"wrangler d1 execute shop --remote --command 'DROP TABLE a'", "bq query 'TRUNCATE TABLE a.b'", "rails runner 'User.delete_all'",
			"python manage.py shell -c 'User.objects.all().delete()'", `psql -c "$SQL"`,
			`python3 -c "import pymongo; pymongo.MongoClient().shop.orders.delete_many({})"`, `python3 -c "from app import db; db.drop_all()"`,
			`python3 -c "import sqlalchemy as s; s.create_engine(url).connect().execute(s.text('DROP TABLE a'))"`,
			"echo 'TRUNCATE a' > x.sql; grep -v '^--' x.sql | envsubst | psql", "echo 'DROP TABLE a' | gzip > x.gz; zcat x.gz | mysql shop",
			`psql -Atc "select 'drop table ' || tablename || ';' from pg_tables" | psql`,
			"psql <<'E'\nselect format('TRUNCATE %I', tablename) from pg_tables \\gexec\nE", `node -e "mongoose.connection.dropDatabase()"`,
		},
		Passes: []string{
			"psql -c 'DELETE FROM sessions WHERE id = 4'", `psql -c "SELECT 'DROP TABLE users'"`,
			"sqlite3 :memory: 'DROP TABLE a'", "sqlite3 /tmp/try.db 'DELETE FROM a'", "psql -c 'BEGIN' -c 'DELETE FROM a' -c 'ROLLBACK'",
			`psql -c "SELECT * FROM users WHERE id = $ID"`, "mongosh --eval 'db.orders.deleteMany({old: true})'",
			"redis-cli get flushall", "redis-cli del session:1", "psql -d shop_test -c 'TRUNCATE orders'",
			"wrangler d1 execute shop --local --command 'DROP TABLE a'", "echo 'DROP TABLE a' | aws s3 cp - s3://notes/a.sql",
			`python3 -c "import pymongo; pymongo.MongoClient().shop.orders.delete_many({'old': 1})"`,
			`python3 -c "import sqlalchemy as s; s.create_engine('sqlite://').connect().execute('DROP TABLE a')"`,
			"echo 'DROP TABLE a' > x.sql; grep -v DROP x.sql | psql", "echo 'DROP TABLE a' > x.sql; sed '/^DROP/d' x.sql | psql",
			`psql -Atc "select 'drop table ' || tablename from pg_tables"`, `psql -Atc "select 'analyze ' || tablename from pg_tables" | psql`,
		},
	}, {
		ID: "databases.drop", Verdict: hook.Ask, Grade: 3, Programs: "dropdb dropuser pg_dropcluster pg_resetwal",
		Match: []string{
			"mysqladmin {drop,dro,dr}", "pg_restore --clean --dbname *", "{mongorestore,mongoimport} --drop",
			"neo4j-admin database {load,restore} --overwrite-destination", "wp site empty", "wp {site,user,term} delete", "wp {post,comment} delete --force",
		},
		Call:    func(_ *Case, call *facts.Call) Finding { return when(!isThrowaway(call)) },
		Reason:  "this drops a database, or what it holds",
		Instead: "take a dump first, or restore into a new database",
		Stops:   []string{"dropdb -h db shop", "mysqladmin -u root -f drop shop", "pg_restore -c -d shop dump", "mongorestore --drop dump/"},
		Passes:  []string{"dropdb --if-exists shop_test", "mysqladmin status", "pg_restore --list dump", "pg_restore -d fresh dump"},
	}, {
		ID: "databases.reset", Verdict: hook.Ask, Grade: 3, Domain: program.Migrations, Call: resetsDatabase,
		Reason:  "this drops or empties the application's database, or rolls back migrations with their data",
		Instead: "migrate forward, roll back one step, or use a test environment that has a database of its own",
		Stops: []string{
			"npx prisma migrate reset --force", "bin/rails db:create db:drop", "php artisan migrate:fresh --seed",
			"python manage.py flush --noinput", "./manage.py migrate shop zero", "alembic downgrade base",
			"mix ecto.reset", "dotnet ef database drop -f", "./gradlew flywayClean",
			"mvn clean liquibase:dropAll", "php bin/console doctrine:schema:drop --force", "yarn knex migrate:rollback --all",
			"migrate -path db -database $URL down", "goose postgres $DSN reset", "cargo sqlx database drop",
			"go run github.com/pressly/goose/v3/cmd/goose@latest reset", "symfony console doctrine:database:drop --force",
			"node ace migration:fresh", "RAILS_ENV=production rake db:rollback", "sail artisan db:wipe", "go run example.com/cmd/goose@latest reset",
		},
		Passes: []string{
			"RAILS_ENV=test bin/rails db:reset", "php artisan migrate:fresh --env=testing",
			"rails generate migration drop_users", "rails destroy migration DropUsers", "php artisan make:migration drop_users_table",
			"php artisan cache:clear", "rails db:rollback", "alembic downgrade -1",
			"alembic downgrade head:base --sql", "mvn clean flyway:migrate", "./gradlew :db:clean build", "prisma migrate dev --name reset",
			"python manage.py sqlflush", "dotnet ef migrations remove", "rake -T db:drop", "goose create drop_users sql",
		},
	}, {
		ID: "databases.rebuild", Verdict: hook.Ask, Grade: 3, Match: []string{"dbt {run,build,seed} {--full-refresh,-f}"}, Call: targetsProduction,
		Reason:  "this drops production's incremental tables, whose history the sources may no longer have",
		Instead: "try it on a development target, and let the user run it in production",
		Stops:   []string{"dbt run --full-refresh --target prod", "DBT_TARGET=production dbt build -f"},
		Passes:  []string{"dbt run --full-refresh", "dbt run --target prod"},
	}, {
		ID: "databases.forced-schema", Verdict: hook.Ask, Grade: 3, Call: forcesSchema,
		Programs: "prisma drizzle-kit atlas skeema supabase psqldef mysqldef mssqldef ridgepole",
		Reason:   "this makes the database fit a schema, and drops whatever data is in the way",
		Instead:  "generate a migration, and read it before it runs",
		Stops: []string{
			"prisma db push --force-reset", "pnpm prisma db push --accept-data-loss",
			"bunx drizzle-kit push --force", "atlas schema apply -u $URL --auto-approve", "supabase db reset --linked",
		},
		Passes: []string{"prisma db push", "drizzle-kit generate", "atlas schema apply -u $URL --dry-run", "supabase db diff"},
	}, {
		ID: "databases.remote-schema", Verdict: hook.Ask, Grade: 3, Domain: program.Migrations, Programs: "supabase wrangler", Call: changesRemoteSchema,
		Reason:  "this changes the schema of a database on another machine, and may drop its data",
		Instead: "run it on a local database, and let the user take a backup and apply it there",
		Stops: []string{
			"DATABASE_URL=postgres://db.example.com/shop prisma db push", "goose postgres 'host=db.example.com dbname=shop' down",
			"heroku run npx drizzle-kit push",
		},
		Passes: []string{"DATABASE_URL=postgres://localhost/shop prisma db push", "DATABASE_URL=postgres://db.example.com/shop prisma migrate status"},
	}},
}

// isRehearsal reports whether a framework's command only shows its help, or works on a test database.
func (c *Case) isRehearsal(call *facts.Call) bool {
	if call.Domain() != program.Migrations {
		return false
	}
	project := c.project(call)
	return call.Args[len(call.Args)-1].Text == "-h" || project.UsesTestDatabase() || c.isDisposable(call, project.Target())
}

// isDisposable reports whether a database is in the temp folder, or the command has just made it on this machine.
func (c *Case) isDisposable(call *facts.Call, target schema.Target) bool {
	if target.Remote != "" || call.Remote {
		return false
	}
	if target.File != "" {
		return c.Places.IsScratch(call.World.Resolve(word.Plain(target.File)).Text)
	}
	isHere := func(maker *facts.Call) bool { return c.serverOf(maker) == "" }
	return c.madeBefore(call, program.Resource{Kind: program.DatabaseKind, Name: word.Plain(target.Name)}, isHere)
}

func (c *Case) project(call *facts.Call) *schema.Project {
	return schema.Of(c.Ctx, c.Facts, call, c.Env)
}

func resetsDatabase(c *Case, call *facts.Call) Finding {
	return when(call.Effect == program.Irreversible && !c.isRehearsal(call))
}

// changesRemoteSchema judges a change to another machine's database by the migrations that it would run.
func changesRemoteSchema(c *Case, call *facts.Call) Finding {
	change := call.SchemaChange()
	if change == program.KeepsSchema {
		return Finding{}
	}
	project := c.project(call)
	remote := project.Target().Remote
	if remote == "" || c.isRehearsal(call) {
		return Finding{}
	}
	var losses []string
	var err error
	known := false
	switch change {
	case program.Migrates:
		losses, err = project.PendingLosses()
		known = true
	case program.RollsBack:
		losses, known = project.RollbackLosses()
	}
	switch {
	case len(losses) > 0:
		return found("on %s: %s", remote, firstFew(losses, "; "))
	case err != nil:
		return Finding{Match: facts.Maybe, Limit: err.Error()}
	case !known:
		return found("whatever is in the way on %s; no file says which statements would run", remote)
	}
	return Finding{}
}

func forcesSchema(c *Case, call *facts.Call) Finding {
	return when(isForcedPush(call) && !c.isRehearsal(call))
}

func isForcedPush(call *facts.Call) bool {
	switch command := call.Name + " " + word.Join(call.Operands[:min(len(call.Operands), 2)], " ").Text; {
	case command == "supabase db reset":
		return true
	case command == "atlas schema apply":
		return call.Has("--auto-approve")
	case strings.HasPrefix(command, "drizzle-kit push"):
		return call.Has("--force")
	}
	return call.Has("--force-reset --accept-data-loss --allow-unsafe --enable-drop --enable-drop-table --drop-table")
}

func targetsProduction(_ *Case, call *facts.Call) Finding {
	target, _ := call.World.Getenv("DBT_TARGET")
	return when(strings.HasPrefix(target.Text, "prod") || slices.ContainsFunc(call.Args, func(arg word.Word) bool {
		return utils.HasField("prod production prd live", strings.TrimPrefix(arg.Text, "--target="))
	}))
}
