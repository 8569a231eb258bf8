package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Agents write whole files through quoted here-documents, and the parser reads those one character at a time.
// So a long one is cut out before parsing, and put back into the tree afterwards.

const (
	minLongHeredoc = 4 << 10
	heredocStub    = ".\n" // stands for a body, and is no delimiter that nextQuotedHeredoc accepts
)

// longHeredoc is a body that was cut out of a command.
type longHeredoc struct{ delimiter, body string }

// parseWithoutLongHeredocs parses bash. It returns false if text has no long here-document,
// or if the parser does not confirm that each piece that was cut out is one.
func parseWithoutLongHeredocs(text string) ([]*syntax.Stmt, bool) {
	short, cut := cutLongHeredocs(text)
	if len(cut) == 0 {
		return nil, false
	}
	stmts, err := parseAs(syntax.LangBash, short)
	if err != nil {
		return nil, false
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CmdSubst:
				return !node.Backquotes // there a backquote in the body would end the substitution
			case *syntax.FuncDecl:
				return false // a function's cost is taken from its length in the parsed text
			case *syntax.Redirect:
				restoreHeredoc(node, cut)
			}
			return true
		})
	}
	return stmts, len(cut) == 0
}

// cutLongHeredocs replaces what looks like a long body by [heredocStub]. The keys of cut are the stubs' offsets in short.
func cutLongHeredocs(text string) (short string, cut map[uint]longHeredoc) {
	var kept strings.Builder
	for len(text) > minLongHeredoc {
		delimiter, start := nextQuotedHeredoc(text)
		length := -1
		if delimiter != "" {
			length = heredocLength(text[start:], delimiter)
		}
		if length < 0 {
			break
		}
		body := text[start : start+length]
		kept.WriteString(text[:start])
		// The parser drops NULs, and a carriage return before a line's end.
		isVerbatim := !strings.Contains(body, "\x00") && !strings.Contains(body, "\r")
		if length >= minLongHeredoc && isVerbatim {
			if cut == nil {
				cut = map[uint]longHeredoc{}
			}
			cut[uint(kept.Len())] = longHeredoc{delimiter, body} //nolint:gosec // a length is not negative
			body = heredocStub
		}
		kept.WriteString(body)
		text = text[start+length:]
	}
	if cut == nil {
		return "", nil
	}
	return kept.String() + text, cut
}

// nextQuotedHeredoc finds the first <<'NAME' or <<"NAME", and returns the name and the start of the next line.
func nextQuotedHeredoc(text string) (delimiter string, bodyStart int) {
	for rest, found := text, true; found; {
		_, rest, found = strings.Cut(rest, "<<")
		quoted := strings.TrimLeft(rest, " ")
		if !strings.HasPrefix(quoted, "'") && !strings.HasPrefix(quoted, `"`) {
			continue
		}
		name, after, _ := strings.Cut(quoted[1:], quoted[:1])
		if syntax.ValidName(name) {
			_, body, _ := strings.Cut(after, "\n")
			return name, len(text) - len(body)
		}
	}
	return "", 0
}

// heredocLength returns the length of the lines before the one that is the delimiter, or -1.
func heredocLength(text, delimiter string) int {
	length := 0
	for line := range strings.Lines(text) {
		if strings.TrimSuffix(line, "\n") == delimiter {
			return length
		}
		length += len(line)
	}
	return -1
}

// restoreHeredoc puts a body back if the redirection is the one that it was cut from, and then removes it from cut.
func restoreHeredoc(redirect *syntax.Redirect, cut map[uint]longHeredoc) {
	if redirect.Op != syntax.Hdoc || redirect.Hdoc == nil || redirect.Hdoc.Lit() != heredocStub {
		return
	}
	offset := redirect.Hdoc.Pos().Offset()
	if heredoc, wasCut := cut[offset]; wasCut && quotedText(redirect.Word) == heredoc.delimiter {
		redirect.Hdoc.Parts = []syntax.WordPart{&syntax.Lit{ValuePos: redirect.Hdoc.Pos(), ValueEnd: redirect.Hdoc.End(), Value: heredoc.body}}
		delete(cut, offset)
	}
}

// quotedText returns the text of a word that is one plain quoted string, or "".
func quotedText(w *syntax.Word) string {
	if len(w.Parts) != 1 {
		return ""
	}
	switch part := w.Parts[0].(type) {
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return (&syntax.Word{Parts: part.Parts}).Lit()
	}
	return ""
}
