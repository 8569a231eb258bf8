package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	// Words in the name of a function or class that takes a credential after a user's name or a message.
	loginWords = "credential credentials auth oauth authentication authenticate login signin hmac"
	// First words of the name of a function whose argument says what to look up.
	lookupWords = "get find read load fetch lookup delete remove has is revoke describe list"
)

// callName judges a string by the call that it is an argument of.
func (l literal) callName() label {
	if !l.quoted || isUUID(l.value()) {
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
	case utils.HasField("connect connection pdo mysqli", head):
		return passwordAt(position >= 2) // after a host and a user
	case utils.HasField(lookupWords, words[0]):
		return label{}
	case receiver == "wifi", strings.HasSuffix(receiver, "jwt"), receiver == "credentials":
		return passwordAt(position >= 1)
	case position >= 1 && slices.ContainsFunc(words, func(word string) bool { return utils.HasField(loginWords, word) }):
		return passwordLabel()
	case strings.Join(words, " ") == "secret key spec":
		return passwordLabel()
	case utils.HasField("client api sdk fernet", head), namesOnlyAVendor(words), slices.Contains(words, "auth") && head == "handler":
		return label{words, suggestive}
	case judgeName(words) == tells:
		return label{words, tells}
	}
	return label{}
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
	words string // all stand earlier in the command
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
	{"curl", "-u --user"}, // the key as the user's name
	{"SecureString", "--value"},
	{"keyvault secret", "--value"},
	{"ConvertTo-SecureString", ""},
	{"mc alias set", ""},
	{"net user", ""},
	{"kubectl create secret --from-literal", ""},
}

// isInCommand reports whether the literal stands where a command takes a credential.
func (l literal) isInCommand() bool {
	before := l.lineBefore()
	words := strings.FieldsFunc(before, func(c rune) bool { return strings.ContainsRune(" \t\n\\=/"+quotes, c) })
	if len(words) == 0 {
		return false
	}
	for _, c := range &secretCommands {
		if c.takesAfter(words) {
			return !strings.HasPrefix(l.after(), ":") || len(l.value()) >= minSuggestive
		}
	}
	from, to := l.outer()
	line := l.text[from-len(before) : to+len(l.lineAfter())]
	return slices.ContainsFunc(placedPasswords(line), func(f Finding) bool { return strings.Contains(f.Value, l.value()) })
}

func (c secretCommand) takesAfter(words []string) bool {
	for word := range strings.SplitSeq(c.words, " ") {
		if !slices.Contains(words, word) {
			return false
		}
	}
	return c.after == "" || utils.HasField(c.after, words[len(words)-1])
}
