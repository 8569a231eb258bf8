package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// A label is a name that was found for a [literal]. The zero value is none.
type label struct {
	words    []string
	strength telling
}

func passwordLabel() label { return label{[]string{"password"}, tells} }

func (n label) vouchesFor(l literal) bool {
	if n.strength == silent {
		return false
	}
	a := assignment{name: strings.Join(n.words, "_"), quoted: l.quoted}
	return a.holdsSecret(l.value(), n.words, n.strength)
}

// labelFor judges a name more widely than [judgeName] does, since the value is already known to look generated.
func labelFor(name, value string) label {
	if !holdsHint(name) {
		return label{}
	}
	words := utils.NameWords(strings.TrimPrefix(name, "-D")) // Java's option for a property
	if at := slices.IndexFunc(words, func(word string) bool { return word == "for" || word == "of" }); at > 0 && !isUUID(value) {
		words = words[:at] // apiKeyForWeather
	}
	for len(words) > 1 && (isVendor(words[len(words)-1]) || utils.HasField("eu us created generated is", words[len(words)-1])) {
		words = words[:len(words)-1] // token_github
	}
	if strength := judgeVariable(name, words); strength != silent || isHarmlessName(words) {
		return label{words, strength}
	}
	head, qualifier := headWord(words)
	if strings.HasSuffix(head, "pw") || utils.HasField("passcode psk masterauth", head) {
		return passwordLabel()
	}
	isKey, isVendors := head == "key" && isKeyMaterial(name, qualifier, value), namesOnlyAVendor(words) && !isUUID(value)
	if isKey || isVendors || suggestsSecret(head, qualifier, value) {
		return label{words, suggestive}
	}
	return label{}
}

// isKeyMaterial tells a credential from the key of a map, a list or a table, when the name says no more than "key".
func isKeyMaterial(name, qualifier, value string) bool {
	const least = 32
	if len(value) < least || qualifier != "" && qualifier != "primary" {
		return false
	}
	isAzures := name == "key1" || name == "key2"
	isSetting := name == "KEY" || strings.HasPrefix(name, "-")
	return isAzures || hasMixedCase(value) && (isSetting || strings.HasSuffix(value, "="))
}

// suggestsSecret knows the names that mean a credential only beside certain words or values.
func suggestsSecret(head, qualifier, value string) bool {
	const longCode = 40
	switch head {
	case "keystring", "oauth", "passwords", "sessionid", "phpsessid", "jsessionid":
		return true
	case "tokens":
		return !utils.HasField(plainTokens, qualifier)
	case "seed":
		return utils.HasField("mnemonic wallet totp otp", qualifier)
	case "accounts", "wallet":
		return isWalletKey(value)
	case "material":
		return qualifier == "key"
	case "api", "appid":
		return class{kinds: alnum}.covers(value) && head+qualifier != "api"
	case "sk", "license", "login", "access":
		return isVendor(qualifier)
	case "signature":
		return qualifier == "amz" || qualifier == "goog"
	case "code":
		return qualifier == "access" || qualifier == "" && len(value) >= longCode && hasMixedCase(value)
	case "ident":
		return qualifier == "auth"
	}
	return false
}

// namesOnlyAVendor leaves out the code hosts and clouds, whose names stand before hashes and ids as often.
func namesOnlyAVendor(words []string) bool {
	return utils.HasField(apiVendors, strings.Join(words, ""))
}

// fillers are the words that stand between a name and its value without changing what that is:
// types, conversions, defaults and attributes.
const fillers = "string str static const char wchar optional option some text nvarchar varchar as get set new from " +
	"field default unwrap or else bytes byte encoding utf utf8 ascii buffer base64 b64decode decode encode encoder std b r u l n " +
	"value cdata android translatable false true type serialize by lazy return q qq c ns"

func isFiller(word string) bool {
	if word == "SecretStr" {
		return true
	}
	if (class{kinds: lower}).covers(word) {
		return utils.HasField(fillers, word)
	}
	for _, part := range utils.NameWords(word) {
		if !utils.HasField(fillers, part) && !(class{kinds: digit}).covers(part) {
			return false
		}
	}
	return true
}

// cutLastWord splits text into what precedes its last word, that word, and the punctuation after it.
func cutLastWord(text string) (rest, word, joint string) {
	end := len(text)
	for end > 0 && !alnum.has(text[end-1]) {
		end--
	}
	start := class{alnum, "_-.+/"}.runStart(text, end, maxLiteral)
	return text[:start], text[start:end], text[end:]
}

// A declaration is the nearest name before a literal, and what stands between the two.
type declaration struct {
	lead, name string
	joint      string // the punctuation right after the name
	gap        string // all up to the literal, which starts with the joint
}

func (l literal) declaration() (d declaration, ok bool) {
	const mostWords = 8
	before := l.before()
	rest, isItem := before, false
	for range mostWords {
		rest, d.name, d.joint = cutLastWord(rest)
		if d.name == "" || endsStatement(d.joint) {
			break
		}
		isSibling := len(d.name) >= minLiteral && strings.ContainsAny(d.joint, ",\n") && isSiblingWord(d.name)
		isTag := hasAnySuffix(rest, " &", " !") // YAML's
		if !isSibling && !isTag && !isFiller(d.name) {
			d.lead, d.gap = rest, before[len(rest)+len(d.name):]
			return d, !isItem || strings.Contains(d.joint, "[") || strings.HasPrefix(d.name, "--")
		}
		isItem = isItem || strings.Contains(d.joint, ",")
	}
	return d, false
}

// isSiblingWord tells an earlier secret in a list from the name of one.
func isSiblingWord(word string) bool { return mayBeGenerated(word) && hasRandomTexture(word) }

