package secrets

import "strings"

// followers lists, for each letter, the letters that commonly follow it in English and in identifiers.
// These pairs make up 96% of those in Go's source, and 37% of those in random letters.
var followers = [26]string{
	"bcdfgiklmnprstuvwy", "aeilorsuy", "acehiklortu", "abeilorsu", "acdefgilmnpqrstvwxy", "aefiloru", "ehinorsu",
	"aeiot", "abcdefglmnoprstvxz", "eos", "aeis", "adeilostuy", "aeimopsuy", "acdefgiklnostuvy",
	"abcdegiklmnoprstuvw", "aeiloprstuy", "u", "acdefgiklmnorstuvy", "acehiklopstuwy", "acefhiloprstuwy",
	"abcdefilmnprst", "aei", "aehior", "pt", "loprst", "e",
}

// placeholderWords count in lower case, upper case and with a capital; random text seldom spells them so.
var placeholderWords = [...]string{
	"example", "placeholder", "redacted", "changeme", "dummy", "sample", "xxxxxx", "notreal", "deadbeef", "foobar",
}

// documented holds a piece of each example credential that providers and standards print in their manuals.
var documented = [...]string{
	"16C7e42F292c69", "1B4a2e77838347", "LLBF3JGZDX3P5P", // GitHub
	"4eC39HqLyjWDar", "BQokikJOvBiI2H", "26PHem9AhJZvU6", // Stripe
	"Eby8vdM02xNOcq", "C2y6yDjf5/R+ob", // Azure's emulators
	"DaGmWKa4JsXZ-H",                                                                                           // Google
	"A4UrcGxgwQFTfa", "A5_iVawFQ8ABuT", "ANUvH9H9BsUccj", "ASWm6HmTMdYWpg", "AdOS2zB6NCsk1p", "AnLA7NfeLquW1t", // Firebase's SDK
	"SflKxwRJSMeKKF", "KMUFsIDTnFmyG3", "TJVA95OrM7E2cB", // jwt.io
	"eyJpc3MiOiJzdXBhYmFzZS1kZW1v", "ICJzdXBhYmFzZS1kZW1v", // Supabase's demo issuer
	"ABC-DEF1234ghI", "AAHdqTcvCH1vGW", "HdqTcvCH1vGWJx", // Telegram
	"4NjIyNDgzNDcxOTI1",                                                    // Discord
	"3pu6hszjas19xy", "7c37Cc8654o6p3", "conta1n3rize14", "1h8aps2yszaiqm", // Docker
	"3ax6xnjp29jd6f",                                                       // Mailgun
	"2YotnFZFEjr1zC", "tGzv3JOkF0XG5Q", "7Fjfp0ZBr1KtDR", "czZCaGRSa3F0Mz", // RFC 6749
	"mF_9.B5f-4.1Jq", "QWxhZGRpbjpvcG", "dBjftJeZ4CVP-m", // RFC 6750, 7617 and 7519
	"bAqhcVzrhy5cRH", "LJCYR7SRzPkj9_", "57dce771-afad-", "091234567890ABCDEF", // Doppler, Heroku and Tailscale
	"R0670sAqZnKX3y", "aYnhlZjetM09MR", "G3DFPBEJYMODID", "124509ugsdjga9", "q6TGTJyvoIz7LD", // Vault, Dynatrace, Docker Hub and Paddle
	"123e4567-e89b-", "550e8400-e29b-", "f81d4fae-7dec-", // UUIDs
}

func isPlaceholder(value string) bool {
	for _, piece := range &documented {
		if strings.Contains(value, piece) {
			return true
		}
	}
	folded := strings.ToLower(value)
	for _, word := range placeholderWords {
		// A value that is not ASCII can change its length with its case.
		if at := strings.Index(folded, word); at >= 0 && len(folded) == len(value) {
			if spelled := value[at : at+len(word)]; spelled[1:] == word[1:] || spelled == strings.ToUpper(word) {
				return true
			}
		}
	}
	return false
}

// texture counts what neighbouring characters of a value have to do with each other.
type texture struct {
	pairs    int // neighbours that are both letters or digits, apart from a camelCase hump
	humps    int
	wordlike int // pairs that are common in words
	counting int // characters that repeat or count on from the one before, or count on from the one before that
	distinct int
	kinds    kind
}

func textureOf(value string) (t texture) {
	var seen [256]bool
	for i := range len(value) {
		c := value[i]
		if !seen[c] {
			seen[c] = true
			t.distinct++
		}
		if !alnum.has(c) {
			continue
		}
		t.kinds |= kind(kinds[c])
		if i == 0 || !alnum.has(value[i-1]) {
			continue
		}
		before := value[i-1]
		if step := (c | 0x20) - (before | 0x20); step <= 1 || i > 1 && c|0x20 == value[i-2]|0x20+1 {
			t.counting++
		}
		if lower.has(before) && upper.has(c) {
			t.humps++
			continue
		}
		t.pairs++
		if letter.has(before) && letter.has(c) && strings.IndexByte(followers[before|0x20-'a'], c|0x20) >= 0 {
			t.wordlike++
		}
	}
	return t
}

