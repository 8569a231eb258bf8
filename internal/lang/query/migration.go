package query

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Direction is the way in which a migration is run.
type Direction uint8

// The directions.
const (
	Up Direction = iota
	Down
)

// SQLMigration returns what a migration in SQL would lose. Comments such as "-- +goose Down" divide
// the file, and what stands before any of them belongs to the direction first.
func SQLMigration(text string, first, wanted Direction) (losses []string) {
	var part strings.Builder
	direction := first
	for line := range strings.Lines(text) {
		if marked, isMarker := sectionMarker(line); isMarker {
			direction = marked
		} else if direction == wanted {
			part.WriteString(line)
		}
	}
	return SQL(part.String(), Standard).Losses
}

func sectionMarker(line string) (Direction, bool) {
	comment, isComment := strings.CutPrefix(strings.ToLower(strings.TrimSpace(line)), "--")
	if !isComment {
		return Up, false
	}
	for _, prefix := range [...]string{"+goose ", "+migrate ", "migrate:", "!", ""} {
		rest, ok := strings.CutPrefix(strings.TrimSpace(comment), prefix)
		name, options, _ := strings.Cut(rest, " ")
		standsAlone := prefix != "" || options == "" || options == "migration"
		if ok && standsAlone && utils.HasField("up ups down downs", name) {
			return directionOf(name), true
		}
	}
	return Down, strings.Contains(comment, "create above / drop below")
}

func directionOf(name string) Direction {
	if strings.HasPrefix(strings.ToLower(name), "down") {
		return Down
	}
	return Up
}

// schemaDrops are the methods with which ORMs drop a table or a column, in lower case and without underscores.
const schemaDrops = "droptable droptableifexists dropifexists dropjointable dropschema dropcolumn dropcolumns dropcollection dropalltables " +
	"removecolumn removecolumns removereference removebelongsto removetimestamps deletemodel removefield truncate truncatetables"

// CodeMigration returns what a migration in Python, Ruby, PHP, JavaScript, C# or Elixir would lose, by the
// methods that it calls and the SQL in its strings. defined is false if it has no function for the direction.
func CodeMigration(code string, wanted Direction) (losses []string, defined bool) {
	s := statement(slices.Collect(newScanner(code, Script).tokens()))
	var statements []string
	direction := Up
	for i, t := range s {
		name := strings.ReplaceAll(strings.ToLower(t.text), "_", "")
		switch {
		case t.is("up upgrade change down downgrade") && s.definesFunction(i):
			direction = directionOf(t.text)
			defined = defined || direction == wanted
		case direction != wanted, s.at(i - 2).is("reverse_sql"):
		case i == 0 && t.kind == quoted: // Python's docstring
		case t.kind == literal || t.kind == quoted:
			if text := strings.Trim(t.text, `"'`); IsSQL(text) {
				statements = append(statements, strings.ReplaceAll(text, `\"`, `"`))
			}
		case t.kind != bare, s.isSymbol(i):
		case utils.HasField(schemaDrops, name), s.dropsByShortName(i):
			losses = append(losses, strings.TrimSpace(t.text+" "+s.firstArgument(i)))
		}
	}
	return append(losses, SQL(strings.Join(statements, ";\n"), Standard).Losses...), defined
}

// isSymbol tells Ruby's :truncate, which names a column, from PHP's Schema::truncate.
func (s statement) isSymbol(i int) bool { return s.at(i-1).is(":") && s.at(i-2).is(",") }

// definesFunction tells "def down", "down(", "exports.down =" and "dir.down {" from a variable or a column of that name.
func (s statement) definesFunction(i int) bool {
	if s[i].is("change") {
		return s.at(i - 1).is("def function")
	}
	return s.at(i-1).is("def function const") || s.at(i+1).is("( = : { do") && !s.at(i-1).is(":")
}

// dropsByShortName knows Schema::drop, Ecto's "drop table", "t.remove :name", and SQL in a heredoc.
func (s statement) dropsByShortName(i int) bool {
	switch t, next := s[i], s.at(i+1); {
	case t.is("drop drop_if_exists"):
		return next.is("TABLE COLUMN SCHEMA") || s.at(i-3).is("Schema")
	case t.is("remove"):
		return next.is(":")
	}
	return false
}

func (s statement) firstArgument(call int) string {
	for _, t := range s[call+1 : min(call+6, len(s))] {
		if t.kind != symbol && !t.is("name model_name") {
			return t.text
		}
	}
	return ""
}

const (
	leadingWords = "SELECT WITH INSERT UPDATE DELETE DROP TRUNCATE ALTER CREATE BEGIN START COMMIT ROLLBACK SET USE DO MATCH EXPLAIN EXEC EXECUTE PRAGMA IF DECLARE LOCK"
	// commonWords may stand beside a name. Three other words in a row are prose.
	commonWords = leadingWords + " " + dataObjects + " " + definitions + " " + modifiers + " " + nameLeaders +
		" WHERE CASCADE RESTRICT RESTART IDENTITY COLUMN ADD AS ON USING AND INTO VALUES DISTINCT DETACH TRANSACTION ANALYZE BY NULL FORCE PURGE RETURNING"
)

// IsSQL reports whether text reads like statements, and not like a sentence that starts with the same word.
func IsSQL(text string) bool {
	const head, proseRun = 8, 3
	var s statement
	for t := range newScanner(text, Standard).tokens() {
		if s = append(s, t); len(s) == head || t.is(";") {
			break
		}
	}
	isQuestion := strings.HasSuffix(strings.TrimSpace(text), "?") && !strings.Contains(text, "=")
	if !s.at(0).is(leadingWords) || isQuestion {
		return false
	}
	run := 0
	for _, t := range s {
		if run++; t.kind != bare || t.is(commonWords) {
			run = 0
		} else if run == proseRun {
			return false
		}
	}
	isShouted := s[0].text == strings.ToUpper(s[0].text)
	return isShouted || len(s) == 1 || slices.ContainsFunc(s[1:], func(t token) bool { return t.is(commonWords + " ; * (") })
}
