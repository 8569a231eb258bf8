package toolguard

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/facts"
)

func TestURLPatterns(t *testing.T) {
	// always match, match only in a rule that stops the call, and never match.
	tests := []struct{ pattern, always, wide, never string }{
		{
			"site.example",
			`https://site.example HTTP://SITE.Example.:8080/a https://user:p@ss@site.example https:site.example https:///site.example
			 https:\\site.example //site.example site.example:3000/a https://%73ite.example view-source:https://site.example
			 https://site.example?@other.example wss://site.example/100%`,
			"https://www.site.example",
			`https://notsite.example https://site.example.other.example https://other.example/site.example
			 https://site.example@other.example https://other.example#@site.example https://other.example?u=https://site.example
			 data:text/plain,site.example file:///site.example`,
		},
		{"*.site.example", "https://a.b.site.example", "", "https://site.example https://other.example/.site.example"},
		{"{a,b}.example", "https://b.example", "", "https://c.example"},
		{
			"site.example/org/repo",
			`https://site.example/org/repo https://site.example/org/repo/a/b?q https://site.example/x/../org//%72epo/ https://site.example/x\..\org\repo`,
			"https://site.example/ORG/repo",
			"https://site.example/org/repository https://site.example/org/repo/../other https://site.example/org/repo/%2e%2e/other",
		},
		{"site.example/*/issues", "https://site.example/a/issues/1", "", "https://site.example/a/b/issues"},
		{"https://site.example:443/*", "https://site.example https://site.example:0443/a", "", "http://site.example https://site.example:444"},
		{"192.0.2.1", "http://3221225985 http://0xc0.0.02.1 http://192.513 http://[::ffff:c000:201] http:192.0.2.1", "", "http://192.0.2.10"},
		{"[2001:db8::1]:80", "http://[2001:DB8:0::1]", "", "http://[2001:db8::2]"},
		{"file://", "file:///a FILE:/a file://host/a", "", "https://file"},
	}
	for _, test := range tests {
		pattern, err := parseURLPattern(test.pattern)
		if err != nil {
			t.Fatalf("%s: %v", test.pattern, err)
		}
		for want, urls := range map[[2]facts.Match]string{
			{facts.Yes, facts.Yes}: test.always, {facts.No, facts.Yes}: test.wide, {facts.No, facts.No}: test.never,
		} {
			for url := range strings.FieldsSeq(urls) {
				address := parseAddress(url)
				if got := [2]facts.Match{pattern.match(address, false), pattern.match(address, true)}; got != want {
					t.Errorf("%s on %s (%s): got %v, want %v", test.pattern, url, address, got, want)
				}
			}
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add(" ht\ttps://u@%41.example.:080/a/../%zz?q")
	f.Fuzz(func(t *testing.T, text string) {
		if a := parseAddress(text); a.host != "" {
			pattern, err := parseURLPattern(a.bracketedHost())
			if err != nil || pattern.match(a, false) != facts.Yes {
				t.Errorf("the host %q of %q is no pattern for itself: %v", a.host, text, err)
			}
		}
	})
}
