package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxName  = 64
	maxValue = 4096

	quotes = "\"'`"
)

// An assignment is a name and its value, in any language: NAME=x, "name": "x", --name x, <name>x.
type assignment struct {
	name       string
	separator  byte // '=', ':', or ' ' for anything looser
	quotedName bool
	argument   bool // the name is a call's first argument, as in setenv("NAME", "x")
	isRead     bool // the name is that of a variable which a command reads, so the next word is no value of it
	quoted     bool
	start, end int // of the value
}

// mayBeFollowed quickly rules out most mentions of a name, in prose and in code.
func mayBeFollowed(text string, start, end int) bool {
	if end+2 >= len(text) {
		return end+1 < len(text)
	}
	switch after, next := text[end], text[end+1]; {
	case after == ')', after == ';', after == '/':
		return false
	case after == '[':
		return next == ']' // char token[] = x, and not an index
	case after == '(':
		return !alnum.has(next)
	case after == '"' && next == ')':
		return skipFallback(text, end+1) > end+1
	case after == ' ' && letter.has(next) && next|0x20 != 's' && next|0x20 != 'v': // a type, or the word value
		return strings.HasPrefix(text[end:], " is") || takesBareValue(text[start:end])
	}
	return true
}

// takesBareValue reports whether a space alone can join the name to its value: --token x, ENV MY_TOKEN x.
func takesBareValue(name string) bool {
	switch name {
	case "Bearer", "bearer", "password", "requirepass":
		return true
	}
	return strings.ContainsAny(name, "_-.")
}

func readAssignment(text string, nameStart, nameEnd int) (a assignment, ok bool) {
	a.name = text[nameStart:nameEnd]
	a.isRead = strings.HasSuffix(text[:nameStart], "$") && !strings.HasSuffix(text[:nameStart], "set $") // nginx assigns with set
	at := class{0, quotes}.runEnd(text, nameEnd, 1)
	closers := "*[]" // **Token**: x, and char token[] = x
	if a.quotedName = at > nameEnd; a.quotedName {
		a.argument = hasAnySuffix(text[:max(nameStart-1, 0)], "(", "( ")
		closers = "]" // env["TOKEN"] = x
	}
	at = class{0, closers}.runEnd(text, at, 2)
	at, needsQuote := a.readSeparator(text, at)
	if at < 0 {
		return a, false
	}
	at = skipSpace(text, at)
	if end := (class{0, "|>-"}).runEnd(text, at, 2); a.separator == ':' && strings.HasPrefix(text[end:], "\n") {
		at = end // a block of YAML
	}
	if next := (class{0, " \t\r\n"}).runEnd(text, at, maxName); next > at {
		// The value is on the next line. Without quotes it must be indented and stand alone, as in YAML.
		end := next + valueLength(text[next:], " :")
		standsAlone := end == len(text) || text[end] < ' '
		isYAML := a.separator == ':' && text[next-1] == ' ' && standsAlone
		at, needsQuote = next, needsQuote || !isYAML
	}
	at = skipWrapper(text, at)
	if at == len(text) {
		return a, false
	}
	const lineStops = " \\<>" + quotes
	stops := lineStops
	if a.quoted = strings.IndexByte(quotes, text[at]) >= 0; a.quoted {
		stops = text[at : at+1]
		at++
	} else if needsQuote {
		return a, false
	} else if !a.isEnvStyle(text, nameStart, at) {
		stops = lineStops + ",;&|)]}"
		if a.keepsAmpersand(text, nameStart, at) {
			stops = lineStops + ",;|)]}"
		}
	}
	a.start = skipScheme(text, at)
	a.end = a.start + valueLength(text[a.start:], stops)
	if !a.quoted {
		a.end = a.start + len(strings.TrimRight(text[a.start:a.end], ".,;"))
	}
	return a, a.end > a.start
}

