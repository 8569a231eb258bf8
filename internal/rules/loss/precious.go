package loss

import (
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/place"
	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/pkg/utils"
)

// What people keep out of git although it is their only copy.
const (
	dataFolders  = "data uploads backups backup secrets private certs keys notes storage .jj"
	dataSuffixes = ".sqlite .sqlite3 .db .duckdb .tfstate .tfvars .pem .key .p12 .keystore .jks .dump .sql .ipynb .md"
	privateWords = ".local .tfstate secret credential"
)

// isPrecious reports whether an ignored file is kept out of git because it is private or is data.
func (j *Judge) isPrecious(root, path string) bool {
	inside := strings.TrimPrefix(path, root)
	if place.IsGenerated(inside, true) {
		return false
	}
	for name := range strings.SplitSeq(filepath.Dir(inside), "/") {
		if utils.HasField(dataFolders, name) {
			return true
		}
	}
	name := filepath.Base(path)
	for word := range strings.FieldsSeq(privateWords) {
		if strings.Contains(name, word) {
			return true
		}
	}
	isOnThisDisk := root != ""
	return utils.HasField(dataSuffixes, filepath.Ext(name)) || j.places.Secrets().Kind(path) != sensitive.None || isOnThisDisk && isDatabase(path)
}
