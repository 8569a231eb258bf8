package presets

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/rules/schema"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/detector"
	"github.com/hookrail/hookrail/pkg/utils"
)

// isThrowaway reports whether every database that a call names is called a test database.
func isThrowaway(call *facts.Call) bool {
	names := call.Values("--dbname --database --db")
	if len(names) == 0 && utils.HasField("dropdb psql mysql mongosh", call.Name) && len(call.Operands) > 0 {
		names = call.Operands[:1]
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name word.Word) bool { return !schema.IsTestName(name.Base().Text) })
}

// isScratchFile reports whether an embedded database is in memory, read-only, or in the temp folder.
func isScratchFile(c *Case, call *facts.Call) bool {
	file := call.Operand(0)
	if file.Text == "" || strings.Contains(file.Text, ":memory:") || strings.Contains(file.Text, "mode=memory") || call.IsOn("-readonly") {
		return true
	}
	path := call.World.Resolve(file)
	return path.Known() && !call.Remote && (c.Places.IsScratch(path.Text) || c.isNewFile(call, path))
}

func sendsWipe(c *Case, call *facts.Call) Finding {
	inv := call.Invocation
	if isEmulated(call) {
		return Finding{}
	}
	switch {
	case inv.Name == "redis-cli" && c.worksInNewContainer(call):
		return Finding{}
	case inv.Name == "redis-cli":
		return wipesRedis(c, call)
	case utils.HasField("nc telnet", inv.Name), inv.Operand(0).Text == "redis:cli":
		return pipesRedisWipe(c, call)
	}
	texts := program.Statements(inv, call.World)
	if len(texts) == 0 {
		return Finding{}
	}
	reader := statementReader{Case: c, call: call}
	wipes := reader.wipes(inv, texts)
	mayWipe := len(wipes) > 0 || reader.unknown
	staysInOneFile := utils.HasField("sqlite3 duckdb litecli", inv.Name) && !reader.opensOther
	if !mayWipe || staysInOneFile && isScratchFile(c, call) || c.isRehearsal(call) {
		return Finding{}
	}
	holdsNothing := (isThrowaway(call) || c.destroysOnlyNew(call)) && !reader.opensOther
	if earlier := c.earlierStatements(call); len(earlier) > 0 {
		remaining := reader.wipes(inv, append(earlier, texts...))
		wipes = slices.DeleteFunc(wipes, func(wipe string) bool { return !slices.Contains(remaining, wipe) })
	}
	wipes = slices.DeleteFunc(wipes, func(wipe string) bool {
		if database, whole := strings.CutPrefix(wipe, "DROP DATABASE "); whole {
			return schema.IsTestName(database) || c.isNew(call, call.Database(database)) || c.worksInNewContainer(call)
		}
		namesDatabase := inv.Name == "mysql" && strings.Contains(wipe, ".") // in MySQL, a.b is a table of database a; in PostgreSQL, of schema a
		return holdsNothing && !namesDatabase
	})
	switch {
	case len(wipes) > 0:
		return found("%s", firstFew(wipes, "; "))
	case reader.limit != "", reader.unknown && inv.Domain() == program.Databases:
		return Finding{Match: facts.Maybe, Limit: reader.limit}
	}
	return Finding{}
}

// statementReader puts the text of files in their place, and finds what the statements would wipe.
type statementReader struct {
	*Case
	call       *facts.Call
	filters    int    // how many have been followed
	unknown    bool   // some statements are wholly unknown, or downloaded
	opensOther bool   // they turn to another database than the one that the call names
	limit      string // why some statements were not read
}

func (r *statementReader) pastLimit(format string, args ...any) {
	r.unknown, r.limit = true, fmt.Sprintf(format, args...)
}

func (r *statementReader) text(w word.Word) string {
	if hole := w.With(strings.TrimSpace(w.Raw())).Hole(); hole != nil && (hole.Origin == word.Variable || hole.Origin == word.Network) {
		r.unknown = true
	}
	return r.filled(w, w.Text == r.call.Stdin.Text)
}

func (r *statementReader) filled(w word.Word, redirected bool) string {
	return w.Fill(func(hole *word.Hole) string {
		if hole.Origin != word.File {
			return r.filtered(hole, redirected)
		}
		// A file that is redirected into ssh or docker exec is on this machine.
		reader := r.call
		for redirected && reader.Remote && reader.Parent > 0 {
			reader = r.Parent(reader.Scope)
		}
		var texts []string
		for _, path := range reader.World.Matches(hole.Path) {
			texts = append(texts, r.file(reader, path))
		}
		return strings.Join(texts, "\n")
	}).Text
}

// maxFilters is the number of programs such as sed or gunzip that are followed on the way to one client.
const maxFilters = 64

