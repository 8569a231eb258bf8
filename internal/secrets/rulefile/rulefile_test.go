package rulefile

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
)

const sample = `title = "ours"
[extend]
useDefault = true
disabledRules = ["jwt"]

[[rules]]
id = "acme"
regex = '''(?i)acme=(\w{8})'''
keywords = ["ACME"]
entropy = 2
  [[rules.allowlists]]
  stopwords = ["demo"]
  [[rules.allowlists]]
  condition = "AND"
  regexTarget = "line"
  regexes = ['^#']
  paths = ['\.md$']

[[rules]]
id = "pin"
regex = '(pin) (\d+)'
secretGroup = 2
  [[rules.required]]
  id = "card"
  withinLines = 1

[[rules]]
id = "card"
regex = 'card'
skipReport = true

[[rules]]
id = "keystore"
path = '\.jks$'

[[rules]]
id = "generic-api-key"
  [rules.allowlist]
  regexes = ['^pk']

[allowlist]
paths = ['^vendor/']
`

func loadText(t *testing.T, text string) (*Set, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var set Set
	return &set, set.Load(path)
}

func TestRules(t *testing.T) {
	set, err := loadText(t, "\ufeff"+strings.ReplaceAll(sample, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ path, text, want string }{
		{"a", "Acme=k3j9x0qp", "k3j9x0qp"}, {"a", "acme=aaaaaaaa", ""}, {"a", "acme=k3DEMOqp", ""}, {"vendor/a", "acme=k3j9x0qp", ""},
		{"a.md", "# acme=k3j9x0qp", ""}, {"a.md", "acme=k3j9x0qp", "k3j9x0qp"}, {"a", "# acme=k3j9x0qp", "k3j9x0qp"},
		{"a", "card\npin 12", "12"}, {"a", "card\n\npin 12", ""},
	} {
		got := ""
		for _, f := range set.Find(Place{Path: c.path}, c.text) {
			got += c.text[f.Start:f.End]
		}
		if got != c.want {
			t.Errorf("%q in %s gave %q", c.text, c.path, got)
		}
	}
	if f, ok := set.FindPath(Place{Path: "a.jks"}); !ok || f.Rule != "keystore" {
		t.Errorf("a forbidden path gave %+v", f)
	}
	for f, want := range map[secrets.Finding]bool{
		{Rule: "jwt"}: true, {Rule: secrets.GenericRule, Value: "pk1"}: true, {Rule: "github-pat", Value: "pk1"}: false,
	} {
		if set.Allows(Place{}, "", f) != want {
			t.Errorf("Allows(%+v) = %t", f, !want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"[[rules]]\nid = 'a'\nregexp = 'x'":              "has no key regexp",
		"[[rules]]\nid = 'a'\nregex = '('":               "rule a: error parsing regexp: missing closing )",
		"[[rules]]\nid = 'a'\nregex = ''":                "no regex",
		"[[rules]]\nid = 'a'\nregex = ['x', 'y']":        "regex must be one value",
		"[[rules]]\nid = 'a'\nentropy = '3,5'":           "must be a number",
		"[[rules]]\nregex = 'x'":                         "no id",
		"[[rules]]\nid = “a”":                            "line 2",
		"rules = ['a']":                                  "rules must be a table",
		"[extend]\npath = 'missing.toml'":                "extend.path",
		"[extend]\nuseDefault = 'yes'":                   "true or false",
		"[allowlist]\ncondition = 'XOR'":                 "AND or OR",
		"[allowlist]\nregexTarget = 'file'":              "secret, match or line",
		"[allowlist]\npaths = [['a']]":                   "paths must hold text",
		"rules=[{id='a',regex='x',secretGroup=1}]":       "no group 1",
		"rules=[{id='a',regex='x',required=[{id='b'}]}]": "requires b",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestWhereAnExtendedFileIsFound(t *testing.T) {
	for _, c := range []struct {
		name, working, file string
		bases               []string // the first is the one to load
	}{
		{"the working folder", "repo", "repo/ci/a.toml", []string{"repo/base.toml", "repo/ci/base.toml"}},
		{"beside the file", "repo", "repo/ci/a.toml", []string{"repo/ci/base.toml"}},
		{"the root, from a hook that runs elsewhere", "repo/src", "repo/ci/a.toml", []string{"repo/base.toml", "repo/src/base.toml"}},
		{"not the file itself", "repo/ci", "repo/ci/base.toml", []string{"repo/base.toml"}},
		{"a neighbour before a clone's file", "repo", "own/a.toml", []string{"own/base.toml", "repo/base.toml"}},
		{"the working folder, for a file outside it", "repo", "own/a.toml", []string{"repo/base.toml"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			files := map[string]string{c.file: "extend.path = 'base.toml'", "repo/.git/HEAD": "", "repo/src/a": ""}
			for _, base := range c.bases {
				files[base] = "rules = [{id = '" + base + "', regex = 'x'}]"
			}
			for name, text := range files {
				path := filepath.Join(dir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(filepath.Join(dir, c.working))
			var set Set
			if err := set.Load(filepath.Join(dir, c.file)); err != nil || ruleNamed(set.rules, c.bases[0]) == nil {
				t.Errorf("got %v, %v", set.Find(Place{}, "x"), err)
			}
		})
	}
}

func TestEveryRenamedDefaultMeansBuiltInRules(t *testing.T) {
	builtIn := maps.Collect(secrets.Rules())
	for _, d := range renamedDefaults {
		for id := range strings.FieldsSeq(d.builtIns) {
			if _, ok := builtIn[id]; !ok {
				t.Errorf("%s stands for %s, which is no rule", d.id, id)
			}
		}
	}
}

func TestIgnoredLines(t *testing.T) {
	dir := t.TempDir()
	text := "\ufeff./a.go:gcp-api-key:3\r\n#b.go:jwt:1\r\n  abc:src\\c.go:jwt:2 \r\nd:generic-api-key:1\ne:unheard-of:1\nnonsense\r\n"
	if err := os.WriteFile(filepath.Join(dir, ".gitleaksignore"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		place Place
		line  int
		rule  string
		want  bool
	}{
		{Place{"a.go", ""}, 3, "google-api-key", true}, {Place{"a.go", "abc"}, 3, "google-api-key", true},
		{Place{"a.go", ""}, 4, "google-api-key", false}, {Place{"a.go", ""}, 3, "jwt", false}, {Place{"#b.go", ""}, 1, "jwt", false},
		{Place{"a.go", ""}, 3, secrets.GenericRule, true}, {Place{"d", ""}, 1, "jwt", true}, {Place{"e", ""}, 1, "jwt", true}, {Place{"e", ""}, 1, "acme", false},
		{Place{"src/c.go", "abc"}, 2, "jwt", true}, {Place{"src/c.go", ""}, 2, "jwt", false},
	} {
		if ReadIgnored(dir).Has(c.place, c.line, secrets.Finding{Rule: c.rule, Custom: c.rule == "acme"}) != c.want {
			t.Errorf("%+v is wrong", c)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add(sample, "card\npin 1 acme=k3j9x0qp")
	f.Fuzz(func(t *testing.T, rules, text string) {
		var set Set
		if doc, err := parse(rules); err != nil || set.add(doc) != nil {
			return
		}
		set.FindPath(Place{Path: text})
		for _, found := range set.Find(Place{Path: "a"}, text) {
			if text[found.Start:found.End] != found.Value {
				t.Errorf("bad bounds: %+v", found)
			}
		}
	})
}
