package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// credentialCommand is a set of commands whose output is a credential.
type credentialCommand struct {
	programs string
	words    string // in a row among its own; a bar separates choices, and ^ and $ are the ends
	with     string // options of which it needs one
	without  string // options with which it shows no value
}

// credentialCommands lists those that namesCredential cannot tell from their words.
var credentialCommands = [...]credentialCommand{
	{"gh glab", "auth status", "-t --show-token", ""},
	{"gh glab", "auth token|git-credential", "", ""},
	{"git", "credential fill", "", ""},
	{"git", "credential-store|credential-osxkeychain|credential-manager|credential-cache get", "", ""},
	{"aws", "configure export-credentials", "", ""},
	{"aws", "sts assume-role|assume-role-with-web-identity|assume-role-with-saml", "", ""},
	{"aws", "get-role-credentials|create-access-key|generate-db-auth-token|get-login", "", ""},
	{"aws", "kms decrypt", "", ""},
	{"gcloud", "secrets versions access", "", "--out-file"},
	{"gcloud", "config config-helper", "", ""},
	{"gcloud", "api-keys get-key-string", "", ""},
	{"az", "keys|credential|appsettings|api-key list|show", "", ""},
	{"az", "show-connection-string|list-keys|create-for-rbac|list-publishing-credentials|list-publishing-profiles", "", ""},
	{"kubectl oc", "config view", "--raw --flatten", ""},
	{"kubectl oc", "create token", "", ""},
	{"kubectl", "view-secret", "", ""},
	{"oc", "whoami", "-t --show-token", ""},
	{"npm pnpm", "token create", "", ""},
	{"kubeadm", "token create|list", "", ""},
	{"vault bao", "kv get", "", ""},
	{"vault bao", "^ read", "", ""},
	{"vault bao", "token create|lookup", "", ""},
	{"op", "read|inject", "", "-o --out-file"},
	{"op", "item|document get", "--fields --field --otp --format", ""},
	{"op", "", "--reveal", ""},
	{"op", "signin", "--raw", ""},
	{"bw rbw", "get|export|unlock", "", ""},
	{"bw bws", "items|secret list", "", ""},
	{"bw", "list items", "", ""},
	{"pass gopass passage lpass", "show|otp|export", "", "-c --clip"},
	{"keepassxc-cli", "show", "-s --show-protected -a --attributes", ""},
	{"keyring", "get", "", ""},
	{"secret-tool", "lookup|search", "", ""},
	{"security", "find-generic-password|find-internet-password", "-w -g", ""},
	{"security", "dump-keychain", "-d", ""},
	{"doppler infisical", "secrets $", "", "--only-names"},
	{"doppler", "secrets download", "--no-file", ""},
	{"infisical chamber", "export|env|read", "", ""},
	{"heroku", "config|pg:credentials:url|redis:credentials|authorizations:create", "", ""},
	{"railway", "variables $", "", "--set"},
	{"netlify", "env:list", "--plain --json", ""},
	{"supabase", "projects api-keys", "", ""},
	{"stripe", "config", "--list", ""},
	{"firebase", "login:ci", "", ""},
	{"dotenvx", "decrypt", "--stdout", ""},
	{"dotenvx", "keypair", "", ""},
	{"direnv", "export|dump", "", ""},
	{"rclone", "config show|dump", "", ""},
	{"terraform tofu terragrunt", "state pull", "", ""},
	{"sops", "", "-d --decrypt", "-i --in-place --output"},
	{"sops", "decrypt", "", "-i --in-place --output"},
	{"ansible-vault", "view", "", ""},
	{"rails", "credentials:show", "", ""},
	{"gpg gpg2", "", "--export-secret-keys --export-secret-key --export-secret-subkeys", "-o --output"},
	{"wg", "showconf|private-key", "", ""},
	{
		"docker-credential-desktop docker-credential-osxkeychain docker-credential-pass " +
			"docker-credential-secretservice docker-credential-gcloud docker-credential-ecr-login",
		"get", "", "",
	},
}

// revealingOptions mean the same to every program that has them.
const revealingOptions = "--show-token --show-secret --show-secrets --show-password --show-passwords --show-sensitive --with-decryption --expose-token"

// plainFields are the parts of a secret's record that are not the secret.
const plainFields = "port host hostname user username database name id arn versionid version expireson expiration"

// yieldsCredential reports whether a call's output is a credential.
func yieldsCredential(call *facts.Call) bool {
	isPlainTool := call.Effect == program.ReadOnly && call.Domain() == program.General && !utils.HasField("gh git", call.Name)
	if isPlainTool || call.AsksForHelp() {
		return false
	}
	const maxWords = 8
	var words []string
	for _, w := range call.Words() {
		if len(words) < maxWords {
			words = append(words, w.Text)
		}
	}
	field, _ := call.Value("-field --field --fields --query")
	if slices.Contains(words, "help") || utils.HasField(plainFields, strings.ToLower(field.Text[strings.LastIndexAny(field.Text, ".=")+1:])) {
		return false
	}
	if utils.HasField("vault bao", call.Name) && firstOf(words) == "read" &&
		strings.HasPrefix(firstOf(words[1:]), "sys/") && !strings.HasPrefix(words[1], "sys/raw") {
		return false // the server's own status and settings
	}
	isListed := slices.ContainsFunc(credentialCommands[:], func(command credentialCommand) bool { return command.matches(call, words) })
	if isListed || call.Has(revealingOptions) {
		return true
	}
	return showsKubernetesSecret(call, words) || getsCredentialSetting(call, words) || namesCredential(call, words)
}

