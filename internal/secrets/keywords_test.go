package secrets

import "testing"

// The shortcut for short texts must never pass over a keyword that the index would find.
func TestShortcutSeesEveryKeyword(t *testing.T) {
	for k := range allKeywords {
		if len(k.text) < len(urlKeyword) || !holdsKeyword("a "+k.text+" b") {
			t.Errorf("%q is missed", k.text)
		}
	}
	if !holdsKeyword("DB_PASSWORD=1") || holdsKeyword("cat README.md") {
		t.Error("names must count in any case, and a plain command must hold none")
	}
}
