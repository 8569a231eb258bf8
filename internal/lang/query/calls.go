package query

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// Method names are in lower case, without underscores.
	droppingMethods = "dropdatabase dropallusers dropallroles dropall dropalltables droptable " +
		"dropcollection dropifexists truncate truncatetables flushall flushdb"
	bulkMethods = "deletemany remove updatemany"
	// chainMethods act on every row unless the chain before them picks some.
	chainMethods   = "deleteall destroyall updateall"
	pickingMethods = "where filter exclude find findby get first last limit take wherein wherenull"
)

// Calls reports the method calls that drop or empty a collection, in MongoDB's shell or an ORM's console.
func Calls(code string) (wipes []string) {
	s := statement(slices.Collect(newScanner(code, Script).tokens()))
	picked := false
	for i, t := range s {
		if t.is(";") {
			picked = false
		}
		isMethod, isKey := s.at(i-1).is(". : >"), s.at(i-1).is("{") && s.at(i-3).is("runCommand adminCommand")
		if t.kind == symbol || !isKey && (!isMethod || t.kind != bare) {
			continue
		}
		name := strings.ReplaceAll(strings.ToLower(t.text), "_", "")
		noArguments := s.at(i+2).is(")") && name != "remove" // a bare remove() is one document's, or an element's
		emptyFilter := s.at(i+2).is("{") && s.at(i+3).is("}")
		noFilter := s.at(i+1).is("(") && (noArguments || emptyFilter)
		switch {
		case utils.HasField(pickingMethods, name):
			picked = true
		case utils.HasField(droppingMethods, name) && (name != "truncate" || s.at(i+2).kind != bare),
			name == "drop" && (isKey || s.at(i+1).is("(") && s.at(i+2).kind != bare),
			utils.HasField(bulkMethods, name) && noFilter,
			utils.HasField(chainMethods, name) && !picked,
			name == "delete" && noFilter && !picked && s[max(i-6, 0):i].has("all query objects table"):
			wipes = append(wipes, t.text+"()")
		}
	}
	return wipes
}

// Redis reports whether a command empties a database or an index, or takes the server down without saving.
// It knows memcached's flush_all too.
func Redis(command []string) bool {
	const longestName = 2
	name := strings.ToUpper(strings.Join(command[:min(len(command), longestName)], " "))
	first, second, _ := strings.Cut(name, " ")
	switch first {
	case "FLUSHALL", "FLUSH_ALL", "FLUSHDB", "FT.DROPINDEX", "FT.DROP", "GRAPH.DELETE", "SWAPDB":
		return true
	case "SHUTDOWN":
		return second == "NOSAVE"
	case "CLUSTER", "FUNCTION":
		return utils.HasField("RESET FLUSH FLUSHSLOTS", second)
	case "REPLICAOF", "SLAVEOF":
		return second != "NO" // a replica drops its own data
	case "EVAL":
		var named statement // the script's strings, as words
		for t := range newScanner(second, Script).tokens() {
			if t.kind == literal || t.kind == quoted {
				named = append(named, token{bare, t.text})
			}
		}
		return named.has("FLUSHALL FLUSHDB") || named.has("KEYS SCAN") && named.has("DEL UNLINK")
	}
	return false
}
