package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	postgresLogin = "-h|--host= -p|--port= -U|--username= -w|--no-password -W|--password -V|--version "
	mysqlLogin    = "-h|--host= -P|--port= -u|--user= -p|--password=? -S|--socket= -D|--database= " +
		"--defaults-file=load --defaults-extra-file=load --login-path= -f|--force -v|--verbose "
)

var fileThenQueries = []Role{Load, Query}

// databaseClients take statements from their options, operands or input.
var databaseClients = []Spec{
	{
		Names: "psql pgcli ysqlsh vsql usql", Style: Prefixes, Domain: Databases, Effect: Outside, Refine: runsShellEscapes,
		Options: postgresLogin + "-c|--command=query -f|--file=queries -d|--dbname= " +
			"-v|--set|--variable= -o|--output=write -L|--log-file=append -F|--field-separator= " +
			"-R|--record-separator= -P|--pset= -T|--table-attr= -A|--no-align -t|--tuples-only " +
			"-q|--quiet -X|--no-psqlrc -x|--expanded -1|--single-transaction -l|--list --csv",
	},
	{
		Names:   "mysql|mariadb mycli mysqlsh",
		Options: mysqlLogin + "-e|--execute=query --init-command=query --file=queries -N -B -s -t",
		Style:   Prefixes, Domain: Databases, Effect: Outside, Refine: runsShellEscapes,
	},
	{
		Names: "sqlite3|sqlite duckdb", Operands: fileThenQueries, Style: SingleDash,
		Domain: Databases, Refine: func(e *Effects) { refineSQLite(e); runsShellEscapes(e) },
		Options: "-cmd=query -c|-s=query -init|-f=queries -separator= -newline= -nullvalue= -vfs= " +
			"-readonly -header -column -json -csv -line -box -table -batch -bail",
	},
	{Names: "litecli", Options: "-e|--execute=query", Operands: []Role{Load}, Domain: Databases},
	{
		Names:   "sqlcmd osql",
		Options: "-Q|--query=query -q|--initial-query=query -i|--input-file=queries -S= -U= -P= -d= -o=write -v= -h= -s=", Domain: Databases, Effect: Outside,
	},
	{
		Names:   "clickhouse-client clickhouse snowsql",
		Options: "-q|--query=query --queries-file|-f|--filename=queries -h|--host= --port= -u|--user= --password=? -d|--database= -a= -w= -r=",
		Domain:  Databases, Effect: Outside,
	},
	{
		Names:   "cqlsh ycqlsh cockroach trino presto beeline hive spark-sql impala-shell",
		Options: "-e|--execute=query -q|--query=query -f|--file=queries -u= -p= -k= -d|--database= --url= --host= --server=",
		Domain:  Databases, Effect: Outside,
	},
	{
		Names:    "cypher-shell",
		Options:  "-f|--file=queries -a|--address= -u|--username= -p|--password= -d|--database= -P|--param= --format=",
		Operands: []Role{Query}, Domain: Databases, Effect: Outside,
	},
	{Names: "sqlplus sqlcl isql db2 surreal", Domain: Databases, Effect: Outside},
	{
		Names: "mongosh|mongo", Domain: Databases, Effect: Outside, Operands: []Role{Text},
		Options: "--eval=query -f|--file=queries --host= --port= -u|--username= -p|--password= --authenticationDatabase= --quiet",
	},
	{
		Names: "redis-cli|valkey-cli|keydb-cli|iredis|redli", Domain: Databases, Effect: Outside, Style: OptionsFirst,
		Options: "-h= -p= -s= -a|--pass= -u= -n= -r= -i= -d= -D= -t= --user= --sni= --cacert=load " +
			"--cert=load --key=load --pattern= --count= --eval=load --cluster= " +
			"--rdb=write -c -x -e -2 -3 --tls --insecure --raw --no-raw --csv --json --scan --pipe --no-auth-warning",
	},
	{
		Names:   "dropdb dropuser pg_dropcluster pg_resetwal",
		Options: postgresLogin + "--maintenance-db= --if-exists -f|--force -e|--echo -n|--dry-run", DryRun: "-V",
		Style: Prefixes, Effect: Irreversible,
	},
	{
		Names:   "pg_restore",
		Options: postgresLogin + "-d|--dbname= -c|--clean -C|--create -l|--list -f|--file=write -j|--jobs= -n|--schema= -t|--table= -F|--format=",
		Style:   Prefixes, DryRun: "-l", Effect: Outside,
	},
	{
		Names: "createdb createuser", Effect: Outside,
		Options: postgresLogin + "--maintenance-db= -O|--owner= -T|--template= -E|--encoding= -l|--locale= -D|--tablespace= " +
			"--icu-locale= --icu-rules= --builtin-locale= --lc-collate= --lc-ctype= --locale-provider= -S|--strategy= -e|--echo",
	},
	{Names: "mysqladmin|mariadb-admin", Options: mysqlLogin, Effect: Outside},
	{Names: "mongorestore mongoimport", Options: "--drop --dryRun --uri= -d|--db= -c|--collection= -h|--host=", Effect: Outside},
}

