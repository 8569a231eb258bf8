package sensitive

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookrail/hookrail/internal/client"
	"github.com/hookrail/hookrail/pkg/utils"
)

// programStores are files, and folders with all that they hold, relative to a home.
var programStores = [...]string{
	// Clouds and hosting.
	".aws/credentials", ".aws/sso/cache", ".aws/cli/cache", ".aws/login/cache", ".boto", ".s3cfg", ".passwd-s3fs",
	".config/gcloud/credentials.db", ".config/gcloud/access_tokens.db",
	".config/gcloud/application_default_credentials.json", ".config/gcloud/legacy_credentials",
	".azure/accessTokens.json", ".azure/msal_token_cache.json", ".azure/msal_token_cache.bin", ".azure/service_principal_entries.json", ".azure/credentials",
	".oci/sessions", ".aliyun/config.json", ".config/doctl/config.yaml", ".config/hcloud/cli.toml", ".config/linode-cli", ".config/scw/config.yaml",
	".fly/config.yml", ".config/netlify/config.json", ".netlify/config.json",
	".local/share/com.vercel.cli/auth.json", ".vercel/auth.json", ".railway/config.json",
	".wrangler/config", ".config/.wrangler/config", ".cloudflared/cert.pem", ".config/configstore/firebase-tools.json", ".supabase/access-token",
	".config/rclone/rclone.conf", ".mc/config.json", ".databrickscfg", ".config/stripe/config.toml", ".sentryclirc", ".config/ngrok/ngrok.yml",
	// Clusters and infrastructure.
	".kube/config", ".docker/config.json", ".dockercfg", ".config/containers/auth.json",
	".config/helm/registry/config.json", ".config/argocd/config", ".talos/config",
	".terraform.d/credentials.tfrc.json", ".terraformrc", ".pulumi/credentials.json",
	".vault-token", ".config/sops/age/keys.txt", ".vault_pass", ".vault_pass.txt",
	// Forges and registries.
	".netrc", "_netrc", ".authinfo", ".git-credentials", ".config/git/credentials", ".config/gh/hosts.yml", ".config/hub", ".config/glab-cli/config.yml",
	".npmrc", ".yarnrc.yml", ".pypirc", ".config/pypoetry/auth.toml", ".cargo/credentials",
	".cargo/credentials.toml", ".gem/credentials", ".local/share/gem/credentials",
	".m2/settings.xml", ".m2/settings-security.xml", ".gradle/gradle.properties",
	".composer/auth.json", ".config/composer/auth.json", ".nuget/NuGet/NuGet.Config",
	".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".huggingface/token", ".kaggle/kaggle.json",
	// Databases.
	".pgpass", ".my.cnf", ".mylogin.cnf", ".dbt/profiles.yml", ".snowsql/config", ".snowflake/connections.toml",
	// Agents, beside those that package client declares.
	".config/github-copilot", ".local/share/opencode/auth.json",
	// Keyrings, password managers and wallets.
	".gnupg/private-keys-v1.d", ".gnupg/secring.gpg", ".password-store", ".local/share/keyrings", ".local/share/kwalletd", "Library/Keychains",
	".config/op/config", ".config/Bitwarden CLI", ".config/solana/id.json", ".ethereum/keystore", ".bitcoin/wallet.dat", ".electrum/wallets",
}

var joinedStores struct {
	once sync.Once
	list []string
}

// homeStores returns programStores with the clients' logins.
func homeStores() []string {
	joinedStores.once.Do(func() {
		joinedStores.list = programStores[:]
		for _, c := range client.All() {
			for name := range strings.FieldsSeq(c.Protected.Credentials) {
				joinedStores.list = append(joinedStores.list, c.Settings.Folder+"/"+name)
			}
		}
	})
	return joinedStores.list
}

const systemStores = "/etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /etc/kubernetes/admin.conf /etc/rancher/k3s/k3s.yaml " +
	"/run/secrets /var/run/secrets"

func isHomeStore(inHome string) bool {
	if !hasAnyPrefix(inHome, ". _netrc library/ snap/") { // where all stores lie; this spares most files the list
		return false
	}
	return isBrowserStore(inHome) || slices.ContainsFunc(homeStores(), func(store string) bool { return isAtOrCopyOf(inHome, store) })
}

