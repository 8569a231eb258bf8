package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// Words in the name of a function or class that takes a credential after a user's name or a message.
	loginWords = "credential credentials auth oauth authentication authenticate hmac"
	// First words of the name of a function whose argument says what to look up.
	lookupWords = "get find read load fetch lookup delete remove has is revoke describe list"
)

// callName judges a string by the call that it is an argument of.
func (l literal) callName() label {
	if !l.quoted || isUUID(l.value()) || isObjectID(l.value()) {
		return label{}
	}
	callee, position := enclosingCall(l.before())
	dot := strings.LastIndexByte(callee, '.')
	receiver, words := strings.ToLower(callee[:max(dot, 0)]), utils.NameWords(callee[dot+1:])
	if len(words) == 0 {
		return label{}
	}
	head := words[len(words)-1]
	switch {
	case utils.HasField("connect connection pdo mysqli sequelize ftp", head), callee == "ldap_bind":
		return passwordAt(position >= 2) // after a host and a user
	case utils.HasField(lookupWords, words[0]), head == "user":
		return label{}
	case receiver == "wifi", strings.HasSuffix(receiver, "jwt"), receiver == "credentials", words[0] == "login":
		return passwordAt(position >= 1)
	case position >= 1 && slices.ContainsFunc(words, func(word string) bool { return utils.HasField(loginWords, word) }):
		return passwordLabel()
	case utils.HasField("secretkeyspec cookieparser", strings.Join(words, "")):
		return passwordLabel()
	case utils.HasField("client api sdk fernet", head), isVendor(strings.Join(words, "")), slices.Contains(words, "auth") && head == "handler":
		return label{words, suggestive}
	case head == "wallet" && isWalletKey(l.value()), isVendor(receiver) && utils.HasField("init initialize start configure", head):
		return label{words, suggestive}
	case judgeName(words) == tells:
		return label{words, tells}
	}
	return label{}
}

// isObjectID recognises the ids that APIs give their objects, such as cus_ and random text.
func isObjectID(value string) bool {
	end, ok := matchShape("{lower:2-8}_{alnum:14-}", value, 0)
	return ok && end == len(value)
}

func passwordAt(isItsPlace bool) label {
	if isItsPlace {
		return passwordLabel()
	}
	return label{}
}

// enclosingCall returns the name before the parenthesis that is open at the end of text, and how many
// arguments precede that end. It returns no name if the end is not the start of an argument.
func enclosingCall(text string) (callee string, position int) {
	if !hasAnySuffix(strings.TrimRight(text, " \t\r\nb@"), "(", ",") {
		return "", 0
	}
	if strings.IndexByte(text, '(') < 0 {
		return "", 0
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"' || c == '\'':
			i = strings.LastIndexByte(text[:i], c)
		case c == ')' || c == ']' || c == '}':
			depth++
		case c == ',' && depth == 0:
			position++
		case c != '(' && c != '[' && c != '{':
		case depth > 0:
			depth--
		case c == '(':
			end := class{0, " ="}.runStart(text, i, len(" = ")) // auth=("user", "x")
			return text[class{alnum, "_."}.runStart(text, end, maxName):end], position
		default:
			return "", 0
		}
	}
	return "", 0
}

// A secretCommand takes a credential as an operand, or with an option whose name does not tell.
type secretCommand struct {
	words string // these stand earlier in the command
	after string // one of these comes right before the credential, or "" if any operand may be one
}

var secretCommands = [...]secretCommand{
	{"vault", "unseal login"},
	{"ngrok", "authtoken add-authtoken"},
	{"wandb", "login --relogin"},
	{"snyk", "auth"},
	{"cargo", "login"},
	{"nuget", "-k setapikey"},
	{"twine", "-p"},
	{"codecov", "-t"},
	{"doctl", "-t"},
	{"gitlab-runner", "-r"},
	{"snmp-server", "community"},
	{"curl", "session"},   // a cookie
	{"curl", "-u --user"}, // the key as the user's name
	{"SecureString", "--value"},
	{"keyvault", "--value"},
	{"ConvertTo-SecureString", ""},
	{"mc alias set", ""},
	{"net user", ""},
}

// isInCommand reports whether the literal stands where a command takes a credential.
func (l literal) isInCommand() bool {
	before := l.lineBefore()
	if !strings.Contains(strings.TrimLeft(before, " \t"), " ") || hasAnySuffix(before, ",", ", ", ": ") {
		return false // data, of which there may be a lot
	}
	from, to := l.outer()
	line := l.text[from-len(before) : to+len(l.lineAfter())]
	if nextHint(&commandHints, line, 0, len(line)) < 0 {
		return false
	}
	if _, name, _ := cutLastWord(before); strings.HasSuffix(before, "--from-literal="+name+"=") {
		return strings.Contains(before, "create secret")
	}
	for _, c := range &secretCommands {
		if c.takesAfter(before) {
			return !strings.HasPrefix(l.after(), ":") || len(l.value()) >= minSuggestive
		}
	}
	return slices.ContainsFunc(placedPasswords(line), func(f Finding) bool { return strings.Contains(f.Value, l.value()) })
}

func (c secretCommand) takesAfter(before string) bool {
	if !strings.Contains(before, c.words) {
		return false
	}
	words := strings.FieldsFunc(before, func(c rune) bool { return strings.ContainsRune(" \t\n\\=/"+quotes, c) })
	program, _, _ := strings.Cut(c.words, " ")
	return slices.Contains(words, program) && (c.after == "" || utils.HasField(c.after, words[len(words)-1]))
}
