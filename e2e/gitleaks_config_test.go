//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

const (
	acmeRule     = "[[rules]]\nid = 'acme'\nregex = '''acme (\\w{8})'''\n"
	withDefaults = "[extend]\nuseDefault = true\n"
	extendsBase  = "[extend]\npath = 'ci/base.toml'\n"
)

// gitleaksConfigs are valid files. Each is ci/rules.toml; text after "=== NAME" goes into another file.
var gitleaksConfigs = map[string]string{
	"empty":                 "",
	"one rule":              acmeRule,
	"unknown keys":          "owner = 'a'\n[whitelist]\nfiles = ['a']\n" + acmeRule + "severity = 'high'\n",
	"keys in any case":      "[[Rules]]\nID = 'acme'\nREGEX = 'acme (\\w{8})'\nsecretgroup = 1\nEntropy = 2",
	"values in quotes":      acmeRule + "entropy = '2.5'\nsecretGroup = '1'\nskipReport = 'false'",
	"a string for a list":   acmeRule + "keywords = 'none,acme'\n[rules.allowlist]\nstopwords = 'demo'",
	"a table for a list":    "[rules]\nid = 7\nregex = 'acme'\n[allowlists]\npaths = ['md$']",
	"absent keyword":        acmeRule + "keywords = ['none']",
	"repeated id":           acmeRule + "[[rules]]\nid = 'acme'\nregex = 'pin \\d+'",
	"empty regex":           "[[rules]]\nid = 'docs'\nregex = ''\npath = 'md$'",
	"path and regex":        acmeRule + "path = '^docs/'",
	"allowed path rule":     "[[rules]]\nid = 'any'\npath = '(txt|md)$'\n[[rules.allowlists]]\npaths = ['^docs']\nregexes = ['txt']",
	"match on two lines":    "[[rules]]\nid = 'a'\nregex = 'card\\npin (\\d+)'\n[[rules.allowlists]]\nregexTarget = 'line'\nregexes = ['card\\spin']",
	"match after a break":   "[[rules]]\nid = 'a'\nregex = '\\spin \\d+\\s'\n[[rules.allowlists]]\nregexes = ['^pin 12$']",
	"match target":          acmeRule + "[[rules.allowlists]]\nregexTarget = 'match'\nregexes = ['^acme k3j', '^aaaaaaaa$']",
	"line target":           acmeRule + "[allowlist]\nregexTarget = 'line'\nregexes = ['# old$']",
	"and":                   acmeRule + "[[rules.allowlists]]\ncondition = 'and'\npaths = ['md$']\nstopwords = ['DEMO']",
	"target rules":          acmeRule + "[[rules]]\nid = 'pin'\nregex = 'pin'\n[[allowlists]]\ntargetRules = ['pin']\npaths = ['md$']",
	"required":              "[[rules]]\nid = 'pin'\nregex = 'pin'\nrequired = [{id = 'card', withinLines = 1}]\n[[rules]]\nid = 'card'\nregex = 'card'\nskipReport = true",
	"url":                   "[extend]\nurl = 'https://rules.invalid/a.toml'\n" + acmeRule,
	"extends":               extendsBase + "=== ci/base.toml\n" + acmeRule + "[allowlist]\nstopwords = ['demo']",
	"extends twice":         extendsBase + "=== ci/base.toml\n[extend]\npath = './top.toml'\n=== top.toml\n" + acmeRule,
	"extends itself":        "[extend]\npath = 'ci/rules.toml'\n" + acmeRule,
	"overrides entropy":     extendsBase + "[[rules]]\nid = 'acme'\nentropy = 2.0\n=== ci/base.toml\n" + acmeRule,
	"overrides regex":       extendsBase + "[[rules]]\nid = 'acme'\nregex = 'pin \\d+'\n=== ci/base.toml\n" + acmeRule + "path = 'md$'",
	"adds keywords":         extendsBase + "[[rules]]\nid = 'acme'\nkeywords = ['none']\n=== ci/base.toml\n" + acmeRule + "keywords = ['acme']",
	"adds an allowlist":     extendsBase + "[[rules]]\nid = 'acme'\nallowlists = [{stopwords = ['aaa']}]\n=== ci/base.toml\n" + acmeRule + "allowlists = [{stopwords = ['demo']}]",
	"overrides skipReport":  extendsBase + "[[rules]]\nid = 'acme'\nskipReport = true\n=== ci/base.toml\n" + acmeRule,
	"disables a base rule":  extendsBase + "disabledRules = ['acme']\n=== ci/base.toml\n" + acmeRule,
	"disables no own rule":  "[extend]\ndisabledRules = ['acme']\n" + acmeRule,
	"ignore file":           acmeRule + "[[rules]]\nid = 'docs'\npath = 'md$'\n=== .gitleaksignore\n# known\na.txt:acme:2\r\n  docs/b.md:acme:1\ndocs/b.md:docs:0\na.txt:other:3",
	"defaults":              withDefaults + acmeRule + "entropy = 1",
	"defaults in a base":    extendsBase + "disabledRules = ['github-pat']\n=== ci/base.toml\n" + withDefaults,
	"disabled defaults":     withDefaults + "disabledRules = ['gcp-api-key', 'aws-access-token', 'generic-api-key', 'no-such-rule']",
	"a default's entropy":   withDefaults + "[[rules]]\nid = 'gcp-api-key'\nentropy = 6\n[[rules]]\nid = 'github-pat'\nentropy = 1",
	"a default's path":      withDefaults + "[[rules]]\nid = 'aws-access-token'\npath = 'md$'",
	"a default's regex":     withDefaults + "[[rules]]\nid = 'github-pat'\nregex = 'ghp_short'\nkeywords = ['none']\nentropy = 1",
	"a default's text":      withDefaults + "[[rules]]\nid = 'adafruit-api-key'\ndescription = 'a'\ntags = ['b']",
	"a default's allowlist": withDefaults + "[[rules]]\nid = 'generic-api-key'\n[[rules.allowlists]]\nregexTarget = 'match'\nregexes = ['^shop_token = ']",
	"a default as target":   withDefaults + "[[allowlists]]\ntargetRules = ['gcp-api-key']\npaths = ['^docs/']",
	"a default redefined":   withDefaults + "disabledRules = ['github-pat']\n[[rules]]\nid = 'github-pat'\nregex = 'ghp_short'",
	"a default ignored":     withDefaults + "=== .gitleaksignore\na.txt:gcp-api-key:10\ndocs/b.md:generic-api-key:13",
}

