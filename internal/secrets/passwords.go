package secrets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// This file finds the passwords that only their place gives away, for [Mask]. It reads
// commands loosely, since the text is as often a message that quotes one.

// A span is a word of a command, without its quotes.
type span struct{ start, end int }

// maxWords is how many words of one command are read.
const maxWords = 24

// commandWords returns the words from the offset to the end of their command, and that end.
func commandWords(text string, at int) (words []span, end int) {
	for len(words) < maxWords {
		if at = skipSpace(text, at); at == len(text) {
			break
		}
		stops, quote := " ;|&()<>"+quotes, 0
		if strings.IndexByte(`"'`, text[at]) >= 0 && strings.IndexByte(" \t<", text[at-1]) >= 0 {
			stops, quote = text[at:at+1], 1
		}
		length := valueLength(text[at+quote:], stops)
		if length+quote == 0 {
			break
		}
		words = append(words, span{at + quote, at + quote + length})
		at = min(at+length+2*quote, len(text))
	}
	return words, at
}

// A passwordOperand is a program that takes a password as its last operand.
type passwordOperand struct {
	program  string
	after    string // one of these words must come before it, or "" if none is needed
	operands int    // how many words that are no options it needs at least
}

var passwordOperands = [...]passwordOperand{
	{"htpasswd", "-b", 2},
	{"mosquitto_passwd", "-b", 3},
	{"openssl", "passwd", 2},
	{"mkpasswd", "", 1},
	{"mysqladmin", "password", 2},
	{"rabbitmqctl", "add_user change_password authenticate_user", 3},
	{"redis-cli", "auth AUTH requirepass", 2},
	{"wpa_passphrase", "", 2},
	{"nmcli", "password wifi-sec.psk", 2},
	{"dscl", "-passwd", 3},
}

// placedPasswords finds the passwords that are piped into a program, given as an operand, or set in SQL.
func placedPasswords(text string) (found []Finding) {
	add := func(words ...span) {
		for _, w := range words {
			if value := text[w.start:w.end]; isLiteral(value) {
				found = append(found, Finding{Rule: GenericRule, Start: w.start, End: w.end, Value: value})
			}
		}
	}
	nameChars := class{alnum, "_-"}
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = nameChars.runEnd(text, start, unbounded)
		switch name := text[start:end]; {
		case len(name) < len("su"), end == len(text):
		case name == "echo" || name == "printf":
			add(pipedPassword(text, end)...)
		case strings.EqualFold(name, "identified"), strings.EqualFold(name, "password"):
			add(sqlPassword(text, start, end)...)
		default:
			add(hereStringPassword(text, name, end)...)
			add(operandPassword(text, name, end)...)
		}
	}
	return found
}

func textsOf(text string, words []span) (texts []string) {
	for _, w := range words {
		texts = append(texts, text[w.start:w.end])
	}
	return texts
}

// pipedPassword finds x in `echo x | sudo -S ls`, where the words of echo start at the offset.
func pipedPassword(text string, at int) []span {
	printed, end := commandWords(text, at)
	if !strings.HasPrefix(text[end:], "|") {
		return nil
	}
	words, _ := commandWords(text, class{0, " \\\n"}.runEnd(text, end+1, maxName))
	reader := textsOf(text, words)
	// A shell may run its input, and whoever judges the command must see that.
	isShell := slices.ContainsFunc(reader, func(word string) bool { return utils.HasField("su sh bash zsh -s -i", word) })
	printed = slices.DeleteFunc(printed, func(w span) bool {
		return strings.HasPrefix(text[w.start:], "-") || strings.HasPrefix(text[w.start:], "%s")
	})
	if !readsPassword(reader) || isShell && strings.Contains(strings.Join(textsOf(text, printed), " "), " ") {
		return nil
	}
	return printed
}

// readsPassword reports whether a command takes a password or a token on its standard input.
func readsPassword(words []string) bool {
	for i, word := range words {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		isProgram := i == 0 || previous == "sudo"
		switch {
		case isProgram && utils.HasField("su passwd chpasswd smbpasswd kinit cryptsetup htpasswd vncpasswd mkpasswd", word):
		case utils.HasField("--password-stdin --passwd-stdin --token-stdin --with-token --passphrase-fd --password-fd", word):
		case slices.Contains(words[:i], "sudo") && isSudoStdinOption(word, words[:i]):
		case utils.HasField("secret secrets", previous) && utils.HasField("set put create", word):
		case utils.HasField("-pass -passin -passout", previous) && word == "stdin":
		default:
			continue
		}
		return true
	}
	return false
}