// filtered returns the statements that a filter such as sed or gunzip passes on.
func (r *statementReader) filtered(hole *word.Hole, redirected bool) string {
	const (
		handOn = "sed grep rg tr envsubst pv iconv dos2unix sort uniq tac gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat"
	)
	filter := r.printer(hole)
	switch {
	case filter == nil:
		return "unknown"
	case filter.DumpDropsFirst():
		return "DROP TABLE each_one;"
	case filter.Domain() == program.Databases:
		return generatedStatements(word.Join(program.Statements(filter.Invocation, filter.World), ";").Text)
	case !utils.HasField(handOn, filter.Name), filter.Name == "sed" && filter.Has("-n"):
		return "unknown"
	}
	if r.filters++; r.filters > maxFilters {
		r.pastLimit("the statements pass through more than the limit of %d filters", maxFilters)
		return "unknown"
	}
	namesVerb := func(part string) bool { return utils.HasField("drop truncate delete update", part) }
	isNoLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	if filter.Name == "sed" && slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(filter.String()), isNoLetter), namesVerb) {
		return "unknown" // it is there to take those statements out
	}
	text := r.filled(word.Join(hole.From, "\n"), redirected)
	if search := program.SearchOf(filter.Invocation); search != nil {
		return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !keeps(search, line) }), "\n")
	}
	return text
}

// generatedStatements returns what a query such as SELECT 'DROP TABLE ' || name would print, by its strings.
func generatedStatements(code string) string {
	statements := []string{"unknown"}
	for i, part := range strings.Split(code, "'") {
		if verb, _, _ := strings.Cut(strings.ToUpper(part), " "); i%2 == 1 && utils.HasField("DROP TRUNCATE", verb) {
			statements = append(statements, strings.TrimRight(part, "\"`%Is;")+" each_one")
		}
	}
	return strings.Join(statements, ";")
}

// file reads statements in any encoding that a database's own editor saves.
func (r *statementReader) file(reader *facts.Call, path word.Word) string {
	data, _, err := reader.World.Text(reader.World.Content(path))
	if err != nil && !sys.IsMissing(err) {
		r.pastLimit("%s is larger than the limit of %d MB, or cannot be read", path.Base(), detector.MaxScript>>20)
	}
	if text, err := utils.DecodeText([]byte(data)); err == nil {
		return word.Clean(text)
	}
	return data
}

func (r *statementReader) wipes(inv *program.Invocation, texts []word.Word) (wipes []string) {
	parts := make([]string, len(texts))
	for i, text := range texts {
		parts[i] = r.text(text)
	}
	code := strings.Join(parts, "\n;\n")
	if strings.Contains(code, `\gexec`) {
		code += "\n;" + generatedStatements(code)
	}
	isConsole := func(w word.Word) bool {
		return utils.HasField("runner r console c tinker shell shell_plus eval", w.Text)
	}
	if inv.Name == "mongosh" || inv.Domain() == program.Migrations && slices.ContainsFunc(inv.Operands, isConsole) {
		return query.Calls(code)
	}
	if inv.Name == "sqlite3" && strings.Contains("\n"+code, "\n.restore ") {
		wipes = append(wipes, ".restore, which replaces the whole database")
	}
	dialect := query.Standard
	if utils.HasField("mysql mycli mysqlsh pscale wp drush bq clickhouse clickhouse-client", inv.Name) {
		dialect = query.MySQL
	}
	included := map[string]bool{}
	for pending := []string{code}; len(pending) > 0; pending = pending[1:] {
		report := query.SQL(pending[0], dialect)
		wipes, r.opensOther = append(wipes, report.Wipes...), r.opensOther || report.OpensOther
		if report.TooDeep {
			r.pastLimit("the statements nest deeper than the limit of %d levels", query.MaxNesting)
		}
		for _, file := range report.Includes {
			if !included[file] {
				included[file] = true
				pending = append(pending, r.file(r.call, word.Plain(file)))
			}
		}
	}
	return wipes
}

func pipesRedisWipe(c *Case, call *facts.Call) Finding {
	reader := statementReader{Case: c, call: call}
	for line := range strings.Lines(reader.text(call.Stdin)) {
		if query.Redis(strings.Fields(line)) {
			return when(true)
		}
	}
	return Finding{}
}

func wipesRedis(c *Case, call *facts.Call) Finding {
	if len(call.Operands) == 0 {
		return pipesRedisWipe(c, call)
	}
	command := textsOf(call.Operands)
	if cluster, _ := call.Value("--cluster"); cluster.Text == "call" {
		command = command[1:] // a node's address
	}
	manyKeys := len(command) > 1 && utils.HasField("del unlink", strings.ToLower(command[0])) &&
		slices.ContainsFunc(call.Operands, func(key word.Word) bool {
			hole := key.Hole()
			return hole != nil && hole.Origin != word.Variable && hole.Origin != word.File
		})
	return when(manyKeys || query.Redis(command))
}

func textsOf(words []word.Word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return texts
}