// endsStatement reports whether punctuation parts what stands before it from what follows.
func endsStatement(joint string) bool {
	line, next, hasBreak := strings.Cut(joint, "\n")
	if !hasBreak {
		return strings.Contains(joint, ";") && !strings.HasPrefix(joint, "; ")
	}
	isListed := strings.HasPrefix(strings.TrimLeft(next, " \t"), "- ")
	isContinued := hasAnySuffix(strings.TrimRight(line, " \t\r"), "=", "(", "[", ",", `\`, ":", ">", ") {")
	return strings.Contains(next, "\n") || !isListed && !isContinued
}

// declaredName finds the name that a literal is given, past any type, conversion or earlier item of a list.
func (l literal) declaredName() label {
	d, ok := l.declaration()
	if !ok || !holdsHint(d.name) || hasAnySuffix(d.lead, markerStart, "</") {
		return label{}
	}
	// A name in prose has spaces: "API key", "public key".
	if _, word, joint := cutLastWord(d.lead); joint == " " && strings.EqualFold(d.name, "key") && !utils.HasField("const let var val final", word) {
		if name := labelFor(word+" "+d.name, l.value()); name.strength == tells || isHarmlessName(name.words) {
			d.name = word + " " + d.name
		}
	}
	if l.quoted && d.givesString(l.after()) || !l.quoted && d.givesWord(l.after()) {
		return labelFor(d.name, l.value())
	}
	// The search for keywords has judged the plain assignments whose names it knows.
	if l.quoted {
		return label{}
	}
	operator := strings.Trim(d.gap, " \t"+quotes)
	isPlain := operator == "=" || operator == ":"
	startsWord := d.lead == "" || strings.IndexByte(" \t\n?&;="+quotes, d.lead[len(d.lead)-1]) >= 0
	if isPlain && startsWord && judgeName(utils.NameWords(d.name)) == silent {
		return labelFor(d.name, l.value())
	}
	return label{}
}

// givesString reports whether the name is that of the quoted string which follows.
func (d declaration) givesString(after string) bool {
	isQuoted := strings.IndexByte(quotes, (d.joint + " ")[0]) >= 0
	switch {
	case isQuoted && strings.Contains(d.name, "/") && !strings.HasPrefix(d.name, "/"):
		return false // a file and its hash
	case strings.Contains(d.gap, ";") && !strings.Contains(d.gap, "set;"):
		return false
	case strings.HasSuffix(strings.TrimSpace(d.gap), "+"):
		return d.name == "Bearer"
	case strings.HasPrefix(d.joint, "("):
		return strings.HasPrefix(d.joint, "()") // a getter; any other call is read as one
	case strings.Contains(d.joint, ","):
		// Among other arguments or items, a lone word is more often a value than a name.
		// In a long list, neighbours have nothing to do with each other.
		isPair := len(utils.NameWords(d.name)) > 1 && !hasAnyPrefix(after, ",", " +")
		if isQuoted {
			return isPair || strings.HasPrefix(d.name, "--")
		}
		return strings.HasSuffix(d.lead, "{") // Erlang's
	}
	return true
}

// givesWord reports whether the name is that of the word without quotes which follows, in a way that is no plain assignment.
func (d declaration) givesWord(after string) bool {
	gap := strings.TrimRight(d.gap, " \t\r\n")
	switch {
	case hasAnySuffix(gap, ">", "CDATA["):
		return hasAnyPrefix(strings.TrimLeft(after, " \t\r\n"), "</", "]]")
	case strings.HasSuffix(d.lead, "${"), hasAnySuffix(gap, "={", " q{", " qq{", "= [["):
		return hasAnyPrefix(after, "}", "]]")
	case strings.Contains(gap, "\n") && strings.HasSuffix(gap, "-"):
		// Compose lists the names of its secrets.
		return strings.HasPrefix(d.joint, ":") && d.name != "secrets" || strings.HasPrefix(d.name, "--")
	case hasAnyPrefix(gap, ": &", ": !", " +=", " ::="), strings.HasPrefix(gap, ":") && strings.HasSuffix(gap, " value:"):
		return true
	case gap == "" || gap == ` \`:
		return strings.HasPrefix(d.name, "-") || d.isDirective()
	}
	return false
}

// isDirective reports whether the name starts a line of a configuration file, or follows a word that defines it.
func (d declaration) isDirective() bool {
	line := strings.TrimSpace(d.lead[strings.LastIndexByte(d.lead, '\n')+1:])
	return line == "" && !strings.Contains(d.name, "/") || utils.HasField("ENV ARG SetEnv setenv", line)
}

// caption finds the words that announce a literal in prose, or in what a command prints: "Unseal Key 2: x".
func (l literal) caption() label {
	if strings.Trim(l.lineAfter(), " \t\r.") != "" {
		return label{}
	}
	line := l.lineBefore()
	text := strings.TrimRight(line, " \t")
	isColumn := len(line)-len(text) > 1
	isAnnounced := len(text) < len(line) && hasAnySuffix(text, ":", " is")
	if !isColumn && !isAnnounced {
		return label{}
	}
	text = strings.TrimSuffix(text, ":")
	if open := strings.LastIndexByte(text, '('); open > 0 && strings.HasSuffix(text, ")") {
		text = text[:open]
	}
	start := class{alnum, " _"}.runStart(text, len(text), maxName)
	if hasAnySuffix(text[:start], "/", "-", ".", markerStart) {
		return label{} // the end of a longer name
	}
	// Any sentence can end in a word that only suggests a secret, and go on with an id.
	name := labelFor(text[start:], l.value())
	if name.strength != tells {
		return label{}
	}
	return name
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
