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
	// A text of this length is no user's name.
	longToken = 32
)

// callName judges a string by the call that it is an argument of.
func (l literal) callName() label {
	if !l.quoted || isUUID(l.value()) || isObjectID(l.value()) {
		return label{}
	}
	before, isKey := strings.CutSuffix(l.before(), "key=")
	callee, position := enclosingCall(before)
	if isConversion(callee) {
		callee, position = enclosingCall(strings.TrimSuffix(before[:strings.LastIndex(before, callee)], "[]"))
	}
	if isKey { // a keyword argument needs no user's name before it
		position++
	}
	callee = strings.TrimSuffix(callee, ".new") // Ruby's constructor
	callee = strings.TrimSuffix(callee, "V2")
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
	case words[0] == "login" && position == 0 && len(l.value()) >= longToken:
		return label{words, suggestive}
	case receiver == "wifi", strings.HasSuffix(receiver, "jwt"), receiver == "credentials", words[0] == "login", strings.HasSuffix(head, "cipheriv"):
		return passwordAt(position >= 1)
	case position >= 1 && slices.ContainsFunc(words, func(word string) bool { return utils.HasField(loginWords, word) }):
		return passwordLabel()
	case utils.HasField("secretkeyspec cookieparser signedstring hmac256 hmac384 hmac512 hmacshakeyfor", strings.Join(words, "")):
		return passwordLabel()
	case utils.HasField("client api sdk fernet", head), isVendor(strings.Join(words, "")), slices.Contains(words, "auth") && head == "handler":
		return label{words, suggestive}
	case head == "ai" && slices.ContainsFunc(words, isVendor), strings.HasSuffix(callee, "OpenAI"):
		return label{words, suggestive}
	case head == "wallet" && isWalletKey(l.value()), isVendor(receiver) && utils.HasField("init initialize start configure", head):
		return label{words, suggestive}
	case judgeName(words) == tells:
		return label{words, tells}
	}
	return label{}
}

// isConversion recognises the calls that only turn a string into bytes.
func isConversion(callee string) bool {
	return callee == "byte" || callee == "Buffer.from" || strings.HasSuffix(callee, ".GetBytes")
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
			if rest, module, joint := cutLastWord(text[:end]); strings.HasSuffix(joint, ")") && hasAnySuffix(rest, `require("`, `require('`) {
				return module, position
			}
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
	{"nuget", "-k -p setapikey"},
	{"user-secrets set", ""},
	{"poetry config", ""},
	{"config set --secret", ""},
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
		if c.takesAfter(before, line) {
			return !strings.HasPrefix(l.after(), ":") || len(l.value()) >= minSuggestive
		}
	}
	return slices.ContainsFunc(placedPasswords(line), func(f Finding) bool { return strings.Contains(f.Value, l.value()) })
}

func (c secretCommand) takesAfter(before, line string) bool {
	searched := before
	if c.after == "--value" { // the option that says what kind of value it is may come later
		searched = line
	}
	if !strings.Contains(searched, c.words) {
		return false
	}
	program, _, _ := strings.Cut(c.words, " ")
	words := looseWords(before)
	return len(words) > 0 && slices.Contains(looseWords(searched), program) && (c.after == "" || utils.HasField(c.after, words[len(words)-1]))
}

func looseWords(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\n\\=/"+quotes, c) })
}
