package query

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// dataObjects hold rows or grant access; definitions can be made again from their source.
	dataObjects = "TABLE TABLES DATABASE SCHEMA KEYSPACE TABLESPACE OWNED USER ROLE LOGIN MEASUREMENT SERIES CATALOG NAMESPACE STREAM STAGE WAREHOUSE " +
		"DICTIONARY PARTITION RETENTION SUBSCRIPTION PUBLICATION COLUMNFAMILY"
	definitions = "INDEX VIEW TRIGGER FUNCTION PROCEDURE TYPE DOMAIN SEQUENCE POLICY RULE EXTENSION EVENT"
	modifiers   = "MATERIALIZED FOREIGN EXTERNAL PLUGGABLE UNIQUE UNLOGGED VIRTUAL OR REPLACE"
	nameLeaders = "IF NOT EXISTS ONLY TABLE FROM CONCURRENTLY LOW_PRIORITY QUICK IGNORE"
)

// MaxNesting is how deeply the strings that a statement executes are read within one another.
const MaxNesting = 8

// Report is what some SQL would do.
type Report struct {
	Wipes      []string // each as a short phrase: "DROP TABLE users"
	Emptied    []string // the tables, schemas and databases among them that lose all their rows
	Losses     []string // the wipes that lose stored values, and not only an index, a view or the like
	Databases  []string // those that it creates, and fails to if they exist
	Includes   []string // the files that it tells the client to run
	TooDeep    bool     // it nests deeper than MaxNesting, so a part was not read
	OpensOther bool     // it turns to another database
}

// SQL reports the statements that drop or empty something, or change every row of a table. It leaves
// out a table that the text itself has made, a definition that it makes again, and what it rolls back.
func SQL(text string, dialect Dialect) Report {
	r := reader{dialect: dialect, made: map[string]int{}, fresh: map[string]bool{}, transaction: -1}
	r.read(text, 0)
	for i, wipe := range r.wipes {
		if !wipe.undone && (wipe.definition == "" || r.made[wipe.definition] <= i) {
			r.Wipes = append(r.Wipes, wipe.phrase)
			if !wipe.keepsData {
				r.Losses = append(r.Losses, wipe.phrase)
			}
			if wipe.empties != "" {
				r.Emptied = append(r.Emptied, wipe.empties)
			}
		}
	}
	return r.Report
}

type wipe struct {
	phrase     string
	empties    string // the name of what loses all its rows
	definition string // the name of a dropped view, index or the like
	keepsData  bool
	undone     bool
	commits    bool // MySQL cannot roll it back
}

type reader struct {
	Report
	dialect     Dialect
	wipes       []wipe
	made        map[string]int  // for each name, the number of wipes before it was last created
	fresh       map[string]bool // tables, and columns as "table column", that hold only what the text puts there
	transaction int             // the number of wipes at BEGIN, or -1
}

// statement is the tokens up to a semicolon.
type statement []token

func (s statement) at(i int) token {
	if i < 0 || i >= len(s) {
		return token{kind: meta}
	}
	return s[i]
}

func (s statement) skip(i int, keywords string) int {
	for s.at(i).is(keywords) {
		i++
	}
	return i
}

func (s statement) has(keyword string) bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.is(keyword) })
}

// name reads a dotted name, after any IF EXISTS or the like.
func (s statement) name(i int) (name string, next int) {
	const maxParts = 4
	i = s.skip(i, nameLeaders)
	name = s.at(i).text
	for parts := 1; parts < maxParts && s.at(i+1).is("."); parts++ {
		i += 2
		name += "." + s.at(i).text
	}
	return name, i + 1
}

func (r *reader) read(text string, depth int) {
	scanner := newScanner(text, r.dialect)
	var s statement
	for t := range scanner.tokens() {
		switch {
		case t.kind == meta:
			r.judge(s, depth)
			s = s[:0]
			r.include(t.text)
		case t.is("SOURCE") && len(s) == 0:
			r.include("source " + strings.TrimRight(scanner.through("\n"), "; \r"))
			scanner.lineStart = true
		case t.is("GO") && (len(s) == 0 || strings.HasPrefix(scanner.rest, "\n")), t.is(";") && !insideRoutine(s):
			r.judge(s, depth)
			if s.at(0).is("COPY") && s.has("STDIN") {
				scanner.through("\n\\.")
			}
			s = s[:0]
		default:
			s = append(s, t)
		}
	}
	r.judge(s, depth)
}

// insideRoutine reports whether a semicolon belongs to the BEGIN ... END of a trigger or procedure.
func insideRoutine(s statement) bool {
	const head = 64
	start := s[:min(len(s), head)]
	return s.at(0).is("CREATE") && start.has("TRIGGER PROCEDURE FUNCTION EVENT") && start.has("BEGIN") && !s[max(len(s)-3, 0):].has("END")
}