// isPatterned reports whether a value with a token's format is filler or words after all.
// In doubt it says no, since the format is already good evidence.
func isPatterned(value string) bool {
	t := textureOf(value)
	return t.distinct < 5 || t.counting*10 > len(value)*6 || t.wordlike >= 10 && t.wordlike*100 > t.pairs*78
}

// mayBeRandom is a quick filter: a value that fails it is too short to count as a secret under any name.
func mayBeRandom(value string) bool {
	return len(value) >= 16 || len(value) >= minPassword && kindsIn(value)&digit != 0
}

// minRandomLetters is the length from which a value without digits can be told from a word.
func minRandomLetters(seen kind) int {
	if seen&lower != 0 && seen&upper != 0 {
		return 16
	}
	return 24
}

// looksRandom reports whether a value could have come from a generator. In doubt it says no.
func looksRandom(value string) bool { return hasRandomTexture(value) && !isPlaceholder(value) }

// hasRandomTexture is the quick part of [looksRandom].
func hasRandomTexture(value string) bool {
	t := textureOf(value)
	hasLetter, hasDigit := t.kinds&letter != 0, t.kinds&digit != 0
	isMixed := t.kinds&lower != 0 && t.kinds&upper != 0
	switch {
	case !hasLetter, !hasDigit && len(value) < minRandomLetters(t.kinds):
		return false
	case t.distinct < min(len(value)/2+1, 10), t.counting*100 > len(value)*45:
		return false
	case (t.wordlike+t.counting)*100 > (t.pairs+t.humps)*85: // words and counting, as in test-token-12345
		return false
	case (t.pairs+t.humps)*100 < len(value)*45 && (!isMixed || !strings.ContainsAny(value, "!@#^")):
		// Short pieces between punctuation, as in a version or an expression.
		return isFullOfSymbols(value) && t.wordlike*100 <= t.pairs*55
	}
	return t.wordlike*100 <= t.pairs*55+t.humps*30
}

// isFullOfSymbols recognises a long key that was drawn from punctuation too, as Django's and WordPress's are.
// Such a key may hold $( or start with a bracket by chance.
func isFullOfSymbols(value string) bool {
	const least, leastKinds = 32, 3
	if len(value) < least || strings.Count(value, " ") > len(value)/12 || isRegex(value) {
		return false
	}
	seen := 0
	for _, symbol := range "!@#%^&*+=" {
		if strings.ContainsRune(value, symbol) {
			seen++
		}
	}
	return seen >= leastKinds
}

func isRegex(value string) bool { return containsAny(value, "(?=", "a-z", "A-Z", "0-9]", `\d`, `\w`) }

// isReference reports whether a value stands for a secret that is kept elsewhere.
func isReference(value string) bool {
	if value == "" || containsAny(value, "${", "$(", "{{", "#{", "...", "…") {
		return true
	}
	return strings.IndexByte("$%<{[(`*", value[0]) >= 0 && !startsLikePassword(value)
}

// startsLikePassword tells a generated password that happens to start with $, * or a bracket from $NAME, *alias and <name>.
func startsLikePassword(value string) bool {
	if strings.IndexByte("<{[(", value[0]) >= 0 {
		return strings.ContainsAny(value, "!#^&@") && !strings.ContainsAny(value[len(value)-1:], ">}])")
	}
	return value[0] != '`' && strings.ContainsAny(value[1:], "!#^&@") && !strings.ContainsAny(value, "{(")
}

// isConstantName recognises short words in capitals, as in AES256_GCM_SHA384.
func isConstantName(value string) bool {
	const longestWord = 8
	if strings.Count(value, "_") < 2 || !(class{upper | digit, "_"}).covers(value) {
		return false
	}
	for word := range strings.SplitSeq(value, "_") {
		if len(word) > longestWord {
			return false
		}
	}
	return true
}

// isPublic reports whether a value says of itself that it is a digest, a date, a version, a constant's name, encrypted, or meant to be published.
func isPublic(value string) bool {
	if _, isDate := matchShape("{digit:4}-{digit:2}-{digit:2}", value, 0); isDate {
		return true
	}
	if _, isVersion := matchShape("{digit:1-2}.{digit:1-3}.{digit:1-3}-", strings.TrimPrefix(value, "v"), 0); isVersion || isConstantName(value) {
		return true
	}
	for _, prefix := range [...]string{
		"sha1", "sha256", "sha384", "sha512", "md5", "h1:", "pbkdf2", "scrypt", "argon2", "ENC[", "ENC(", "encrypted:", "did:",
		"pk_live_", "pk_test_", "pk.eyJ", "phc_", "sb_publishable_",
	} {
		if hasPrefixFold(value, prefix) {
			return true
		}
	}
	return strings.HasPrefix(value, "0x") && !isWalletKey(value) // an address, unless it is as long as a wallet's key
}
