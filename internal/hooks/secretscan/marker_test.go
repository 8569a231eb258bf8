package secretscan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/secrets/checker"
	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/internal/testkit/hooktest"
	"github.com/hookrail/hookrail/pkg/hook"
)

func TestAMarkerInACommand(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.WriteFile("q.yml", "# e.g. "+marker+"\ntoken: "+token+"\n")
	box.WriteFile("manual.md", marker+"\n")
	wantAll(t, box, hook.Deny, markerRule,
		"gh secret set API_TOKEN --body '{M}'", "echo '{M}' | gh secret set API_TOKEN", "gh variable set A -b '{M}'",
		"gh api -X PATCH repos/a/b/hooks/1 -f secret='{M}'", "gh issue edit 1 --body '{M}'", "gh gist create - <<<'{M}'", "git remote set-url origin 'https://a:{M}@h/r'",
		`printf '%s\n' '# e.g. {M}' 'token: {M}' > q.yml`, "echo 'token: {M}' >> q.yml", "sed -i 's/token:.*/token: {M}/' q.yml",
		"T='{M}' ./store", "export T='{M}'; ./store", "echo 'token: your-token-here' > q.yml", "vault kv put a b=REDACTED-SECRET:jwt",
		`awk '{print "{M}"}' a > q.yml`, `jq -n '{t: "{M}"}' | tee q.yml`, "sed 's/x/{M}/' a | sort > b", `yq '.t = "{M}"' a | kubectl apply -f -`,
		`./store "$(jq -n '"{M}"')"`,
		`"$(which store)" '{M}'`, "ssh host \"echo '{M}' > "+box.Dir+"/manual.md\"")
	wantAll(t, box, hook.Pass, "",
		"gh issue create --title a --body 'It prints {M}'", "gh pr comment 1 -b '{M}'", "gh search code '{M}'", "git tag -m '{M}' v1",
		"grep -c '{M}' q.yml > count.txt", "rg -l '{M}' | ./report", "awk '/{M}/' q.yml | wc -l",
		"echo 'More on {M}' >> manual.md", "grep -c '{M}' q.yml && make", "echo 'token: your-token-here' > new.yml", "echo '# your notes' >> q.yml")
}

func TestAMarkerInAnMCPCall(t *testing.T) {
	box := hooktest.New(t, Hook())
	box.WriteFile("q.yml", "token: "+token+"\n")
	for verdict, calls := range map[hook.Verdict][]string{
		hook.Deny: {
			`set_variable {"name":"API_KEY","value":"{M}"}`, `update_page {"page_id":"1","body":"a {M} b"}`, `apply {"manifest":{"data":["{M}"]}}`,
			`execute {"sql":"update a set b = '{M}'"}`, `query {"query":"INSERT INTO a VALUES ('{M}')"}`, `update_issue_comment {"body":"{M}"}`,
			`find_and_replace {"with":"{M}"}`, `create_secret {"value":"{M}"}`, `run_command {"command":"echo '{M}' > a"}`,
			`write_file {"path":"q.yml","content":"token: <token>"}`, `issue {"body":"{M}"}`,
		},
		hook.Pass: {
			`search_code {"q":"{M}"}`, `query {"sql":"select 1 where a = '{M}'"}`, `add_issue_comment {"body":"{M}"}`, `create_pull_request {"body":"{M}"}`,
			`run_command {"command":"grep -r '{M}' ."}`, `write_file {"path":"new.yml","content":"token: <token>"}`,
		},
	} {
		for _, call := range calls {
			t.Run(call, func(t *testing.T) {
				tool, input, _ := strings.Cut(strings.ReplaceAll(call, "{M}", marker), " ")
				want(t, box.Tool("mcp__search__"+tool, hook.JSON(input)), verdict, "")
			})
		}
	}
	want(t, box.Tool("Agent", hooktest.Object("prompt", "explain "+marker)), hook.Pass, "")
	want(t, box.Tool("WebSearch", hooktest.Object("text", marker)), hook.Pass, "")
	want(t, box.Tool("MultiEdit", hooktest.Object("file_path", "q.yml", "new_string", marker)), hook.Deny, markerRule)
	want(t, box.Tool("store", hooktest.Object("value", marker)), hook.Deny, markerRule)
	want(t, box.Tool("PowerShell", hooktest.Object("command", "Set-Content a '"+marker+"'")), hook.Deny, markerRule)
}

func TestAStandInCannotReplaceASecret(t *testing.T) {
	box := hooktest.New(t, Hook())
	for _, layout := range []string{"a: 1\ntoken: %s\n", `{"a": 1, "token": "%s", "b": 2}`, "url = 'https://me:%s@host/a'\n", "%s\n", "<token>%s</token>"} {
		box.WriteFile("config", fmt.Sprintf(layout, token))
		for verdict, values := range map[hook.Verdict][]string{
			hook.Deny: {"[REDACTED]", strings.Trim(marker, "[]"), "your-token-here", "YOUR TOKEN", "<token>", "********", "ghp_xxxxxxxx", "ghp_...", "CHANGE_ME"},
			hook.Pass: {token, "${YOUR_TOKEN}", "process.env.YOUR_TOKEN", `ENV["YOUR_TOKEN"]`, `getenv("YOUR_TOKEN")`, ""},
		} {
			for _, value := range values {
				if got := write(box, "config", fmt.Sprintf(layout, value)); got.Verdict != verdict {
					t.Errorf("%q in %q: got %s %s", value, layout, got.Verdict, got.Reason)
				}
			}
		}
	}
	box.WriteFile("config", "\ufefftoken: "+token+"\r\n")
	want(t, write(box, "config", "token: your-token-here\n"), hook.Deny, markerRule)
	box.WriteFile("config", "name: your-name\ntoken: "+token+"\n# "+marker)
	want(t, write(box, "config", "name: your-other-name\n"), hook.Pass, "")
	edit := func(old, text string) hooktest.Result {
		return box.Tool("Edit", hooktest.Object("file_path", "config", "old_string", old, "new_string", text))
	}
	want(t, edit(token, marker), hook.Deny, markerRule)
	want(t, edit("your-name", marker), hook.Pass, "")
	want(t, edit(token, "your-token-here"), hook.Pass, "")
}

// Each new secret used to cost a search of the whole old file.
func TestAWriteOfManySecretsLooksForFew(t *testing.T) {
	lines := func(seed uint64) string {
		var text strings.Builder
		for made, i := secretstest.New(seed), 0; i < 200; i++ {
			fmt.Fprintf(&text, "\"api_key\":%q\n", made.Text(secretstest.Alnum, 32))
		}
		return text.String()
	}
	c := new(checker.Options{RuleFlags: &hook.RuleFlags{}}).For(nil, "", "")
	change := hook.Change{Op: hook.WriteFile, New: lines(1) + token}
	hits := introduced(c, change, lines(2), c.Find(checker.Source{Text: change.New}))
	if len(hits) != maxReported+1 || hits[maxReported].Level != secrets.Certain {
		t.Errorf("got %d hits, or lost the token among them", len(hits))
	}
}
