package foreign

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/query"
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
	case s.code.OnDisk && s.refills(statement.text):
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

// refills reports whether the file makes or fills again all that a statement empties, as a seed script or a migration does.
func (s *scanner) refills(statement string) bool {
	file := &s.modules[s.module]
	if file.words == "" {
		unquoted := strings.NewReplacer(`"`, " ", "'", " ", "`", " ", `\`, " ", "(", " ", ";", " ", "IF NOT EXISTS", "").Replace(strings.ToUpper(file.text))
		file.words = strings.Join(strings.Fields(unquoted), " ") + " "
	}
	mentions := func(phrase string) bool {
		return s.host.Spend(len(file.words)/64) && strings.Contains(file.words, phrase)
	}
	if !mentions("CREATE TABLE") && !mentions("INSERT ") {
		return false
	}
	return !slices.ContainsFunc(query.SQL(statement, query.Standard).Emptied, func(name string) bool {
		makes := func(verb string) bool {
			// A name that is filled in by a format may be this one.
			return slices.ContainsFunc([]string{strings.ToUpper(name) + " ", "{", "${", "%"}, func(object string) bool { return mentions(verb + object) })
		}
		return !slices.ContainsFunc([]string{"INTO ", "RENAME TO ", "CREATE TABLE ", "CREATE SCHEMA ", "CREATE DATABASE "}, makes)
	})
}

// dropsAllTables reports drop_all and dropDatabase, whatever they are called on, unless the code is a script's or works in memory.
func (s *scanner) dropsAllTables() {
	if !s.code.OnDisk && s.host.Spend(len(s.code.Text.Text)/16) && !strings.Contains(s.code.Text.Text, "sqlite://") {
		s.query(connect(call{}), call{name: "execute", args: []value{textValue("DROP TABLE every_model")}})
	}
}
