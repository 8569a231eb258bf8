package program_test

import (
	"testing"

	"github.com/hookrail/hookrail/internal/analysis"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/testkit/digest"
)

func TestWhichCommandsAreIrreversible(t *testing.T) {
	for command, want := range map[string]bool{
		// Migrations.
		"manage.py flush": true, "manage.py run flush": false, "rails flush": false,
		"sbt dropAll": true, "console d:d:d": true, "artisan queue:clear": true, "rails queue:clear": false,
		"yii migrate/fresh": true, "knex reset/a": false, "knex a=reset": false, "gradle :db:clean": false, "gradle :a:flywayClean": true,
		"flask db reset": true, "rake db:migrate clean": false, "flyway -a=b clean": true, "flask reset": false,
		"rake test db:drop": true, "rake db:create db:drop": true, "flyway info clean": true, "mvn test flyway:clean": true,
		"rake db:status db:drop": true, "rails generate db:drop": false, "knex make reset": false, "knex --mode test reset": true,
		"flask db drop_users": false, "knex schema drop_all": true, "knex reset.js": false, "mix ecto.drop": true,
		"rails destroy db:drop": false, "rails db:migrate db:drop": true, "rake d db:drop": true,
		"rails db:schema:load": true, "console doctrine:fixtures:load --append": false, "rails db:load": false, "rails db:schema:dump": false,
		"knex migrate:rollback": false, "sequelize db:migrate:undo:all": true, "knex migrate:rollback --all": true, "knex migrate:latest --all": false,
		"alembic downgrade base": true, "alembic downgrade --to=0": true, "manage.py migrate app zero": true, "alembic upgrade base": false,
		"migrate down": true, "migrate down 1": false, "sqitch revert --to=a": false, "goose down": false,
		"artisan migrate:rollback --force": true, "artisan migrate:rollback": false, "knex migrate:rollback --force": false,
		"RAILS_ENV=production rails db:rollback": true,
		// Verbs.
		"az search service delete": true, "az destroy --mode x": true, "az find delete": false, "az extension remove": false, "az vm extension delete": true,
		"az storage delete-policy show": false, "heroku logs delete-worker": false, "heroku logs delete": true, "heroku logs a:destroy-all": true,
		"heroku backup delete-all": true, "heroku a.delete": false,
		"fly cache clear": false, "fly cache destroy": true, "fly labels remove": false, "fly tags delete": true,
		"fly plugins remove": false, "fly delete-all-plugins": true,
	} {
		if call := analysis.Analyze(t.Context(), command, analysis.Env{Dir: "/"}).Calls[0]; (call.Effect == program.Irreversible) != want {
			t.Errorf("%s: irreversible is %v", command, !want)
		}
	}
}

func TestWhichListingsOnlyRead(t *testing.T) {
	for command, want := range map[string]bool{
		"fly apps list": true, "fly list apps": false, "aws s3 ls bucket": true, "aws ls s3": false, "fly apps list a": false, "fly secrets list": false, "fly apps open": false,
	} {
		if call := analysis.Analyze(t.Context(), command, analysis.Env{Dir: "/"}).Calls[0]; (call.Effect == program.ReadOnly) != want {
			t.Errorf("%s: read-only is %v", command, !want)
		}
	}
}

