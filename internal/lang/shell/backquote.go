package shell

import "strings"

// Agents put Markdown's backquotes into double quotes, where they start commands. The parser rejects much of that, and
// so does bash, but in two ways. A quote that stays open keeps the whole line from running. The text between a pair is
// only parsed when it is run: if it is no command, it prints nothing and the line goes on.

// mendBackquotes returns what bash would run of one line whose backquotes are broken. It gives up on
// any line with other syntax that changes where a quote ends.
func mendBackquotes(line string) (mended string, ok bool) {
	line = strings.TrimRight(line, "\n")
	if !strings.Contains(line, "`") || strings.ContainsAny(line, "\n#") || hasNestedQuoting(line) {
		return "", false
	}
	var out strings.Builder
	for inDouble := false; line != ""; {
		length := 1
		switch {
		case line[0] == '\\':
			length = min(2, len(line))
		case line[0] == '"':
			inDouble = !inDouble
		case line[0] == '\'' && !inDouble:
			length = strings.IndexByte(line[1:], '\'') + 2
		case line[0] == '`':
			length = closingBackquote(line) + 1
			if length == 0 {
				return "", true
			}
			if isSyntaxError(line[1 : length-1]) {
				line, length = "`:`"+line[length:], len("`:`")
			}
		}
		if line[0] == '\'' && !inDouble && length == 1 {
			return "", false
		}
		out.WriteString(line[:length])
		line = line[length:]
	}
	return out.String(), true
}

func hasNestedQuoting(line string) bool {
	return strings.Contains(line, "$(") || strings.Contains(line, "${") || strings.Contains(line, "$'") || strings.Contains(line, "<<")
}

// closingBackquote returns the index of the backquote that ends the one with which text starts, or -1.
func closingBackquote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			return i
		}
	}
	return -1
}

// isSyntaxError reports whether text is certain to be a syntax error, since an operator at one of its ends lacks a command.
func isSyntaxError(text string) bool {
	text = strings.Trim(text, " \t")
	endsInPipe := strings.HasSuffix(text, "|") && !strings.HasSuffix(text, `\|`)
	return endsInPipe || strings.IndexAny(text, "|;)") == 0
}