// isSudoStdinOption recognises -S among sudo's own options, which end at the first word that is no option or option's value.
func isSudoStdinOption(word string, before []string) bool {
	own := before[slices.Index(before, "sudo")+1:]
	for i, earlier := range own {
		isValue := i > 0 && utils.HasField("-u -g -p", own[i-1])
		if !isValue && !strings.HasPrefix(earlier, "-") {
			return false
		}
	}
	return word == "--stdin" || strings.HasPrefix(word, "-") && strings.Contains(word, "S")
}

// hereStringPassword finds x in `sudo -S ls <<< x`.
func hereStringPassword(text, program string, end int) []span {
	if !utils.HasField("sudo su passwd chpasswd smbpasswd kinit cryptsetup htpasswd docker podman helm gh gpg openssl", program) {
		return nil
	}
	words, next := commandWords(text, end)
	if !strings.HasPrefix(text[next:], "<<<") || !readsPassword(append([]string{program}, textsOf(text, words)...)) {
		return nil
	}
	words, _ = commandWords(text, next+len("<<<"))
	return words[:min(len(words), 1)]
}

func operandPassword(text, program string, end int) []span {
	for _, p := range &passwordOperands {
		if p.program != program {
			continue
		}
		words, _ := commandWords(text, end)
		applies := p.after == "" || slices.ContainsFunc(textsOf(text, words), func(word string) bool { return utils.HasField(p.after, word) || clusterHas(word, p.after) })
		operands := slices.DeleteFunc(words, func(w span) bool { return strings.HasPrefix(text[w.start:w.end], "-") || isDescriptor(text, w) })
		if applies && len(operands) >= p.operands {
			return operands[len(operands)-1:]
		}
	}
	return nil
}

// clusterHas reports whether a word such as -nbB holds a one-letter option.
func clusterHas(word, option string) bool {
	return len(option) == len("-b") && strings.HasPrefix(word, "-") && strings.Contains(word, option[1:])
}

// isDescriptor recognises the 2 of 2>file.
func isDescriptor(text string, w span) bool {
	return w.end-w.start == 1 && strings.HasPrefix(text[w.end:], ">")
}

// sqlPassword finds x in IDENTIFIED [WITH plugin] BY 'x', PASSWORD 'x' and PASSWORD('x'), whose first word has the bounds.
func sqlPassword(text string, start, end int) []span {
	at, needsQuote := class{0, " ("}.runEnd(text, end, 2), true
	if strings.EqualFold(text[start:end], "identified") {
		words, _ := commandWords(text, end)
		by := slices.IndexFunc(words[:min(len(words), 3)], func(w span) bool { return strings.EqualFold(text[w.start:w.end], "by") })
		if by < 0 {
			return nil
		}
		// Oracle needs no quotes, but in prose "identified by" is followed by a plain word too.
		at, needsQuote = skipSpace(text, words[by].end), !strings.Contains(strings.ToLower(text[max(start-maxName, 0):start]), "user ")
	}
	from := class{0, `\'"`}.runEnd(text, at, len(`'"'"'`))
	if at == end || needsQuote && from == at {
		return nil
	}
	stops := `\'"`
	if from == at {
		stops += " ;"
	}
	return []span{{from, from + valueLength(text[from:], stops)}}
}

// unexplainedTokens finds long words that look generated. No rule says that they are secrets,
// but another scanner's may, and a stored record can do without them. Hashes and UUIDs stay.
func unexplainedTokens(text string) (found []Finding) {
	const least = 20
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = class{kinds: alnum}.runEnd(text, start, unbounded)
		if end-start < least {
			continue
		}
		word := text[start:end]
		if t := textureOf(word); t.kinds&upper != 0 && t.kinds&lower != 0 && looksRandom(word) {
			found = append(found, Finding{Rule: GenericRule, Start: start, End: end, Value: word})
		}
	}
	return found
}

// ForStorage returns the scanner with [Scanner.Mask] made stricter, for a text that is kept on disk.
func (s Scanner) ForStorage() Scanner {
	s.Extra = append(slices.Clip(s.Extra), unexplainedTokens)
	return s
}
