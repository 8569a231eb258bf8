package secrets

import (
	"iter"
	"strings"
)

// The rules that are not table entries.
const (
	GenericRule     = "generic-secret"
	EnvRule         = "env-value"
	awsSecretRule   = "aws-secret-access-key"
	privateKeyRule  = "private-key"
	puttyKeyRule    = "putty-private-key"
	urlPasswordRule = "url-password"
	kubernetesRule  = "kubernetes-secret"
	facebookAppRule = "facebook-app-token"
)

// A format is a token that can be told by fixed text in it.
type format struct {
	id string
	// prefixes holds the spellings of the fixed text, separated by spaces; each has three bytes or more.
	prefixes string
	// shape is what follows the prefix (see [matchShape]). Where the fixed text is in the
	// middle of a token, the shape starts with one run and then {} in its place.
	shape  string
	traits trait
}

type trait uint8

const (
	// weak is a prefix that ordinary identifiers have too, so a match is only [Likely].
	weak trait = 1 << iota
	// crc is a body of 30 characters followed by their CRC-32 in base 62.
	crc
	// keyBody is the start of a private key's base64, whose other lines follow.
	keyBody
	// awsID is followed, in a CSV file or a table, by a secret that has no name and no prefix.
	awsID
	// pathlike is a body that may hold slashes, after a prefix that the names in a URL have too.
	pathlike
)

// A namedFormat has no fixed text, so it counts only as the value of a name that mentions its provider.
type namedFormat struct {
	id        string
	providers string // separated by spaces
	shape     string
}

func allFormats(yield func(*format) bool) {
	for _, table := range [...][]format{
		codeHosts, registries, developerTools, clouds, secretManagers, databases, observability,
		aiServices, payments, chat, mail, business, keyMaterial,
	} {
		for i := range table {
			if !yield(&table[i]) {
				return
			}
		}
	}
}

// Rules yields the id of each built-in rule, with the highest level that its findings have.
func Rules() iter.Seq2[string, Level] {
	return func(yield func(string, Level) bool) {
		for f := range allFormats {
			if !yield(f.id, f.level()) {
				return
			}
		}
		for _, f := range namedFormats {
			if !yield(f.id, Certain) {
				return
			}
		}
		for _, id := range [...]string{privateKeyRule, puttyKeyRule, urlPasswordRule, EnvRule} {
			if !yield(id, Certain) {
				return
			}
		}
		_ = yield(kubernetesRule, Likely) && yield(facebookAppRule, Likely) && yield(GenericRule, Likely)
	}
}

func (f *format) level() Level {
	if f.traits&weak != 0 {
		return Likely
	}
	return Certain
}

// token checks the format whose prefix stands between start and body.
func (s *search) token(f *format, start, body int) {
	text, prefix, shape, random := s.text, s.text[start:body], f.shape, ""
	if lead, rest, found := strings.Cut(shape, "{}"); found {
		r, _ := cutRun(lead)
		first := r.runStart(text, start, r.most)
		if start-first < r.least {
			return
		}
		start, shape, random = first, rest, text[first:start]
	}
	if !f.mayStartAt(text, start, prefix) || start < s.retryFrom[f] {
		return
	}
	end, ok := matchShape(shape, text, body)
	if !ok || !f.mayEndAt(text, body, end) || !f.accepts(random+text[body:end]) {
		if end-body > longFailedScan {
			if s.retryFrom == nil {
				s.retryFrom = map[*format]int{}
			}
			s.retryFrom[f] = end
		}
		return
	}
	level := f.level()
	if f.traits&crc != 0 && !f.verifies(text[body:end]) {
		level = Likely
	}
	if f.traits&keyBody != 0 {
		end = max(end, keyLinesEnd(text, start))
	}
	s.add(f.id, level, start, end)
	s.tokensFrom = end
	if f.traits&awsID != 0 {
		s.awsSecretAfter(end)
	}
}

func (s *search) awsSecretAfter(from int) {
	const reach, length = 80, 40
	chars := class{alnum, "+/"}
	for start := from; start < min(from+reach, len(s.text)); start++ {
		end := chars.runEnd(s.text, start, length+1)
		if value := s.text[start:end]; len(value) == length && !classNamed("hex").covers(value) && looksRandom(value) {
			s.add(awsSecretRule, Certain, start, end)
			return
		}
		if start = end; start < len(s.text) && chars.has(s.text[start]) {
			return // a longer run
		}
	}
}

// mayStartAt refuses a short prefix in the middle of a word: "task-" does not hold "sk-".
func (f *format) mayStartAt(text string, start int, prefix string) bool {
	switch {
	case start == 0, !alnum.has(text[start]) && f.traits&weak != 0:
		return true
	case f.traits&weak != 0 && (text[start-1] == '+' || text[start-1] == '/') && (class{kinds: alnum}).covers(prefix):
		return start-classNamed("base64").runStart(text, start, minWrapped) < minWrapped // or it is part of an image
	case f.traits&weak != 0 && !alnum.has(text[start-1]):
		// A dash that joins two words is no boundary; the one of a diff or of ${NAME:-x} is.
		joiner := class{0, "-_."}.runStart(text, start, 2)
		return joiner == start || joiner == 0 || !alnum.has(text[joiner-1])
	case !alnum.has(text[start-1]), f.traits&crc != 0:
		return true
	}
	afterOption := start >= 2 && text[start-2] == '-' && (start == 2 || text[start-3] == ' ')
	// A log may have kept a colour's [31m and lost the escape before it.
	colour := class{digit, ";"}.runStart(text, start-1, maxName)
	afterColour := text[start-1] == 'm' && colour > 0 && text[colour-1] == '['
	if f.traits&weak != 0 {
		return afterColour
	}
	// A prefix of two letters may be the end of an ordinary word: "network_test_" does not hold "rk_test_".
	endsWord := lower.has(text[start-1]) && class{kinds: lower}.runEnd(prefix, 0, 3) == 2
	isDistinctive := len(prefix) >= 5 && strings.ContainsAny(prefix, "_-.") && !endsWord
	isTelegram := hasPrefixFold(prefix, ":AA") // its URLs have the token right after "bot"
	return afterOption || afterColour || isDistinctive || isTelegram
}

// mayEndAt refuses a token that more letters or digits follow, unless its checksum shows that it ends there.
func (f *format) mayEndAt(text string, body, end int) bool {
	return end == len(text) || !alnum.has(text[end]) || f.verifies(text[body:end])
}

func (f *format) accepts(random string) bool {
	switch {
	case isPlaceholder(random), f.traits&pathlike != 0 && wordsInPath(random) >= 2:
		return false
	case f.traits&weak != 0:
		return looksRandom(random)
	}
	return !isPatterned(random)
}

// verifies reports whether body ends in the right checksum.
func (f *format) verifies(body string) bool {
	const (
		checked = 30
		base62  = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	)
	if f.traits&crc == 0 || len(body) < checked+6 {
		return false
	}
	// hash/crc32 would build its table at the start of every hook.
	sum := ^uint32(0)
	for i := range checked {
		sum ^= uint32(body[i])
		for range 8 {
			sum = sum>>1 ^ 0xEDB88320&-(sum&1)
		}
	}
	sum = ^sum
	for i := checked + 5; i >= checked; i, sum = i-1, sum/62 {
		if body[i] != base62[sum%62] {
			return false
		}
	}
	return true
}
