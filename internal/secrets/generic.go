package secrets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// The lengths of a value that its name can vouch for.
const (
	minMixedPassword = 8 // with digits and both cases
	minPassword      = 10
	minValue         = 14
	minSuggestive    = 16
	maxSuggestive    = 128
)

// assignment checks the name that holds the keyword at offset.
func (s *search) assignment(offset int) {
	nameChars := class{alnum, "_-."}
	start, end := nameChars.runStart(s.text, offset, maxName), nameChars.runEnd(s.text, offset, maxName)
	if s.text[start:end] == "Secret" {
		s.kubernetesSecret(start)
	}
	if s.namesFrom = end; !mayBeFollowed(s.text, start, end) {
		return
	}
	if start > 0 && (s.text[start-1] == '\\' || s.text[start-1] == '%') {
		if _, size := readEscape(s.text[start-1:]); size > 1 {
			return // part of this name is an escape, and the decoded line has the real one
		}
	}
	a, ok := readAssignment(s.text, start, end)
	if !ok || !s.eager && !mayBeNamedSecret(s.text[a.start:a.end]) {
		return
	}
	if a.isInLongerName(s.text, start) {
		return
	}
	words := utils.NameWords(a.name)
	if strings.EqualFold(a.name, "key") && start > 0 && s.text[start-1] == ' ' {
		// A name in prose has spaces: "API key".
		before := strings.ToLower(s.text[class{kinds: letter}.runStart(s.text, start-1, maxName) : start-1])
		if utils.HasField("api secret private access license", before) {
			words = []string{before, "key"}
		}
	}
	strength := judgeVariable(a.name, words)
	if a.name == "key" && start > 0 && (s.text[start-1] == '?' || s.text[start-1] == '&') {
		strength = suggestive
	}
	if s.eager && a.separator == ':' && strings.HasSuffix(strings.ToLower(a.name), "cookie") {
		strength, a.end = tells, a.start+valueLength(s.text[a.start:], "\n"+quotes)
	}
	if strength == silent || strings.HasSuffix(s.text[:end], "--- PASS") || strings.HasSuffix(s.text[:start], "checksum/") { // go test, and Helm
		return
	}
	value := s.text[a.start:a.end]
	if a.end-a.start > longFailedScan {
		s.namesFrom = a.end
	}
	switch {
	case a.holdsSecret(value, words, strength):
		rule, level := ruleFor(words, value)
		s.add(rule, level, a.start, a.end)
	case s.eager && strength == tells && a.isExplicit(words) && isLiteral(value):
		s.add(GenericRule, Likely, a.start, a.end)
	}
}

// mayBeNamedSecret is a quick test that every value passes which [assignment.holdsSecret] accepts.
func mayBeNamedSecret(value string) bool {
	return mayBeRandom(value) || len(value) >= minMixedPassword && kindsIn(value)&digit != 0
}

// isInLongerName recognises a part of an ARN, and the end of a path: an image's, a branch's or a file's.
func (a *assignment) isInLongerName(text string, nameStart int) bool {
	before, value := text[:nameStart], text[a.start:a.end]
	isTightColon := a.separator == ':' && a.start == nameStart+len(a.name)+1
	if strings.HasSuffix(before, ":") {
		return isTightColon || a.separator == ':' && strings.HasSuffix(before, "::")
	}
	if !strings.HasSuffix(before, "/") || hasAnySuffix(before, "</", "//", " /") {
		return false
	}
	isHash := (len(value) == 40 || len(value) == 64) && classNamed("hex").covers(value)
	return isTightColon || isHash && a.separator != '='
}

func (a *assignment) holdsSecret(value string, words []string, strength telling) bool {
	if a.takesLiteral() && isFullOfSymbols(value) && !strings.Contains(value, urlKeyword) {
		return looksRandom(value)
	}
	if strength == suggestive && a.separator == ' ' && isUUID(value) {
		return false // it names a secret, as in Jenkins's credentials("id")
	}
	chars, least := a.valueShape(words, strength)
	if least == minPassword && isPasswordName(words) && hasMixedCase(value) {
		least = minMixedPassword
	}
	tooLong := strength == suggestive && len(value) > maxSuggestive
	isCode := !a.quoted && isExpression(value)
	if len(value) < least || tooLong || !chars.covers(value) || isCode {
		return false
	}
	if (class{kinds: digit}).covers(value) {
		// A number under a plain name, or in a call, is more often a lexer's token.
		isSetting := strength == tells && len(words) > 1 && a.separator != ' '
		return isSetting && len(value) >= minSuggestive && !isPatterned(value)
	}
	if plain, ok := decodeWhole(value); ok {
		// Basic authentication, or a Kubernetes secret.
		user, password, _ := strings.Cut(plain, ":")
		return !isPlaceholder(value) && couldBePassword(cmp.Or(password, user))
	}
	return isSecretValue(value) && !isFingerprint(words, value)
}

