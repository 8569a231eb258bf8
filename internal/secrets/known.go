package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Known is a value that is a secret wherever it stands.
type Known struct {
	Rule     string
	Level    Level
	Value    string
	Variable string
}

// FromEnv returns the values of the variables whose names suggest a secret and whose values are long and
// random enough to be secrets, and the passwords in those that are URLs.
func FromEnv(env utils.Env) []Known {
	var known []Known
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if value = secretIn(name, strings.TrimSpace(value)); value != "" {
			known = append(known, Known{Rule: EnvRule, Level: Certain, Value: value, Variable: name})
		}
	}
	return known
}

func secretIn(name, value string) string {
	if !mayBeRandom(value) || name == "PWD" {
		return ""
	}
	if scheme := strings.Index(value, urlKeyword); scheme >= 0 {
		s := search{text: value}
		if s.urlPassword(scheme); len(s.found) > 0 && s.found[0].Level == Certain {
			return s.found[0].Value
		}
		return ""
	}
	words := utils.NameWords(name)
	strength := judgeVariable(name, words)
	if strength == silent || strength == suggestive && len(value) < minValue {
		return ""
	}
	isPhrase := strings.ContainsAny(value, " \n")
	if isPhrase || !isSecretValue(value) || isFingerprint(words, value) {
		return ""
	}
	return value
}

// AppendAll adds a finding for each place where the value stands in text.
func (k Known) AppendAll(found []Finding, text string) []Finding {
	for from := 0; k.Value != ""; {
		at := strings.Index(text[from:], k.Value)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(k.Value)
		found = append(found, Finding{Rule: k.Rule, Level: k.Level, Start: start, End: from, Value: k.Value, Variable: k.Variable})
	}
	return found
}

// MayHoldKnown reports whether text has a word that is long enough to be a value from [FromEnv], in any encoding.
func MayHoldKnown(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if mayBeRandom(word) {
			return true
		}
	}
	return false
}

// MayHoldRandom is a stricter [MayHoldKnown], for when the values are costly to find. It wants
// a word with the mix of characters that a random value of its length must have.
func MayHoldRandom(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if !mayBeRandom(word) {
			continue
		}
		if seen := kindsIn(word); seen&letter != 0 && (seen&digit != 0 || len(word) >= minRandomLetters(seen)) {
			return true
		}
	}
	return false
}
