package loss

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The names of files in which a database keeps its rows, its newest ones included, whatever their content looks like.
const databaseSuffixes = ".sqlite .sqlite3 .db .db3 .duckdb .ddb .sqlite-wal .sqlite3-wal .db-wal .mdb .accdb .realm .rdb .aof .kdbx .fdb .mdf .ibd"

// serverMarkers are the files by which the folder of a PostgreSQL, MySQL or MongoDB server is known.
const serverMarkers = "pg_version ibdata1 wiredtiger"

// holdsRows reports whether an access takes a database. One that is named for tests may go, and a script may start its own cache anew.
func holdsRows(access *facts.Access, path string) bool {
	isScratch := func(part string) bool { return utils.HasField("test tests testing e2e tmp temp cache coverage", part) }
	isScriptsOwn := access.InScript() && slices.ContainsFunc(utils.NameWords(filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path)), isScratch)
	isForTests := utils.AnyInFields(utils.NameWords(filepath.Base(path)), "test testing")
	return !isScriptsOwn && !isForTests && isDatabase(path)
}

// isDatabase reports whether a file holds a database that has something in it.
func isDatabase(path string) bool {
	start, name := fileStart(path, 16), strings.ToLower(filepath.Base(path))
	if len(start) == 0 || utils.HasField("thumbs.db ehthumbs.db", name) {
		return false
	}
	if utils.HasField(serverMarkers, name) {
		return true
	}
	isDuckDB := bytes.HasPrefix(start[min(len(start), 8):], []byte("DUCK"))
	return isDuckDB || bytes.HasPrefix(start, []byte("SQLite format 3\x00")) || utils.HasField(databaseSuffixes, filepath.Ext(name))
}