// valueShape returns the characters and the least length of a secret under this name. The surer
// it is that a literal follows, the more punctuation that may have.
func (a *assignment) valueShape(words []string, strength telling) (chars class, least int) {
	chars, least = class{alnum, "-_.+/=~:%"}, minValue
	password := isPasswordName(words)
	isShellPass := a.name == "PASS" && a.separator == '=' // and not a test's result
	isODBC := a.name == "Pwd" || a.name == "pwd"
	switch {
	case password && (strength == tells || a.quoted), isShellPass, isODBC:
		chars.punctuation, least = "-_.+/=~:%!@#$^&*?", minPassword
	case strength == suggestive:
		least = minSuggestive
	case len(words) > 1 && a.takesLiteral():
		least = minPassword
	}
	if strength == tells && a.quoted {
		chars.punctuation = "-_.+/=~:%!@#$^&*?|"
	}
	head, _ := headWord(words)
	isFreeForm := password || head == "secret" || slices.Contains(words, "secret")
	if strength == tells && a.takesLiteral() && isFreeForm {
		chars.punctuation = "-_.+/=~:%!@#$^&*?()[]{}<>|;,"
	}
	return chars, least
}

// takesLiteral reports whether the value cannot be code.
func (a *assignment) takesLiteral() bool { return a.quoted || a.name == strings.ToUpper(a.name) }

// isSecretValue reports whether a value that has a telling name is a credential itself.
func isSecretValue(value string) bool {
	standsForOne := isReference(value) || isLocation(value) || isRegex(value)
	return !standsForOne && !isPublic(value) && looksRandom(value)
}

// isFingerprint recognises the public name of a PGP key.
func isFingerprint(words []string, value string) bool {
	head, _ := headWord(words)
	namesKey, hasLength := strings.Contains(head, "key") || head == "passphrase", len(value) == 16 || len(value) == 40
	return namesKey && hasLength && class{kinds: digit | upperHex}.covers(value)
}

// isExpression tells code such as a.b2.c3, f(x2) and rsa2048Key from a value without quotes.
func isExpression(value string) bool {
	head := class{alnum, "_$."}.runEnd(value, 0, len(value))
	if head < len(value) {
		return head > 0 && (value[head] == '(' || value[head] == '[') && strings.ContainsAny(value[len(value)-1:], ")]([{")
	}
	if last, _ := headWord(utils.NameWords(value)); utils.HasField("key token secret password", last) {
		return true
	}
	const longPart = 20
	for part := range strings.SplitSeq(value, ".") {
		if len(part) >= longPart || len(part) >= minSuggestive && !hasMixedCase(part) {
			return false
		}
	}
	return strings.Contains(value, ".")
}

// isLocation reports whether a value is a path, a URL or the name of a cloud resource.
func isLocation(value string) bool {
	if strings.Contains(value, "://") || hasAnyPrefix(value, "arn:", "github:", "npm:", "./", "../", "~/") {
		return true
	}
	if hasAnySuffix(value, ".json", ".pem", ".key", ".p12", ".p8", ".pfx", ".jks", ".txt", ".yaml", ".yml") {
		return true
	}
	words := wordsInPath(value)
	return words >= 2 || words == 1 && (len(value) < 40 || !classNamed("base64").covers(value))
}

// wordsInPath counts the words beside a slash. Base64 has slashes too, but seldom a word between two of them.
func wordsInPath(value string) (words int) {
	for part := range strings.SplitSeq(value, "/") {
		if len(part) >= 3 && len(part) < len(value) && (class{lower, "-_."}).covers(part) {
			words++
		}
	}
	return words
}

// isExplicit tells an assignment from prose such as "prints the token: gh auth token".
func (a *assignment) isExplicit(words []string) bool {
	switch a.separator {
	case '=':
		return true
	case ':':
		isVariable := len(words) > 1 && a.name == strings.ToUpper(a.name)
		isData := a.quotedName || a.quoted || isVariable
		return isData || isPasswordName(words) || isSecretHeader(a.name, words)
	}
	isOption := strings.HasPrefix(a.name, "--") || strings.HasPrefix(a.name, "-") && isPasswordName(words)
	return isOption || a.name == "Bearer" || a.name == "aws_secret_access_key"
}

// isSecretHeader reports whether a telling name is that of an HTTP header.
func isSecretHeader(name string, words []string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "x-") || utils.HasField("authorization cookie", words[len(words)-1]) ||
		utils.HasField("private-token api-key api_key apikey", name)
}

// isLiteral reports whether hiding a value loses nothing else: no variable's name, option or command.
func isLiteral(value string) bool {
	if value == "" || hasAnyPrefix(value, "-", masked[:len(masked)-1], markerStart) {
		return false
	}
	isVariable := value[0] == '$' && !startsLikePassword(value)
	return !isVariable && !containsAny(value, "$(", "`")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// ruleFor picks the provider's rule when the name mentions one and the value has its shape.
func ruleFor(words []string, value string) (string, Level) {
	const wholeWord = 5 // shorter providers must be a word of the name
	joined := strings.Join(words, "")
	for _, f := range namedFormats {
		for provider := range strings.SplitSeq(f.providers, " ") {
			if slices.Contains(words, provider) || len(provider) >= wholeWord && strings.Contains(joined, provider) {
				if end, ok := matchShape(f.shape, value, 0); ok && end == len(value) {
					return f.id, Certain
				}
			}
		}
	}
	return GenericRule, Likely
}