// queryCommands are the words with which other clients take statements: "wrangler d1 execute".
const queryCommands = "query execute sql shell psql pg:psql connect db dbshell dbconsole execute-sql execute-statement start-query-execution ddl " +
	"sql:query sql-query sqlq sql:cli sqlc dbal:run-sql doctrine:query:sql runner r tinker eval shell_plus console c"

// Statements returns the texts that an invocation sends to a database. A file's text is a hole.
func Statements(inv *Invocation, world Surroundings) (texts []word.Word) {
	dedicated := inv.Domain() == Databases
	isQueryCommand := func(w word.Word) bool { return utils.HasField(queryCommands, w.Text) }
	if !dedicated && !slices.ContainsFunc(inv.Words(), isQueryCommand) && !inv.Has("-execute") {
		return nil
	}
	add := func(role Role, w word.Word) {
		script := strings.HasSuffix(w.Text, ".sql") || inv.Name == "mongosh" && strings.HasSuffix(w.Text, ".js")
		switch {
		case role == Queries && !IsStdin(w), role == Text && script && !strings.Contains(w.Text, " "):
			for _, file := range world.Matches(w.With(strings.TrimPrefix(w.Raw(), "@"))) {
				texts = append(texts, world.Content(file))
			}
		case role == Query, role == Text && (!dedicated || inv.Name == "db2") && strings.ContainsAny(w.Text, " \n(."):
			texts = append(texts, w)
		}
	}
	for _, option := range inv.Options {
		if option.HasValue && (option.Role != Text || !dedicated && !option.Is("--message --description --title")) {
			add(option.Role, option.Value)
		}
	}
	for i, operand := range inv.Operands {
		add(inv.Spec().role(i), operand)
	}
	if stdin, connected := world.Stdin(); connected {
		texts = append(texts, stdin)
	}
	return texts
}

// DumpDropsFirst reports whether a call prints a dump that drops each table before it makes it again.
func (inv *Invocation) DumpDropsFirst() bool {
	switch inv.Name {
	case "pg_dump", "pg_dumpall", "pg_restore":
		return inv.Has("-c --clean")
	case "mysqldump", "mariadb-dump":
		return !inv.Has("--skip-add-drop-table --skip-opt --compact --no-create-info -t")
	}
	return false
}

// runsShellEscapes follows the lines with which a client's input runs a shell command.
func runsShellEscapes(e *Effects) {
	for _, text := range Statements(e.Invocation, e.World) {
		for line := range strings.Lines(text.Raw()) {
			escape, command, _ := strings.Cut(strings.TrimSpace(line), " ")
			if utils.HasField(`\! .shell .system`, escape) || escape == "system" && e.Name == "mysql" {
				e.RunCode(text.With(command))
			}
		}
	}
}