// isAtOrCopyOf also takes in a store's backups, such as credentials.bak.
func isAtOrCopyOf(path, store string) bool {
	if len(path) < len(store) || !strings.EqualFold(path[:len(store)], store) {
		return false
	}
	rest := path[len(store):]
	return rest == "" || rest[0] == '/' || strings.IndexByte(".-~", rest[0]) >= 0 && !isTemplate(rest)
}

func isBrowserStore(inHome string) bool {
	switch filepath.Base(inHome) {
	case "login data", "cookies", "cookies.sqlite", "cookies.binarycookies", "logins.json", "key4.db":
		return hasAnyPrefix(inHome, ".mozilla/ .config/ library/ snap/ .var/app/")
	}
	return false
}

func isSystemStore(path string) bool {
	for store := range strings.FieldsSeq(systemStores) {
		if isAtOrCopyOf(strings.TrimPrefix(path, "/private"), store) {
			return true
		}
	}
	return strings.HasPrefix(path, "/proc/") && strings.HasSuffix(path, "/environ")
}

// isLooseStore recognises the stores that also turn up in projects. Most of these names
// usually hold plain settings there, so the content decides.
func isLooseStore(path, name string) bool {
	switch {
	case name == ".netrc" || name == ".git-credentials" || name == ".pgpass" || name == ".vault-token":
		return !isFixture(path)
	case name == ".npmrc" || name == ".yarnrc.yml" || name == ".pypirc":
		return assignsCredential(readStart(path))
	case strings.Contains(name, "kubeconfig"):
		start := readStart(path)
		return strings.Contains(start, "client-key-data: ") && !isFixture(path) && !utils.HasField(sourceExtensions, filepath.Ext(name))
	case strings.HasSuffix(name, ".json") &&
		hasAnyPrefix(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", ""), "serviceaccount credentials sakey gcpkey key.") ||
		strings.Contains(name, "firebase-adminsdk"):
		return strings.Contains(readStart(path), `"private_key"`) && !isFixture(path) && !isTemplate(name)
	}
	return false
}

// assignsCredential reports whether a registry's settings hold a token itself, and not a reference to a variable.
func assignsCredential(text string) bool {
	for line := range strings.Lines(strings.ToLower(text)) {
		for _, key := range [...]string{"authtoken", "_auth", "password"} {
			_, value, found := strings.Cut(line, key)
			value = strings.TrimSpace(value)
			isAssigned := len(value) > 1 && (value[0] == '=' || value[0] == ':')
			if found && isAssigned && !strings.Contains(value, "$") {
				return true
			}
		}
	}
	return false
}

// movedStores returns the stores that variables point to.
func movedStores(env utils.Env) (stores []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(value, "/") {
			continue
		}
		switch name {
		case "KUBECONFIG", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "GOOGLE_APPLICATION_CREDENTIALS", "NETRC", "PGPASSFILE", "SOPS_AGE_KEY_FILE":
			for _, path := range filepath.SplitList(value) {
				if filepath.IsAbs(path) && !strings.HasPrefix(path, "/dev/") {
					stores = append(stores, filepath.Clean(path))
				}
			}
		default:
			stores = appendStoresIn(stores, movedFolder(name), value)
		}
	}
	return stores
}

// movedFolder returns the folder of a home whose place a variable changes.
func movedFolder(variable string) string {
	switch variable {
	case "XDG_CONFIG_HOME":
		return ".config/"
	case "XDG_DATA_HOME":
		return ".local/share/"
	case "DOCKER_CONFIG":
		return ".docker/"
	case "GNUPGHOME":
		return ".gnupg/"
	case "CARGO_HOME":
		return ".cargo/"
	case "GH_CONFIG_DIR":
		return ".config/gh/"
	case "CLOUDSDK_CONFIG":
		return ".config/gcloud/"
	case "AZURE_CONFIG_DIR":
		return ".azure/"
	}
	for _, c := range client.All() {
		if variable == c.Settings.FolderVariable && variable != "" {
			return c.Settings.Folder + "/"
		}
	}
	return ""
}

func appendStoresIn(stores []string, usual, actual string) []string {
	if usual == "" {
		return stores
	}
	for _, store := range homeStores() {
		if rest, ok := strings.CutPrefix(store, usual); ok {
			stores = append(stores, filepath.Join(actual, rest))
		}
	}
	return stores
}

func (f *Files) isMoved(path string) bool {
	return slices.ContainsFunc(f.moved, func(store string) bool { return isAtOrCopyOf(path, store) })
}
