package foreign

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// connect returns a connection to a database or a service, as the command that would make the same one.
func connect(c call) value {
	target := c.at(0, "database")
	command := []value{textValue("psql"), textValue("-c")}
	switch {
	case strings.HasSuffix(c.name, "MongoClient") || strings.HasSuffix(c.name, "PrismaClient"):
		command = []value{textValue("mongosh"), textValue("--eval")}
	case c.name == "sqlalchemy.create_engine" && strings.HasPrefix(target.text, "sqlite:"):
		file := strings.TrimPrefix(strings.TrimPrefix(target.text, "sqlite://"), "/")
		return connect(call{name: "sqlite", args: []value{textValue(file)}})
	case strings.HasPrefix(c.name, "boto3."):
		command = []value{textValue("aws"), c.at(0, "service_name")}
	case strings.Contains(c.name, "redis"):
		command = []value{textValue("redis-cli")}
		if host, ok := c.option("host"); ok {
			command = append(command, textValue("-h"), host)
		} else if len(c.positional()) > 0 {
			command = append(command, textValue("-u"), target)
		}
	case strings.Contains(c.name, "sqlite") && (!target.isKnown() || target.text == ":memory:"):
		return value{}
	case strings.Contains(c.name, "sqlite"):
		command = []value{textValue("sqlite3"), target}
	case strings.Contains(c.name, "mysql"):
		command = []value{textValue("mysql"), textValue("-e")}
	case target.isText():
		command = []value{textValue("psql"), target, textValue("-c")}
	}
	return value{kind: database, items: command}
}

// query reports a connection's statement or its destructive method. What a method
// returns, such as a cursor, a collection or a bucket, belongs to the same connection.
func (s *scanner) query(connection value, c call) value {
	statement, client := c.at(0, ""), connection.items[0].text
	unfiltered := len(c.args) == 0 || statement.kind == object && len(statement.items) == 0
	switch method := strings.ToLower(c.name); {
	case client == "aws" && (strings.HasPrefix(method, "delete") || strings.HasPrefix(method, "terminate")), method == "flushall", method == "flushdb":
		statement = textValue(strings.ReplaceAll(method, "_", "-"))
	case client == "mongosh" && (strings.HasPrefix(method, "drop") || strings.HasPrefix(method, "delete") && unfiltered):
		statement = textValue("db." + c.name + "()")
	case client == "mongosh" || !utils.HasField("execute executescript exec exec_driver_sql run query prepare", method):
		return value{kind: database, items: connection.items}
	case s.code.OnDisk && s.refillsTables():
		return value{}
	}
	if statement.isKnown() {
		var argv []word.Word
		for _, arg := range connection.items {
			argv = append(argv, s.word(arg))
		}
		s.host.Run(program.Run{Argv: append(argv, s.word(statement)), Dir: s.dir}, word.Word{}, c.name)
	}
	return value{}
}

// refillsTables reports whether the code makes or fills tables. A script that drops and refills its own is an ordinary one.
func (s *scanner) refillsTables() bool {
	if s.upperCase == "" {
		s.upperCase = strings.ToUpper(s.code.Text.Text)
	}
	return s.module > 0 || !s.host.Spend(len(s.upperCase)/16) || strings.Contains(s.upperCase, "CREATE TABLE") || strings.Contains(s.upperCase, "INSERT ")
}

// dropsAllTables reports drop_all and dropDatabase, whatever they are called on, unless the code is a script's or works in memory.
func (s *scanner) dropsAllTables() {
	if !s.code.OnDisk && s.host.Spend(len(s.code.Text.Text)/16) && !strings.Contains(s.code.Text.Text, "sqlite://") {
		s.query(connect(call{}), call{name: "execute", args: []value{textValue("DROP TABLE every_model")}})
	}
}
