package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// recordName finds the name of a literal that is one field of a record: another field, as in
// {"name": "API_KEY", "value": "x"}, or the record's own, as in variable "token" { default = "x" }.
func (l literal) recordName() label {
	if _, header, isHeader := strings.Cut(l.lineAfter(), "forHTTPHeaderField:"); isHeader { // Apple's setValue
		return labelFor(firstWord(header), l.value())
	}
	rest, field, joint := cutLastWord(l.before())
	if !strings.ContainsAny(joint, ":=>") {
		return label{}
	}
	field = strings.ToLower(field)
	isValue := strings.HasSuffix(field, "value") || field == "default"
	if !isValue && !utils.HasField("key k d", field) {
		return label{}
	}
	owner, record := recordAround(rest, l.after())
	switch {
	case field == "key":
		if _, section, joint := cutLastWord(rest); strings.HasPrefix(joint, ":\n") { // YAML's
			owner = section
		}
		isBesideSecret := strings.Contains(strings.ToLower(record), `"secret"`)
		return labelIf(isBesideSecret || ownsKey(strings.ToLower(owner), l.value()), l)
	case !isValue: // the private part of a JSON Web Key
		return labelIf(strings.Contains(record, "kty"), l)
	case containsAny(strings.ToLower(record), "securestring", `"type": "secret"`, `"type":"secret"`):
		return passwordLabel()
	}
	if name := nameField(record); name != "" {
		return labelFor(name, l.value())
	}
	return labelFor(owner, l.value())
}

// ownsKey reports whether the field "key" of a record with this name is a credential: a service's, or one in a request's parameters.
func ownsKey(owner, value string) bool {
	return utils.HasField("jwt api encryption signing", owner) || utils.HasField(apiVendors, owner) || owner == "params" && isKeyMaterial("KEY", "", value)
}

func labelIf(isSecret bool, l literal) label {
	if isSecret && !isUUID(l.value()) {
		return label{[]string{"secret"}, suggestive}
	}
	return label{}
}

// recordAround returns the text of the record that a field lies in, and the word before its brace.
func recordAround(before, after string) (owner, record string) {
	start := strings.LastIndexAny(before, "{}") + 1
	isBraced := start > 0 && before[start-1] == '{'
	for _, divider := range [...]string{"\n\n", "- ", "/>", "alue>", "alue:", `alue"`} {
		if at := strings.LastIndex(before, divider); at >= start {
			start, isBraced = at+len(divider), false
		}
	}
	if !isBraced {
		if strings.HasSuffix(before, "- ") { // the first field of an item in YAML, so the name is on the next line
			_, next, _ := strings.Cut(after, "\n")
			next, _, _ = strings.Cut(next, "\n")
			if strings.HasPrefix(strings.TrimSpace(next), "name:") {
				return "", next
			}
		}
		return "", before[start:]
	}
	if _, word, joint := cutLastWord(before[:start]); !strings.ContainsAny(joint, ",}") {
		owner = word
	}
	if end := strings.IndexAny(after, "{}"); end >= 0 {
		after = after[:end]
	}
	return owner, before[start:] + " " + after
}

// nameField returns the value of the last field that names a record.
func nameField(record string) (name string) {
	nameChars := class{alnum, "_-./"}
	words := strings.FieldsFunc(record, func(c rune) bool { return c >= 0x80 || !nameChars.has(byte(c)) })
	for i, word := range slices.Backward(words) {
		if i+1 < len(words) && utils.HasField("name key keyname parameterkey parametername", strings.ToLower(word)) {
			return words[i+1]
		}
	}
	return ""
}

func firstWord(text string) string {
	start := class{0, " @" + quotes}.runEnd(text, 0, maxName)
	return text[start:class{alnum, "_-"}.runEnd(text, start, maxName)]
}
