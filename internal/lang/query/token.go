// Package query finds what a database's statements would wipe: in SQL, in the method calls of
// MongoDB's shell and of ORMs, and in Redis commands. It reads tokens, so that a word inside a
// string or a comment is never taken for a command.
package query

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Dialect says how strings and comments are written.
type Dialect uint8

// The dialects.
const (
	Standard Dialect = iota // PostgreSQL, SQLite and most others
	MySQL                   // backslashes escape, # starts a comment, and /*! ... */ is run
	Script                  // JavaScript, Ruby, Python and PHP
)

type kind uint8

const (
	bare    kind = iota // a keyword, name or number
	quoted              // a name in double quotes, backticks or brackets
	literal             // a string
	body                // text between dollar quotes, which may be code
	symbol              // one character
	meta                // a line for the client itself: \i file, .read file
)

type token struct {
	kind kind
	text string // without its quotes
}

// is reports whether the token is one of the space-separated keywords or symbols.
func (t token) is(keywords string) bool {
	if t.kind != bare && t.kind != symbol {
		return false
	}
	for keyword := range strings.SplitSeq(keywords, " ") {
		if strings.EqualFold(keyword, t.text) {
			return true
		}
	}
	return false
}

type scanner struct {
	dialect   Dialect
	rest      string
	lineStart bool
}

func newScanner(text string, dialect Dialect) *scanner {
	return &scanner{dialect: dialect, rest: text, lineStart: true}
}

func (s *scanner) tokens() iter.Seq[token] {
	return func(yield func(token) bool) {
		for s.skipBlanks(); s.rest != ""; s.skipBlanks() {
			next := s.next()
			if s.lineStart = false; !yield(next) {
				return
			}
		}
	}
}

// through consumes the text up to and including end, or all of it, and returns what stood before end.
func (s *scanner) through(end string) string {
	before, after, _ := strings.Cut(s.rest, end)
	s.rest = after
	return before
}

func (s *scanner) skipBlanks() {
	for s.rest != "" {
		starts := func(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }
		switch c := s.rest[0]; {
		case c <= ' ':
			s.rest, s.lineStart = s.rest[1:], s.lineStart || c == '\n'
		case starts("--") && s.dialect != Script, c == '#' && s.dialect != Standard, starts("//") && s.dialect == Script:
			s.through("\n")
			s.lineStart = true
		case starts("/*!") && s.dialect == MySQL:
			s.rest = strings.TrimLeft(s.rest[3:], "0123456789")
		case starts("/*"):
			s.rest = s.rest[2:]
			s.through("*/")
		default:
			return
		}
	}
}

func (s *scanner) next() token {
	c, sql := s.rest[0], s.dialect != Script
	switch {
	case c == '\'':
		return token{literal, s.quotedText(s.dialect != Standard)}
	case c == '"' || c == '`':
		return token{quoted, s.quotedText(s.dialect != Standard)}
	case (c == 'E' || c == 'e') && strings.HasPrefix(s.rest[1:], "'") && sql:
		s.rest = s.rest[1:]
		return token{literal, s.quotedText(true)}
	case sql && s.startsClientCommand():
		end := strings.IndexAny(s.rest, "\n;")
		if end < 0 {
			end = len(s.rest)
		}
		return token{meta, s.take(end)}
	case c == '$' && s.dialect == Standard:
		if end := 1 + nameLength(s.rest[1:]); strings.HasPrefix(s.rest[end:], "$") {
			return token{body, s.through(s.take(end + 1))}
		}
	case c == '[' && s.dialect == Standard:
		if end := 1 + nameLength(s.rest[1:]); end > 1 && strings.HasPrefix(s.rest[end:], "]") {
			return token{quoted, s.take(end + 1)[1:end]}
		}
	}
	if length := nameLength(s.rest); length > 0 {
		return token{bare, s.take(length)}
	}
	return token{symbol, s.take(1)}
}

// startsClientCommand reports whether psql's \i, SQLite's .read, Oracle's @file or the like is next.
func (s *scanner) startsClientCommand() bool {
	c := s.rest[0]
	return c == '\\' || s.lineStart && (c == '.' || c == '@')
}

func (s *scanner) take(length int) string {
	text := s.rest[:length]
	s.rest = s.rest[length:]
	return text
}

// quotedText reads from an opening quote to the closing one. A doubled quote stands for itself.
func (s *scanner) quotedText(backslashes bool) string {
	quote := s.rest[0]
	for i := 1; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\' && backslashes, c == quote && i+1 < len(s.rest) && s.rest[i+1] == quote:
			i++
		case c == quote:
			return s.take(i + 1)[1:i]
		}
	}
	return s.take(len(s.rest))[1:]
}

func isNameByte(c byte) bool {
	isDigit, isLetter := '0' <= c && c <= '9', 'a' <= c|0x20 && c|0x20 <= 'z'
	return isDigit || isLetter || c == '_' || c >= utf8.RuneSelf
}

func nameLength(text string) int {
	for i := range len(text) {
		if !isNameByte(text[i]) {
			return i
		}
	}
	return len(text)
}
