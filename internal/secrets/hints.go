package secrets

import (
	"strings"
	"sync"
)

// Logs and API replies are full of generated ids, and reading the surroundings of each would be slow.
// So a [literal] is judged only near a hint: a part of some word that could vouch for it.

// The hints apart from keywords, vendors and [secretCommands]. Each has three bytes or more.
const (
	nameHints = "pw= pw: psk sess seed code= accesscode access_code appid signature wallet accounts license kty login client api sdk " +
		"connect pdo mysqli sequelize ldap_bind ftp wifi jwt hmac cipher fernet securestring @tcp( @unix( oracle:"
	// placeHints are in the commands that [placedPasswords] reads.
	placeHints = "pass identified rabbitmqctl redis-cli sudo --with-token secret"
)

var (
	hints, commandHints keywordIndex
	hintsOnce           sync.Once
)

func buildHints() {
	const commands, all = 32, 224 // room for each list, so that it is allocated once
	list := appendKeywords(make([]keyword, 1, commands), placeHints)
	for _, c := range &secretCommands {
		list = append(list, keyword{text: c.words})
	}
	commandHints.build(list)
	list = append(append(make([]keyword, 0, all), list...), keyword{text: "pw "})
	hints.build(appendKeywords(list, nameKeywords, nameHints, providerWords, apiVendors, otherVendors))
}

func appendKeywords(keywords []keyword, lists ...string) []keyword {
	for _, list := range lists {
		for word := range strings.SplitSeq(list, " ") {
			if len(word) >= len(urlKeyword) {
				keywords = append(keywords, keyword{text: word})
			}
		}
	}
	return keywords
}

// nextHint returns the offset of the first hint of an index that starts between from and to, or -1.
func nextHint(x *keywordIndex, text string, from, to int) int {
	hintsOnce.Do(buildHints)
	part := text[:min(to+2, len(text))]
	for at, next := x.nextCandidate(part, from); at >= 0; at, next = x.nextCandidate(part, at+1) {
		for ; next != 0; next = x.keywords[next].next {
			if hasPrefixFold(text[at:], x.keywords[next].text) {
				return at
			}
		}
	}
	return -1
}

// holdsHint reports whether a name is worth judging.
func holdsHint(name string) bool {
	return nextHint(&hints, name, 0, len(name)) >= 0 || hasAnySuffix(name, "pw", "Pw", "PW", "code", "Code")
}

// A hintFinder reads each byte of a text at most once.
type hintFinder struct {
	readTo  int
	nearest int // the offset after the start of the last hint that was found, or 0
}

// isNear reports whether a hint stands near a run. The runs must come in order.
func (h *hintFinder) isNear(text string, start, end int) bool {
	from, to := max(start-maxContext, 0), min(end+maxName, len(text))
	if h.nearest > from {
		return true
	}
	if at := nextHint(&hints, text, max(from, h.readTo), to); at >= 0 {
		h.nearest, h.readTo = at+1, at+1
		return true
	}
	h.readTo = max(h.readTo, to)
	return false
}
