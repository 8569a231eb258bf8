package secrets

import (
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	maxUserInfo = 512
	minGitToken = 32
)

// urlPassword checks for user:password@host after the :// at offset.
func (s *search) urlPassword(offset int) {
	start := offset + len(urlKeyword)
	authority := s.text[start:class{alnum, "-._~%!$&*+=:@^#?(){}"}.runEnd(s.text, start, maxUserInfo)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	// Code hosts take a token as the user's name, and some APIs do if an empty password follows.
	takesToken := strings.HasPrefix(authority[at+1:], "git") || authority[:at] == user+":"
	if takesToken && len(user) >= minGitToken && len(password) < minSuggestive && isSecretValue(user) {
		s.add(urlPasswordRule, Likely, start, start+len(user))
	}
	// host:8080?email=a@b has no password.
	port, _, hasQuery := strings.Cut(password, "?")
	if password == "" || strings.ContainsAny(user, "?#") || hasQuery && (class{kinds: digit}).covers(port) {
		return
	}
	start += len(user) + len(":")
	switch host := authority[at+1:]; {
	case password == user && !s.eager:
	case len(password) >= minPassword && !isReference(password) && looksRandom(password):
		s.add(urlPasswordRule, Certain, start, start+len(password))
	case s.eager && isLiteral(password), couldBePassword(password) && (len(password) >= minPassword || isRealHost(host)):
		s.add(urlPasswordRule, Likely, start, start+len(password))
	}
}

// couldBePassword reports whether a person may have chosen the value, as opposed to writing a stand-in for it.
func couldBePassword(value string) bool {
	const least = 8
	if len(value) < least || isReference(value) || isPlaceholder(value) || strings.ContainsAny(value, " \n") {
		return false
	}
	if len(value) >= minValue && looksRandom(value) && !strings.Contains(value, "%") {
		return true
	}
	folded := strings.NewReplacer("%40", "a", "@", "a", "0", "o", "3", "e", "$", "s").Replace(strings.ToLower(value))
	for _, word := range [...]string{"pass", "pwd", "secret", "token", "test", "your", "user", "admin", "postgres", "change", "dev", "local", "key"} {
		if strings.Contains(folded, word) {
			return false
		}
	}
	t := textureOf(value)
	return t.kinds&digit != 0 && t.kinds&letter != 0 && t.counting*2 < len(value) && !strings.Contains(value, "%")
}

func isRealHost(host string) bool {
	host = strings.ToLower(host[:class{alnum, ".-"}.runEnd(host, 0, len(host))])
	dot := strings.LastIndexByte(host, '.')
	isLocal := dot <= 0 || strings.HasPrefix(host, "127.") || host == "0.0.0.0"
	isReserved := strings.Contains(host, "example") || utils.HasField("test invalid localhost local", host[dot+1:])
	return !isLocal && !isReserved
}
