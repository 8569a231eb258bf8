package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// A passwordOption is an option whose name does not tell that its value is a password.
type passwordOption struct {
	after    string // programs or subcommands, one of which stands earlier in the command
	options  string
	attached bool   // only as -pVALUE
	userEnd  string // if set, the value is a user's name, this, and the password
}

var passwordOptions = [...]passwordOption{
	{after: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump 7z 7za unrar", options: "-p", attached: true},
	{after: "curl", options: "-u -U --user --proxy-user", userEnd: ":"},
	{after: "http https xh", options: "-a --auth", userEnd: ":"},
	{after: "sshpass login mongo mongosh mongodump mongorestore cqlsh", options: "-p"},
	{after: "redis-cli valkey-cli", options: "-a --pass"},
	{after: "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool", options: "-P"},
	{after: "ldapsearch ldapadd ldapmodify ldapdelete add-generic-password", options: "-w"},
	{after: "openssl", options: "-k -pass -passin -passout"},
	{after: "secret", options: "-b --body"},
	{after: "useradd usermod", options: "-p"},
	{after: "ssh-keygen", options: "-N -P"},
	{after: "smbclient rpcclient", options: "-U --user", userEnd: "%"},
	{after: "lftp", options: "-u", userEnd: ","},
	{after: "keytool jarsigner", options: "-storepass -keypass -srcstorepass -deststorepass -srckeypass -destkeypass"},
}

// optionPasswords reads words loosely, since the text is as often a message that quotes a command.
func optionPasswords(text string) (found []Finding) {
	if !strings.Contains(text, " -") {
		return nil
	}
	var active *passwordOption
	for at := 0; at < len(text); {
		end := at + valueLength(text[at:], " ;|&()"+quotes)
		word := text[at:end]
		switch {
		case word == "":
			if strings.IndexByte(";|&\n", text[at]) >= 0 && (at == 0 || text[at-1] != '\\') {
				active = nil
			}
			end++
		case word[0] != '-':
			if !mayBeProgram(word, text[end:]) {
				break
			}
			for i := range passwordOptions {
				if utils.HasField(passwordOptions[i].after, word[strings.LastIndexByte(word, '/')+1:]) {
					active = &passwordOptions[i]
				}
			}
		case active != nil:
			start, stop := active.value(text, at, end)
			if isLiteral(text[start:stop]) && text[start:stop] != "stdin" {
				found = append(found, Finding{Rule: GenericRule, Start: start, End: stop, Value: text[start:stop]})
			}
			if stop > start && active.options == "-p" {
				active = nil // a later -p belongs to the command that sshpass runs
			}
			end = max(end, stop)
		}
		at = end
	}
	return found
}

// mayBeProgram spares most words of source code the search of the table.
func mayBeProgram(word, after string) bool {
	name := word[strings.LastIndexByte(word, '/')+1:]
	return len(name) >= len("7z") && after != "" && after[0] != '(' && class{lower | digit, "-_"}.covers(name)
}

// value returns the bounds of the password that the option between start and end gives; they are equal if it gives none.
func (p *passwordOption) value(text string, start, end int) (from, to int) {
	name, _, _ := strings.Cut(text[start:end], "=")
	switch {
	case utils.HasField(p.options, name) && len(name) > 2:
		from = class{0, "= "}.runEnd(text, start+len(name), maxName)
	case len(name) >= 2 && utils.HasField(p.options, name[:2]):
		from = start + 2
		if !p.attached {
			from = skipSpace(text, from)
		}
	case p.userEnd != "" && len(name) > 2 && name[1] != '-' && utils.HasField(p.options, "-"+name[len(name)-1:]):
		from = skipSpace(text, end) // curl -su user:password
	default:
		return end, end
	}
	from, to = wordAt(text, from)
	if p.userEnd == "" {
		return from, to
	}
	if user, password, _ := strings.Cut(text[from:to], p.userEnd); password != "" {
		return from + len(user) + len(p.userEnd), to
	}
	// The two may be quoted apart: bob:'x' and "bob":"x".
	switch next := (class{0, quotes}).runEnd(text, to, 1); {
	case strings.HasPrefix(text[next:], p.userEnd):
		return wordAt(text, next+len(p.userEnd))
	case strings.HasSuffix(text[from:to], p.userEnd) && text[from-1] != text[next-1]:
		return wordAt(text, to)
	}
	return to, to
}

// wordAt returns the bounds of the shell word at the offset, or of its first part, without quotes.
func wordAt(text string, at int) (from, to int) {
	stops := " ;|&()" + quotes
	if at < len(text) && (text[at] == '"' || text[at] == '\'') {
		stops, at = text[at:at+1], at+1
	}
	return at, at + valueLength(text[at:], stops)
}

// appendRandomOptions adds the passwords of [optionPasswords] that cannot be stand-ins. It reads only
// the commands that have an option with a value which is long enough.
func appendRandomOptions(found []Finding, text string) []Finding {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '-')
		if next < 0 {
			return found
		}
		if at += next; at == 0 || text[at-1] != ' ' || !mayGivePassword(text[at:]) {
			continue
		}
		start, end := LineAt(text, at)
		for strings.HasSuffix(text[:start], "\\\n") {
			start, _ = LineAt(text, start-1)
		}
		for end < len(text) && text[end-1] == '\\' {
			_, end = LineAt(text, end+1)
		}
		for _, f := range optionPasswords(text[start:end]) {
			if len(f.Value) >= minPassword && !isExpression(f.Value) && isSecretValue(f.Value) {
				f.Start, f.End = start+f.Start, start+f.End
				found = append(found, f)
			}
		}
		at = end - 1
	}
}

// mayGivePassword reports whether a word that may be random is attached to the option or follows it.
func mayGivePassword(option string) bool {
	option = option[:min(len(option), 2*maxName)]
	name := valueLength(option, " ")
	if name < 2 || !letter.has(option[1]) && option[1] != '-' {
		return false
	}
	value := option[skipSpace(option, name):]
	return mayBeRandom(option[:name]) || mayBeRandom(value[:valueLength(value, " ")])
}