// readSeparator returns the offset after what joins a name to its value, or -1.
func (a *assignment) readSeparator(text string, from int) (end int, needsQuote bool) {
	// A name and a value in fields of their own, as in Kubernetes and XML.
	switch next := (class{0, " \t\r\n,\"{"}).runEnd(text, from, maxName); {
	case next > from && hasPrefixFold(text[next:], "value"):
		from = class{0, quotes}.runEnd(text, next+len("value"), 1)
	case next > from && a.quotedName && strings.HasPrefix(text[next:], "default"): // Terraform
		from = next + len("default")
	case strings.HasPrefix(text[from:], "</key>"): // a property list
		if next = (class{0, " \t\r\n"}).runEnd(text, from+len("</key>"), maxName); strings.HasPrefix(text[next:], "<string>") {
			from = next + len("<string")
		}
	}
	a.separator = ' '
	if end = skipFallback(text, from); end > from {
		return end, true
	}
	at := skipType(text, skipSpace(text, from))
	end = class{0, ":=?"}.runEnd(text, at, 3)
	switch operator := text[at:end]; {
	case operator == ":":
		a.separator = ':'
		return end, false
	case strings.HasSuffix(operator, "="):
		a.separator = '='
		return class{0, ">"}.runEnd(text, end, 1), false
	case operator != "" || at == len(text):
	case text[at] == '>' && at == from:
		return at + 1, false
	case text[at] == '(' || text[at] == ',' && a.argument:
		return at + 1, true
	case at > from && strings.HasPrefix(text[at:], "is:"):
		return at + len("is:"), false
	case at > from && utils.HasField("is | <-", text[at:at+valueLength(text[at:min(at+3, len(text))], " ")]): // prose, a table, or R
		return min(at+len("is"), len(text)), false
	case at > from && takesBareValue(a.name):
		return at, a.isRead
	case at > from && a.name == "PASSWORD": // SQL
		return at, true
	}
	return -1, false
}

// skipFallback steps over what joins a variable to its default, as in `env.TOKEN || "x"` and `getenv("TOKEN") or "x"`.
func skipFallback(text string, from int) int {
	at := class{0, ") "}.runEnd(text, from, 3)
	if at+2 < len(text) && (text[at:at+2] == "||" || text[at:at+2] == "??" || text[at:at+2] == "or") {
		return at + 2
	}
	return from
}

// skipWrapper steps to the last quote that opens a literal such as b'x', """x""" or []byte("x").
func skipWrapper(text string, from int) int {
	const wrappers = "b r f @ [ []byte( Buffer.from( String( String::from( aws.String( SecretStr( Secret( Some("
	at := class{letter, "@[]().:"}.runEnd(text, from, len("String::from("))
	if at == len(text) || strings.IndexByte(quotes, text[at]) < 0 || at > from && !utils.HasField(wrappers, text[from:at]) {
		return from
	}
	if strings.HasPrefix(text[at:], `"""`) || strings.HasPrefix(text[at:], "'''") {
		return at + 2
	}
	return at
}

// skipType steps over the type in `token: string = x` and `token string = x`.
func skipType(text string, from int) int {
	start := class{0, ": &"}.runEnd(text, from, 4)
	if start == len(text) || text[start]|0x20 != 's' {
		return from
	}
	end := class{kinds: letter}.runEnd(text, start, 8)
	if next := skipSpace(text, end); utils.HasField("string String str", text[start:end]) && strings.HasPrefix(text[next:], "=") {
		return next
	}
	return from
}

// skipScheme steps over the first word of an Authorization header's value.
func skipScheme(text string, from int) int {
	const schemes = "bearer basic token bot apikey api-key key ssws oauth negotiate ntlm geniekey splunk zoho-oauthtoken deepl-auth-key klaviyo-api-key"
	end := class{letter, "-"}.runEnd(text, from, len("klaviyo-api-key"))
	if strings.HasPrefix(text[end:], " ") && utils.HasField(schemes, strings.ToLower(text[from:end])) {
		return end + 1
	}
	return from
}

func skipSpace(text string, from int) int { return class{0, " \t"}.runEnd(text, from, maxName) }

func valueLength(text, stops string) int {
	text = text[:min(len(text), maxValue)]
	for i := range len(text) {
		if !alnum.has(text[i]) && (text[i] < ' ' || strings.IndexByte(stops, text[i]) >= 0) {
			return i
		}
	}
	return len(text)
}

// keepsAmpersand reports whether & is a letter like any other: after "password = " or ";Password=", which are neither a URL nor a command.
func (a *assignment) keepsAmpersand(text string, nameStart, valueStart int) bool {
	isSetting := text[valueStart-1] == ' ' && a.separator != ' '
	inConnectionString := strings.HasSuffix(text[:nameStart], ";") && a.name == "Password"
	return inConnectionString || isSetting && strings.EqualFold(a.name, "password")
}

// isEnvStyle reports whether this is NAME=value at the start of a line, where the value may hold any punctuation.
func (a *assignment) isEnvStyle(text string, nameStart, valueStart int) bool {
	startsLine := nameStart == 0 || hasAnySuffix(text[:nameStart], "\n", "  - ") // or an item in a Compose file
	isTight := a.separator == '=' && valueStart == nameStart+len(a.name)+1
	return startsLine && isTight && class{upper | digit, "_"}.covers(a.name)
}

// AssignmentAround widens a finding to the name before it and the quote after it.
func AssignmentAround(text string, f Finding) (start, end int) {
	joint := class{0, " \t:=>,|?" + quotes}.runStart(text, f.Start, maxName)
	return class{alnum, "_-."}.runStart(text, joint, maxName), class{0, quotes}.runEnd(text, f.End, 1)
}
