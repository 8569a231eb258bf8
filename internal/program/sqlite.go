package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// refineSQLite records the files that the statements of sqlite3 and duckdb name.
func refineSQLite(e *Effects) {
	for _, text := range Statements(e.Invocation, e.World) {
		for line := range strings.Lines(text.Raw()) {
			if fields := strings.Fields(line); len(fields) > 1 {
				e.useDotCommand(text, fields)
			}
		}
		// Every other piece is a string, and the one before it may open a function.
		pieces := strings.Split(text.Raw(), "'")
		for i := 1; i < len(pieces); i += 2 {
			before, opens := strings.CutSuffix(strings.TrimSpace(pieces[i-1]), "(")
			name := strings.TrimSpace(before)
			name = name[strings.LastIndexAny(name, " \t\n(,|=")+1:]
			if opens {
				e.Use(sqlFileRole(strings.ToLower(name)), text.With(pieces[i]))
			}
		}
	}
}

func (e *Effects) useDotCommand(text word.Word, fields []string) {
	if fields[0][0] != '.' {
		return
	}
	file := fields[len(fields)-1]
	if fields[0] == ".import" {
		file = fields[len(fields)-2] // the table comes last
	}
	if file != "stdout" {
		e.Use(sqlFileRole(fields[0]), text.With(strings.Trim(file, `'"`)))
	}
}

func sqlFileRole(name string) Role {
	switch name {
	case "readfile", "read_text", "read_blob", "read_csv", "read_csv_auto", "read_json", "read_json_auto", ".import", ".read":
		return Read
	case "writefile", ".output", ".once":
		return Write
	}
	return Text
}
