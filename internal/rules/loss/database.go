package loss

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// The names of files in which a database keeps its rows, its newest ones included, whatever their content looks like.
const databaseSuffixes = ".sqlite .sqlite3 .db .db3 .duckdb .ddb .sqlite-wal .sqlite3-wal .db-wal .mdb .accdb .realm .rdb .aof .kdbx .fdb .mdf .ibd"

// isDatabase reports whether a file holds a database that has something in it.
func isDatabase(path string) bool {
	start, name := fileStart(path, 16), strings.ToLower(filepath.Base(path))
	if len(start) == 0 || utils.HasField("thumbs.db ehthumbs.db", name) {
		return false
	}
	isDuckDB := bytes.HasPrefix(start[min(len(start), 8):], []byte("DUCK"))
	return isDuckDB || bytes.HasPrefix(start, []byte("SQLite format 3\x00")) || utils.HasField(databaseSuffixes, filepath.Ext(name))
}