func (r *reader) include(line string) {
	if script, ok := strings.CutPrefix(line, "@"); ok {
		line = "source " + script
	}
	command, file, _ := strings.Cut(line, " ")
	if slices.Contains([]string{`\i`, `\ir`, `\include`, `\.`, ".read", "source"}, command) {
		r.Includes = append(r.Includes, strings.Trim(file, "'\" \r"))
	}
	r.OpensOther = r.OpensOther || command == `\c` || command == `\connect` || command == ".open"
}

func (r *reader) judge(s statement, depth int) {
	switch first := s.at(0); {
	case first.is("GRANT REVOKE DENY SHOW COMMENT HELP DESCRIBE"), first.is("EXPLAIN") && !s.has("ANALYZE ANALYSE"):
	case first.is("BEGIN START") && (len(s) == 1 || s.at(1).is("TRANSACTION TRAN WORK IMMEDIATE EXCLUSIVE DEFERRED ISOLATION")) &&
		!s.has("DROP DELETE UPDATE TRUNCATE"):
		r.transaction = len(r.wipes)
	case first.is("USE ATTACH") && !s.has("DROP DELETE UPDATE TRUNCATE"):
		r.OpensOther = true
	case first.is("COMMIT END"):
		r.transaction = -1
	case first.is("ROLLBACK") && !s.has("TO") && r.transaction >= 0:
		for i := r.transaction; i < len(r.wipes); i++ {
			r.wipes[i].undone = !r.wipes[i].commits
		}
		r.transaction = -1
	case first.is("CREATE"):
		r.create(s)
	case first.is("ALTER"):
		r.alter(s)
	case first.is("MATCH"): // Cypher
		if s.has("DELETE") && !s.has("WHERE {") {
			r.wipes = append(r.wipes, wipe{phrase: "DELETE of every node that matches"})
		}
	default:
		for i, t := range s {
			switch executed := s.isExecutedString(i); {
			case executed && depth >= MaxNesting:
				r.TooDeep = true
			case executed:
				r.read(t.text, depth+1)
			case t.kind == bare && !s.at(i-1).is(". , ON FOR DO KEY AS"):
				r.verb(s, i)
			}
		}
	}
}

// isExecutedString reports whether the token at i is a string that the statement runs as SQL.
func (s statement) isExecutedString(i int) bool {
	if s[i].kind != body && s[i].kind != literal {
		return false
	}
	isArgument := s.at(i-1).is("(") && s.at(i-2).is("EXEC format")
	isBlock := s.at(0).is("DO") && s[i].kind == body
	return s.at(i-1).is("DO EXECUTE EXEC IMMEDIATE") || isArgument || isBlock
}

func (r *reader) create(s statement) {
	i := s.skip(1, modifiers+" TEMP TEMPORARY")
	name, _ := s.name(i + 1)
	if s.at(i).is("TABLE") && s[:i].has("REPLACE") && !s[:i].has("TEMP TEMPORARY") {
		r.add(name, wipe{phrase: "REPLACE TABLE " + name, empties: name})
	}
	r.made[strings.ToLower(name)] = len(r.wipes)
	if s.at(i).is("TABLE DATABASE SCHEMA") && (s[:i].has("TEMP TEMPORARY") || !s.at(i+1).is("IF") && !s[:i].has("REPLACE")) {
		r.fresh[strings.ToLower(name)] = true
		if s.at(i).is("DATABASE") {
			r.Databases = append(r.Databases, name)
		}
	}
}

func (r *reader) alter(s statement) {
	table, _ := s.name(2)
	for i, t := range s {
		next := s.at(i + 1)
		switch {
		case !s.at(1).is("TABLE"):
		case t.is("ADD"):
			if column := s.skip(i+1, "COLUMN"); !s.at(column).is("IF") {
				r.fresh[strings.ToLower(table+" "+s.at(column).text)] = true
			}
		case t.is("DROP") && !next.is("CONSTRAINT DEFAULT NOT INDEX KEY PRIMARY FOREIGN CHECK IDENTITY EXPRESSION"), t.is("TRUNCATE"):
			part, _ := s.name(s.skip(i+1, "COLUMN PARTITION"))
			r.add(table, wipe{phrase: "ALTER TABLE " + table + " " + strings.ToUpper(t.text) + " " + part, commits: r.dialect == MySQL})
		case t.is("DELETE") && next.is("WHERE") && !s.isLimited(i):
			r.add(table, wipe{phrase: "DELETE of every row of " + table})
		}
	}
}

