package secrets

import (
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// InEnvText returns the parts of a .env file that must not be shown. Unlike a scan, it takes any value under a
// telling name and any password in a URL, however short or plain: in this file they are real. Spans may overlap.
func InEnvText(text string) (spans []Span) {
	for _, found := range (Scanner{}).Scan(text) {
		spans = append(spans, Span{found.Start, found.End})
	}
	start := 0
	for line := range strings.Lines(text) {
		for _, span := range secretsOfStatement(text[start:], line) {
			spans = append(spans, Span{start + span.Start, start + span.End})
		}
		start += len(line)
	}
	return spans
}

// secretsOfStatement judges the first line of text. A quoted value may go on below it.
func secretsOfStatement(text, line string) (spans []Span) {
	name, value := cutStatement(text)
	if name != "" && isSecretSetting(name, value) {
		separator := strings.IndexAny(line, "=:")
		start := separator + strings.Index(text[separator:], value)
		return []Span{{start, start + len(value)}}
	}
	spans = append(urlPasswords(line), randomRuns(line)...)
	if login, _, isDSN := strings.Cut(line, "@tcp("); isDSN && strings.Contains(login, ":") { // Go's driver for MySQL
		spans = append(spans, Span{strings.IndexByte(login, ':') + 1, len(login)})
	}
	// export A=1 TOKEN=2, or the fields of a connection string.
	start := 0
	for field := range strings.SplitAfterSeq(strings.NewReplacer(";", " ", "&", " ", "?", " ").Replace(line), " ") {
		for rest := field; strings.Contains(rest, "="); {
			name, rest, _ = strings.Cut(rest, "=")
			if isSecretSetting(strings.Trim(name, quotes), strings.TrimSpace(rest)) {
				spans = append(spans, Span{start + len(field) - len(rest), start + len(strings.TrimRight(field, " \r\n"))})
				break
			}
		}
		start += len(field)
	}
	return spans
}

func isSecretSetting(name, written string) bool {
	if written == "" || strings.HasPrefix(written, "# ") {
		return false
	}
	value, _ := withoutComment(written)
	if value == "" {
		return false
	}
	words := utils.NameWords(name)
	strength := judgeVariable(name, words)
	if head, _ := headWord(words); utils.HasField("pin passcode private mnemonic", head) {
		strength = suggestive // too common in code, but not in this file
	}
	switch strength {
	case tells:
		return true
	case suggestive:
		isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "./")
		return !isPath && !utils.HasField("true false yes no on off none 0 1", strings.ToLower(value))
	default:
		return false
	}
}

// urlPasswords finds what stands between user: and @ in each URL of a line.
func urlPasswords(line string) (spans []Span) {
	start := 0
	for part := range strings.SplitAfterSeq(line, "://") {
		authority, _, _ := strings.Cut(part, " ")
		colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if start > 0 && colon >= 0 && colon+1 < at && !isPathAfterHost(authority[:at], colon) {
			spans = append(spans, Span{start + colon + 1, start + at})
		}
		start += len(part)
	}
	return spans
}

// isPathAfterHost recognises host/a:b and host:3000/a, where an @ that follows belongs to the path.
func isPathAfterHost(text string, colon int) bool {
	port, _, hasPath := strings.Cut(text[colon+1:], "/")
	_, err := strconv.ParseUint(port, 10, 16)
	return strings.Contains(text[:colon], "/") || hasPath && err == nil
}

// randomRuns finds long runs of letters and digits, which are keys whatever their names say: a DSN, a webhook's path.
func randomRuns(line string) (spans []Span) {
	const shortest = 20
	for start := 0; start < len(line); start++ {
		end := class{alnum, ""}.runEnd(line, start, unbounded)
		if end-start >= shortest && MayHoldRandom(line[start:end]) {
			spans = append(spans, Span{start, end})
		}
		start = end
	}
	return spans
}