func (c credentialCommand) matches(call *facts.Call, words []string) bool {
	if !utils.HasField(c.programs, call.Name) || !hasInRow(words, c.words) {
		return false
	}
	return (c.with == "" || call.Has(c.with)) && !call.Has(c.without)
}

func hasInRow(words []string, pattern string) bool {
	wanted, words := strings.Fields(pattern), slices.Concat([]string{"^"}, words, []string{"$"})
	for start := 0; start+len(wanted) <= len(words); start++ {
		if slices.EqualFunc(wanted, words[start:start+len(wanted)], func(choices, have string) bool { return slices.Contains(strings.Split(choices, "|"), have) }) {
			return true
		}
	}
	return false
}

func showsKubernetesSecret(call *facts.Call, words []string) bool {
	if !utils.HasField("kubectl oc", call.Name) || len(words) < 2 || words[0] != "get" {
		return false
	}
	kinds, _, _ := strings.Cut(words[1], "/")
	output := word.Join(call.Values("-o --output --template"), " ").Text
	return slices.ContainsFunc(strings.Split(kinds, ","), func(kind string) bool { return kind == "secret" || kind == "secrets" }) &&
		(output == "yaml" || output == "json" || strings.Contains(output, ".data"))
}

// getsCredentialSetting finds a look-up of one setting that is named like a credential: npm config get _authToken.
func getsCredentialSetting(call *facts.Call, words []string) bool {
	if len(words) < 2 {
		return false
	}
	before, name := " "+strings.Join(words[:len(words)-1], " "), words[len(words)-1]
	var looksUp bool
	switch before {
	case " config":
		looksUp = call.Name == "git" && !call.Has("--unset --unset-all")
	case " output":
		looksUp = call.Domain() == program.Provisioning
	case " getenv":
		looksUp = true
	default:
		looksUp = strings.HasSuffix(before, "get") && (strings.Contains(before, " config") || strings.Contains(before, " env"))
	}
	return looksUp && secrets.TellingName(name[strings.LastIndexAny(name, ":/")+1:])
}

// namesCredential covers the long tail of clients by their words: auth token, get-access-token, secrets show.
func namesCredential(call *facts.Call, words []string) bool {
	const (
		verbs = "get show print read reveal access export"
		nouns = "token secret secrets password apikey"
	)
	if domain := call.Domain(); domain != program.Cloud && domain != program.Services && domain != program.Unlisted {
		return false
	}
	const depth = 4
	var parts []string
	for _, w := range words[:min(len(words), depth)] {
		if strings.ContainsAny(w, "/. _") {
			break
		}
		parts = append(parts, strings.Split(w, ":")...)
	}
	for i, part := range parts {
		pieces := strings.Split(strings.TrimSuffix(strings.TrimPrefix(part, "batch-"), "-value"), "-")
		next := firstOf(parts[i+1:])
		switch {
		case utils.HasField(verbs, pieces[0]) && utils.HasField(nouns, pieces[len(pieces)-1]) && !slices.Contains(pieces, "random"),
			utils.HasField(verbs, part) && utils.HasField(nouns, next),
			utils.HasField(nouns, part) && utils.HasField(verbs, next),
			part == "auth" && next == "token" && i+2 == len(parts):
			return true
		}
	}
	return false
}

// rendersComposeSecrets reports whether compose config would print a credential from .env, which it fills in.
func rendersComposeSecrets(call *facts.Call) bool {
	if call.Domain() != program.Containers || !strings.Contains(call.Name+" "+strings.Join(textsOf(call.Words()), " "), "compose config") ||
		call.Has("-q --quiet --services --volumes --networks --images --profiles --hash --no-interpolate -o --output") {
		return false
	}
	files := call.GlobalValues("-f")
	if len(files) == 0 {
		files = []word.Word{word.Plain("compose.yaml"), word.Plain("compose.yml"), word.Plain("docker-compose.yml"), word.Plain("docker-compose.yaml")}
	}
	var model string
	for _, file := range files {
		text, _ := call.World.ReadFile(file)
		model += text
	}
	settings, _ := call.World.ReadFile(word.Plain(".env"))
	for line := range strings.Lines(settings) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		isCredential := value != "" && !strings.HasPrefix(name, "#") && secrets.TellingName(name)
		if isCredential && (strings.Contains(model, "env_file") || strings.Contains(model, "${"+name) || strings.Contains(model, "$"+name)) {
			return true
		}
	}
	return false
}