// Both programs must report the same lines. The built-in rules are always on, so their tokens are there only with useDefault.
func TestGitleaksConfigsMeanTheSame(t *testing.T) {
	gitleaks, binary := must(toolPath("gitleaks")), must(filepath.Abs("../bin/secret-scan"))
	maker := secretstest.New(3)
	const text = "acme k3j9x0qp\nacme aaaaaaaa\nacme k3DEMOqp\nacme z8w7y6v5 # old\ncard\npin 12\n\npin 34\nghp_short\n"
	tokens := fmt.Sprintf("AIza%s\n%s\nAKIA%s\nshop_token = %q\n",
		maker.Text(secretstest.Alnum, 35), maker.GitHub(), maker.Text(secretstest.Upper, 16), maker.Text(secretstest.Alnum, 32))
	for name, config := range gitleaksConfigs {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			for file := range strings.SplitSeq("ci/rules.toml\n"+config, "=== ") {
				path, content, _ := strings.Cut(file, "\n")
				s.write(path, content)
			}
			content := text
			if strings.Contains(config, withDefaults) {
				content += tokens
			}
			s.write("a.txt", content)
			s.write("docs/b.md", content)
			ours, _ := s.try(binary, "-rules", "ci/rules.toml", "-format", "json", "a.txt", "docs")
			s.run(gitleaks, "dir", ".", "--config", "ci/rules.toml", "--exit-code", "0", "--report-path", s.root+"/report.json")
			if got, want := reportedLines(t, ours), reportedLines(t, s.read(s.root+"/report.json")); !slices.Equal(got, want) {
				t.Errorf("secret-scan reports %v, and gitleaks %v", got, want)
			}
		})
	}
}

// reportedLines reads either program's JSON, and keeps the findings in the two sample files.
func reportedLines(t *testing.T, report string) (lines []string) {
	t.Helper()
	var findings []struct {
		Path, File string
		Line       json.RawMessage
		StartLine  int
	}
	if err := json.Unmarshal([]byte(report), &findings); err != nil {
		t.Fatalf("%v: %s", err, report)
	}
	for _, f := range findings {
		if f.Path != "" {
			lines = append(lines, f.Path+":"+string(f.Line))
		} else if f.File == "a.txt" || f.File == "docs/b.md" {
			lines = append(lines, fmt.Sprintf("%s:%d", f.File, max(f.StartLine, 1)))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