// verb looks at a keyword wherever it stands, since statements nest, and some dialects need no semicolon.
func (r *reader) verb(s statement, i int) {
	switch t, next := s[i], s.at(i+1); {
	case t.is("DROP"), t.is("REMOVE") && i == 0:
		at := s.skip(i+1, modifiers)
		name, after := s.name(at + 1)
		found := wipe{phrase: "DROP " + strings.ToUpper(s.at(at).text) + " " + name, commits: r.dialect == MySQL, keepsData: s.at(at).is(definitions)}
		if s.at(at).is("TYPE DOMAIN") && s.at(after).is("CASCADE") {
			found.keepsData = false // the columns of that type go too
		}
		if s.at(at).is(definitions) && !s.at(after).is("CASCADE") {
			found.definition = strings.ToLower(name)
		} else if s.at(at).is("TABLE SCHEMA DATABASE") {
			found.empties = name
		}
		if s.at(after).is(",") {
			name = "" // there are more
		}
		// An index is made from the rows, which stay.
		if s.at(at).is(dataObjects) || s.at(at).is(definitions) && !s.at(at).is("INDEX") {
			r.add(name, found)
		}
	case t.is("TRUNCATE") && s.truncatesTable(i):
		name, after := s.name(i + 1)
		found := wipe{phrase: "TRUNCATE " + name, empties: name, commits: r.dialect == MySQL}
		if s.at(after).is(",") {
			name = ""
		}
		r.add(name, found)
	case t.is("INSERT") && next.is("OVERWRITE") && !s.has("PARTITION DIRECTORY"):
		name, _ := s.name(s.skip(i+2, "INTO"))
		r.add(name, wipe{phrase: "INSERT OVERWRITE " + name, empties: name})
	case t.is("DELETE") && s.deletesRows(i) && !s.isLimited(i):
		name, _ := s.name(i + 1)
		r.add(name, wipe{phrase: "DELETE of every row of " + name, empties: name})
	case t.is("UPDATE") && !next.is("SET STATISTICS"):
		if name, _ := s.name(i + 1); s.setsColumns(i) && !s.isLimited(i) && !r.fillsNewColumns(name, s[i:]) {
			r.add(name, wipe{phrase: "UPDATE of every row of " + name})
		}
	}
}

// truncatesTable tells the statement from the function, the privilege and a column of that name.
func (s statement) truncatesTable(i int) bool {
	next := s.at(i + 1)
	startsStatement := i == 0 || s.at(i-1).is("BEGIN THEN ELSE LOOP")
	return next.is("TABLE") || startsStatement && (next.kind == bare || next.kind == quoted)
}

// deletesRows tells the statement from a column of that name.
func (s statement) deletesRows(i int) bool {
	if i == 0 {
		return len(s) > 1
	}
	return s.at(i+1).is("FROM") && !s.at(i-1).is("SELECT")
}

// setsColumns reports whether a SET follows the UPDATE at i, before any other UPDATE.
func (s statement) setsColumns(i int) bool {
	next := slices.IndexFunc(s[i+1:], func(t token) bool { return t.is("SET UPDATE") })
	return next >= 0 && s[i+1+next].is("SET")
}

// fillsNewColumns reports whether an UPDATE sets only columns that the text has added.
func (r *reader) fillsNewColumns(table string, s statement) (found bool) {
	for i, t := range s {
		if t.is("SET ,") && s.at(i+2).is("=") {
			if found = r.fresh[strings.ToLower(table+" "+s.at(i+1).text)]; !found {
				return false
			}
		}
	}
	return found
}

func (r *reader) add(table string, found wipe) {
	if table = strings.ToLower(table); !r.fresh[table] && !strings.HasPrefix(table, "pg_temp.") && table != "#" {
		r.wipes = append(r.wipes, found)
	}
}

// isLimited reports whether the DELETE or UPDATE at start has a condition of its own that can be false.
func (s statement) isLimited(start int) bool {
	depth, where, end, joined := 0, -1, start+1, false
	for ; end < len(s) && depth >= 0; end++ {
		t := s[end]
		if t.is("DELETE UPDATE") && !s.at(end-1).is("FOR .") || depth == 0 && t.is("RETURNING SELECT ORDER LIMIT )") {
			joined = joined || t.is("LIMIT ORDER") && s[end:min(end+8, len(s))].has("LIMIT")
			break
		}
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case depth == 0 && t.is("WHERE"):
			where = end
		case depth == 0 && t.is("JOIN TOP") && !s.at(end-1).is("LEFT OUTER CROSS"):
			joined = true
		}
	}
	return joined || where >= 0 && !s[where+1:end].isAlwaysTrue()
}

// isAlwaysTrue knows the usual ways to write a condition that every row meets: 1=1, true, x OR 1=1.
func (s statement) isAlwaysTrue() bool {
	depth, holds := 0, true
	var term statement
	for i := 0; i <= len(s); i++ {
		switch t := s.at(i); {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case i == len(s) || depth == 0 && t.is("AND OR"):
			holds = holds && term.isTautology()
			if !t.is("AND") {
				if holds {
					return true
				}
				holds = true
			}
			term = term[:0]
		default:
			term = append(term, t)
		}
	}
	return false
}

func (s statement) isTautology() bool {
	if len(s) == 1 {
		return s[0].is("TRUE 1")
	}
	if s.at(0).is("id rowid") { // every row has a key, and keys start at 1
		rest := ""
		for _, t := range s[1:min(len(s), 5)] {
			rest += strings.ToUpper(t.text)
		}
		if utils.HasField("ISNOTNULL >0 >=0 >=1 !=0 <>0 >-1", rest) {
			return true
		}
	}
	return len(s) == 3 && s[1].is("=") && s[0] == s[2]
}
