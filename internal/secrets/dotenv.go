package secrets

import (
	"strings"

	"github.com/hashicorp/go-envparse"

	"github.com/hookrail/hookrail/pkg/utils"
)

// The programs that load a .env file disagree about its syntax, and we cannot know which one will.
// So every reading of a value counts: the dotenv library's, and the parts that a shell, a list or
// a default would cut out of it. [FromEnv] then keeps those that are random enough to be secrets.

// parseEnvFile returns NAME=value for each reading of each variable that may hold a secret.
// A commented-out secret is still one.
func parseEnvFile(data []byte) (env utils.Env) {
	text, err := utils.DecodeText(data)
	if err != nil {
		// A comment in Latin-1 leaves the values as they are. PowerShell's >> adds lines in UTF-16 to any file.
		text = strings.NewReplacer("\x00", "", "\xff\xfe", "").Replace(string(data))
	}
	text = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\u200b", "").Replace(text)
	for text != "" {
		name, value := cutStatement(text)
		if name != "" && mayBeRandom(value) {
			env = appendReadings(env, name, value)
		}
		// One line at a time, so that a stray quote or a line in another dialect hides no other.
		_, text, _ = strings.Cut(text, "\n")
	}
	return env
}

// cutStatement returns the name on the first line of text and its value as written, with the
// further lines of a quoted one. The name is "" for a line that assigns nothing.
func cutStatement(text string) (name, value string) {
	line, _, _ := strings.Cut(text, "\n")
	separator := strings.IndexAny(line, "=:")
	if separator < 0 {
		return "", ""
	}
	words := strings.Fields(strings.Trim(line[:separator], "#; \t?"+quotes))
	start := skipSpace(text, class{0, "=:"}.runEnd(text, separator, len(":=")))
	if len(words) == 0 || start >= len(line) {
		return "", ""
	}
	end := len(line)
	if strings.IndexByte(quotes, text[start]) >= 0 {
		end = max(end, start+quotedLength(text[start:]))
	}
	return strings.Trim(words[len(words)-1], quotes), strings.TrimSpace(text[start:end])
}

// quotedLength returns the length of the quoted string that text starts with, or 0 if it is not closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

func appendReadings(env utils.Env, name, written string) utils.Env {
	if written[0] == '#' {
		written, _, _ = strings.Cut(written, " ") // a comment, or to some loaders a value
	}
	if !strings.ContainsAny(written, "=:") && judgeVariable(name, utils.NameWords(name)) == silent {
		return env
	}
	if parsed, err := envparse.Parse(strings.NewReader("V=" + written)); err == nil {
		env = append(env, name+"="+parsed["V"])
	}
	value, rest := withoutComment(written)
	if isJSON := strings.HasPrefix(value, `{"`) || strings.HasPrefix(value, `{\"`); isJSON {
		value = "" // its ids are no secrets, and its secrets have names of their own
	}
	env = append(env, name+"="+value)
	for field := range strings.FieldsSeq(value + " " + rest) {
		field = strings.Replace(strings.Replace(field, `="`, "=", 1), "='", "=", 1)
		for part := range strings.FieldsFuncSeq(field, func(c rune) bool { return strings.ContainsRune(",;#"+quotes, c) }) {
			// export A=1 B=2, or the fields of a connection string.
			if inner, innerValue, _ := strings.Cut(part, "="); innerValue != "" && innerValue[0] != '=' {
				name, part = inner, innerValue
			}
			env = append(env, name+"="+part, name+"="+defaultIn(part))
		}
	}
	return env
}

// withoutComment splits what is written into the first value, without its quotes, and the rest before any comment.
func withoutComment(written string) (value, rest string) {
	end := strings.IndexAny(written+" ", " \t")
	value = written[:end]
	if strings.IndexByte(quotes, written[0]) >= 0 && quotedLength(written) > 0 {
		end = quotedLength(written)
		value = written[1 : end-1]
	}
	rest, _, _ = strings.Cut(written[end:], "#")
	if !strings.ContainsAny(rest, "=,") && !strings.HasSuffix(value, ",") {
		rest = "" // a remark without a #
	}
	return value, rest
}

// defaultIn returns x for ${NAME:-x}, ${NAME-x} and ${NAME:=x}, and else "".
func defaultIn(value string) string {
	inner, ok := strings.CutPrefix(value, "${")
	if !ok {
		return ""
	}
	start := class{0, ":-="}.runEnd(inner, class{alnum, "_"}.runEnd(inner, 0, maxName), len(":-"))
	return strings.TrimSuffix(inner[start:], "}")
}
