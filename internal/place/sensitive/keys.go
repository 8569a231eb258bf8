package sensitive

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// isInSSHFolder takes whatever ~/.ssh holds for a key, since keys can have any name.
func isInSSHFolder(path, inHome, name string) bool {
	if !strings.HasPrefix(inHome, ".ssh/") {
		return false
	}
	stem, _, _ := strings.Cut(name, ".")
	if utils.HasField("config known_hosts known_hosts2 authorized_keys authorized_keys2 allowed_signers rc readme", stem) ||
		utils.HasField(".pub .conf .config .md .sock .ds_store", filepath.Ext(name)) ||
		strings.HasPrefix(inHome, ".ssh/config.d/") || strings.HasPrefix(inHome, ".ssh/conf.d/") {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

func isKey(path, name string) bool {
	extension := filepath.Ext(name)
	switch {
	case extension == ".pub":
		return false
	case hasAnyPrefix(name, "id_rsa id_dsa id_ecdsa id_ed25519"):
		return !isTemplate(name) && !utils.HasField(sourceExtensions, extension) && !isFixture(path)
	case strings.HasPrefix(name, "ssh_host_"):
		return strings.HasSuffix(name, "_key")
	case utils.HasField(".p12 .pfx .p8 .ppk .jks .keystore .kdbx", extension):
		return name != "debug.keystore" && !strings.Contains(name, "trust") && !isFixture(path)
	case extension != ".pem" && extension != ".key" || isTemplate(name) || isFixture(path):
		return false
	}
	start := readStart(path)
	switch {
	case strings.Contains(start, "PRIVATE KEY"):
		return true
	case strings.Contains(start, "-----BEGIN ") || strings.HasPrefix(start, "PK") || strings.Contains(name, "pub"):
		return false // a certificate, a public key or a Keynote file
	}
	return strings.Contains(name, "key") || strings.Contains(name, "priv")
}

// isFixture recognises the keys that tests and dependencies ship, which protect nothing. It names fewer
// folders than place.FolderNamed on purpose: a key in vendor or .terraform may well be the user's.
func isFixture(path string) bool {
	for folder := range strings.SplitSeq(filepath.Dir(path), "/") {
		if utils.HasField("testdata fixtures __fixtures__ node_modules site-packages", folder) {
			return true
		}
	}
	return false
}

func hasAnyPrefix(name, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// readStart returns the start of a regular file, or "". A key may follow a chain of certificates.
func readStart(path string) string {
	const limit = 1 << 20
	file, _, err := utils.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, limit))
	return string(start)
}