func TestFilesAndOutput(t *testing.T) {
	for command, want := range map[string]string{
		"aws s3 cp s3://a f": "write f", "aws s3 cp s3://a d": "write d/a", "aws s3 cp s3://a new/": "write new/a", "aws s3 cp s3://a f --recursive": "",
		"aws s3 cp s3://a s3://b": "", "aws s3 sync s3://a f": "", "aws s3 cp s3://a f g": "", "aws s3 cp f g": "",

		"cp f g": "read f; write g", "cp f d": "read f; write d/f", "cp f new/": "read f; write new/f", "cp -T f d": "read f; write d",
		"cp f f new": "read f; write new/f; read f; write new/f", "cp f* new": "read f; write new/f", "ln -sfn f d": "write d",

		"rsync d new": "read d; write new/d", "rsync f d": "read f; write d/f", "rsync f new/": "read f; write new/f", "rsync f new": "read f; write new",
		"rsync --ignore-existing f new": "read f; create new",
		"uv venv --clear d":             "delete-r d", "uv venv d": "", "uv venv --clear env": "",
		"sed -i '' p f": "edit f", "sed -i -e p .a/b f": "edit .a/b; edit f", "sed -i -e p .env f": "edit .env; edit f", "sed -i -e p .a": "edit .a",
		"mark $(readlink -f /)": "list /; mark /", "mark $(echo a | sed 2s/a/b/)": "mark $(sed 2s/a/b/)", "mark $(echo a | sed -n s/a/b/)": "mark $(sed -n s/a/b/)",
		"mark $(echo a | tr a '[b*]')": "mark $(tr a [b*])", "mark $(echo a | tr '[=a=]' b)": "mark $(tr [=a=] b)",
		"yq e .a f": "read f", "yq eval .a f": "read f", "yq ea .a f": "read f", "yq eval-all .a f": "read f",
		"yq .a f": "read f", "yq f": "read f", "echo | yq .a": "", "yq -n .a": "", "echo | yq --from-file e f": "read f",

		// ls may also fail, and print nothing.
		"ls f | xargs mark": "list f; mark f; mark", "ls d | xargs mark": "list d; mark *; mark", "ls -d d | xargs mark": "list d; mark d; mark", "ls d f | xargs mark": "list d; list f; mark d f; mark",
		"ls d* | xargs mark": "list d*; mark d*; mark", "ls | xargs mark": "list .; mark *; mark",

		"mark $(echo ab | tr a c)": "mark cb", "mark $(echo ab | tr -d a)": "mark b", "mark $(echo ab | tr a)": "mark $(tr a)",
		"mark $(echo ab | tr -s a c)": "mark $(tr -s a c)", "mark $(echo ab | tr é c)": "mark $(tr é c)", "mark $(echo ab | tr -d a é)": "mark $(tr -d a é)",

		"mark $(echo aa | sed s/a/b/)": "mark ba", "mark $(echo aa | sed s/a/b/g)": "mark bb", "mark $(echo aa | sed s/a/b/2)": "mark $(sed s/a/b/2)",
		"mark $(echo aa | sed s//b/)": "mark $(sed s//b/)", `mark $(echo aa | sed 's/a/\n/')`: `mark $(sed s/a/\n/)`,

		"mark $(echo abc | cut -c2)": "mark b", "mark $(echo abc | cut -c2-)": "mark bc", "mark $(echo abc | cut -c1-2)": "mark ab",
		"mark $(echo abc | cut -c0)": "mark $(cut -c0)", "mark $(echo abc | cut -c1-2,3)": "mark $(cut -c1-2,3)",
		"mark $(echo abc | cut -c1 --complement)": "mark $(cut -c1 --complement)",

		`echo "'a b' \"c d\" e\\ f" | xargs mark`: "mark 'a b' 'c d' 'e f'", `echo "'a'" | xargs -d , mark`: "mark 'a'",
		`echo "'a\\b'" | xargs mark`: `mark a\b`, `printf ' \ta b' | xargs -I % mark %`: "mark 'a b'",

		"bash -oc pipefail mark": "mark", "bash -eo pipefail -c mark": "mark", "zsh -oerrexit -c mark": "mark", "bash --posix -c mark": "mark", "bash -oe": "",
	} {
		if got := digest.Of(t, command, "f", "", "d/e", "", "env/pyvenv.cfg", ""); got != want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestWhenSedEmptiesAFile(t *testing.T) {
	for command, want := range map[string]bool{"sed -i d f": true, "sed -i.bak d f": false, "sed d f": false, `sed -i "d;#$X" f`: false, "sed -i p f": false} {
		if access := analysis.Analyze(t.Context(), command, analysis.Env{Dir: "/"}).Accesses[0]; (access.Role == program.Write) != want {
			t.Errorf("%s: the role is %s", command, access.Role)
		}
	}
}
